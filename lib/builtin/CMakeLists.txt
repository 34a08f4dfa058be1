hipwright_library(builtin core mappings)
file(GLOB_RECURSE parts CONFIGURE_DEPENDS handwritten/*)
hipwright_embed(hipwright_builtin handwrittenHeaders ${CMAKE_CURRENT_SOURCE_DIR}/handwritten ${parts})

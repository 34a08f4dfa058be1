hipwright_library(support core mappings)
file(GLOB headers CONFIGURE_DEPENDS headers/*.h)
hipwright_embed(hipwright_support supportFiles ${CMAKE_CURRENT_SOURCE_DIR}/headers ${headers})

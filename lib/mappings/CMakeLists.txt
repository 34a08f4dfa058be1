hipwright_library(mappings core)
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mappings/*.tsv)
hipwright_embed(hipwright_mappings mappingFiles ${PROJECT_SOURCE_DIR}/mappings ${tables})

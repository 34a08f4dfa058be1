hipwright_library(mappings core)
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mappings/*.tsv)
hipwright_embed(hipwright_mappings mappingFiles ${PROJECT_SOURCE_DIR}/mappings ${tables})

# The generator is for maintainers: it is built with the tests, or when asked for by name.
if(HIPWRIGHT_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/mappings/generator generator)
else()
  add_subdirectory(${PROJECT_SOURCE_DIR}/mappings/generator generator EXCLUDE_FROM_ALL)
endif()

hipwright_library(report core mappings support engine)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules*.md)
hipwright_embed(hipwright_report rulePages ${PROJECT_SOURCE_DIR}/docs ${pages})

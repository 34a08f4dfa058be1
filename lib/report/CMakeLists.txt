hipwright_library(report core mappings support engine)
hipwright_embed(hipwright_report rulePages ${PROJECT_SOURCE_DIR}/docs
  ${PROJECT_SOURCE_DIR}/docs/rules.md)

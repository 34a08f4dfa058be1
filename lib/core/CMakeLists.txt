hipwright_library(core)
target_compile_definitions(hipwright_core PRIVATE HIPWRIGHT_VERSION="${PROJECT_VERSION}")

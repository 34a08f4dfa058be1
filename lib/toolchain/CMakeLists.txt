hipwright_library(toolchain core)
target_compile_definitions(hipwright_toolchain PRIVATE HIPWRIGHT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

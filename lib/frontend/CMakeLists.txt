hipwright_library(frontend core lex mappings project builtin clang)
set_source_files_properties(invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPWRIGHT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\";HIPWRIGHT_CLANG_RESOURCES=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

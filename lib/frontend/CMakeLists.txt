hipwright_library(frontend core cache lex mappings project builtin clang)
set_source_files_properties(invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPWRIGHT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\";HIPWRIGHT_CLANG_RESOURCES=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

# Stored preludes are named after the code that makes them, so all programs of a build share them.
set(hashes "")
foreach(source prelude.h prelude_builder.cpp prelude_source.cpp invocation.cpp parser_files.cpp
    stamp.h ../core/archive.h ../lex/raw_tokens.cpp ../lex/lexed_file.cpp)
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${source} hash)
  string(APPEND hashes ${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
string(SHA256 hash ${hashes})
set_source_files_properties(prelude_builder.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPWRIGHT_PRELUDE_SOURCES=\"${hash}\"")

hipwright_library(port source python_parser)

hipwright_embed(hipwright_port handwrittenHeaders parse/builtin/handwritten *.in */*.in)
hipwright_embed(hipwright_port supportFiles support/headers */*.h)
hipwright_embed(hipwright_port hiprtcGapFiles support hiprtc_gaps.inc)
hipwright_embed(hipwright_port hipOnNvidiaFiles support/nvidia own_names.inc)
hipwright_embed(hipwright_port shippedPythonFiles python/shipped *.py */*.py)
hipwright_embed(hipwright_port cmakeModuleFiles buildfiles/cmake hip.cmake)
hipwright_embed(hipwright_port shippedBuildFiles buildfiles/vendors/shipped *)
hipwright_embed(hipwright_port pageParts report/formats/page *)
hipwright_embed(hipwright_port rulePages ${PROJECT_SOURCE_DIR}/docs/reference/rules [a-z]*.md)

set_source_files_properties(parse/invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPWRIGHT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\";HIPWRIGHT_CLANG_RESOURCES=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

# A stored prelude stays good for as long as the code that makes it is the same.
set(hashes "")
foreach(source parse/prelude/prelude.h parse/prelude/prelude_builder.cpp
    parse/prelude/prelude_source.cpp parse/prelude/stamp.h parse/invocation.cpp parse/parser_files.cpp
    ../core/cache/archive.h ../source/tokens/raw_tokens.cpp ../source/tokens/lexed_file.cpp)
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${source} hash)
  string(APPEND hashes ${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
string(SHA256 hash ${hashes})
set_source_files_properties(parse/prelude/prelude_builder.cpp PROPERTIES COMPILE_DEFINITIONS
  "HIPWRIGHT_PRELUDE_SOURCES=\"${hash}\"")

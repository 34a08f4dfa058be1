hipwright_test()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()
# The fuzzer compiles the parsers again, with the sanitizers. What they call comes from the ordinary
# libraries, so no second build of the project is needed.
set(lib ${PROJECT_SOURCE_DIR}/lib)
set(patterns toolkit/ptx/* toolkit/nvcc/* toolkit/mappings/format source/tokens/*
  source/units/compile_flags source/tree/ignore_rules source/tree/git_index
  port/python/script port/python/syntax port/python/notebook port/python/string_values
  port/strings/templates port/strings/traced_text port/rules/inline_ptx/translation/*
  port/buildfiles/* port/buildfiles/*/* port/request/configuration port/review/baseline
  core/yaml_value core/text/merge core/text/line_diff core/text/edit core/text/source_text)
list(TRANSFORM patterns REPLACE "(.+)" "${lib}/\\1.cpp")
file(GLOB parsers CONFIGURE_DEPENDS *_inputs.cpp ${patterns})
add_executable(fuzzer EXCLUDE_FROM_ALL driver/main.cpp ${parsers})
target_link_libraries(fuzzer PRIVATE hipwright_port hipwright_python_parser)
target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/test)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(fuzzer PRIVATE ${sanitizers})
# clang-tidy would check each of these files a second time.
set_target_properties(fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

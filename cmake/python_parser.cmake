# hipwright_python_parser: tree-sitter, with its grammar for Python. tool/run fetches the grammar.

find_path(HIPWRIGHT_TREE_SITTER_HEADERS tree_sitter/api.h)
find_library(HIPWRIGHT_TREE_SITTER NAMES libtree-sitter.a tree-sitter)
find_path(HIPWRIGHT_PYTHON_GRAMMAR src/parser.c NO_DEFAULT_PATH PATH_SUFFIXES tree-sitter-python
  PATHS $ENV{XDG_CACHE_HOME}/hipwright $ENV{HOME}/.cache/hipwright)
if(NOT HIPWRIGHT_TREE_SITTER_HEADERS OR NOT HIPWRIGHT_TREE_SITTER OR NOT HIPWRIGHT_PYTHON_GRAMMAR)
  message(FATAL_ERROR "hipwright needs tree-sitter (Debian: libtree-sitter-dev), and the sources of "
                      "tree-sitter-python 0.23 in HIPWRIGHT_PYTHON_GRAMMAR. tool/run gets both.")
endif()

add_library(hipwright_python_parser STATIC ${HIPWRIGHT_PYTHON_GRAMMAR}/src/parser.c
  ${HIPWRIGHT_PYTHON_GRAMMAR}/src/scanner.c)
target_include_directories(hipwright_python_parser PRIVATE ${HIPWRIGHT_PYTHON_GRAMMAR}/src)
target_include_directories(hipwright_python_parser SYSTEM INTERFACE ${HIPWRIGHT_TREE_SITTER_HEADERS})
target_link_libraries(hipwright_python_parser INTERFACE ${HIPWRIGHT_TREE_SITTER})

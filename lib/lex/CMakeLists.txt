hipwright_library(lex core clang)

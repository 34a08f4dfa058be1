hipwright_library(rules core lex mappings project builtin frontend support)

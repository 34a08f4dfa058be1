hipwright_library(inline_ptx core ptx)

hipwright_library(ptx core)

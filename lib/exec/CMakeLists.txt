hipwright_library(exec verify)

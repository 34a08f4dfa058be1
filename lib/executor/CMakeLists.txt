hipwright_library(executor core toolchain)

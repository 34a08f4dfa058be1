hipwright_library(verify core toolchain executor nvidia engine report)

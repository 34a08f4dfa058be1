// Defines HIPWRIGHT_HAS_KIT if ROCm's or CUDA's headers are in reach. A file whose GPU code is
// optional includes its support headers only then. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_KIT_H
#define HIPWRIGHT_SUPPORT_KIT_H

#if __has_include(<hip/amd_detail/host_defines.h>) || __has_include(<cuda_runtime.h>)
#define HIPWRIGHT_HAS_KIT
#endif

#endif

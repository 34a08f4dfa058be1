// HIPWRIGHT_BY_VENDOR(nvidia, amd) keeps the original's choice on NVIDIA, where AMD needs another.
// Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_BY_VENDOR_H
#define HIPWRIGHT_SUPPORT_BY_VENDOR_H

#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__CUDACC__)
#define HIPWRIGHT_BY_VENDOR(nvidia, amd) nvidia
#else
#define HIPWRIGHT_BY_VENDOR(nvidia, amd) amd
#endif

#endif

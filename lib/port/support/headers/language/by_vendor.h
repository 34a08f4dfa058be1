// HIPWRIGHT_BY_VENDOR(nvidia, amd) keeps the original's choice on NVIDIA, where AMD needs another.
// HIPWRIGHT_ON_AMD(text) is nothing on NVIDIA. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_BY_VENDOR_H
#define HIPWRIGHT_SUPPORT_BY_VENDOR_H

#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__CUDACC__)
#define HIPWRIGHT_BY_VENDOR(nvidia, amd) nvidia
#define HIPWRIGHT_ON_AMD(...)
#else
#define HIPWRIGHT_BY_VENDOR(nvidia, amd) amd
#define HIPWRIGHT_ON_AMD(...) __VA_ARGS__
#endif

#endif

// HIP defines operators on float2 and its kin, which CUDA leaves to the program. An operator marked
// HIPWRIGHT_PREFERRED wins where it ties with HIP's. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_OPERATORS_H
#define HIPWRIGHT_SUPPORT_OPERATORS_H

#if defined(__clang__) && !defined(__CUDACC__)
#define HIPWRIGHT_PREFERRED __attribute__((enable_if(true, "the program's own operator")))
#else
// GCC has no such attribute, and reports the tie as an error where the operator is used.
#define HIPWRIGHT_PREFERRED
#endif

#endif

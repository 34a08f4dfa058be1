// Calls of cuBLAS and cuSPARSE that AMD's libraries can do without, or do under another name. They
// are macros, since the libraries' headers come later. Written by hipwright (MIT licence).
//
// Supplies: cusparseSpGEMM_estimateMemory cublasSetWorkspace cublasSetSmCountTarget
//   cublasGetVersion cublasSetWorkspace_v2=cublasSetWorkspace cublasGetVersion_v2=cublasGetVersion
//   cublasGetCudartVersion cublasSetMathMode
#ifndef HIPWRIGHT_SUPPORT_LIBRARY_GAPS_H
#define HIPWRIGHT_SUPPORT_LIBRARY_GAPS_H
#if !defined(__HIP_PLATFORM_NVIDIA__) && !defined(__CUDACC__)

#include "versions.h"

#include <stddef.h>

// hipSPARSE needs no third buffer. The size is one byte, for a caller that tells the two calls
// apart by whether it has allocated one. The second buffer's size is asked of the next step.
#define cusparseSpGEMM_estimateMemory(handle, opA, opB, alpha, a, b, beta, c, type, algorithm,     \
                                      product, fraction, size3, buffer3, size2)                    \
  __extension__({                                                                                  \
    size_t *hipwright_third = (size3), *hipwright_second = (size2), hipwright_unused = 0;          \
    (void)(fraction), (void)(buffer3);                                                             \
    if (hipwright_third)                                                                           \
      *hipwright_third = 1;                                                                        \
    hipsparseSpGEMM_compute(handle, opA, opB, alpha, a, b, beta, c, type, algorithm, product,      \
                            hipwright_second ? hipwright_second : &hipwright_unused, NULL);        \
  })

// hipBLAS finds its own workspace, and uses the whole GPU.
#define cublasSetWorkspace(handle, workspace, bytes)                                               \
  ((void)(handle), (void)(workspace), (void)(bytes), HIPBLAS_STATUS_SUCCESS)
#define cublasSetSmCountTarget(handle, count)                                                      \
  ((void)(handle), (void)(count), HIPBLAS_STATUS_SUCCESS)

// A mode only allows or forbids shortcuts, and hipBLAS refuses all of CUDA's but the default, which
// takes none.
#define cublasSetMathMode(handle, mode)                                                            \
  ((void)(mode), hipblasSetMathMode(handle, HIPBLAS_DEFAULT_MATH))

// That of the release whose branches the port takes. The form in cublas.h has no handle.
#define cublasGetVersion(...) HIPWRIGHT_GIVE_BLAS_VERSION(__VA_ARGS__, __VA_ARGS__, 0)
#define HIPWRIGHT_GIVE_BLAS_VERSION(handle, version, ...)                                          \
  ((void)(handle), *(version) = HIPWRIGHT_CUBLAS_VERSION, HIPBLAS_STATUS_SUCCESS)
#define cublasGetCudartVersion() ((size_t)HIPWRIGHT_CUDART_VERSION)

// A FAST or PEDANTIC compute type only allows or forbids shortcuts, and AMD's libraries refuse most
// of them. The plain type takes none.
#define HIPWRIGHT_PLAIN_COMPUTE_TYPE(...)                                                          \
  __extension__({                                                                                  \
    const hipblasComputeType_t hipwright_type = (__VA_ARGS__);                                     \
    hipwright_type == HIPBLAS_COMPUTE_16F_PEDANTIC   ? HIPBLAS_COMPUTE_16F                         \
    : hipwright_type == HIPBLAS_COMPUTE_64F_PEDANTIC ? HIPBLAS_COMPUTE_64F                         \
    : hipwright_type == HIPBLAS_COMPUTE_32I_PEDANTIC ? HIPBLAS_COMPUTE_32I                         \
    : hipwright_type == HIPBLAS_COMPUTE_32F_PEDANTIC ||                                            \
            hipwright_type == HIPBLAS_COMPUTE_32F_FAST_16F ||                                      \
            hipwright_type == HIPBLAS_COMPUTE_32F_FAST_16BF ||                                     \
            hipwright_type == HIPBLAS_COMPUTE_32F_FAST_TF32                                        \
        ? HIPBLAS_COMPUTE_32F                                                                      \
        : hipwright_type;                                                                          \
  })

#else

#define HIPWRIGHT_PLAIN_COMPUTE_TYPE(...) (__VA_ARGS__)

#endif
#endif

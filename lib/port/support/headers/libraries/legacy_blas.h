// The interface of cublas.h, whose calls take no handle, on hipBLAS. For C and C++ alike. Written
// by hipwright (MIT licence).
//
// In place of: cublas.h=hipblas/hipblas.h
// Supplies: cublasInit cublasShutdown cublasGetError cublasAlloc cublasFree cublasSetKernelStream
// Without a handle: cublasSnrm2 cublasDnrm2 cublasScnrm2 cublasDznrm2 cublasSdot cublasDdot
//   cublasCdotu cublasCdotc cublasZdotu cublasZdotc cublasSscal cublasDscal cublasCscal cublasZscal
//   cublasCsscal cublasZdscal cublasSaxpy cublasDaxpy cublasCaxpy cublasZaxpy cublasScopy
//   cublasDcopy cublasCcopy cublasZcopy cublasSswap cublasDswap cublasCswap cublasZswap
//   cublasIsamax cublasIdamax cublasIcamax cublasIzamax cublasIsamin cublasIdamin cublasIcamin
//   cublasIzamin cublasSasum cublasDasum cublasScasum cublasDzasum cublasSrot cublasDrot cublasCrot
//   cublasZrot cublasCsrot cublasZdrot cublasSrotg cublasDrotg cublasCrotg cublasZrotg cublasSrotm
//   cublasDrotm cublasSrotmg cublasDrotmg cublasSgemv cublasDgemv cublasCgemv cublasZgemv
//   cublasSgbmv cublasDgbmv cublasCgbmv cublasZgbmv cublasStrmv cublasDtrmv cublasCtrmv cublasZtrmv
//   cublasStbmv cublasDtbmv cublasCtbmv cublasZtbmv cublasStpmv cublasDtpmv cublasCtpmv cublasZtpmv
//   cublasStrsv cublasDtrsv cublasCtrsv cublasZtrsv cublasStpsv cublasDtpsv cublasCtpsv cublasZtpsv
//   cublasStbsv cublasDtbsv cublasCtbsv cublasZtbsv cublasSsymv cublasDsymv cublasChemv cublasZhemv
//   cublasSsbmv cublasDsbmv cublasChbmv cublasZhbmv cublasSspmv cublasDspmv cublasChpmv cublasZhpmv
//   cublasSger cublasDger cublasCgeru cublasCgerc cublasZgeru cublasZgerc cublasSsyr cublasDsyr
//   cublasCher cublasZher cublasSspr cublasDspr cublasChpr cublasZhpr cublasSsyr2 cublasDsyr2
//   cublasCher2 cublasZher2 cublasSspr2 cublasDspr2 cublasChpr2 cublasZhpr2 cublasSgemm cublasDgemm
//   cublasCgemm cublasZgemm cublasSsyrk cublasDsyrk cublasCsyrk cublasZsyrk cublasCherk cublasZherk
//   cublasSsyr2k cublasDsyr2k cublasCsyr2k cublasZsyr2k cublasCher2k cublasZher2k cublasSsymm
//   cublasDsymm cublasCsymm cublasZsymm cublasChemm cublasZhemm cublasStrsm cublasDtrsm cublasCtrsm
//   cublasZtrsm cublasStrmm cublasDtrmm cublasCtrmm cublasZtrmm
#ifndef HIPWRIGHT_SUPPORT_LEGACY_BLAS_H
#define HIPWRIGHT_SUPPORT_LEGACY_BLAS_H

#include "runtime_api.h"

#ifdef __HIP_PLATFORM_AMD__

#ifndef HIPBLAS_V2
#define HIPBLAS_V2
#endif
#ifndef HIPBLAS_USE_HIP_HALF
#define HIPBLAS_USE_HIP_HALF
#endif
#include <hip/hip_complex.h>
#include <hipblas/hipblas.h>
#include <string.h>

// All files share one handle, and one status that is kept until it is read.
// NOLINTBEGIN(misc-definitions-in-headers)
__attribute__((weak)) hipblasHandle_t hipwright_blas_handle = NULL;
__attribute__((weak)) int hipwright_blas_failure = HIPBLAS_STATUS_SUCCESS;
// NOLINTEND(misc-definitions-in-headers)

static inline hipblasStatus_t cublasInit(void) {
  hipblasHandle_t made = NULL, none = NULL;
  if (__atomic_load_n(&hipwright_blas_handle, __ATOMIC_ACQUIRE))
    return HIPBLAS_STATUS_SUCCESS;
  const hipblasStatus_t status = hipblasCreate(&made);
  if (status == HIPBLAS_STATUS_SUCCESS &&
      !__atomic_compare_exchange_n(&hipwright_blas_handle, &none, made, 0, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE))
    (void)hipblasDestroy(made);
  return status;
}

/// A program need not call cublasInit.
static inline hipblasHandle_t hipwrightBlas(void) {
  (void)cublasInit();
  return __atomic_load_n(&hipwright_blas_handle, __ATOMIC_ACQUIRE);
}

static inline hipblasStatus_t cublasShutdown(void) {
  hipblasHandle_t handle = __atomic_exchange_n(&hipwright_blas_handle, NULL, __ATOMIC_ACQ_REL);
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}

static inline void hipwrightKeepBlasFailure(hipblasStatus_t status) {
  if (status != HIPBLAS_STATUS_SUCCESS)
    __atomic_store_n(&hipwright_blas_failure,
                     status == HIPBLAS_STATUS_INVALID_ENUM ? HIPBLAS_STATUS_INVALID_VALUE : status,
                     __ATOMIC_RELAXED);
}

static inline hipblasStatus_t cublasGetError(void) {
  return (hipblasStatus_t)__atomic_exchange_n(&hipwright_blas_failure, HIPBLAS_STATUS_SUCCESS,
                                              __ATOMIC_RELAXED);
}

static inline hipblasStatus_t cublasAlloc(int n, int elemSize, void** devicePtr) {
  if (n <= 0 || elemSize <= 0)
    return HIPBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(devicePtr, (size_t)n * (size_t)elemSize) == hipSuccess
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_ALLOC_FAILED;
}

static inline hipblasStatus_t cublasFree(void* devicePtr) {
  return hipFree(devicePtr) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

static inline hipblasStatus_t cublasSetKernelStream(hipStream_t stream) {
  return hipblasSetStream(hipwrightBlas(), stream);
}

/// Which of BLAS's letters an option is, in either case: each has its enumerator, counting up from
/// `first`. Any other letter gives 0, which none has.
static inline int hipwrightBlasOption(char option, const char* letters, int first) {
  const char* found = strchr(letters, option | ('a' - 'A'));
  return found ? first + (int)(found - letters) : 0;
}

#define HIPWRIGHT_TRANS(option)                                                                    \
  (hipblasOperation_t) hipwrightBlasOption(option, "ntc", HIPBLAS_OP_N)
#define HIPWRIGHT_UPLO (hipblasFillMode_t) hipwrightBlasOption(uplo, "ul", HIPBLAS_FILL_MODE_UPPER)
#define HIPWRIGHT_DIAG (hipblasDiagType_t) hipwrightBlasOption(diag, "nu", HIPBLAS_DIAG_NON_UNIT)
#define HIPWRIGHT_SIDE (hipblasSideMode_t) hipwrightBlasOption(side, "lr", HIPBLAS_SIDE_LEFT)
#define HIPWRIGHT_TRIANGLE HIPWRIGHT_UPLO, HIPWRIGHT_TRANS(trans), HIPWRIGHT_DIAG

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HIPWRIGHT_ROUTINE(name, parameters, ...)                                                   \
  static inline void cublas##name parameters {                                                     \
    hipwrightKeepBlasFailure(hipblas##name(hipwrightBlas(), __VA_ARGS__));                         \
  }

#define HIPWRIGHT_FUNCTION(Result, name, parameters, ...)                                          \
  static inline Result cublas##name parameters {                                                   \
    Result hipwright_result;                                                                       \
    memset((void*)&hipwright_result, 0, sizeof(Result));                                           \
    hipwrightKeepBlasFailure(hipblas##name(hipwrightBlas(), __VA_ARGS__, &hipwright_result));      \
    return hipwright_result;                                                                       \
  }

#define HIPWRIGHT_NORM(Result, name, T)                                                            \
  HIPWRIGHT_FUNCTION(Result, name, (int n, const T* x, int incx), n, x, incx)
#define HIPWRIGHT_DOT(name, T)                                                                     \
  HIPWRIGHT_FUNCTION(T, name, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y,  \
                     incy)
#define HIPWRIGHT_SCAL(name, T, Factor)                                                            \
  HIPWRIGHT_ROUTINE(name, (int n, Factor alpha, T* x, int incx), n, &alpha, x, incx)
#define HIPWRIGHT_ROT(name, T, Real, Sine)                                                         \
  HIPWRIGHT_ROUTINE(name, (int n, T* x, int incx, T* y, int incy, Real c, Sine s), n, x, incx, y,  \
                    incy, &c, &s)
#define HIPWRIGHT_GER(name, T)                                                                     \
  HIPWRIGHT_ROUTINE(                                                                               \
      name, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* A, int lda), m, \
      n, &alpha, x, incx, y, incy, A, lda)

// A triangular matrix and a vector: in full, as a band, and packed.
#define HIPWRIGHT_TRIANGULAR(T, full, band, packed)                                                \
  HIPWRIGHT_ROUTINE(                                                                               \
      full, (char uplo, char trans, char diag, int n, const T* A, int lda, T* x, int incx),        \
      HIPWRIGHT_TRIANGLE, n, A, lda, x, incx)                                                      \
  HIPWRIGHT_ROUTINE(                                                                               \
      band, (char uplo, char trans, char diag, int n, int k, const T* A, int lda, T* x, int incx), \
      HIPWRIGHT_TRIANGLE, n, k, A, lda, x, incx)                                                   \
  HIPWRIGHT_ROUTINE(packed,                                                                        \
                    (char uplo, char trans, char diag, int n, const T* AP, T* x, int incx),        \
                    HIPWRIGHT_TRIANGLE, n, AP, x, incx)

// A symmetric or Hermitian matrix and vectors. The names start with `full`, `band` or `packed`.
#define HIPWRIGHT_MIRRORED_BY_VECTORS(T, Real, full, band, packed)                                 \
  HIPWRIGHT_ROUTINE(full##mv,                                                                      \
                    (char uplo, int n, T alpha, const T* A, int lda, const T* x, int incx, T beta, \
                     T* y, int incy),                                                              \
                    HIPWRIGHT_UPLO, n, &alpha, A, lda, x, incx, &beta, y, incy)                    \
  HIPWRIGHT_ROUTINE(band##mv,                                                                      \
                    (char uplo, int n, int k, T alpha, const T* A, int lda, const T* x, int incx,  \
                     T beta, T* y, int incy),                                                      \
                    HIPWRIGHT_UPLO, n, k, &alpha, A, lda, x, incx, &beta, y, incy)                 \
  HIPWRIGHT_ROUTINE(                                                                               \
      packed##mv,                                                                                  \
      (char uplo, int n, T alpha, const T* AP, const T* x, int incx, T beta, T* y, int incy),      \
      HIPWRIGHT_UPLO, n, &alpha, AP, x, incx, &beta, y, incy)                                      \
  HIPWRIGHT_ROUTINE(full##r, (char uplo, int n, Real alpha, const T* x, int incx, T* A, int lda),  \
                    HIPWRIGHT_UPLO, n, &alpha, x, incx, A, lda)                                    \
  HIPWRIGHT_ROUTINE(packed##r, (char uplo, int n, Real alpha, const T* x, int incx, T* AP),        \
                    HIPWRIGHT_UPLO, n, &alpha, x, incx, AP)                                        \
  HIPWRIGHT_ROUTINE(                                                                               \
      full##r2,                                                                                    \
      (char uplo, int n, T alpha, const T* x, int incx, const T* y, int incy, T* A, int lda),      \
      HIPWRIGHT_UPLO, n, &alpha, x, incx, y, incy, A, lda)                                         \
  HIPWRIGHT_ROUTINE(                                                                               \
      packed##r2, (char uplo, int n, T alpha, const T* x, int incx, const T* y, int incy, T* AP),  \
      HIPWRIGHT_UPLO, n, &alpha, x, incx, y, incy, AP)

#define HIPWRIGHT_MIRRORED_BY_MATRICES(T, Factor, start)                                           \
  HIPWRIGHT_ROUTINE(start##mm,                                                                     \
                    (char side, char uplo, int m, int n, T alpha, const T* A, int lda, const T* B, \
                     int ldb, T beta, T* C, int ldc),                                              \
                    HIPWRIGHT_SIDE, HIPWRIGHT_UPLO, m, n, &alpha, A, lda, B, ldb, &beta, C, ldc)   \
  HIPWRIGHT_ROUTINE(start##rk,                                                                     \
                    (char uplo, char trans, int n, int k, Factor alpha, const T* A, int lda,       \
                     Factor beta, T* C, int ldc),                                                  \
                    HIPWRIGHT_UPLO, HIPWRIGHT_TRANS(trans), n, k, &alpha, A, lda, &beta, C, ldc)   \
  HIPWRIGHT_ROUTINE(start##r2k,                                                                    \
                    (char uplo, char trans, int n, int k, T alpha, const T* A, int lda,            \
                     const T* B, int ldb, Factor beta, T* C, int ldc),                             \
                    HIPWRIGHT_UPLO, HIPWRIGHT_TRANS(trans), n, k, &alpha, A, lda, B, ldb, &beta,   \
                    C, ldc)

#define HIPWRIGHT_ANY_TYPE(T, letter)                                                              \
  HIPWRIGHT_SCAL(letter##scal, T, T)                                                               \
  HIPWRIGHT_ROUTINE(letter##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n,       \
                    &alpha, x, incx, y, incy)                                                      \
  HIPWRIGHT_ROUTINE(letter##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y,    \
                    incy)                                                                          \
  HIPWRIGHT_ROUTINE(letter##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)    \
  HIPWRIGHT_ROUTINE(letter##gemv,                                                                  \
                    (char trans, int m, int n, T alpha, const T* A, int lda, const T* x, int incx, \
                     T beta, T* y, int incy),                                                      \
                    HIPWRIGHT_TRANS(trans), m, n, &alpha, A, lda, x, incx, &beta, y, incy)         \
  HIPWRIGHT_ROUTINE(letter##gbmv,                                                                  \
                    (char trans, int m, int n, int kl, int ku, T alpha, const T* A, int lda,       \
                     const T* x, int incx, T beta, T* y, int incy),                                \
                    HIPWRIGHT_TRANS(trans), m, n, kl, ku, &alpha, A, lda, x, incx, &beta, y, incy) \
  HIPWRIGHT_TRIANGULAR(T, letter##trmv, letter##tbmv, letter##tpmv)                                \
  HIPWRIGHT_TRIANGULAR(T, letter##trsv, letter##tbsv, letter##tpsv)                                \
  HIPWRIGHT_ROUTINE(letter##gemm,                                                                  \
                    (char transa, char transb, int m, int n, int k, T alpha, const T* A, int lda,  \
                     const T* B, int ldb, T beta, T* C, int ldc),                                  \
                    HIPWRIGHT_TRANS(transa), HIPWRIGHT_TRANS(transb), m, n, k, &alpha, A, lda, B,  \
                    ldb, &beta, C, ldc)                                                            \
  HIPWRIGHT_MIRRORED_BY_MATRICES(T, T, letter##sy)                                                 \
  HIPWRIGHT_ROUTINE(letter##trsm,                                                                  \
                    (char side, char uplo, char trans, char diag, int m, int n, T alpha,           \
                     const T* A, int lda, T* B, int ldb),                                          \
                    HIPWRIGHT_SIDE, HIPWRIGHT_TRIANGLE, m, n, &alpha, (T*)A, lda, B, ldb)          \
  HIPWRIGHT_ROUTINE(letter##trmm,                                                                  \
                    (char side, char uplo, char trans, char diag, int m, int n, T alpha,           \
                     const T* A, int lda, T* B, int ldb),                                          \
                    HIPWRIGHT_SIDE, HIPWRIGHT_TRIANGLE, m, n, &alpha, A, lda, B, ldb, B, ldb)

#define HIPWRIGHT_REAL_TYPE(T, letter, index)                                                      \
  HIPWRIGHT_NORM(T, letter##nrm2, T)                                                               \
  HIPWRIGHT_NORM(T, letter##asum, T)                                                               \
  HIPWRIGHT_NORM(int, index##amax, T)                                                              \
  HIPWRIGHT_NORM(int, index##amin, T)                                                              \
  HIPWRIGHT_DOT(letter##dot, T)                                                                    \
  HIPWRIGHT_ROT(letter##rot, T, T, T)                                                              \
  HIPWRIGHT_ROUTINE(letter##rotg, (T * sa, T * sb, T * sc, T * ss), sa, sb, sc, ss)                \
  HIPWRIGHT_ROUTINE(letter##rotm, (int n, T* x, int incx, T* y, int incy, const T* sparam), n, x,  \
                    incx, y, incy, sparam)                                                         \
  HIPWRIGHT_ROUTINE(letter##rotmg, (T * sd1, T * sd2, T * sx1, const T* sy1, T* sparam), sd1, sd2, \
                    sx1, sy1, sparam)                                                              \
  HIPWRIGHT_GER(letter##ger, T)                                                                    \
  HIPWRIGHT_MIRRORED_BY_VECTORS(T, T, letter##sy, letter##sb, letter##sp)

// `toReal` starts the names of those that give a real number, and `byReal` of those that take one.
#define HIPWRIGHT_COMPLEX_TYPE(T, Real, letter, index, toReal, byReal)                             \
  HIPWRIGHT_NORM(Real, toReal##nrm2, T)                                                            \
  HIPWRIGHT_NORM(Real, toReal##asum, T)                                                            \
  HIPWRIGHT_NORM(int, index##amax, T)                                                              \
  HIPWRIGHT_NORM(int, index##amin, T)                                                              \
  HIPWRIGHT_DOT(letter##dotu, T)                                                                   \
  HIPWRIGHT_DOT(letter##dotc, T)                                                                   \
  HIPWRIGHT_SCAL(byReal##scal, T, Real)                                                            \
  HIPWRIGHT_ROT(letter##rot, T, Real, T)                                                           \
  HIPWRIGHT_ROT(byReal##rot, T, Real, Real)                                                        \
  HIPWRIGHT_ROUTINE(letter##rotg, (T * ca, T cb, Real * sc, T * cs), ca, &cb, sc, cs)              \
  HIPWRIGHT_GER(letter##geru, T)                                                                   \
  HIPWRIGHT_GER(letter##gerc, T)                                                                   \
  HIPWRIGHT_MIRRORED_BY_VECTORS(T, Real, letter##he, letter##hb, letter##hp)                       \
  HIPWRIGHT_MIRRORED_BY_MATRICES(T, Real, letter##he)
// NOLINTEND(bugprone-macro-parentheses)

HIPWRIGHT_ANY_TYPE(float, S)
HIPWRIGHT_ANY_TYPE(double, D)
HIPWRIGHT_ANY_TYPE(hipComplex, C)
HIPWRIGHT_ANY_TYPE(hipDoubleComplex, Z)
HIPWRIGHT_REAL_TYPE(float, S, Is)
HIPWRIGHT_REAL_TYPE(double, D, Id)
HIPWRIGHT_COMPLEX_TYPE(hipComplex, float, C, Ic, Sc, Cs)
HIPWRIGHT_COMPLEX_TYPE(hipDoubleComplex, double, Z, Iz, Dz, Zd)

#undef HIPWRIGHT_TRANS
#undef HIPWRIGHT_UPLO
#undef HIPWRIGHT_DIAG
#undef HIPWRIGHT_SIDE
#undef HIPWRIGHT_TRIANGLE
#undef HIPWRIGHT_ROUTINE
#undef HIPWRIGHT_FUNCTION
#undef HIPWRIGHT_NORM
#undef HIPWRIGHT_DOT
#undef HIPWRIGHT_SCAL
#undef HIPWRIGHT_ROT
#undef HIPWRIGHT_GER
#undef HIPWRIGHT_TRIANGULAR
#undef HIPWRIGHT_MIRRORED_BY_VECTORS
#undef HIPWRIGHT_MIRRORED_BY_MATRICES
#undef HIPWRIGHT_ANY_TYPE
#undef HIPWRIGHT_REAL_TYPE
#undef HIPWRIGHT_COMPLEX_TYPE

#else // On NVIDIA, each is cuBLAS's own.

#include <cublas.h>

#endif
#endif

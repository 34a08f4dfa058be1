// Calls each routine of cublas.h in each type, and holds it to BLAS's definition, in small integers.
#include <cublas.h>
#include <cuda_runtime.h>

#include <complex>
#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

extern "C" int failsInAnotherFile(void);

using Number = std::complex<double>;
using Entry = std::function<Number(int, int)>;
constexpr int n = 3, band = 1;
int checks = 0;

void put(float& to, Number v) { to = float(v.real()); }
void put(double& to, Number v) { to = v.real(); }
template <class T> void put(T& to, Number v) { to.x = v.real(), to.y = v.imag(); }
Number get(float v) { return v; }
Number get(double v) { return v; }
template <class T> Number get(T v) { return {v.x, v.y}; }
template <class T> T as(Number v) { T result; put(result, v); return result; }

void check(const char* name, Number got, Number wanted) {
  ++checks;
  if (!(std::abs(got - wanted) <= 1e-4 * (1 + std::abs(wanted))))
    printf("%s: %g%+gi, not %g%+gi\n", name, got.real(), got.imag(), wanted.real(), wanted.imag());
}

// By columns. A vector is a matrix with one.
template <class T> struct OnDevice {
  T* data;
  int rows, columns;
  OnDevice(Entry entry, int rows = n, int columns = n) : rows(rows), columns(columns) {
    std::vector<T> host(rows * columns);
    for (int at = 0; at < rows * columns; ++at)
      put(host[at], entry(at % rows, at / rows));
    cublasAlloc(rows * columns, sizeof(T), (void**)&data);
    cublasSetMatrix(rows, columns, sizeof(T), host.data(), rows, data, rows);
  }
  ~OnDevice() { cublasFree(data); }
  operator T*() const { return data; }
  void is(const char* name, Entry entry) const {
    std::vector<T> host(rows * columns);
    cublasGetVector(rows * columns, sizeof(T), data, 1, host.data(), 1);
    for (int at = 0; at < rows * columns; ++at)
      check(name, get(host[at]), entry(at % rows, at / rows));
  }
};

#define OF(value) Entry([=](int i, int j) -> Number { (void)i, (void)j; return value; })
Entry operator*(Entry a, Entry b) { return OF(a(i, 0) * b(0, j) + a(i, 1) * b(1, j) + a(i, 2) * b(2, j)); }
Entry operator*(Number k, Entry a) { return OF(k * a(i, j)); }
Entry operator+(Entry a, Entry b) { return OF(a(i, j) + b(i, j)); }
Entry transposed(Entry a) { return OF(a(j, i)); }
Entry adjoint(Entry a) { return OF(conj(a(j, i))); }
Entry outer(Entry x, Entry y) { return OF(x(i, 0) * y(0, j)); }
Entry upperOf(Entry a, Entry rest) { return OF(i <= j ? a(i, j) : rest(i, j)); }
Entry banded(Entry a) { return OF(std::abs(i - j) <= band ? a(i, j) : 0); }
Entry asUpperBand(Entry a) { return OF(j + i - band >= 0 ? a(j + i - band, j) : 0); }
Entry asBand(Entry a) { return OF(j + i - band >= 0 && j + i - band < n ? a(j + i - band, j) : 0); }
Entry packed(Entry a) { return OF(i < 1 ? a(0, 0) : i < 3 ? a(i - 1, 1) : a(i - 3, 2)); }

// `call` changes `out`, which starts as `start`.
#define GIVES(start, rows, columns, wanted, call) { OnDevice<T> out(start, rows, columns); call; out.is(#call, wanted); }
#define VECTOR(start, wanted, call) GIVES(start, n, 1, wanted, call)
#define MATRIX(start, wanted, call) GIVES(start, n, n, wanted, call)
#define PACKED(start, wanted, call) GIVES(packed(start), 6, 1, packed(wanted), call)

#define INPUTS(Type, imaginary) \
  using T = Type; \
  const Number unit(0, imaginary), alpha = 2.0 + unit, beta = 3.0 - unit; \
  const Entry a = OF(1.0 + i + 2 * j + unit * double(i * i - j)), b = OF(2.0 * i - j + unit), \
              x = OF(i * i * 4.0 - 7 * i + 2 + unit * double(i)), y = OF(1.0 + i - unit), \
              zero = OF(0), upper = upperOf(a, zero), unitLower = OF(i > j ? a(i, j) : i == j); \
  const OnDevice<T> A(a), B(b), X(x, n, 1), Y(y, n, 1), Band(asUpperBand(a), 2, n), Packed(packed(a), 6, 1); \
  const T k = as<T>(alpha), l = as<T>(beta)

#define MIRRORED_MATRICES(L, kind, mirrored, flipped, Factor, factor, other) \
  MATRIX(b, alpha * (b * mirrored) + beta * b, cublas##L##kind##mm('R', 'U', n, n, k, A, n, B, n, l, out, n)) \
  MATRIX(mirrored, upperOf(2.0 * (b * flipped(b)) + 3.0 * mirrored, mirrored), cublas##L##kind##rk('U', 'N', n, n, as<Factor>(2), B, n, as<Factor>(3), out, n)) \
  MATRIX(mirrored, upperOf(alpha * (a * flipped(b)) + other * (b * flipped(a)) + factor * mirrored, mirrored), \
         cublas##L##kind##r2k('U', 'N', n, n, k, A, n, B, n, as<Factor>(factor), out, n))

#define ANY_TYPE(L, index, norm, full, inBand, inPacked, Real) \
  VECTOR(x, alpha * x, cublas##L##scal(n, k, out, 1)) \
  VECTOR(y, alpha * x + y, cublas##L##axpy(n, k, X, 1, out, 1)) \
  VECTOR(y, OF(x(n - 1 - i, 0)), cublas##L##copy(n, X, -1, out, 1)) \
  VECTOR(y, x, cublas##L##swap(n, OnDevice<T>(x, n, 1), 1, out, 1)) \
  check("amax", cublas##index##amax(n, X, 1), 3), check("amin", cublas##index##amin(n, Y, 1), 1); \
  check("asum", cublas##norm##asum(n, X, 1), 7 + 3 * unit.imag()); \
  check("nrm2", cublas##norm##nrm2(n, X, 1), sqrt(21 + 5 * unit.imag())); \
  VECTOR(y, alpha * (adjoint(a) * x) + beta * y, cublas##L##gemv('c', n, n, k, A, n, X, 1, l, out, 1)) \
  VECTOR(y, alpha * (banded(a) * x) + beta * y, cublas##L##gbmv('N', n, n, band, band, k, OnDevice<T>(asBand(a)), n, X, 1, l, out, 1)) \
  VECTOR(x, unitLower * x, cublas##L##trmv('l', 'n', 'u', n, A, n, out, 1)) \
  VECTOR(x, transposed(banded(upper)) * x, cublas##L##tbmv('U', 'T', 'N', n, band, Band, 2, out, 1)) \
  VECTOR(x, upper * x, cublas##L##tpmv('U', 'N', 'N', n, Packed, out, 1)) \
  VECTOR(unitLower * x, x, cublas##L##trsv('L', 'N', 'U', n, A, n, out, 1)) \
  VECTOR(banded(upper) * x, x, cublas##L##tbsv('U', 'N', 'N', n, band, Band, 2, out, 1)) \
  VECTOR(adjoint(upper) * x, x, cublas##L##tpsv('U', 'C', 'N', n, Packed, out, 1)) \
  const Entry h = OF(i < j ? a(i, j) : i == j ? a(i, j).real() : conj(a(j, i))), s = upperOf(a, transposed(a)); \
  const Entry rankOne = 2.0 * outer(x, adjoint(x)) + h, rankTwo = alpha * outer(x, adjoint(y)) + conj(alpha) * outer(y, adjoint(x)) + h; \
  VECTOR(y, alpha * (h * x) + beta * y, cublas##L##full##mv('U', n, k, A, n, X, 1, l, out, 1)) \
  VECTOR(y, alpha * (banded(h) * x) + beta * y, cublas##L##inBand##mv('U', n, band, k, Band, 2, X, 1, l, out, 1)) \
  VECTOR(y, alpha * (h * x) + beta * y, cublas##L##inPacked##mv('U', n, k, Packed, X, 1, l, out, 1)) \
  MATRIX(h, upperOf(rankOne, h), cublas##L##full##r('U', n, Real(2), X, 1, out, n)) \
  PACKED(h, rankOne, cublas##L##inPacked##r('U', n, Real(2), X, 1, out)) \
  MATRIX(h, upperOf(rankTwo, h), cublas##L##full##r2('U', n, k, X, 1, Y, 1, out, n)) \
  PACKED(h, rankTwo, cublas##L##inPacked##r2('U', n, k, X, 1, Y, 1, out)) \
  MATRIX(b, alpha * (a * transposed(b)) + beta * b, cublas##L##gemm('N', 't', n, n, n, k, A, n, B, n, l, out, n)) \
  MIRRORED_MATRICES(L, sy, s, transposed, T, beta, alpha) \
  MATRIX(b, alpha * (b * transposed(upper)), cublas##L##trmm('r', 'u', 't', 'n', n, n, k, A, n, out, n)) \
  MATRIX(unitLower * b, alpha * b, cublas##L##trsm('L', 'L', 'N', 'U', n, n, k, A, n, out, n))

#define REAL_TYPE(Type, L, index) { \
  INPUTS(Type, 0); \
  ANY_TYPE(L, index, L, sy, sb, sp, Type) \
  check("dot", cublas##L##dot(n, X, 1, Y, 1), (transposed(x) * y)(0, 0)); \
  MATRIX(a, alpha * outer(x, transposed(y)) + a, cublas##L##ger(n, n, k, X, 1, Y, 1, out, n)) \
  VECTOR(x, 2.0 * x + 3.0 * y, cublas##L##rot(n, out, 1, OnDevice<T>(y, n, 1), 1, 2, 3)) \
  T first = 4, second = 3, cosine, sine, matrix[5] = {-1, 2, 3, 4, 5}; \
  cublas##L##rotg(&first, &second, &cosine, &sine); \
  check("rotg", first, 5), check("rotg", cosine, 0.8), check("rotg", sine, 0.6); \
  VECTOR(x, 2.0 * x + 4.0 * y, cublas##L##rotm(n, out, 1, OnDevice<T>(y, n, 1), 1, matrix)) \
  T d1 = 1, d2 = 1, x1 = 2, y1 = 1; \
  cublas##L##rotmg(&d1, &d2, &x1, &y1, matrix); \
  check("rotmg", matrix[0], 0), check("rotmg", matrix[2], -0.5), check("rotmg", x1, 2.5); }

#define COMPLEX_TYPE(Type, Real, L, index, toReal, byReal) { \
  INPUTS(Type, 1); \
  ANY_TYPE(L, index, toReal, he, hb, hp, Real) \
  check("dotu", get(cublas##L##dotu(n, X, 1, Y, 1)), (transposed(x) * y)(0, 0)); \
  check("dotc", get(cublas##L##dotc(n, X, 1, Y, 1)), (adjoint(x) * y)(0, 0)); \
  VECTOR(x, 2.0 * x, cublas##byReal##scal(n, 2, out, 1)) \
  MATRIX(a, alpha * outer(x, transposed(y)) + a, cublas##L##geru(n, n, k, X, 1, Y, 1, out, n)) \
  MATRIX(a, alpha * outer(x, adjoint(y)) + a, cublas##L##gerc(n, n, k, X, 1, Y, 1, out, n)) \
  VECTOR(x, 2.0 * x + beta * y, cublas##L##rot(n, out, 1, OnDevice<T>(y, n, 1), 1, 2, l)) \
  VECTOR(x, 2.0 * x + 3.0 * y, cublas##byReal##rot(n, out, 1, OnDevice<T>(y, n, 1), 1, 2, 3)) \
  T first = as<T>(4), sine; \
  Real cosine; \
  cublas##L##rotg(&first, as<T>(3.0 * unit), &cosine, &sine); \
  check("rotg", get(first), 5), check("rotg", cosine, 0.8), check("rotg", get(sine), -0.6 * unit); \
  MIRRORED_MATRICES(L, he, h, adjoint, Real, Number(3), conj(alpha)) }

int main() {
  printf("started: %d\n", cublasInit() == CUBLAS_STATUS_SUCCESS);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetKernelStream(stream);
  REAL_TYPE(float, S, Is)
  REAL_TYPE(double, D, Id)
  COMPLEX_TYPE(cuComplex, float, C, Ic, Sc, Cs)
  COMPLEX_TYPE(cuDoubleComplex, double, Z, Iz, Dz, Zd)
  printf("checked: %d\n", checks);
  printf("no failure: %d\n", cublasGetError() == CUBLAS_STATUS_SUCCESS);

  printf("version: %d\n", failsInAnotherFile() >= 11000);
  const cublasStatus status = cublasGetError();
  printf("a stride of 0 is reported: %d\n", status == CUBLAS_STATUS_INVALID_VALUE);
  printf("once: %d\n", cublasGetError() == CUBLAS_STATUS_SUCCESS);
  void* memory;
  printf("no elements: %d\n", cublasAlloc(0, 4, &memory) == CUBLAS_STATUS_INVALID_VALUE);
  printf("ended: %d\n", cublasShutdown() == CUBLAS_STATUS_SUCCESS);
}

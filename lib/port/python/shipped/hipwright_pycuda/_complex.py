"""The text of <pycuda-complex.hpp>."""

COMPLEX_HEADER = r"""
#ifndef HIPWRIGHT_PYCUDA_COMPLEX
#define HIPWRIGHT_PYCUDA_COMPLEX
extern "C++" {
namespace pycuda {

template <class T>
struct complex {
  typedef T value_type;
  T _M_re, _M_im;

  __device__ complex() : _M_re(0), _M_im(0) {}
  __device__ complex(T re, T im = 0) : _M_re(re), _M_im(im) {}
  template <class U>
  __device__ complex(const complex<U>& z) : _M_re(z._M_re), _M_im(z._M_im) {}
  __device__ T real() const { return _M_re; }
  __device__ T imag() const { return _M_im; }
  __device__ void real(T re) { _M_re = re; }
  __device__ void imag(T im) { _M_im = im; }
  __device__ complex& operator+=(complex z) { return *this = *this + z; }
  __device__ complex& operator-=(complex z) { return *this = *this - z; }
  __device__ complex& operator*=(complex z) { return *this = *this * z; }
  __device__ complex& operator/=(complex z) { return *this = *this / z; }
  __device__ complex& operator*=(T x) { return *this = *this * x; }
  __device__ complex& operator/=(T x) { return *this = *this / x; }

  friend __device__ complex operator+(complex z) { return z; }
  friend __device__ complex operator-(complex z) { return {-z._M_re, -z._M_im}; }
  friend __device__ complex operator+(complex a, complex b) { return {a._M_re + b._M_re, a._M_im + b._M_im}; }
  friend __device__ complex operator-(complex a, complex b) { return {a._M_re - b._M_re, a._M_im - b._M_im}; }
  friend __device__ complex operator*(complex z, T x) { return {z._M_re * x, z._M_im * x}; }
  friend __device__ complex operator*(T x, complex z) { return z * x; }
  friend __device__ complex operator/(complex z, T x) { return {z._M_re / x, z._M_im / x}; }
  friend __device__ complex operator*(complex a, complex b) {
    return {a._M_re * b._M_re - a._M_im * b._M_im, a._M_re * b._M_im + a._M_im * b._M_re};
  }
  // Smith's method, which does not square the divisor.
  friend __device__ complex operator/(complex a, complex b) {
    if (::fabs(b._M_re) <= ::fabs(b._M_im)) {
      a = {a._M_im, -a._M_re};
      b = {b._M_im, -b._M_re};
    }
    const T ratio = b._M_im / b._M_re;
    return complex(a._M_re + a._M_im * ratio, a._M_im - a._M_re * ratio) / (b._M_re + b._M_im * ratio);
  }
  friend __device__ bool operator==(complex a, complex b) { return a._M_re == b._M_re && a._M_im == b._M_im; }
  friend __device__ bool operator!=(complex a, complex b) { return !(a == b); }
};

#define HIPWRIGHT_OF(Result, name) template <class T> __device__ Result name(const complex<T>& z)
HIPWRIGHT_OF(T, real) { return z._M_re; }
HIPWRIGHT_OF(T, imag) { return z._M_im; }
HIPWRIGHT_OF(T, abs) { return ::hypot(z._M_re, z._M_im); }
HIPWRIGHT_OF(T, arg) { return ::atan2(z._M_im, z._M_re); }
HIPWRIGHT_OF(T, norm) { return z._M_re * z._M_re + z._M_im * z._M_im; }
HIPWRIGHT_OF(complex<T>, conj) { return {z._M_re, -z._M_im}; }
template <class T>
__device__ complex<T> polar(T length, T angle) { return {length * ::cos(angle), length * ::sin(angle)}; }
HIPWRIGHT_OF(complex<T>, exp) { return polar<T>(::exp(z._M_re), z._M_im); }
HIPWRIGHT_OF(complex<T>, log) { return {::log(abs(z)), arg(z)}; }
HIPWRIGHT_OF(complex<T>, log10) { return log(z) / T(2.30258509299404568402); }
HIPWRIGHT_OF(complex<T>, sqrt) {
  const T large = ::sqrt((abs(z) + ::fabs(z._M_re)) / 2), small = large == 0 ? 0 : z._M_im / (2 * large);
  return z._M_re >= 0 ? complex<T>(large, small) : complex<T>(::fabs(small), z._M_im < 0 ? -large : large);
}
HIPWRIGHT_OF(complex<T>, sinh) { return {::sinh(z._M_re) * ::cos(z._M_im), ::cosh(z._M_re) * ::sin(z._M_im)}; }
HIPWRIGHT_OF(complex<T>, cosh) { return {::cosh(z._M_re) * ::cos(z._M_im), ::sinh(z._M_re) * ::sin(z._M_im)}; }
HIPWRIGHT_OF(complex<T>, sin) { return {::sin(z._M_re) * ::cosh(z._M_im), ::cos(z._M_re) * ::sinh(z._M_im)}; }
HIPWRIGHT_OF(complex<T>, cos) { return {::cos(z._M_re) * ::cosh(z._M_im), -::sin(z._M_re) * ::sinh(z._M_im)}; }
HIPWRIGHT_OF(complex<T>, tan) { return sin(z) / cos(z); }
HIPWRIGHT_OF(complex<T>, tanh) { return sinh(z) / cosh(z); }
#undef HIPWRIGHT_OF
template <class T, class Power>
__device__ complex<T> pow(const complex<T>& z, const Power& power) {
  return z == complex<T>(0) ? complex<T>(power == Power(0)) : exp(log(z) * complex<T>(power));
}

}
}
#endif
"""

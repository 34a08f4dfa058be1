// Casts of floating-point numbers to integers, with CUDA's results for a number that does not fit
// and for a NaN, and casts to bfloat16 that round once. Any other cast passes through, so these
// also suit a template or a macro. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_SATURATION_H
#define HIPWRIGHT_SUPPORT_SATURATION_H
#ifdef __cplusplus

#include <type_traits>

// Clang takes a constexpr function to be for both sides.
#ifdef __NVCC__
#define HIPWRIGHT_TEMPLATE(...)                                                                    \
  _Pragma("nv_exec_check_disable") template <__VA_ARGS__>                                          \
  __host__ __device__ constexpr
#else
#define HIPWRIGHT_TEMPLATE(...)                                                                    \
  template <__VA_ARGS__>                                                                           \
  constexpr
#endif

struct __half;
struct __hip_bfloat16;

namespace hipwright {
namespace saturation {

template <class T>
using Plain = typename std::decay<T>::type;
template <bool holds>
using If = typename std::enable_if<holds, int>::type;

template <class To, class From>
struct Conversion {
  static constexpr bool toInteger = std::is_integral<To>::value && !std::is_same<To, bool>::value;
#ifdef __NVCC__
  static constexpr bool ofHalf = false;
#else
  static constexpr bool ofHalf =
      toInteger && (std::is_same<From, __half>::value || std::is_same<From, __hip_bfloat16>::value);
#endif
#if defined(__clang__) && !defined(__NVCC__)
  // HIP's bfloat16 rounds these twice, or lacks their constructor.
  static constexpr bool ofWide =
      std::is_same<To, __hip_bfloat16>::value && !std::is_same<From, float>::value &&
      sizeof(typename std::conditional<std::is_arithmetic<From>::value, From, char>::type) >= 4;
#else
  static constexpr bool ofWide = false;
#endif
#ifdef __HIP_DEVICE_COMPILE__
  static constexpr bool ofReal =
      toInteger && sizeof(typename std::conditional<toInteger, To, char>::type) <= 8 &&
      std::is_floating_point<From>::value;
#else
  static constexpr bool ofReal = false;
#endif
};

// `half` is 2 to the number of bits less one.
HIPWRIGHT_TEMPLATE(class To, class Real, class Word = typename std::make_unsigned<To>::type)
To clamped(Real x, Word half = Word(1) << (8 * sizeof(To) - 1)) {
  return x != x                      ? To(sizeof(Real) == 8 || sizeof(To) == 8 ? half : 0)
         : std::is_signed<To>::value ? (x <= -Real(half)  ? To(half)
                                        : x >= Real(half) ? To(half - 1)
                                                          : To(x))
                                     : (x <= 0                ? To(0)
                                        : x >= 2 * Real(half) ? To(-1)
                                                              : To(x));
}

// nvcc reaches a narrow integer through one of 32 bits, and drops the rest.
template <class To>
using Reached = typename std::conditional<
    (sizeof(To) >= 4), To,
    typename std::conditional<std::is_signed<To>::value, int, unsigned>::type>::type;

#if defined(__clang__) && !defined(__NVCC__)
// The last bit says whether any was lost, so that rounding the result again is rounding once.
constexpr float roundedToOdd(unsigned long long x, int lost) {
  return float(x >> lost | (x >> lost << lost != x)) * float(1ULL << lost);
}
constexpr float roundedToOdd(unsigned long long x) {
  return roundedToOdd(x, x >> 24 == 0 ? 0 : 40 - __builtin_clzll(x));
}
HIPWRIGHT_TEMPLATE(class To, class From,
                   If<Conversion<To, From>::ofWide && std::is_integral<From>::value> = 0)
float source(From x) {
  return x > 0 || x == 0 ? roundedToOdd(x) : -roundedToOdd(0ULL - x);
}
HIPWRIGHT_TEMPLATE(class To, class From,
                   If<Conversion<To, From>::ofWide && !std::is_integral<From>::value> = 0)
float source(From x) {
  return x != x || float(x) == x
             ? float(x)
             : __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, float(x)) -
                                          (x > 0 ? float(x) > x : float(x) < x)) |
                                             1U);
}
#endif

// What a conversion to To starts from: the integer, if it needs care, and else the value itself.
HIPWRIGHT_TEMPLATE(class To, class From, If<Conversion<To, From>::ofHalf> = 0)
To source(const From& x) {
  return saturation::clamped<To>(static_cast<float>(x));
}
HIPWRIGHT_TEMPLATE(class To, class From, If<Conversion<To, From>::ofReal> = 0)
To source(From x) {
  return static_cast<To>(saturation::clamped<Reached<To>>(x));
}
HIPWRIGHT_TEMPLATE(
    class To, class From,
    If<!Conversion<To, Plain<From>>::ofHalf && !Conversion<To, Plain<From>>::ofReal &&
       !Conversion<To, Plain<From>>::ofWide> = 0)
From&& source(From&& x) {
  return static_cast<From&&>(x);
}

// A number is passed by value, since it may be a bit-field or a constant with no address.
template <class To, class From>
using ByValue = std::integral_constant<bool, std::is_arithmetic<Plain<From>>::value &&
                                                 !std::is_reference<To>::value>;

} // namespace saturation

// (To)x
HIPWRIGHT_TEMPLATE(class To, class From, saturation::If<saturation::ByValue<To, From>::value> = 0)
To cast(From x) {
  return (To)saturation::source<saturation::Plain<To>>(x);
}
HIPWRIGHT_TEMPLATE(class To, class From, saturation::If<!saturation::ByValue<To, From>::value> = 0)
To cast(From&& x) {
  return (To)saturation::source<typename std::remove_cv<To>::type>(static_cast<From&&>(x));
}

// x, where it is about to become a To unasked.
HIPWRIGHT_TEMPLATE(class To, class From, saturation::If<std::is_arithmetic<From>::value> = 0)
auto saturated(From x)
    -> saturation::Plain<decltype(saturation::source<saturation::Plain<To>>(x))> {
  return saturation::source<saturation::Plain<To>>(x);
}
HIPWRIGHT_TEMPLATE(class To, class From,
                   saturation::If<!std::is_arithmetic<saturation::Plain<From>>::value> = 0)
auto saturated(From&& x)
    -> decltype(saturation::source<saturation::Plain<To>>(static_cast<From&&>(x))) {
  return saturation::source<saturation::Plain<To>>(static_cast<From&&>(x));
}

// x, where it is about to become a type that has no name there.
template <class From>
struct Saturating {
  From value;
  HIPWRIGHT_TEMPLATE(
      class To, saturation::If<std::is_convertible<const From&, To>::value ||
                               saturation::Conversion<saturation::Plain<To>, From>::ofWide> = 0)
  operator To() const { return hipwright::saturated<To>(value); }
};
HIPWRIGHT_TEMPLATE(class From)
Saturating<From> saturating(From x) {
  return {x};
}

// x, where `integer *= x` or the like converts its result unasked.
template <class From>
struct SaturatedOperand {
  From value;
};
HIPWRIGHT_TEMPLATE(class From, saturation::If<std::is_floating_point<From>::value> = 0)
SaturatedOperand<From> saturatedOperand(From x) {
  return {x};
}
HIPWRIGHT_TEMPLATE(class From, saturation::If<std::is_integral<From>::value> = 0)
From saturatedOperand(From x) {
  return x;
}
HIPWRIGHT_TEMPLATE(class From,
                   saturation::If<!std::is_arithmetic<saturation::Plain<From>>::value> = 0)
From&& saturatedOperand(From&& x) {
  return static_cast<From&&>(x);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators.
#define HIPWRIGHT_ASSIGNMENT(assign, op)                                                           \
  HIPWRIGHT_TEMPLATE(class To, class From, saturation::If<std::is_integral<To>::value> = 0)        \
  To& operator assign(To& place, SaturatedOperand<From> x) {                                       \
    return (void)(place = hipwright::cast<saturation::Plain<To>>(place op x.value)), place;        \
  }                                                                                                \
  HIPWRIGHT_TEMPLATE(class To, class From,                                                         \
                     saturation::If<!std::is_integral<saturation::Plain<To>>::value> = 0)          \
  auto operator assign(To&& place, SaturatedOperand<From> x)                                       \
      ->decltype(static_cast<To&&>(place) assign x.value) {                                        \
    return static_cast<To&&>(place) assign x.value;                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
HIPWRIGHT_ASSIGNMENT(+=, +)
HIPWRIGHT_ASSIGNMENT(-=, -)
HIPWRIGHT_ASSIGNMENT(*=, *)
HIPWRIGHT_ASSIGNMENT(/=, /)

} // namespace hipwright

#undef HIPWRIGHT_ASSIGNMENT
#undef HIPWRIGHT_TEMPLATE

// The same, for a header that C may include too.
#define HIPWRIGHT_CAST(...) hipwright::cast<__VA_ARGS__>
#define HIPWRIGHT_SATURATED(...) hipwright::saturated<__VA_ARGS__>
#define HIPWRIGHT_SATURATED_OPERAND hipwright::saturatedOperand

#else

#define HIPWRIGHT_CAST(...) (__VA_ARGS__)
#define HIPWRIGHT_SATURATED(...)
#define HIPWRIGHT_SATURATED_OPERAND

#endif
#endif

// What the support headers and kernels take from the standard headers, which hipRTC cannot include.
// carried_support.cpp picks from these. The 64-bit types are those that hipRTC 6 defines itself.
#ifdef __HIPCC_RTC__
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef unsigned uint;
#ifndef NULL
#define NULL __null
#endif
#ifndef assert
#define assert(holds) ((holds) ? (void)0 : __builtin_trap())
#endif
#ifndef INFINITY
#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#endif
#ifndef M_PI
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif
#ifndef FLT_MAX
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__
#endif
#ifndef UINT_MAX
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define UINT_MAX (__INT_MAX__ * 2U + 1U)
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-__LONG_MAX__ - 1L)
#define ULONG_MAX (__LONG_MAX__ * 2UL + 1UL)
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-__LONG_LONG_MAX__ - 1LL)
#define ULLONG_MAX (__LONG_LONG_MAX__ * 2ULL + 1ULL)
#endif
#ifndef INT32_MAX
#define INT32_MAX __INT_MAX__
#define INT32_MIN (-__INT_MAX__ - 1)
#define UINT32_MAX (__INT_MAX__ * 2U + 1U)
#define INT64_MAX __LONG_MAX__
#define INT64_MIN (-__LONG_MAX__ - 1L)
#define UINT64_MAX (__LONG_MAX__ * 2UL + 1UL)
#endif
#endif

namespace hipwright_std {
template <class T, T given>
struct integral_constant { static constexpr T value = given; };
template <bool holds, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> { using type = T; };
template <bool holds, class T, class U>
struct conditional { using type = T; };
template <class T, class U>
struct conditional<false, T, U> { using type = U; };
template <class T>
__host__ __device__ T&& declval();
template <class T, class U>
struct is_same : integral_constant<bool, false> {};
template <class T>
struct is_same<T, T> : integral_constant<bool, true> {};
template <class T, class... Others>
struct is_one_of : integral_constant<bool, false> {};
template <class T, class First, class... Others>
struct is_one_of<T, First, Others...>
    : integral_constant<bool, is_same<const volatile T, const volatile First>::value || is_one_of<T, Others...>::value> {};
template <class T>
struct is_void : is_one_of<T, void> {};
template <class T>
struct is_floating_point : is_one_of<T, float, double, long double> {};
template <class T>
struct is_integral : is_one_of<T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t, short,
    unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long> {};
template <class T>
struct is_arithmetic : integral_constant<bool, is_integral<T>::value || is_floating_point<T>::value> {};
template <class T, bool = is_arithmetic<T>::value>
struct is_signed : integral_constant<bool, false> {};
template <class T>
struct is_signed<T, true> : integral_constant<bool, (T(-1) < T(0))> {};
template <class T>
struct is_reference : integral_constant<bool, is_same<T, T&>::value || is_same<T, T&&>::value> {};
template <class To>
__host__ __device__ char takes(To);
template <class From, class To, class = char>
struct is_convertible : integral_constant<bool, false> {};
template <class From, class To>
struct is_convertible<From, To, decltype(takes<To>(declval<From>()))> : integral_constant<bool, true> {};
template <class T>
struct remove_cv { using type = T; };
template <class T>
struct remove_cv<const T> { using type = T; };
template <class T>
struct remove_cv<volatile T> { using type = T; };
template <class T>
struct remove_cv<const volatile T> { using type = T; };
template <class T>
struct decay : remove_cv<T> {};
template <class T>
struct decay<T&> : decay<T> {};
template <class T>
struct decay<T&&> : decay<T> {};
template <class T, decltype(sizeof 0) size>
struct decay<T[size]> { using type = T*; };
template <class T>
struct make_unsigned : conditional<sizeof(T) == 1, unsigned char, typename conditional<sizeof(T) == 2, unsigned short,
    typename conditional<sizeof(T) == 4, unsigned, unsigned long long>::type>::type> {};
}

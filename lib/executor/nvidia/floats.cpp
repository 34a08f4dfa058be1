#include "executor/nvidia/floats.h"

#include <cmath>
#include <limits>

namespace hipwright::nvidia {
namespace {

struct Format {
  std::string_view name;
  int fractionBits;
  int lowestExponent; ///< Of a normal number.
  double largest;
};

const Format& formatOf(ptx::Type type) {
  static constexpr Format formats[] = {
      {"f32", 23, -126, 0x1.fffffep127}, {"f64", 52, -1022, std::numeric_limits<double>::max()},
      {"f16", 10, -14, 65504},           {"bf16", 7, -126, 0x1.fep127},
      {"tf32", 10, -126, 0x1.ffcp127},   {"e4m3", 3, -6, 448},
      {"e5m2", 2, -14, 57344},
  };
  for (const Format& format : formats)
    if (type.name.starts_with(format.name))
      return format;
  throw Unsupported();
}

/// Scaled by this, an e4m3 has the exponent field of an f16.
constexpr double e4m3Scale = 0x1p-8;
constexpr int doubleBias = 1023;
constexpr int doubleFractionBits = 52;

Value powerOfTwo(Value exponent) {
  return ((exponent + doubleBias) << doubleFractionBits).asFloat();
}

/// What a finite number too large for the format becomes.
Value overflowed(Value number, const Format& format, Rounding rounding) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto magnitude = [&](Rounding inward) {
    return rounding == Rounding::zero || rounding == inward ? format.largest : infinity;
  };
  return select(number > 0, number.real(magnitude(Rounding::down)),
                number.real(-magnitude(Rounding::up)));
}

} // namespace

std::optional<Rounding> takeRounding(Emitter& e) {
  const std::string_view mode = e.takeOneOf("rn rz rm rp");
  if (mode.empty())
    return std::nullopt;
  if (mode == "rn" || mode == "rz")
    return mode == "rn" ? Rounding::nearest : Rounding::zero;
  return mode == "rm" ? Rounding::down : Rounding::up;
}

Value decodeLane(Value raw, ptx::Type type, unsigned lane) {
  if (type.laneBits >= 32)
    return raw.asFloat();
  const Value bits = raw.part(lane, type.laneBits);
  const std::string_view format = formatOf(type).name;
  if (format == "bf16")
    return (bits.resized(32) << 16).asFloat();
  if (format != "e4m3")
    return (bits.resized(16) << (16 - type.laneBits)).asFloat().resized(32);
  const Value wide = bits.resized(16);
  const Value scaled = ((wide & 0x80) << 8 | (wide & 0x7f) << 7).asFloat().resized(32);
  return select((bits & 0x7f) == 0x7f, scaled.real(std::numeric_limits<double>::quiet_NaN()),
                scaled * scaled.real(1 / e4m3Scale));
}

Value encodeLane(Value number, ptx::Type type) {
  if (type.laneBits >= 32)
    return number;
  const std::string_view format = formatOf(type).name;
  Value bits;
  if (format == "bf16") {
    bits = number.part(1, 16);
  } else if (format == "e4m3") {
    const Value half = (number * number.real(e4m3Scale)).resized(16).asInteger();
    bits = ((half >> 8 & 0x80) | (half >> 7 & 0x7f)).resized(8);
  } else {
    bits = (number.resized(16).asInteger() >> (16 - type.laneBits)).resized(type.laneBits);
  }
  const int canonicalNan = (1 << (type.laneBits - 1)) - 1;
  return select(isNan(number), canonicalNan, bits);
}

Value withCanonicalNan(Value number) {
  return select(isNan(number), (number.asInteger().constant(-1) >> 1).asFloat(), number);
}

Value roundToWhole(Value number, Rounding rounding) {
  static constexpr std::string_view names[] = {"llvm.roundeven", "llvm.trunc", "llvm.floor",
                                               "llvm.ceil", "llvm.round"};
  return intrinsic(names[static_cast<int>(rounding)], {number});
}

Value roundToFormat(Value number, ptx::Type type, Rounding rounding) {
  const Format& format = formatOf(type);
  const bool isNearest = rounding == Rounding::nearest;
  if (format.name == "f64" || (format.name == "f32" && (isNearest || number.bits() == 32)))
    return number.resized(type.laneBits);
  if (format.name == "f16" && isNearest && number.bits() == 32)
    return number.resized(16).resized(32);

  // Scales the format's last place to 1, which is exact, and rounds to a whole number there.
  const Value exact = number.resized(64);
  const Value exponent = (abs(exact).asInteger(true) >> doubleFractionBits) - doubleBias;
  const Value lastPlace = max(exponent, format.lowestExponent) - format.fractionBits;
  const Value rounded =
      roundToWhole(exact * powerOfTwo(-lastPlace), rounding) * powerOfTwo(lastPlace);
  const Value overflows = (abs(rounded) > exact.real(format.largest)) & (exponent <= doubleBias);
  return select(overflows, overflowed(exact, format, rounding), rounded).resized(32);
}

Value sumRoundedToOdd(Value a, Value b, Rounding rounding) {
  // Only when rounding down is x - x a negative zero.
  if (rounding == Rounding::down)
    return -sumRoundedToOdd(-a, -b, Rounding::up);
  const Value sum = a + b;
  const Value shareOfB = sum - a;
  const Value error = (a - (sum - shareOfB)) + (b - shareOfB);
  const Value overshot = (error < 0) ^ (sum < 0);
  const Value odd = (sum.asInteger() - overshot.resized(64)) | 1;
  return select(error != 0, odd.asFloat(), sum);
}

Value fusedMultiplyAdd(Value a, Value b, Value c, ptx::Type type, Rounding rounding) {
  if (rounding == Rounding::nearest && type.laneBits >= 32)
    return intrinsic("llvm.fma", {a, b, c});
  if (type.laneBits == 64)
    return callRuntime(a.builder(), "hipwright_ptx_directed_fma", "ddddi",
                       {a, b, c, static_cast<int>(rounding)});
  const Value product = a.resized(64) * b.resized(64);
  return withCanonicalNan(
      roundToFormat(sumRoundedToOdd(product, c.resized(64), rounding), type, rounding));
}

double smallestNormal(ptx::Type type) {
  return std::ldexp(1.0, formatOf(type).lowestExponent);
}

Value flushSubnormal(Value number, ptx::Type type) {
  return select(abs(number) < number.real(smallestNormal(type)), copySign(0, number), number);
}

Value clampToFinite(Value number, ptx::Type type) {
  const Value largest = number.real(formatOf(type).largest);
  return select(abs(number) > largest, copySign(largest, number), number);
}

Value clampToUnit(Value number) {
  return select(number > 0, select(number < 1, number, 1), 0);
}

Value clampAtZero(Value number) {
  return select(number <= 0, 0, number);
}

} // namespace hipwright::nvidia

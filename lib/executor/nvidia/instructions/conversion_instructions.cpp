#include "executor/nvidia/floats.h"
#include "executor/nvidia/instructions/instructions.h"

namespace hipwright::nvidia {
namespace {

constexpr std::string_view convertibleTypes =
    "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64 tf32 f16x2 bf16x2 e4m3x2 e5m2x2";

/// Takes .rni, .rzi, .rmi or .rpi.
std::optional<Rounding> takeWholeRounding(Emitter& e) {
  static constexpr std::pair<std::string_view, Rounding> modes[] = {{"rni", Rounding::nearest},
                                                                    {"rzi", Rounding::zero},
                                                                    {"rmi", Rounding::down},
                                                                    {"rpi", Rounding::up}};
  for (const auto& [modifier, rounding] : modes)
    if (e.take(modifier))
      return rounding;
  return std::nullopt;
}

Value integerToInteger(Emitter& e, ptx::Type to, ptx::Type from) {
  Value a = e.read(1, from);
  if (e.take("sat"))
    a = saturate(a.resized(2 * std::max(to.bits(), from.bits())), to.bits(), to.isSigned());
  return a.resized(to.bits()).asInteger(to.isSigned());
}

Value floatToInteger(Emitter& e, ptx::Type to, ptx::Type from) {
  const auto rounding = takeWholeRounding(e);
  require(rounding && from.lanes == 1);
  e.take("sat"); // It always saturates.
  Value a = decodeLane(e.read(1, from), from);
  if (from.name == "f32" && e.take("ftz"))
    a = flushSubnormal(a, from);
  if (rounding != Rounding::zero)
    a = roundToWhole(a, *rounding);
  const Value result = a.toInteger(to.bits(), to.isSigned());
  if (from.name != "f64" && to.bits() != 64)
    return result;
  return select(isNan(a), result.constant(1) << (to.bits() - 1), result);
}

Value roundInteger(Value a, ptx::Type to, Rounding rounding) {
  if (rounding == Rounding::nearest && to.bits() >= 32)
    return a.toFloat(to.bits());
  if (a.bits() < 64)
    return roundToFormat(a.toFloat(64), to, rounding);
  const Value high = a.part(1, 32).toFloat(64);
  const Value low = a.asInteger().part(0, 32).toFloat(64);
  const Value scale = high.real(0x1p32);
  if (to.name == "f64")
    return fusedMultiplyAdd(high, scale, low, to, rounding);
  return roundToFormat(sumRoundedToOdd(high * scale, low, rounding), to, rounding);
}

Value integerToFloat(Emitter& e, ptx::Type to, ptx::Type from) {
  const auto rounding = takeRounding(e);
  require(rounding && to.lanes == 1 && to.name != "tf32");
  e.take("ftz"); // No integer is subnormal.
  const Value result = roundInteger(e.read(1, from), to, *rounding);
  return encodeLane(e.take("sat") ? clampToUnit(result) : result, to);
}

/// `encoded` is what the number `source` was converted to. Some conversions keep a part of a NaN.
Value withNanOf(Value source, Value encoded, ptx::Type to, std::optional<Rounding> rounding) {
  if (to.name == "tf32") {
    const Value nan = rounding == Rounding::nearestAway ? source : withCanonicalNan(source);
    return select(isNan(source), (nan.asInteger() >> 13 << 13).asFloat(), encoded);
  }
  if (source.bits() == 64 && to.laneBits == 16)
    return select(isNan(source), encoded | (source.asInteger().part(3, 16) >> 15 << 15), encoded);
  return encoded;
}

Value floatToFloat(Emitter& e, ptx::Type to, ptx::Type from) {
  const auto toWhole = to.name == from.name ? takeWholeRounding(e) : std::nullopt;
  auto rounding = to.name == "tf32" && e.take("rna") ? Rounding::nearestAway : takeRounding(e);
  if (!rounding && to.laneBits == 16 && from.laneBits == 16 && to.name != from.name)
    rounding = Rounding::nearest;
  require(rounding || to.name == from.name || (to.laneBits > from.laneBits && to.name != "tf32"));
  const bool flushes = e.take("ftz");
  const bool staysFinite = e.take("satfinite");
  const std::string_view clamp = e.takeOneOf("sat relu");
  require(from.lanes <= to.lanes && (staysFinite || to.laneBits > 8));

  Value result;
  for (unsigned lane = 0; lane < to.lanes; ++lane) {
    // Of two separate inputs, the first goes to the upper lane.
    Value a = from.lanes == to.lanes ? decodeLane(e.read(1, from), from, lane)
                                     : decodeLane(e.read(2 - lane, from), from);
    const Value source = a;
    // GPUs do not flush on the way to a half, though the manual says so.
    if (flushes && from.name == "f32" && to.name != "f16")
      a = flushSubnormal(a, from);
    if (toWhole)
      a = roundToWhole(a, *toWhole);
    a = rounding ? roundToFormat(a, to, *rounding) : a.resized(std::max(to.laneBits, 32U));
    if (flushes && to.name == "f32")
      a = flushSubnormal(a, to);
    if (staysFinite)
      a = clampToFinite(a, to);
    if (!clamp.empty())
      a = clamp == "sat" ? clampToUnit(a) : clampAtZero(a);
    const Value encoded =
        clamp == "sat" ? encodeLane(a, to) : withNanOf(source, encodeLane(a, to), to, rounding);
    result = lane == 0 ? encoded : join(encoded, result);
  }
  return result;
}

Value pack(Emitter& e) {
  const std::string_view element = e.requireOneOf("u16 s16 u8 s8 u4 s4 u2 s2");
  const unsigned bits = std::stoi(std::string(element.substr(1)));
  const ptx::Type from = e.takeType("s32");
  require(e.take("sat"));
  const auto narrow = [&](std::size_t index) {
    return saturate(e.read(index, from), bits, element.starts_with('s')).resized(bits);
  };
  const Value both = join(narrow(1), narrow(2));
  return bits == 16 ? both : join(e.read(3, e.takeType("b32")), both).resized(32);
}

void convert(Emitter& e) {
  if (e.take("pack")) {
    e.write(pack(e));
    return;
  }
  const ptx::Type to = e.takeType(convertibleTypes);
  const ptx::Type from = e.takeType(convertibleTypes);
  if (from.isFloat())
    e.write(to.isFloat() ? floatToFloat(e, to, from) : floatToInteger(e, to, from));
  else
    e.write(to.isFloat() ? integerToFloat(e, to, from) : integerToInteger(e, to, from));
}

} // namespace

InstructionTable conversionInstructions() {
  return {{"cvt", convert}};
}

} // namespace hipwright::nvidia

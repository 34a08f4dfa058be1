// An `.approx` instruction gives the host's result, which is within its documented error but may
// not have a GPU's last bits.
#include "executor/nvidia/floats.h"
#include "executor/nvidia/instructions/instructions.h"

#include <functional>
#include <limits>

namespace hipwright::nvidia {
namespace {

constexpr std::string_view floatTypes = "f32 f64 f16 f16x2 bf16 bf16x2";

using Inputs = std::span<const Value>;

std::vector<Value> readInputs(Emitter& e, ptx::Type type, std::size_t count) {
  std::vector<Value> inputs;
  for (std::size_t index = 1; index <= count; ++index)
    inputs.push_back(e.read(index, type));
  return inputs;
}

/// Applies `operation` to each lane and writes the result, honouring `.ftz`.
void inEachLane(Emitter& e, ptx::Type type, Inputs whole,
                const std::function<Value(Inputs)>& operation) {
  const bool flushes = e.take("ftz");
  const auto flush = [&](Value number) { return flushes ? flushSubnormal(number, type) : number; };
  Value result;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    std::vector<Value> inputs;
    for (const Value& input : whole)
      inputs.push_back(flush(decodeLane(input, type, lane)));
    const Value encoded = encodeLane(flush(operation(inputs)), type);
    result = lane == 0 ? encoded : join(encoded, result);
  }
  e.write(result);
}

Value add(Value a, Value b, ptx::Type type, Rounding rounding) {
  // A float has over twice the digits of a half, so rounding twice does no harm.
  if (rounding == Rounding::nearest)
    return roundToFormat(a + b, type, rounding);
  return fusedMultiplyAdd(a, a.constant(1), b, type, rounding);
}

Value multiply(Value a, Value b, ptx::Type type, Rounding rounding) {
  if (rounding == Rounding::nearest)
    return roundToFormat(a * b, type, rounding);
  const Value neutralZero = a.real(rounding == Rounding::down ? 0.0 : -0.0);
  return fusedMultiplyAdd(a, b, neutralZero, type, rounding);
}

// A quotient or root of floats that is no float is never rounded to one as a double.

Value quotient(Value a, Value b, ptx::Type type, Rounding rounding) {
  if (rounding == Rounding::nearest)
    return a / b;
  if (type.name == "f32")
    return withCanonicalNan(roundToFormat(a.resized(64) / b.resized(64), type, rounding));
  return callRuntime(a.builder(), "hipwright_ptx_directed_div", "dddi",
                     {a, b, static_cast<int>(rounding)});
}

Value root(Value a, ptx::Type type, Rounding rounding) {
  if (rounding == Rounding::nearest)
    return intrinsic("llvm.sqrt", {a});
  if (type.name == "f32")
    return withCanonicalNan(roundToFormat(intrinsic("llvm.sqrt", {a.resized(64)}), type, rounding));
  return callRuntime(a.builder(), "hipwright_ptx_directed_sqrt", "ddi",
                     {a, static_cast<int>(rounding)});
}

Rounding requireRounding(Emitter& e) {
  const auto rounding = takeRounding(e);
  require(rounding.has_value());
  return *rounding;
}

void multiplyNumbers(Emitter& e) {
  const ptx::Type type = e.takeType(floatTypes);
  const auto rounding = takeRounding(e);
  const bool saturates = e.take("sat");
  const bool flushes = e.has("ftz");
  const std::vector<Value> factors = readInputs(e, type, 2);
  inEachLane(e, type, factors, [&](Inputs in) {
    const Value result = multiply(in[0], in[1], type, rounding.value_or(Rounding::nearest));
    return saturates ? clampToUnit(result) : result;
  });
  if (!rounding && !saturates)
    e.frame().noteProduct(e.operand(0), {factors[0], factors[1], type.name, flushes});
}

/// nvcc leaves some fusing to ptxas, such as that of `a * b - c` and all that of halves. Returns
/// which term is a product, and appends its factors to `terms`.
std::optional<std::size_t> appendFactors(Emitter& e, ptx::Type type, std::vector<Value>& terms) {
  for (const std::size_t side : {0, 1}) {
    const Product* product = e.frame().productIn(e.operand(1 + side));
    if (product && product->type == type.name && product->flushes == e.has("ftz")) {
      terms.insert(terms.end(), {product->a, product->b});
      return side;
    }
  }
  return std::nullopt;
}

void addOrSubtract(Emitter& e) {
  const ptx::Type type = e.takeType(floatTypes);
  const auto rounding = takeRounding(e);
  const bool saturates = e.take("sat");
  std::vector<Value> terms = readInputs(e, type, 2);
  const auto productSide = rounding ? std::nullopt : appendFactors(e, type, terms);
  const auto asSecond = [&](Value number) { return e.opcode() == "sub" ? -number : number; };
  inEachLane(e, type, terms, [&](Inputs in) {
    Value result;
    if (!productSide)
      result = add(in[0], asSecond(in[1]), type, rounding.value_or(Rounding::nearest));
    else if (productSide == 0U)
      result = fusedMultiplyAdd(in[2], in[3], asSecond(in[1]), type, Rounding::nearest);
    else
      result = fusedMultiplyAdd(asSecond(in[2]), in[3], in[0], type, Rounding::nearest);
    return saturates ? clampToUnit(result) : result;
  });
}

void multiplyAdd(Emitter& e) {
  const ptx::Type type = e.takeType(floatTypes);
  const Rounding rounding = requireRounding(e);
  const std::string_view clamp = e.takeOneOf("sat relu");
  inEachLane(e, type, readInputs(e, type, 3), [&](Inputs in) {
    const Value result = fusedMultiplyAdd(in[0], in[1], in[2], type, rounding);
    if (clamp.empty())
      return result;
    return clamp == "sat" ? clampToUnit(result) : clampAtZero(result);
  });
}

void divide(Emitter& e) {
  const ptx::Type type = e.takeType("f32 f64");
  const std::string_view estimate = e.takeOneOf("approx full");
  const Rounding rounding = estimate.empty() ? requireRounding(e) : Rounding::nearest;
  inEachLane(e, type, readInputs(e, type, 2), [&](Inputs in) {
    const Value exact = quotient(in[0], in[1], type, rounding);
    if (estimate != "approx")
      return exact;
    // It multiplies by the reciprocal, which is flushed to zero.
    return select(abs(in[1]) > exact.real(0x1p126), in[0] * copySign(0, in[1]), exact);
  });
}

void reciprocalOrRoot(Emitter& e) {
  const ptx::Type type = e.takeType("f32 f64");
  const bool isEstimate = e.take("approx");
  require(isEstimate || e.opcode() != "rsqrt");
  const Rounding rounding = isEstimate ? Rounding::nearest : requireRounding(e);
  // The estimates for doubles read and write only the upper word.
  const bool isCoarse = isEstimate && type.name == "f64" && e.has("ftz");
  const auto cut = [&](Value number) {
    return isCoarse ? (number.asInteger() >> 32 << 32).asFloat() : number;
  };
  inEachLane(e, type, readInputs(e, type, 1), [&](Inputs in) {
    Value result = cut(in[0]);
    if (e.opcode() != "rcp")
      result = root(result, type, rounding);
    if (e.opcode() != "sqrt")
      result = quotient(result.constant(1), result, type, rounding);
    return cut(result);
  });
}

void transcendental(Emitter& e) {
  static const std::map<std::string_view, std::string_view> intrinsics = {
      {"sin", "llvm.sin"},  {"cos", "llvm.cos"},   {"lg2", "llvm.log2"},
      {"ex2", "llvm.exp2"}, {"tanh", "llvm.tanh"},
  };
  const ptx::Type type = e.takeType("f32 f16 f16x2 bf16 bf16x2");
  require(e.take("approx"));
  inEachLane(e, type, readInputs(e, type, 1), [&](Inputs in) {
    return roundToFormat(intrinsic(intrinsics.at(e.opcode()), {in[0]}), type, Rounding::nearest);
  });
}

void changeSign(Emitter& e) {
  const ptx::Type type = e.takeType(floatTypes);
  inEachLane(e, type, readInputs(e, type, 1),
             [&](Inputs in) { return e.opcode() == "abs" ? abs(in[0]) : -in[0]; });
}

void takeSign(Emitter& e) {
  const ptx::Type type = e.takeType("f32 f64");
  e.write(copySign(e.read(2, type), e.read(1, type)));
}

void minOrMax(Emitter& e) {
  const ptx::Type type = e.takeType(floatTypes);
  const bool keepsNan = e.take("NaN");
  const bool ofMagnitudes = e.take("abs");
  const bool multipliesSigns = ofMagnitudes && e.take("xorsign");
  inEachLane(e, type, readInputs(e, type, e.operandCount() == 4 ? 3 : 2), [&](Inputs in) {
    Value result = ofMagnitudes ? abs(in[0]) : in[0];
    for (Value next : in.subspan(1)) {
      next = ofMagnitudes ? abs(next) : next;
      const Value chosen = e.opcode() == "min" ? min(result, next) : max(result, next);
      if (keepsNan)
        result = select(isNan(result) | isNan(next), withCanonicalNan(result + next), chosen);
      else // Of two doubles that are NaNs, the second wins.
        result = type.name == "f64" ? select(isNan(result), next, chosen) : chosen;
    }
    if (!multipliesSigns)
      return result;
    const Value sign = (in[0].asInteger() ^ in[1].asInteger()).asFloat();
    return select(isNan(result), result, copySign(result, sign));
  });
}

void testProperty(Emitter& e) {
  const ptx::Type type = e.takeType("f32 f64");
  const Value magnitude = abs(e.read(1, type));
  const Value infinity = magnitude.real(std::numeric_limits<double>::infinity());
  const Value isSubnormal = (magnitude > 0) & (magnitude < magnitude.real(smallestNormal(type)));
  const std::map<std::string_view, Value> properties = {
      {"finite", magnitude < infinity},
      {"infinite", magnitude == infinity},
      {"number", ~isNan(magnitude)},
      {"notanumber", isNan(magnitude)},
      {"normal", (magnitude < infinity) & ~isSubnormal}, // PTX counts zero as normal.
      {"subnormal", isSubnormal},
  };
  e.write(properties.at(e.requireOneOf("finite infinite number notanumber normal subnormal")));
}

} // namespace

InstructionTable floatInstructions() {
  return {
      {"add", addOrSubtract},    {"sub", addOrSubtract},     {"mul", multiplyNumbers},
      {"fma", multiplyAdd},      {"mad", multiplyAdd},       {"div", divide},
      {"rcp", reciprocalOrRoot}, {"sqrt", reciprocalOrRoot}, {"rsqrt", reciprocalOrRoot},
      {"sin", transcendental},   {"cos", transcendental},    {"lg2", transcendental},
      {"ex2", transcendental},   {"tanh", transcendental},   {"abs", changeSign},
      {"neg", changeSign},       {"copysign", takeSign},     {"min", minOrMax},
      {"max", minOrMax},         {"testp", testProperty},
  };
}

} // namespace hipwright::nvidia

// Floating-point arithmetic, comparisons and conversions.
#include "inline_ptx/emitter.h"

#include <llvm/ADT/StringExtras.h>

namespace hipwright::inline_ptx {
namespace {

constexpr std::string_view numbers = "s8 s16 s32 s64 u8 u16 u32 u64 f16 bf16 f32 f64";
constexpr std::string_view comparable = "b16 b32 b64 s16 s32 s64 u16 u32 u64 f16 f32 f64";

bool isSmall(Type type) {
  return type.isFloat() && type.laneBits == 16;
}

std::string formatOf(Type type) {
  return type.name.starts_with("bf") ? "bf16" : "f16";
}

/// The modifiers that any floating-point instruction may have, and how they wrap its values.
class Reals {
public:
  Reals(Operation& operation, bool hasSingle)
      : operation_(operation), flushes_(hasSingle && operation.take("ftz")) {
    operation.out.need("ptx_floats.h");
  }

  /// A half or a bfloat16 is widened to float.
  std::string read(size_t index, Type type, unsigned lane = 0) const {
    std::string value = operation_.read(index, type);
    if (isSmall(type))
      return call("from_" + formatOf(type), {lane == 0 ? value : value + " >> 16"});
    return flushed(type, value);
  }

  std::string flushed(Type type, const std::string& value) const {
    return flushes_ && type.name == "f32" ? call("ftz", {value}) : value;
  }

private:
  Operation& operation_;
  bool flushes_;
};

std::string narrowed(Type type, const std::string& value, const std::string& rounding) {
  return call("to_" + formatOf(type), {value, constant(rounding.empty() ? "rn" : rounding)});
}

struct Formula {
  unsigned sources;
  /// A function of ptx_floats.h, or an operator.
  std::string name;
  std::string rounding;
};

Formula formulaOf(Operation& operation, Type type) {
  const std::string& opcode = operation.opcode();
  if (operation.is({"abs", "neg"}))
    return {1, opcode == "abs" ? "fabs" : "-"};
  if (operation.is({"min", "max"}))
    return {2, "f" + opcode + (operation.take("NaN") ? "_nan" : "")};
  if (operation.is({"copysign"}))
    return {2, opcode};
  if (operation.is({"rsqrt", "sin", "cos", "lg2", "ex2", "tanh"})) {
    operation.require({"approx"});
    return {1, opcode};
  }
  const std::string rounding =
      isSmall(type) ? operation.takeAny({"rn"}) : operation.takeAny({"rn", "rz", "rm", "rp"});
  if (operation.is({"add", "sub", "mul"})) {
    // With no rounding named, the compiler may fuse them, as NVIDIA's does.
    if (rounding.empty())
      return {2, opcode == "add" ? "+" : opcode == "sub" ? "-" : "*"};
    return {2, opcode, rounding};
  }
  if (operation.is({"fma", "mad"})) {
    if (rounding.empty() || formatOf(type) == "bf16")
      throw Unsupported("this form of it is not known");
    return {3, isSmall(type) ? "fma_f16" : "fma", isSmall(type) ? "" : rounding};
  }
  const unsigned sources = opcode == "div" ? 2 : 1;
  if (!rounding.empty())
    return {sources, opcode, rounding};
  if (operation.require({"approx", "full"}) == "approx" && opcode == "div")
    return {sources, "div_approx"};
  return {sources, opcode, "rn"};
}

void translateArithmetic(Operation& operation) {
  const Type type = operation.takeType("f32 f64 f16 f16x2 bf16 bf16x2");
  const Reals reals(operation, type.name == "f32");
  const Formula formula = formulaOf(operation, type);
  const bool saturates = operation.take("sat");
  std::vector<std::string> lanes;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    std::vector<std::string> sources;
    for (unsigned index = 1; index <= formula.sources; ++index)
      sources.push_back(reals.read(index, type, lane));
    if (!formula.rounding.empty())
      sources.push_back(constant(formula.rounding));
    std::string value;
    if (llvm::isAlpha(formula.name[0]))
      value = call(formula.name, sources);
    else if (formula.sources == 1)
      value = formula.name + sources[0];
    else
      value = llvm::join(sources, " " + formula.name + " ");
    value = reals.flushed(type, saturates ? call("saturate", {value}) : value);
    lanes.push_back(isSmall(type) ? narrowed(type, value, "") : value);
  }
  operation.assign(type, lanes.size() == 1 ? lanes[0] : call("pack", lanes));
}

std::string comparison(Operation& operation, Type type) {
  static const std::map<std::string_view, std::string_view> forIntegers{
      {"eq", "{} == {}"}, {"ne", "{} != {}"}, {"lt", "{} < {}"}, {"le", "{} <= {}"},
      {"gt", "{} > {}"},  {"ge", "{} >= {}"}, {"lo", "{} < {}"}, {"ls", "{} <= {}"},
      {"hi", "{} > {}"},  {"hs", "{} >= {}"}};
  static const std::map<std::string_view, std::string_view> forReals{
      {"eq", "{} == {}"},
      {"ne", "__builtin_islessgreater({}, {})"},
      {"lt", "{} < {}"},
      {"le", "{} <= {}"},
      {"gt", "{} > {}"},
      {"ge", "{} >= {}"},
      {"equ", "!__builtin_islessgreater({}, {})"},
      {"neu", "{} != {}"},
      {"ltu", "!({} >= {})"},
      {"leu", "!({} > {})"},
      {"gtu", "!({} <= {})"},
      {"geu", "!({} < {})"},
      {"num", "!__builtin_isunordered({}, {})"},
      {"nan", "__builtin_isunordered({}, {})"}};
  for (const auto& [name, pattern] : type.isFloat() ? forReals : forIntegers) {
    const bool isUnsigned = name == "lo" || name == "ls" || name == "hi" || name == "hs";
    if ((isUnsigned && type.isSigned()) || !operation.take(name))
      continue;
    if (!type.isFloat())
      return fmt::format(fmt::runtime(pattern), operation.read(1, type), operation.read(2, type));
    const Reals reals(operation, type.name == "f32");
    return fmt::format(fmt::runtime(pattern), reals.read(1, type), reals.read(2, type));
  }
  throw Unsupported("its comparison is not known");
}

void translateComparison(Operation& operation) {
  const Type predicate = typeNamed("pred");
  const Type result = operation.is({"set"}) ? operation.takeType("u32 s32 f32") : predicate;
  std::string holds = comparison(operation, operation.takeType(comparable));
  std::string fails = fmt::format("!({})", holds);
  if (const std::string join = operation.takeAny({"and", "or", "xor"}); !join.empty()) {
    const std::string rest = fmt::format(" {} {}",
                                         join == "and"  ? "&&"
                                         : join == "or" ? "||"
                                                        : "!=",
                                         operation.read(3, predicate));
    holds = fmt::format("({}){}", holds, rest);
    fails = fmt::format("({}){}", fails, rest);
  }
  if (operation.is({"setp"}))
    operation.assignPair(predicate, holds, fails);
  else
    operation.assign(
        result, fmt::format("({}) ? {}", holds, result.isFloat() ? "1.0f : 0.0f" : "~0u : 0u"));
}

void translateSelection(Operation& operation) {
  const Type type = operation.takeType(comparable);
  if (operation.is({"selp"}))
    return operation.assign(type, fmt::format("{} ? {} : {}", operation.read(3, typeNamed("pred")),
                                              operation.read(1, type), operation.read(2, type)));
  const Type tested = operation.takeType("s32 f32");
  operation.assign(type, call("slct", {operation.read(1, type), operation.read(2, type),
                                       Reals(operation, tested.isFloat()).read(3, tested)}));
}

std::string toReal(Operation& operation, Type to, Type from, std::string value) {
  const std::string whole = from.isFloat() ? operation.takeAny({"rni", "rzi", "rmi", "rpi"}) : "";
  const std::string rounding = whole.empty() ? operation.takeAny({"rn", "rz", "rm", "rp"}) : "";
  const bool saturates = operation.take("sat");
  if (!whole.empty())
    value = call("whole", {value, constant(whole.substr(0, 2))});
  if (isSmall(to))
    return narrowed(to, saturates ? call("saturate", {value}) : value, rounding);
  if (!rounding.empty() && rounding != "rn")
    value = call(fmt::format("to_real<{}>", cppType(to)), {value, constant(rounding)});
  else if (to.name != from.name)
    value = fmt::format("{}({})", cppType(to), value);
  return saturates ? call("saturate", {value}) : value;
}

void translateConversion(Operation& operation) {
  const Type to = operation.takeType(fmt::format("{} f16x2 bf16x2", numbers));
  const Type from = operation.takeType(to.lanes == 2 ? "f32" : numbers);
  if (!to.isFloat() && !from.isFloat()) {
    const std::string value = operation.read(1, from);
    const bool saturates = operation.take("sat");
    return operation.assign(to, saturates ? call(fmt::format("clamp<{}>", cppType(to)), {value})
                                          : fmt::format("{}({})", cppType(to), value));
  }
  const Reals reals(operation, to.name == "f32" || from.name == "f32");
  if (to.lanes == 2) {
    const std::string rounding = operation.require({"rn", "rz"});
    return operation.assign(to, call("pack", {narrowed(to, reals.read(2, from), rounding),
                                              narrowed(to, reals.read(1, from), rounding)}));
  }
  if (to.isFloat())
    return operation.assign(to,
                            reals.flushed(to, toReal(operation, to, from, reals.read(1, from))));
  operation.take("sat"); // It always saturates.
  const std::string rounding = operation.require({"rni", "rzi", "rmi", "rpi"}).substr(0, 2);
  operation.assign(to, call(fmt::format("to_integer<{}>", cppType(to)),
                            {reals.read(1, from), constant(rounding)}));
}

void translateTest(Operation& operation) {
  const std::string test =
      operation.require({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Type type = operation.takeType("f32 f64");
  operation.assign(typeNamed("pred"), call("is_" + test, {Reals(operation, false).read(1, type)}));
}

} // namespace

bool translateFloat(Operation& operation) {
  if (operation.is({"cvt"}))
    translateConversion(operation);
  else if (operation.is({"setp", "set"}))
    translateComparison(operation);
  else if (operation.is({"selp", "slct"}))
    translateSelection(operation);
  else if (operation.is({"testp"}))
    translateTest(operation);
  else if (operation.hasFloatType() &&
           operation.is({"add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt", "rsqrt", "sin",
                         "cos", "lg2", "ex2", "tanh", "abs", "neg", "min", "max", "copysign"}))
    translateArithmetic(operation);
  else
    return false;
  return true;
}

} // namespace hipwright::inline_ptx

// The video instructions work on bytes, half-words or words picked by the operands' selectors.
// Each is extended to a signed integer so wide that nothing overflows.
#include "executor/nvidia/instructions/instructions.h"

#include <utility>

namespace hipwright::nvidia {
namespace {

constexpr unsigned workingBits = 128;
constexpr std::string_view wordTypes = "u32 s32";

struct Selector {
  unsigned bits = 32;
  /// The parts named, last first: "b3210" has 0, 1, 2, 3.
  std::vector<unsigned> parts = {0};
};

Selector selectorOf(const ptx::Operand& operand, std::string_view otherwise = {}) {
  const std::string_view text = operand.selector.empty() ? otherwise : operand.selector;
  if (text.empty())
    return {};
  require(text.size() >= 2 && (text[0] == 'b' || text[0] == 'h'));
  Selector selector{text[0] == 'b' ? 8U : 16U, {}};
  for (std::size_t i = text.size() - 1; i > 0; --i) {
    require(text[i] >= '0' && text[i] <= '7');
    selector.parts.push_back(text[i] - '0');
  }
  return selector;
}

ptx::Operand wholeRegister(ptx::Operand operand) {
  operand.selector.clear();
  return operand;
}

Value widen(Value value, unsigned bits = workingBits) {
  return value.resized(bits).asInteger(true);
}

Value readPart(Emitter& e, const ptx::Operand& operand, ptx::Type type) {
  const Selector selector = selectorOf(operand);
  require(selector.parts.size() == 1);
  return widen(e.read(wholeRegister(operand), type).part(selector.parts[0], selector.bits));
}

Value replacePart(Value word, unsigned index, unsigned bits, Value part) {
  require((index + 1) * bits <= 32);
  const Value mask = word.constant((std::int64_t{1} << bits) - 1) << index * bits;
  return (word & ~mask) | (part.resized(32) << index * bits & mask);
}

/// What all the forms share: the types, and the operation on two extended inputs.
class Operation {
public:
  Operation(Emitter& e, std::string_view name) : name_(name) {
    if (name == "vset")
      mode_ = e.requireOneOf("eq ne lt le gt ge");
    else
      resultType = e.takeType(wordTypes);
    if (name == "vshl" || name == "vshr")
      mode_ = e.requireOneOf("clamp wrap");
    aType = e.takeType(wordTypes);
    bType = e.takeType(wordTypes);
    saturates_ = name != "vset" && e.take("sat");
  }

  Value operator()(Value a, Value b, unsigned resultBits) const {
    const Value result = exact(a, b);
    return saturates_ ? saturate(result, resultBits, resultType.isSigned()) : result;
  }

  /// For one part of the destination. Unlike the manual, ptxas clamps a shift to 32 bits, and any
  /// other negative result to the part's greatest value.
  Value merged(Value a, Value b, unsigned partBits) const {
    if (name_ == "vshl" || name_ == "vshr")
      return (*this)(a, b, 32);
    const Value result = exact(a, b);
    return saturates_
               ? saturate(select(result < 0, UINT32_MAX, result), partBits, resultType.isSigned())
               : result;
  }

  ptx::Type resultType = u32Type;
  ptx::Type aType;
  ptx::Type bType;

private:
  Value exact(Value a, Value b) const {
    if (name_ == "vadd" || name_ == "vsub")
      return name_ == "vadd" ? a + b : a - b;
    if (name_ == "vmin" || name_ == "vmax")
      return name_ == "vmin" ? min(a, b) : max(a, b);
    if (name_ == "vabsdiff")
      return abs(a - b);
    if (name_ == "vavrg") // Halves round away from zero.
      return select(a + b >= 0, a + b + 1, a + b) >> 1;
    if (name_ == "vset")
      return widen(compare(mode_, a, b), a.bits());
    const Value count = mode_ == "clamp" ? min(b, 32) : b & 31;
    return name_ == "vshl" ? a << count : a >> count;
  }

  std::string_view name_;
  std::string_view mode_;
  bool saturates_ = false;
};

void scalar(Emitter& e) {
  const Operation operation(e, e.opcode());
  const Selector target = selectorOf(e.operand(0));
  require(target.parts.size() == 1);
  const Value a = readPart(e, e.operand(1), operation.aType);
  const Value b = readPart(e, e.operand(2), operation.bType);
  Value result = target.bits < 32 ? operation.merged(a, b, target.bits) : operation(a, b, 32);
  if (target.bits < 32) {
    result = replacePart(e.read(3, u32Type), target.parts[0], target.bits, result);
  } else if (const std::string_view second = e.takeOneOf("add min max"); !second.empty()) {
    const Value c = widen(e.read(3, operation.resultType));
    if (second == "add")
      result = result + c;
    else
      result = second == "min" ? min(result, c) : max(result, c);
  }
  e.write(wholeRegister(e.operand(0)), result.resized(32));
}

void multiplyAdd(Emitter& e) {
  e.takeType(wordTypes); // The inputs decide whether the result is signed.
  const ptx::Type aType = e.takeType(wordTypes);
  const ptx::Type bType = e.takeType(wordTypes);
  ptx::Operand a = e.operand(1);
  ptx::Operand b = e.operand(2);
  ptx::Operand c = e.operand(3);
  const bool negatesProduct = std::exchange(a.negated, false) != std::exchange(b.negated, false);
  const bool subtracts = std::exchange(c.negated, false);
  const bool isSignedProduct = aType.isSigned() || bType.isSigned() || negatesProduct;

  // Unlike the manual, ptxas takes each whole word as signed.
  const auto factor = [&](const ptx::Operand& operand, ptx::Type type) {
    return readPart(e, operand, operand.selector.empty() ? s32Type : type);
  };
  const Value product = factor(a, aType) * factor(b, bType);
  const Value term = widen(e.read(c, s32Type));
  Value result = (negatesProduct ? -product : product) + (subtracts ? -term : term) + e.take("po");
  if (const std::string_view scale = e.takeOneOf("shr7 shr15"); !scale.empty())
    result = result >> (scale == "shr7" ? 7 : 15);
  if (e.take("sat"))
    result = saturate(result, 32, isSignedProduct || subtracts);
  e.write(result.resized(32));
}

void packed(Emitter& e) {
  const std::string_view opcode = e.opcode();
  const bool ofBytes = opcode.ends_with('4');
  const unsigned bits = ofBytes ? 8 : 16;
  const Operation operation(e, opcode.substr(0, opcode.size() - 1));
  const Selector mask = selectorOf(e.operand(0), ofBytes ? "b3210" : "h10");
  const Selector aParts = selectorOf(e.operand(1), ofBytes ? "b3210" : "h10");
  const Selector bParts = selectorOf(e.operand(2), ofBytes ? "b7654" : "h32");
  const Value both = join(e.read(wholeRegister(e.operand(2)), u32Type),
                          e.read(wholeRegister(e.operand(1)), u32Type));
  const auto input = [&](const Selector& selector, unsigned lane, ptx::Type type) {
    require(selector.bits == bits && selector.parts.size() == 32 / bits && lane < 32 / bits);
    return widen(both.asInteger(type.isSigned()).part(selector.parts[lane], bits), 32);
  };

  const bool accumulates = e.take("add");
  Value result = e.read(3, u32Type);
  require(mask.bits == bits);
  for (const unsigned lane : mask.parts) {
    const Value part =
        operation(input(aParts, lane, operation.aType), input(bParts, lane, operation.bType), bits);
    result = accumulates ? result + part : replacePart(result, lane, bits, part);
  }
  e.write(wholeRegister(e.operand(0)), result);
}

} // namespace

InstructionTable videoInstructions() {
  InstructionTable table = {{"vmad", multiplyAdd}};
  for (const char* opcode : {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vset", "vshl", "vshr"})
    table[opcode] = scalar;
  for (const char* opcode : {"vadd2", "vsub2", "vavrg2", "vabsdiff2", "vmin2", "vmax2", "vset2",
                             "vadd4", "vsub4", "vavrg4", "vabsdiff4", "vmin4", "vmax4", "vset4"})
    table[opcode] = packed;
  return table;
}

} // namespace hipwright::nvidia

// The video instructions, which work on the bytes, half-words or words that selectors pick.
#include "port/rules/inline_ptx/translation/emitter.h"

#include <llvm/ADT/StringExtras.h>

namespace hipwright::inline_ptx {
namespace {

constexpr std::string_view words = "s32 u32";

/// `b3210`: the size of the parts, and their numbers.
struct Selector {
  unsigned bits = 32;
  std::string digits;
};

Selector selectorOf(const Operand& operand) {
  const llvm::StringRef text = operand.selector;
  if (text.empty())
    return {};
  if (text.size() < 2 || (text[0] != 'b' && text[0] != 'h') ||
      text.drop_front().find_first_not_of(text[0] == 'b' ? "01234567" : "0123") !=
          llvm::StringRef::npos)
    throw Unsupported("its selector is not known");
  return {text[0] == 'b' ? 8U : 16U, text.drop_front().str()};
}

/// The place of the one part that the selector names.
unsigned firstBitOf(const Selector& selector) {
  const unsigned first = (selector.digits[0] - '0') * selector.bits;
  if (selector.digits.size() != 1 || first >= 32)
    throw Unsupported("its selector is not known");
  return first;
}

Operand whole(Operand operand) {
  operand.selector.clear();
  operand.negated = false;
  return operand;
}

std::string readPart(Operation& operation, size_t index, Type type, bool mayBeNegated = false) {
  const Operand& source = operation.operand(index);
  if (source.negated && !mayBeNegated)
    throw Unsupported("it negates an operand");
  const Selector selector = selectorOf(source);
  const std::string word = operation.out.read(whole(source), type);
  return selector.bits == 32 ? word
                             : call("bfe", {word, std::to_string(firstBitOf(selector)),
                                            std::to_string(selector.bits)});
}

/// What every form starts with.
struct Head {
  Head(Operation& operation, std::string opcode) : name(std::move(opcode)) {
    if (name == "vset")
      name += "_" + operation.require({"eq", "ne", "lt", "le", "gt", "ge"});
    else
      result = operation.takeType(words);
    if (name == "vshl" || name == "vshr")
      name += "_" + operation.require({"clamp", "wrap"});
    first = operation.takeType(words);
    second = operation.takeType(words);
    saturates = !name.starts_with("vset") && operation.take("sat");
  }

  std::string name;
  Type result = typeNamed("u32");
  Type first;
  Type second;
  bool saturates = false;
};

std::string saturated(const std::string& value, unsigned bits, bool isSigned) {
  return call(fmt::format("clamp<{}int{}_t>", isSigned ? "" : "u", bits), {value});
}

void translateScalar(Operation& operation) {
  const Head head(operation, operation.opcode());
  const Selector target = selectorOf(operation.operand(0));
  const Type word = typeNamed("u32");
  std::string value = call("video", {constant(head.name), readPart(operation, 1, head.first),
                                     readPart(operation, 2, head.second)});
  // Unlike the manual, ptxas clamps a shift to 32 bits even for one part of the destination, and
  // any other negative result to the part's greatest value.
  const bool clampsToPart = target.bits < 32 && !head.name.starts_with("vsh");
  if (head.saturates)
    value = saturated(clampsToPart ? call("negative_as_greatest", {value}) : value,
                      clampsToPart ? target.bits : 32, head.result.isSigned());
  if (target.bits < 32)
    value = call("bfi", {fmt::format("uint32_t({})", value), operation.read(3, word),
                         std::to_string(firstBitOf(target)), std::to_string(target.bits)});
  else if (const std::string next = operation.takeAny({"add", "min", "max"}); !next.empty())
    value = call("video", {constant("v" + next), value, operation.read(3, head.result)});
  operation.out.assign(whole(operation.operand(0)), word, fmt::format("uint32_t({})", value));
}

void translateMultiplyAdd(Operation& operation) {
  const Head head(operation, "vmad");
  const bool negates = operation.operand(1).negated != operation.operand(2).negated;
  const Operand& term = operation.operand(3);
  if (!term.selector.empty())
    throw Unsupported("its selector is not known");
  // The inputs decide whether the result is signed.
  const bool isSigned = head.first.isSigned() || head.second.isSigned() || negates;
  // Unlike the manual, ptxas takes each whole word as signed.
  const Type word = typeNamed("s32");
  const auto factor = [&](size_t index, Type type) {
    return readPart(operation, index, operation.operand(index).selector.empty() ? word : type,
                    true);
  };
  std::string value =
      fmt::format("{}__int128({}) * {} {} {}{}", negates ? "-" : "", factor(1, head.first),
                  factor(2, head.second), term.negated ? '-' : '+',
                  operation.out.read(whole(term), word), operation.take("po") ? " + 1" : "");
  if (const std::string scale = operation.takeAny({"shr7", "shr15"}); !scale.empty())
    value = fmt::format("({}) >> {}", value, scale.substr(3));
  if (head.saturates)
    value = saturated(value, 32, isSigned || term.negated);
  operation.assign(typeNamed("u32"), fmt::format("uint32_t({})", value));
}

/// A selector picks the parts of one input from the two together.
std::string readLanes(Operation& operation, size_t index, Type type, unsigned count) {
  const Selector selector = selectorOf(operation.operand(index));
  if (operation.operand(index).negated)
    throw Unsupported("it negates an operand");
  if (selector.bits == 32)
    return operation.read(index, type);
  if (selector.bits * count != 32 || selector.digits.size() != count)
    throw Unsupported("its selector is not known");
  std::string bytes = "0x";
  for (const char digit : selector.digits)
    bytes += count == 4 ? std::string{digit}
                        : fmt::format("{}{}", 2 * (digit - '0') + 1, 2 * (digit - '0'));
  const Type word = typeNamed("u32");
  return fmt::format("{}({})", cppType(type),
                     call("prmt", {operation.out.read(whole(operation.operand(1)), word),
                                   operation.out.read(whole(operation.operand(2)), word), bytes}));
}

void translatePacked(Operation& operation) {
  const std::string& opcode = operation.opcode();
  const unsigned count = opcode.back() - '0';
  const Head head(operation, opcode.substr(0, opcode.size() - 1));
  const bool accumulates = !head.saturates && operation.take("add");
  std::vector<std::string> arguments{
      constant(head.name), readLanes(operation, 1, head.first, count),
      readLanes(operation, 2, head.second, count), operation.read(3, typeNamed("u32"))};
  if (const Selector target = selectorOf(operation.operand(0)); target.bits < 32) {
    unsigned lanes = 0;
    for (const char digit : target.digits)
      lanes |= 1U << (digit - '0');
    if (target.bits * count != 32 || lanes >> count != 0)
      throw Unsupported("its selector is not known");
    arguments.push_back(fmt::format("{:#x}", lanes));
  }
  const std::string name = head.saturates
                               ? fmt::format("simd_sat<{}, {}>", count, cppType(head.result))
                               : fmt::format("simd{}<{}>", accumulates ? "_add" : "", count);
  operation.out.assign(whole(operation.operand(0)), typeNamed("u32"), call(name, arguments));
}

/// add, min and max on two halves of a word.
void translatePair(Operation& operation) {
  const bool isSigned = operation.require({"s16x2", "u16x2"}) == "s16x2";
  const Type type = typeNamed(isSigned ? "s32" : "u32");
  std::string value = call("simd<2>", {constant("v" + operation.opcode()), operation.read(1, type),
                                       operation.read(2, type), "0u"});
  if (isSigned && !operation.is({"add"}) && operation.take("relu"))
    value = call("simd<2>", {constant("vmax"), fmt::format("int32_t({})", value), "0", "0u"});
  operation.assign(typeNamed("u32"), value);
}

} // namespace

bool translateVideo(Operation& operation) {
  if (operation.is({"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vset"}))
    translateScalar(operation);
  else if (operation.is({"vmad"}))
    translateMultiplyAdd(operation);
  else if (operation.is({"vadd2", "vadd4", "vsub2", "vsub4", "vavrg2", "vavrg4", "vabsdiff2",
                         "vabsdiff4", "vmin2", "vmin4", "vmax2", "vmax4", "vset2", "vset4"}))
    translatePacked(operation);
  else if (operation.is({"add", "min", "max"}) &&
           (operation.has("s16x2") || operation.has("u16x2")))
    translatePair(operation);
  else
    return false;
  operation.out.need("ptx_video.h");
  return true;
}

} // namespace hipwright::inline_ptx

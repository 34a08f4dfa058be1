#include "executor/passes/row_values.h"

#include "executor/passes/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

constexpr int64_t steepest = 1 << 16;

/// A check gives back the address that it was asked about, if that passes.
Value* checkedAddress(Value& value) {
  return calleeName(value).starts_with("hipwright_before_") ? cast<CallInst>(value).getArgOperand(0)
                                                            : nullptr;
}

bool isSameWhereverComputed(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return readsParameter(*load) && isSafeToSpeculativelyExecute(load);
  return calleeName(instruction) == "hipwright_pointer_bias" ||
         (!isa<PHINode, FreezeInst>(instruction) && !instruction.mayReadFromMemory() &&
          isSafeToSpeculativelyExecute(&instruction));
}

std::optional<int64_t> slopeOfElement(GetElementPtrInst& element, ArrayRef<int64_t> slopes) {
  SmallMapVector<Value*, APInt, 4> scales;
  APInt fixed(64, 0);
  if (element.getDataLayout().getIndexTypeSizeInBits(element.getType()) != 64 ||
      !element.collectOffset(element.getDataLayout(), 64, scales, fixed))
    return std::nullopt;
  int64_t slope = slopes[0];
  for (const auto& [index, scale] : scales) {
    const int64_t own = slopes[find(element.operand_values(), index) - element.value_op_begin()];
    if (own != 0 && scale.abs().ugt(steepest))
      return std::nullopt;
    slope += own * scale.getSExtValue();
  }
  return slope;
}

} // namespace

RowValues::RowValues(const Loop& loop, PHINode& counter, Value& lowest, Value& highest,
                     IRBuilderBase& before)
    : loop_(loop), before_(before), distance_(before.CreateSub(&highest, &lowest)),
      slopes_{{&counter, 1}}, ends_{{&counter, {&lowest, &highest}}} {}

std::optional<int64_t> RowValues::slopeOf(Value& value) {
  if (isa<UndefValue>(value))
    return std::nullopt;
  if (loop_.isLoopInvariant(&value))
    return 0;
  if (const auto known = slopes_.find(&value); known != slopes_.end())
    return known->second;
  const std::optional<int64_t> slope = findSlope(cast<Instruction>(value));
  return slopes_[&value] = slope && std::abs(*slope) <= steepest ? slope : std::nullopt;
}

std::optional<int64_t> RowValues::findSlope(Instruction& instruction) {
  if (Value* address = checkedAddress(instruction))
    return slopeOf(*address);
  if (!isSameWhereverComputed(instruction))
    return std::nullopt;
  SmallVector<int64_t, 4> slopes;
  for (Value* operand : instruction.operand_values()) {
    const std::optional<int64_t> slope = slopeOf(*operand);
    if (!slope)
      return std::nullopt;
    slopes.push_back(*slope);
  }
  if (all_of(slopes, [](int64_t slope) { return slope == 0; }))
    return 0;
  if (!instruction.getType()->isIntOrPtrTy() || instruction.getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(slopes.size() - 1));
  const int64_t factor =
      constant && constant->getValue().abs().ule(steepest) ? constant->getSExtValue() : 0;
  switch (instruction.getOpcode()) {
  case Instruction::Add:
    return slopes[0] + slopes[1];
  case Instruction::Sub:
    return slopes[0] - slopes[1];
  case Instruction::Mul:
    return factor != 0 ? std::optional(slopes[0] * factor) : std::nullopt;
  case Instruction::Shl:
    return factor > 0 && factor <= 16 ? std::optional(slopes[0] * (1 << factor)) : std::nullopt;
  case Instruction::GetElementPtr:
    return slopeOfElement(cast<GetElementPtrInst>(instruction), slopes);
  case Instruction::IntToPtr:
    return instruction.getOperand(0)->getType()->isIntegerTy(64) ? std::optional(slopes[0])
                                                                 : std::nullopt;
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::AddrSpaceCast:
    return slopes[0];
  case Instruction::ICmp:
    return cast<ICmpInst>(instruction).isRelational() &&
                   instruction.getOperand(0)->getType()->isIntegerTy()
               ? std::optional(0)
               : std::nullopt;
  default:
    return std::nullopt;
  }
}

RowValues::Ends RowValues::endsOf(Value& value) {
  if (loop_.isLoopInvariant(&value))
    return {&value, &value};
  if (const auto known = ends_.find(&value); known != ends_.end())
    return known->second;
  if (Value* address = checkedAddress(value))
    return endsOf(*address);
  auto& instruction = cast<Instruction>(value);
  Instruction *lowest = instruction.clone(), *highest = instruction.clone();
  const auto* comparison = dyn_cast<ICmpInst>(&instruction);
  for (Use& operand : instruction.operands()) {
    const auto [low, high] = endsOf(*operand);
    lowest->setOperand(operand.getOperandNo(), low);
    highest->setOperand(operand.getOperandNo(), high);
    const bool isIndex = isa<GetElementPtrInst>(instruction) && operand.getOperandNo() != 0 &&
                         !operand->getType()->isIntegerTy(64);
    if (comparison || isIndex || isa<SExtInst, ZExtInst>(instruction))
      requireNoWrap(*operand, comparison ? comparison->isSigned() : !isa<ZExtInst>(instruction));
  }
  for (Instruction* copy : {lowest, highest}) {
    // What the kernel promises may hold only under a condition.
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    before_.Insert(copy);
  }
  if (comparison)
    conditions.push_back(before_.CreateICmpEQ(lowest, highest));
  return ends_[&value] = {lowest, highest};
}

void RowValues::requireNoWrap(Value& value, bool isSigned) {
  const int64_t slope = slopeOf(value).value_or(0);
  if (slope == 0)
    return;
  Type* wide = before_.getIntNTy(std::max(64U, 2 * value.getType()->getIntegerBitWidth()));
  const auto [lowest, highest] = endsOf(value);
  conditions.push_back(before_.CreateICmpEQ(
      before_.CreateSub(before_.CreateIntCast(highest, wide, isSigned),
                        before_.CreateIntCast(lowest, wide, isSigned)),
      before_.CreateMul(before_.CreateZExt(distance_, wide), ConstantInt::getSigned(wide, slope))));
}

} // namespace hipwright::executor

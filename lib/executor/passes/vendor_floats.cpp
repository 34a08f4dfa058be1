// Results of floating-point operations that are a vendor's own, and not the host's.
#include "executor/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <numbers>

namespace hipwright::executor {

using namespace llvm;

namespace {

/// Whether NVIDIA's instruction for it makes a NaN anew, whatever its operands held.
bool makesOwnNan(const Instruction& instruction) {
  if (!instruction.getType()->isFloatTy())
    return false;
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return call->getIntrinsicID() != Intrinsic::copysign;
  return isa<BinaryOperator, UnaryOperator, FPExtInst>(instruction);
}

bool ignoresBitsOfNan(const Instruction& user) {
  const auto* call = dyn_cast<IntrinsicInst>(&user);
  return makesOwnNan(user) || isa<FCmpInst>(user) ||
         (call &&
          is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call->getIntrinsicID()));
}

bool passesOn(const Instruction& user) {
  return isa<BitCastInst, PHINode, SelectInst, FreezeInst>(user);
}

/// The instructions through which the bits of an operand can be seen.
DenseSet<const User*> observersIn(const Function& function) {
  SmallVector<const Instruction*> found;
  for (const Instruction& instruction : instructions(function))
    if (!passesOn(instruction) && !ignoresBitsOfNan(instruction))
      found.push_back(&instruction);
  DenseSet<const User*> observers(found.begin(), found.end());
  while (!found.empty())
    for (const Value* operand : found.pop_back_val()->operands())
      if (const auto* source = dyn_cast<Instruction>(operand);
          source && passesOn(*source) && observers.insert(source).second)
        found.push_back(source);
  return observers;
}

/// PTX's registers are integers here, so casts lie between a result and its users.
void findObservedUses(Value& value, const DenseSet<const User*>& observers,
                      SmallVectorImpl<Use*>& uses) {
  for (Use& use : value.uses())
    if (isa<BitCastInst>(use.getUser()))
      findObservedUses(*use.getUser(), observers, uses);
    else if (observers.contains(use.getUser()))
      uses.push_back(&use);
}

/// Keeps the digits that a float has.
Value* roundedTowardZero(IRBuilderBase& builder, Value* product) {
  constexpr int64_t beyondFloat = (1 << 29) - 1;
  Value* bits = builder.CreateBitCast(product, builder.getInt64Ty());
  return builder.CreateBitCast(builder.CreateAnd(bits, ~beyondFloat), product->getType());
}

} // namespace

void reduceAngles(Module& module, bool roundsTowardZero) {
  constexpr double turn = 2 * std::numbers::pi;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<IntrinsicInst>(&instruction);
      if (!call || !call->getType()->isFloatTy() ||
          !is_contained({Intrinsic::sin, Intrinsic::cos}, call->getIntrinsicID()))
        continue;
      IRBuilder<> builder(call);
      Type* wide = builder.getDoubleTy();
      Value* turns = builder.CreateFMul(builder.CreateFPExt(call->getArgOperand(0), wide),
                                        ConstantFP::get(wide, static_cast<float>(1 / turn)));
      turns = roundsTowardZero
                  ? roundedTowardZero(builder, turns)
                  : builder.CreateFPExt(builder.CreateFPTrunc(turns, call->getType()), wide);
      Value* part = builder.CreateCopySign(
          builder.CreateFSub(turns, builder.CreateUnaryIntrinsic(Intrinsic::trunc, turns)), turns);
      call->setArgOperand(
          0, builder.CreateFPTrunc(builder.CreateFMul(part, ConstantFP::get(wide, turn)),
                                   call->getType()));
    }
  }
}

void giveNvidiaNans(Module& module) {
  for (Function& function : module) {
    const DenseSet<const User*> observers = observersIn(function);
    SmallVector<std::pair<Instruction*, SmallVector<Use*, 2>>> results;
    for (Instruction& instruction : instructions(function))
      if (makesOwnNan(instruction))
        findObservedUses(instruction, observers,
                         results.emplace_back(&instruction, SmallVector<Use*, 2>()).second);
    for (const auto& [result, uses] : results) {
      if (uses.empty())
        continue;
      IRBuilder<> builder(result->getNextNode());
      Value* nan = builder.CreateBitCast(builder.getInt32(0x7fff'ffff), result->getType());
      Value* shown = builder.CreateSelect(builder.CreateFCmpUNO(result, result), nan, result);
      for (Use* use : uses)
        use->set(builder.CreateBitCast(shown, use->get()->getType()));
    }
  }
}

void giveNvidiaAtomicSums(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* sum = dyn_cast<AtomicRMWInst>(&instruction);
      if (!sum || sum->getOperation() != AtomicRMWInst::FAdd)
        continue;
      IRBuilder<> builder(sum);
      const unsigned bits = sum->getType()->getScalarSizeInBits();
      Value* address = builder.CreateAddrSpaceCast(sum->getPointerOperand(), builder.getPtrTy());
      sum->replaceAllUsesWith(callHook(builder, fmt::format("hipwright_nvidia_add_f{}", bits),
                                       sum->getType(), {address, sum->getValOperand()}));
      sum->eraseFromParent();
    }
  }
}

} // namespace hipwright::executor

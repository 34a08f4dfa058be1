#include "executor/passes/saved_values.h"

#include "executor/passes/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

/// In instructions for each thread. An address that is derived lets its loop be vectorised.
constexpr unsigned mostDerivingSteps = 12;

} // namespace

SavedValues::SavedValues(Function& entry, ArrayRef<BasicBlock*> stops)
    : entry_(entry), stops_(from_range, stops) {
  findDerived();
  const DenseSet<const Instruction*> derived(from_range, derived_);
  const DenseSet<const Instruction*> uniform = uniformValuesOf(entry);
  const DataLayout& layout = entry.getDataLayout();
  for (Instruction& value : instructions(entry)) {
    if (auto* local = dyn_cast<AllocaInst>(&value)) {
      hasDynamicLocals_ |= !local->isStaticAlloca();
      const uint64_t size = alignTo(local->getAllocationSize(layout).value_or(TypeSize::getZero()),
                                    local->getAlign());
      locals_.push_back({local, place(size, local->getAlign()), size});
    } else if (value.getParent() != &entry.getEntryBlock() && !derived.contains(&value) &&
               !readsKnownRegister(value) && !isBlockConstant(value) && outlivesBarrier(value)) {
      const uint64_t size = layout.getTypeAllocSize(value.getType());
      values_.push_back({&value, place(size, layout.getPrefTypeAlign(value.getType())), size,
                         uniform.contains(&value)});
    }
  }
}

bool SavedValues::fit() const {
  return !hasDynamicLocals_ && bytes_ <= runtime::maxSavedBytes;
}

uint64_t SavedValues::place(uint64_t size, Align alignment) {
  const uint64_t offset = alignTo(bytes_, alignment);
  bytes_ = offset + size;
  return offset * runtime::savedThreads;
}

void SavedValues::findDerived() {
  DenseMap<const Value*, unsigned> steps;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&entry_)) {
    for (Instruction& value : *block) {
      const bool isGiven = block->isEntryBlock() || isBlockConstant(value);
      if (isGiven || readsKnownRegister(value)) {
        steps[&value] = isGiven && !isa<AllocaInst>(value) ? 0 : 1;
        continue;
      }
      const auto* load = dyn_cast<LoadInst>(&value);
      if (isa<PHINode>(value) || (load ? !readsParameter(*load) : value.mayReadOrWriteMemory()) ||
          !isSafeToSpeculativelyExecute(&value))
        continue;
      unsigned total = 0;
      for (const Value* operand : value.operand_values())
        if (isa<Instruction>(operand))
          total += steps.lookup_or(operand, mostDerivingSteps);
      // What is the same for all threads leaves their loop.
      total += total != 0;
      if (total <= mostDerivingSteps) {
        steps[&value] = total;
        derived_.push_back(&value);
      }
    }
  }
}

bool SavedValues::outlivesBarrier(const Instruction& value) const {
  SmallVector<const BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi ? phi->getIncomingBlock(use)
                          : cast<Instruction>(use.getUser())->getParent());
  }
  SmallPtrSet<const BasicBlock*, 16> seen = {value.getParent()};
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (stops_.contains(block))
      return true;
    if (seen.insert(block).second)
      append_range(pending, predecessors(block));
  }
  return false;
}

void SavedValues::save(const ThreadLoop& loop) {
  IRBuilder<> eachThread(loop.threadStart), once(loop.beforeLoop);
  const auto addressOf = [&](IRBuilder<>& builder, EntryArgument base, const Slot& slot,
                             Value* thread) {
    return builder.CreateInBoundsGEP(
        ArrayType::get(builder.getInt8Ty(), slot.size),
        builder.CreateInBoundsPtrAdd(entry_.getArg(base), builder.getInt64(slot.offset)), thread);
  };
  for (const Slot& slot : locals_) {
    for (User* user : make_early_inc_range(slot.value->users()))
      if (cast<Instruction>(user)->isLifetimeStartOrEnd())
        cast<Instruction>(user)->eraseFromParent();
    slot.value->replaceAllUsesWith(eachThread.CreateAddrSpaceCast(
        addressOf(eachThread, savedLocals, slot, loop.thread), slot.value->getType()));
    slot.value->eraseFromParent();
  }
  for (Instruction* value : derived_)
    value->moveBefore(loop.threadStart->getIterator());

  for (const Slot& slot : values_) {
    Value* const own = addressOf(eachThread, savedValues, slot, loop.thread);
    Type* const type = slot.value->getType();
    AllocaInst* const local = DemoteRegToStack(*slot.value);
    if (!slot.isUniform) {
      local->replaceAllUsesWith(own);
      local->eraseFromParent();
      continue;
    }
    // One load serves all threads, so the optimiser sees that it is the same for them.
    auto* const store = cast<StoreInst>(slot.value->user_back());
    IRBuilder<>(store).CreateStore(slot.value, own);
    eachThread.CreateStore(
        once.CreateLoad(type, addressOf(once, savedValues, slot, loop.firstThread)), local);
  }
}

} // namespace hipwright::executor

// Where the threads of a row use neighbouring elements, one check of the whole range stands for
// theirs. If it passes, a copy of the loop runs without them. If not, each thread is checked.
#include "executor/passes/passes.h"
#include "executor/passes/row_values.h"
#include "executor/runtime/execution.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

struct RowAccess {
  CallInst* check;
  int64_t size;
  int64_t slope;
  std::optional<uint8_t> kind; ///< A runtime::Stored, if it writes.
  Value* lowest = nullptr;     ///< The address in the lowest thread.
};

/// The way that each branch must go.
using Route = SmallMapVector<BranchInst*, bool, 4>;

bool setsRegister(const Instruction& instruction) {
  return calleeName(instruction) == "hipwright_set_register";
}

class RowChecker {
public:
  RowChecker(PHINode& counter, Value& count, int step)
      : counter_(counter), count_(count), step_(step), dominators_(*counter.getFunction()),
        postDominators_(*counter.getFunction()), loops_(dominators_),
        loop_(*loops_.getLoopFor(counter.getParent())), before_(counter.getContext()) {}

  /// Returns whether the copy has no checks left.
  bool run() {
    if (!loop_.isInnermost() || !loop_.getLoopPreheader() ||
        loop_.getExitingBlock() != loop_.getLoopLatch() ||
        isa<PHINode>(loop_.getExitBlock()->front()) || !findDefsUsedOutsideOfLoop(&loop_).empty())
      return false;
    before_.SetInsertPoint(loop_.getLoopPreheader()->getTerminator());
    Value* first = counter_.getIncomingValueForBlock(before_.GetInsertBlock());
    Value* distance = before_.CreateSub(&count_, before_.getInt32(1));
    lowest_ = step_ > 0 ? first : before_.CreateSub(first, distance);
    RowValues values(loop_, counter_, *lowest_, *before_.CreateAdd(lowest_, distance), before_);
    const bool isComplete = findAccesses(values);
    // A check that is left would see a row as written before its threads have written it.
    if (!isComplete)
      erase_if(accesses_, [](const RowAccess& access) { return access.kind.has_value(); });
    if (accesses_.empty())
      return false;
    checkRow(values);
    const bool isAnonymous = isComplete && !mayFault();
    if (isAnonymous)
      callHook(before_, "hipwright_set_register", nullptr,
               {before_.getInt32(0), before_.getInt32(runtime::unknownThread)});
    copyLoop(isAnonymous);
    return isAnonymous;
  }

private:
  bool findAccesses(RowValues& values) {
    bool isComplete = true;
    LoopBlocksRPO blocks(&loop_);
    blocks.perform(&loops_);
    for (BasicBlock* block : blocks)
      for (Instruction& instruction : *block) {
        auto* call = dyn_cast<CallInst>(&instruction);
        if (!call || isa<IntrinsicInst>(call) || !call->mayReadOrWriteMemory() ||
            setsRegister(*call) || calleeName(*call) == "hipwright_pointer_bias")
          continue;
        const std::optional<RowAccess> access = accessOf(*call, values);
        if (access && extendRoute(block, values))
          accesses_.push_back(*access);
        else
          isComplete = false;
      }
    return isComplete;
  }

  /// Shared memory has no checks, and its faults name their thread.
  bool mayFault() const {
    return any_of(loop_.blocks(), [](const BasicBlock* block) {
      return any_of(*block, [](const Instruction& instruction) {
        const Value* address = getLoadStorePointerOperand(&instruction);
        const Value* base = address ? getUnderlyingObject(address, 0) : nullptr;
        return base && !isa<Argument, AllocaInst>(base) &&
               !calleeName(*base).starts_with("hipwright_before_");
      });
    });
  }

  static std::optional<RowAccess> accessOf(CallInst& call, RowValues& values) {
    StringRef name = calleeName(call);
    const bool writes = name.consume_front("hipwright_before_write_");
    int64_t size = 0;
    if ((!writes && !name.consume_front("hipwright_before_read_")) || name.getAsInteger(10, size))
      return std::nullopt;
    const std::optional<int64_t> slope = values.slopeOf(call);
    if (!slope || (*slope != size && *slope != 0))
      return std::nullopt;
    if (!writes)
      return RowAccess{&call, size, *slope};
    const APInt kinds = cast<ConstantInt>(call.getArgOperand(1))
                            ->getValue()
                            .trunc(8 * std::max<int64_t>(size / 4, 1));
    return kinds.isSplat(8)
               ? std::optional(RowAccess{&call, size, *slope, kinds.trunc(8).getZExtValue()})
               : std::nullopt;
  }

  /// Whether there is a route on which every thread comes to the block.
  bool extendRoute(BasicBlock* block, RowValues& values) {
    Route route = route_;
    while (block != loop_.getHeader()) {
      BasicBlock* const above = dominators_[block]->getIDom()->getBlock();
      if (!postDominators_.dominates(block, above)) {
        auto* branch = dyn_cast<BranchInst>(above->getTerminator());
        if (!branch || !branch->isConditional() || block->getSinglePredecessor() != above ||
            values.slopeOf(*branch->getCondition()) != 0)
          return false;
        const bool way = branch->getSuccessor(0) == block;
        if (route.try_emplace(branch, way).first->second != way)
          return false;
      }
      block = above;
    }
    route_ = std::move(route);
    return true;
  }

  /// Leaves `before_` at the end of a block that is reached if all is well.
  void checkRow(RowValues& values) {
    for (const auto& [branch, way] : route_) {
      Value* taken =
          before_.CreateICmpEQ(values.atLowest(*branch->getCondition()), before_.getInt1(way));
      values.conditions.push_back(taken);
    }
    for (RowAccess& access : accesses_)
      access.lowest = values.atLowest(*access.check);
    BasicBlock* const start = before_.GetInsertBlock();
    BasicBlock* const threadByThread = start->splitBasicBlock(start->getTerminator());
    start->getTerminator()->eraseFromParent();
    before_.SetInsertPoint(start);
    const auto require = [&](Value* condition) {
      BasicBlock* next = BasicBlock::Create(start->getContext(), "", start->getParent());
      before_.CreateCondBr(before_.CreateFreeze(condition), next, threadByThread);
      before_.SetInsertPoint(next);
    };
    const auto bytesOf = [&](const RowAccess& access) {
      Value* size = before_.getInt64(access.size);
      return access.slope == 0
                 ? size
                 : before_.CreateMul(before_.CreateZExt(&count_, size->getType()), size);
    };
    if (!values.conditions.empty())
      require(before_.CreateAnd(values.conditions));
    for (const RowAccess& access : accesses_)
      require(before_.CreateIsNotNull(
          callHook(before_, "hipwright_row_is_sound", before_.getInt32Ty(),
                   {access.lowest, bytesOf(access), before_.getInt32(access.kind.has_value())})));
    for (const RowAccess& access : accesses_)
      if (access.kind)
        callHook(before_, "hipwright_row_is_written", nullptr,
                 {access.lowest, bytesOf(access), before_.getInt32(*access.kind)});
  }

  void copyLoop(bool isAnonymous) {
    Function& stretch = *counter_.getFunction();
    ValueToValueMapTy copies;
    copies[loop_.getLoopPreheader()] = before_.GetInsertBlock();
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : loop_.blocks())
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", &stretch));
    remapInstructionsInBlocks(blocks, copies);
    before_.CreateBr(blocks.front());

    for (const auto& [branch, way] : route_)
      cast<BranchInst>(copies[branch])->setCondition(before_.getInt1(way));
    for (const RowAccess& access : accesses_) {
      auto* check = cast<Instruction>(copies[access.check]);
      IRBuilder<> builder(check);
      Value* place =
          builder.CreateNSWSub(builder.CreateSExt(copies[&counter_], builder.getInt64Ty()),
                               builder.CreateSExt(lowest_, builder.getInt64Ty()));
      check->replaceAllUsesWith(builder.CreateInBoundsPtrAdd(
          access.lowest, builder.CreateNSWMul(place, builder.getInt64(access.slope))));
      check->eraseFromParent();
    }
    for (BasicBlock* block : blocks)
      for (Instruction& instruction : make_early_inc_range(*block))
        if (isAnonymous && setsRegister(instruction))
          instruction.eraseFromParent();
  }

  PHINode& counter_;
  Value& count_;
  int step_;
  DominatorTree dominators_;
  PostDominatorTree postDominators_;
  LoopInfo loops_;
  Loop& loop_;
  IRBuilder<> before_;
  Value* lowest_ = nullptr;
  std::vector<RowAccess> accesses_;
  Route route_;
};

} // namespace

bool checkWholeRows(PHINode& counter, Value& count, int step) {
  return RowChecker(counter, count, step).run();
}

} // namespace hipwright::executor

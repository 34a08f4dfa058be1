// runtime/program.h says what a stretch is. The kernel's entry becomes one loop over threads that
// can start behind any barrier, and each stretch is a copy of that with its start fixed.
#include "executor/passes/passes.h"
#include "executor/passes/saved_values.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

namespace hipwright::executor {

using namespace llvm;

namespace {

/// Each counts instructions. Past the first two, fibers are quicker to compile.
constexpr size_t mostCopied = 2'000'000;
constexpr size_t mostGrowth = 3;
constexpr size_t mostVectorised = 800;

bool isPlainBarrier(const Instruction& instruction) {
  using namespace PatternMatch;
  return calleeName(instruction) == "hipwright_barrier" &&
         match(instruction.getOperand(0), m_Zero()) && match(instruction.getOperand(1), m_Zero());
}

/// What only fibers need. One host thread runs the block, so a fence within it does nothing.
bool servesFibers(const Instruction& instruction) {
  const auto* fence = dyn_cast<FenceInst>(&instruction);
  return fence ? fence->getSyncScopeID() == SyncScope::SingleThread
               : calleeName(instruction).starts_with("hipwright_path_");
}

bool isUpdateHook(const Instruction& instruction) {
  return calleeName(instruction) == "hipwright_update_address";
}

/// Few threads fail a kernel's bounds check. Saying so keeps the loop over them one straight run.
void markAsRare(BasicBlock& block) {
  for (BasicBlock* before : predecessors(&block)) {
    auto* branch = dyn_cast<BranchInst>(before->getTerminator());
    if (!branch || !branch->isConditional())
      continue;
    MDBuilder weights(block.getContext());
    branch->setMetadata(LLVMContext::MD_prof, branch->getSuccessor(0) == &block
                                                  ? weights.createBranchWeights(1, 32)
                                                  : weights.createBranchWeights(32, 1));
  }
}

struct Extent {
  BasicBlock* start;
  std::set<uint64_t> ends;
  size_t size = 0;
  bool hasCalls = false; ///< Such as the checks of device memory, which no vector loop can hold.
  bool hasUpdates = false;
  bool hasLoops = false;
};

class Splitter {
public:
  explicit Splitter(Function& entry) : entry_(entry) {}

  /// If it returns false, the entry still does what it did.
  bool prepare() {
    SmallVector<Instruction*> barriers(
        make_pointer_range(make_filter_range(instructions(entry_), isPlainBarrier)));
    if (barriers.size() + 1 >= runtime::threadsDiffer ||
        barriers.size() * entry_.getInstructionCount() > mostCopied)
      return false;
    BasicBlock* const first = entry_.getEntryBlock().getSingleSuccessor();
    extents_.push_back({first});
    for (Instruction* barrier : barriers) {
      stops_.push_back(barrier->getParent()->splitBasicBlock(barrier));
      extents_.push_back({stops_.back()->splitBasicBlock(barrier->getNextNode())});
    }
    size_t total = 0;
    FindFunctionBackedges(entry_, backEdges_);
    for (Extent& extent : extents_)
      total += measure(extent);
    if (stops_.empty())
      return true;
    if (total > mostGrowth * entry_.getInstructionCount() ||
        !reachesBarriersTogether(entry_, stops_))
      return false;
    return saved_.emplace(entry_, stops_).fit();
  }

  std::vector<StretchInfo> split(unsigned warpSize, bool needsRegisters) {
    SmallVector<Instruction*> returns;
    for (Instruction& instruction : make_early_inc_range(instructions(entry_))) {
      if (servesFibers(instruction))
        instruction.eraseFromParent();
      else if (isa<ReturnInst>(instruction))
        returns.push_back(&instruction);
    }
    const ThreadLoop loop(entry_, warpSize, needsRegisters);
    if (saved_)
      saved_->save(loop);

    SwitchInst* const choice =
        IRBuilder<>(loop.threadStart).CreateSwitch(entry_.getArg(stretchNumber), extents_[0].start);
    loop.threadStart->eraseFromParent();
    for (Instruction* end : returns) {
      if (end->getParent()->size() == 1)
        markAsRare(*end->getParent());
      endThread(*end, runtime::noStretch, loop);
    }
    for (const auto& [index, stop] : enumerate(stops_)) {
      choice->addCase(IRBuilder<>(choice).getInt32(index + 1), extents_[index + 1].start);
      stop->front().eraseFromParent();
      endThread(*stop->getTerminator(), index + 1, loop);
    }

    std::vector<StretchInfo> stretches;
    for (const auto& [index, extent] : enumerate(extents_)) {
      const uint64_t only = extent.ends.empty() ? runtime::noStretch : *extent.ends.begin();
      const bool isVectorised = !extent.hasCalls && extent.size <= mostVectorised;
      const bool hasEachWay = isVectorised || (!extent.hasLoops && extent.size <= mostVectorised);
      Function* const forward = copy(index, hasEachWay ? 1 : 0, isVectorised, loop);
      Function* const reverse =
          hasEachWay ? copy(index, -1, isVectorised && !extent.hasUpdates, loop) : forward;
      stretches.push_back(
          {forward, reverse, extent.ends.size() > 1 ? runtime::threadsDiffer : only});
    }
    return stretches;
  }

private:
  size_t measure(Extent& extent) const {
    SmallPtrSet<const BasicBlock*, 16> seen;
    for (SmallVector<BasicBlock*> pending = {extent.start}; !pending.empty();) {
      BasicBlock* block = pending.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (isPlainBarrier(block->front())) {
        extent.ends.insert(find(stops_, block) - stops_.begin() + 1);
        continue;
      }
      if (isa<ReturnInst>(block->getTerminator()))
        extent.ends.insert(runtime::noStretch);
      append_range(pending, successors(block));
      extent.size += block->size();
      for (const Instruction& step : *block) {
        extent.hasUpdates |= isUpdateHook(step);
        extent.hasCalls |= isa<CallBase>(step) && !isa<IntrinsicInst>(step) &&
                           !isUpdateHook(step) && step.mayReadOrWriteMemory() &&
                           !servesFibers(step) && !readsKnownRegister(step) &&
                           !isBlockConstant(step);
      }
    }
    extent.hasLoops = any_of(backEdges_, [&](const auto& edge) {
      return seen.contains(edge.first) && seen.contains(edge.second);
    });
    return extent.size;
  }

  void endThread(Instruction& end, uint64_t next, const ThreadLoop& loop) {
    IRBuilder<> builder(&end);
    notes_.push_back(
        builder.CreateStore(builder.getInt8(next),
                            builder.CreateInBoundsPtrAdd(entry_.getArg(savedValues), loop.thread)));
    builder.CreateBr(loop.nextThread);
    end.eraseFromParent();
  }

  /// With a `step` of 0, it goes the way that its caller says.
  Function* copy(size_t index, int step, bool isVectorised, const ThreadLoop& loop) {
    IRBuilder<> builder(entry_.getContext());
    ValueToValueMapTy copies;
    copies[entry_.getArg(stretchNumber)] = builder.getInt32(index);
    if (step != 0)
      copies[entry_.getArg(threadStep)] = builder.getInt32(step);
    Function* const stretch = CloneFunction(&entry_, copies);
    if (extents_[index].ends.size() <= 1)
      for (const Instruction* note : notes_)
        cast<Instruction>(copies[note])->eraseFromParent();
    removeUnreachableBlocks(*stretch);
    for (Instruction& instruction : make_early_inc_range(instructions(*stretch))) {
      // No update is lost in the forward order.
      const bool isIdle = isUpdateHook(instruction) && step > 0;
      if (isIdle)
        instruction.replaceAllUsesWith(instruction.getOperand(0));
      if (isIdle || (isVectorised && calleeName(instruction) == "hipwright_set_register"))
        instruction.eraseFromParent();
    }
    if (step != 0 && extents_[index].hasCalls) {
      const WeakVH counter(dyn_cast_or_null<PHINode>(copies[loop.rowCounter]));
      runPasses(*stretch, "sroa<preserve-cfg>");
      // A loop whose every thread traps has no counter.
      isVectorised =
          counter && checkWholeRows(*cast<PHINode>(counter), *copies[loop.rowLength], step);
    }
    if (isVectorised)
      stretch->addFnAttr(vectorisedAttribute);
    return stretch;
  }

  Function& entry_;
  std::vector<BasicBlock*> stops_;
  std::vector<Extent> extents_;
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges_;
  std::optional<SavedValues> saved_;
  std::vector<const Instruction*> notes_; ///< The stores that say which stretch a thread runs next.
};

} // namespace

std::vector<StretchInfo> splitIntoStretches(Function& entry, const FunctionSet& reachingSites,
                                            unsigned warpSize, bool needsRegisters) {
  if (any_of(instructions(entry), [&](const Instruction& instruction) {
        return isSite(instruction) ? !isPlainBarrier(instruction)
                                   : mayCall(instruction, reachingSites);
      }))
    return {};
  removeUnreachableBlocks(entry);
  if (any_of(instructions(entry), isPlainBarrier)) {
    runPasses(entry, "sroa<preserve-cfg>");
    recoverSharedPointers(entry);
    runPasses(entry, "dce,lcssa");
  }
  Splitter splitter(entry);
  return splitter.prepare() ? splitter.split(warpSize, needsRegisters) : std::vector<StretchInfo>();
}

} // namespace hipwright::executor

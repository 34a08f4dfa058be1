// What is the same in all threads of a block, by LLVM's own analysis.
#include "executor/passes/passes.h"
#include "executor/runtime/hooks.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

/// Threads that load from one address get one value, unless the program has a race.
enum class Races { assumedAbsent, possible };

class ThreadModel : public TargetTransformInfoImplBase {
public:
  ThreadModel(const DataLayout& layout, Races races)
      : TargetTransformInfoImplBase(layout), races_(races) {}

  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value* value) const override {
    return isThreadsOwn(*value) ? InstructionUniformity::NeverUniform
                                : InstructionUniformity::Default;
  }

private:
  bool isThreadsOwn(const Value& value) const {
    if (const auto* load = dyn_cast<LoadInst>(&value))
      return races_ == Races::possible && !readsParameter(*load);
    // LLVM takes an undefined value to equal the other, which it does not once it is stored.
    if (const auto* phi = dyn_cast<PHINode>(&value))
      return races_ == Races::possible && any_of(phi->incoming_values(), IsaPred<UndefValue>);
    const auto* call = dyn_cast<CallBase>(&value);
    if (!call)
      return isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value);
    const StringRef name = calleeName(*call);
    const bool passesAddress = name.starts_with("hipwright_before_read") ||
                               name == "hipwright_within_array" || name == "hipwright_pointer_bias";
    return !call->doesNotAccessMemory() && !isBlockConstant(*call) &&
           !(passesAddress && races_ == Races::assumedAbsent);
  }

  Races races_;
};

UniformityInfo& analyse(Function& function, Races races, FunctionAnalysisManager& analyses) {
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return UniformityInfoAnalysis(); });
  analyses.registerPass([races] {
    return TargetIRAnalysis([races](const Function& analysed) {
      return TargetTransformInfo(std::make_unique<ThreadModel>(analysed.getDataLayout(), races));
    });
  });
  return analyses.getResult<UniformityInfoAnalysis>(function);
}

class BarrierPaths {
public:
  BarrierPaths(Function& function, ArrayRef<BasicBlock*> stops)
      : stops_(from_range, stops), dominators_(function), postDominators_(function),
        loops_(dominators_) {
    for (SmallVector<const BasicBlock*> pending(stops); !pending.empty();)
      if (const BasicBlock* block = pending.pop_back_val(); leadingToStops_.insert(block).second)
        append_range(pending, predecessors(block));
    for (const BasicBlock* stop : stops)
      for (const Loop* loop = loops_.getLoopFor(stop); loop; loop = loop->getParentLoop())
        loopsWithStops_.insert(loop);
  }

  /// Whether threads that part at `fork`, and do not exit, come to one barrier in one iteration.
  bool meetAgain(const BasicBlock& fork) const {
    SmallPtrSet<const BasicBlock*, 2> ways;
    for (const BasicBlock* next : successors(&fork))
      if (leadingToStops_.contains(next))
        ways.insert(next);
    if (ways.size() <= 1)
      return true;
    const DomTreeNode* join = postDominators_.getNode(&fork)->getIDom();
    if (walk(fork, join ? join->getBlock() : nullptr).stops == 0)
      return true;
    const Walk all = walk(fork, nullptr);
    return all.stops == 1 && !all.iterates;
  }

private:
  struct Walk {
    size_t stops = 0;
    bool iterates = false; ///< It goes round a loop that holds a barrier.
  };

  Walk walk(const BasicBlock& from, const BasicBlock* end) const {
    Walk found;
    SmallPtrSet<const BasicBlock*, 16> seen;
    for (SmallVector<const BasicBlock*> pending = {&from}; !pending.empty();) {
      const BasicBlock* block = pending.pop_back_val();
      for (const BasicBlock* next : successors(block)) {
        const Loop* loop = loops_.getLoopFor(next);
        found.iterates |=
            loopsWithStops_.contains(loop) && loop->getHeader() == next && loop->contains(block);
        if (next == end || !leadingToStops_.contains(next) || !seen.insert(next).second)
          continue;
        if (stops_.contains(next))
          ++found.stops;
        else
          pending.push_back(next);
      }
    }
    return found;
  }

  SmallPtrSet<const BasicBlock*, 8> stops_;
  DominatorTree dominators_;
  PostDominatorTree postDominators_;
  LoopInfo loops_;
  DenseSet<const BasicBlock*> leadingToStops_;
  SmallPtrSet<const Loop*, 8> loopsWithStops_;
};

} // namespace

bool readsParameter(const LoadInst& load) {
  return getUnderlyingObject(load.getPointerOperand(), 0) == load.getFunction()->getArg(0);
}

bool isBlockConstant(const Instruction& instruction) {
  const StringRef name = calleeName(instruction);
  if (name != "hipwright_register")
    return name == "hipwright_shared_memory" || name == "hipwright_dynamic_shared_memory";
  const auto* which = dyn_cast<ConstantInt>(instruction.getOperand(0));
  return which && which->getZExtValue() >= static_cast<unsigned>(runtime::Register::blockX);
}

bool reachesBarriersTogether(Function& entry, ArrayRef<BasicBlock*> stops) {
  FunctionAnalysisManager analyses;
  UniformityInfo& uniformity = analyse(entry, Races::assumedAbsent, analyses);
  const BarrierPaths paths(entry, stops);
  return all_of(entry, [&](const BasicBlock& block) {
    return !uniformity.hasDivergentTerminator(block) || paths.meetAgain(block);
  });
}

DenseSet<const Instruction*> uniformValuesOf(Function& entry) {
  FunctionAnalysisManager analyses;
  const UniformityInfo& uniformity = analyse(entry, Races::possible, analyses);
  DenseSet<const Instruction*> uniform;
  for (const Instruction& instruction : instructions(entry))
    if (uniformity.isUniform(static_cast<const Value*>(&instruction)))
      uniform.insert(&instruction);
  return uniform;
}

} // namespace hipwright::executor

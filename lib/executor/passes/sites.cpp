// runtime/execution.h says what a site and a path are.
#include "executor/passes/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

bool isPoll(const Instruction& instruction) {
  return is_contained({"hipwright_poll", "hipwright_sleep"}, calleeName(instruction));
}

/// The address that `instruction` reads or writes, if other threads can see it.
Value* publicAddressOf(Instruction& instruction) {
  Value* address = isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)
                       ? instruction.getOperand(0)
                       : getLoadStorePointerOperand(&instruction);
  return address && !isa<AllocaInst>(getUnderlyingObject(address, 0)) ? address : nullptr;
}

/// Whether control flow may depend on the value, here or in another function. Using it as an index,
/// as with a ticket, does not count.
bool maySteerControl(const Instruction& read) {
  SmallVector<const Instruction*> pending = {&read};
  SmallPtrSet<const Instruction*, 32> seen;
  while (!pending.empty()) {
    for (const User* user : pending.pop_back_val()->users()) {
      const auto* next = cast<Instruction>(user);
      const auto* store = dyn_cast<StoreInst>(next);
      if (next->isTerminator() ||
          (store && isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand(), 0))))
        return true;
      if (!isa<GetElementPtrInst, IntToPtrInst>(next) && seen.insert(next).second)
        pending.push_back(next);
    }
  }
  return false;
}

/// A compare-and-swap that expects what it has just read is a lock-free update. It succeeds without
/// help from the rest of its warp, and making each lane wait for the others would be quadratic.
bool isRetriedUpdate(const Instruction& instruction, const Loop* loop) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && loop && !loop->isLoopInvariant(swap->getCompareOperand());
}

bool mayBePolled(const Instruction& instruction, const LoopInfo& loops) {
  if (isa<StoreInst>(instruction) || !(instruction.isAtomic() || instruction.isVolatile()))
    return false;
  const Loop* loop = loops.getLoopFor(instruction.getParent());
  return (loop || !isKernel(*instruction.getFunction())) && !isRetriedUpdate(instruction, loop) &&
         maySteerControl(instruction);
}

/// Whether lanes meet anyway, with no access to memory between there and `fence`.
bool isBesideSite(const Instruction& fence) {
  const auto isQuiet = [](const Instruction* neighbour) {
    return neighbour && (isa<FenceInst>(neighbour) || !neighbour->mayReadOrWriteMemory());
  };
  const Instruction* before = fence.getPrevNode();
  const Instruction* after = fence.getNextNode();
  while (isQuiet(before))
    before = before->getPrevNode();
  while (isQuiet(after))
    after = after->getNextNode();
  return (before && isSite(*before)) || (after && isSite(*after));
}

void addPoll(Instruction& access, Value* address) {
  IRBuilder<> builder(&access);
  Type* type = isa<LoadInst>(access) ? access.getType() : access.getOperand(1)->getType();
  const uint64_t bytes = std::min<uint64_t>(access.getDataLayout().getTypeStoreSize(type), 8);
  Value* now = builder.CreateAlignedLoad(builder.getIntNTy(bytes * 8), address, Align(1), true);
  callHook(builder, "hipwright_poll", nullptr,
           {builder.CreatePtrToInt(address, builder.getInt64Ty()),
            builder.CreateZExt(now, builder.getInt64Ty())});
}

void addConvergence(Instruction& before) {
  IRBuilder<> builder(&before);
  callHook(builder, "hipwright_converge", nullptr);
}

/// Paths need loops with one entry, a preheader and exits of their own.
void normaliseLoops(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  if (containsIrreducibleCFG<const BasicBlock*>(order, loops))
    runPasses(function, "lower-switch,fix-irreducible,loop-simplify");
  else if (!loops.empty())
    runPasses(function, "loop-simplify");
}

void addMemorySites(Function& function, bool lockstep) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Instruction& instruction : instructions(function)) {
    Value* address = publicAddressOf(instruction);
    const bool ordersLanes = isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile();
    if (address && mayBePolled(instruction, loops))
      addPoll(instruction, address);
    else if (address ? lockstep || ordersLanes
                     : isa<FenceInst>(instruction) && !isBesideSite(instruction))
      addConvergence(instruction);
  }
}

/// A lane of a wavefront that leaves a loop waits for the rest. So one that wins a lock cannot go
/// on to release it while the others spin.
void holdLanesAtLoopExits(Function& function, const FunctionSet& polling) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallSetVector<BasicBlock*, 8> exits;
  for (const Instruction& instruction : instructions(function)) {
    if (!isPoll(instruction) && !mayCall(instruction, polling))
      continue;
    for (const Loop* loop = loops.getLoopFor(instruction.getParent()); loop;
         loop = loop->getParentLoop()) {
      SmallVector<BasicBlock*> blocks;
      loop->getExitBlocks(blocks);
      exits.insert_range(blocks);
    }
  }
  for (BasicBlock* exit : exits)
    addConvergence(*exit->getFirstInsertionPt());
}

/// Reverse post-order puts whatever can run earlier first, and a loop takes its header's position.
void recordPaths(Function& function, const FunctionSet& reachingSites, uint32_t& position) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallPtrSet<const Instruction*, 32> stops;
  SmallPtrSet<const Loop*, 8> loopsWithStops;
  unsigned steps = 1;
  for (const Instruction& instruction : instructions(function)) {
    if (!isSite(instruction) && !mayCall(instruction, reachingSites))
      continue;
    stops.insert(&instruction);
    steps = std::max(steps, loops.getLoopDepth(instruction.getParent()) + 1);
    for (const Loop* loop = loops.getLoopFor(instruction.getParent()); loop;
         loop = loop->getParentLoop())
      loopsWithStops.insert(loop);
  }
  steps = std::min(steps, runtime::maxPathLength);

  IRBuilder<> builder(&*function.getEntryBlock().begin());
  Value* base = isKernel(function) ? builder.getInt32(0)
                                   : callHook(builder, "hipwright_path_base", builder.getInt32Ty(),
                                              {builder.getInt32(steps)});
  const auto stepAt = [&](Instruction& before, unsigned depth) {
    builder.SetInsertPoint(&before);
    return builder.CreateAdd(base, builder.getInt32(std::min(depth, steps - 1)));
  };
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    const Loop* loop = loops.getLoopFor(block);
    const unsigned depth = loops.getLoopDepth(block);
    if (loopsWithStops.contains(loop) && loop->getHeader() == block) {
      Value* step = stepAt(*loop->getLoopPreheader()->getTerminator(), depth - 1);
      callHook(builder, "hipwright_path_enter", nullptr, {step, builder.getInt32(++position)});
      builder.SetInsertPoint(block->getFirstInsertionPt());
      callHook(builder, "hipwright_path_iterate", nullptr, {step});
    }
    for (Instruction& instruction : *block) {
      if (!stops.contains(&instruction))
        continue;
      Value* step = stepAt(instruction, depth);
      callHook(builder, isSite(instruction) ? "hipwright_path_site" : "hipwright_path_call",
               nullptr, {step, builder.getInt32(++position)});
    }
  }
}

/// Only one host thread sees a block's shared memory, and its lanes switch only at sites.
void relaxSharedAtomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction);
        update && update->getPointerAddressSpace() == sharedAddressSpace)
      lowerAtomicRMWInst(update);
}

} // namespace

bool isSite(const Instruction& instruction) {
  static constexpr StringLiteral hooks[] = {
      "barrier", "barrier_arrive", "barrier_vote", "warp_sync", "active_mask",
      "ballot",  "shuffle",        "match",        "gather",    "sleep",
      "poll",    "converge",       "exit_thread"};
  StringRef name = calleeName(instruction);
  return name.consume_front("hipwright_") && is_contained(hooks, name);
}

void numberSites(Module& module, ProgramInfo& program, const DeviceOptions& options) {
  const FunctionSet locking = functionsReaching(module, [](const Instruction& instruction) {
    return (instruction.isAtomic() || instruction.isVolatile()) && maySteerControl(instruction);
  });
  const FunctionSet candidates = functionsReaching(module, [&](const Instruction& instruction) {
    return options.code.lockstep || instruction.isAtomic() || instruction.isVolatile() ||
           isSite(instruction);
  });
  for (Function& function : module) {
    if (!candidates.contains(&function))
      continue;
    normaliseLoops(function);
    addMemorySites(function, options.code.lockstep);
    relaxSharedAtomics(function);
  }

  const FunctionSet polling = functionsReaching(module, isPoll);
  const FunctionSet reachingSites = functionsReaching(module, isSite);
  uint32_t position = 0;
  for (Function& function : module) {
    if (options.vendor == Vendor::amd && polling.contains(&function))
      holdLanesAtLoopExits(function, polling);
    if (reachingSites.contains(&function))
      recordPaths(function, reachingSites, position);
  }
  for (KernelInfo& kernel : program.kernels)
    kernel.mayLock = locking.contains(kernel.function);
}

} // namespace hipwright::executor

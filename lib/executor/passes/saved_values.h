// Keeps what a thread needs after a barrier, while the loop goes on to the other threads.
#pragma once

#include "executor/passes/thread_loop.h"

#include <llvm/ADT/DenseSet.h>

namespace hipwright::executor {

class SavedValues {
public:
  /// Changes nothing yet. Each of `stops` holds a barrier, and then a plain branch.
  SavedValues(llvm::Function& entry, llvm::ArrayRef<llvm::BasicBlock*> stops);

  bool fit() const;
  /// Afterwards a thread may be started behind any barrier.
  void save(const ThreadLoop& loop);

private:
  void findDerived();
  bool outlivesBarrier(const llvm::Instruction& value) const;
  uint64_t place(uint64_t size, llvm::Align alignment);

  struct Slot {
    llvm::Instruction* value;
    uint64_t offset;
    uint64_t size;
    bool isUniform = false;
  };

  llvm::Function& entry_;
  llvm::DenseSet<const llvm::BasicBlock*> stops_;
  /// Those that are cheaply made again from the parameters and indices, each after its operands.
  std::vector<llvm::Instruction*> derived_;
  std::vector<Slot> values_;
  std::vector<Slot> locals_;
  uint64_t bytes_ = 1; ///< The first says which stretch is next.
  bool hasDynamicLocals_ = false;
};

} // namespace hipwright::executor

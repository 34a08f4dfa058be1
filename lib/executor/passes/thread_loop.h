// Loops over the threads of a runtime::ThreadRange, whose indices are then plain loop counters.
#pragma once

#include "executor/runtime/hooks.h"

#include <llvm/IR/IRBuilder.h>

namespace hipwright::executor {

/// Those of a kernel's entry, which has the ones of a runtime::Stretch and then two more.
enum EntryArgument : unsigned {
  parameterBuffer,
  threadRange,
  savedValues,
  savedLocals,
  stretchNumber,
  threadStep
};

class ThreadLoop {
public:
  /// Wraps all but the first block of `entry`, which ends in a plain branch. `needsRegisters` says
  /// that something will look the thread's lane up.
  ThreadLoop(llvm::Function& entry, unsigned warpSize, bool needsRegisters);

  llvm::Instruction* beforeLoop = nullptr;
  /// The branch to the kernel's code, which each thread takes.
  llvm::Instruction* threadStart = nullptr;
  llvm::BasicBlock* nextThread = nullptr;
  /// Counted within the block, in 64 bits.
  llvm::Value* thread = nullptr;
  llvm::Value* firstThread = nullptr;
  /// Of the innermost loop.
  llvm::Value* rowCounter = nullptr;
  llvm::Value* rowLength = nullptr;

private:
  void openLoop(unsigned axis, llvm::Value* first, llvm::Value* count);
  llvm::Value* numberOf(llvm::ArrayRef<llvm::Value*> indices);
  void replaceReads(llvm::ArrayRef<llvm::Instruction*> reads);
  llvm::BasicBlock* newBlock();

  llvm::Function& entry_;
  llvm::IRBuilder<> builder_;
  std::array<llvm::Value*, static_cast<unsigned>(runtime::Register::count)> registers_{};
};

/// Whether it asks for a register by a constant, which a ThreadLoop then supplies.
bool readsKnownRegister(const llvm::Instruction& instruction);

} // namespace hipwright::executor

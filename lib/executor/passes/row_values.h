// The values of a loop over a row of threads that go up by the same amount from each to the next.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace llvm {
class Loop;
} // namespace llvm

namespace hipwright::executor {

class RowValues {
public:
  /// `lowest` and `highest` are the ends of `counter`'s range. Code is written with `before`, which
  /// stands ahead of the loop.
  RowValues(const llvm::Loop& loop, llvm::PHINode& counter, llvm::Value& lowest,
            llvm::Value& highest, llvm::IRBuilderBase& before);

  /// By how much it grows with the counter, if that is constant. A comparison of such values counts
  /// as not growing. Either holds only if the conditions do.
  std::optional<int64_t> slopeOf(llvm::Value& value);
  /// For one that has a slope: what it is in the row's lowest thread. Adds to the conditions.
  llvm::Value* atLowest(llvm::Value& value) { return endsOf(value).first; }

  /// That nothing wraps round, and that no comparison changes, within the row.
  llvm::SmallVector<llvm::Value*> conditions;

private:
  using Ends = std::pair<llvm::Value*, llvm::Value*>;

  std::optional<int64_t> findSlope(llvm::Instruction& instruction);
  Ends endsOf(llvm::Value& value);
  void requireNoWrap(llvm::Value& value, bool isSigned);

  const llvm::Loop& loop_;
  llvm::IRBuilderBase& before_;
  llvm::Value* distance_;
  llvm::DenseMap<llvm::Value*, std::optional<int64_t>> slopes_;
  llvm::DenseMap<llvm::Value*, Ends> ends_;
};

} // namespace hipwright::executor

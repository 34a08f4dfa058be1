// Which of the project's functions a call may reach where it does not name them.
#pragma once

#include "port/parse/ast/project_visitor.h"

#include <llvm/ADT/SetVector.h>

namespace hipwright {

class CallTargets {
public:
  using Functions = llvm::SmallSetVector<const clang::FunctionDecl*, 4>;

  explicit CallTargets(ParsedUnit& unit);

  /// The callee and its overriders. For a pointer or a library's wrapper such as `std::function`,
  /// all that the unit puts into one of that type. For another call of a library, what it is given.
  Functions of(const clang::CallExpr& call) const;

private:
  friend class CallTargetLister;
  void addOverriders(const clang::FunctionDecl& method, Functions& targets) const;

  const ParsedUnit& unit_;
  llvm::DenseMap<const clang::FunctionDecl*, Functions> overriders_;
  /// By the type of the wrapper, or of the function that a pointer points to.
  llvm::DenseMap<const clang::Type*, Functions> stored_;
  /// Given to a library's method, which may wrap them out of sight.
  Functions emplaced_;
};

} // namespace hipwright

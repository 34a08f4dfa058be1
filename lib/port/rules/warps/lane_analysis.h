// Which values may differ between the lanes of one warp. It follows assignments, arguments and
// results through a whole unit, with no regard for their order.
#pragma once

#include "port/parse/ast/parsed_unit.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/TinyPtrVector.h>

namespace hipwright {

/// Calls `visit` on the statement and all below it, until that returns true.
bool anyWithin(const clang::Stmt* root, llvm::function_ref<bool(const clang::Stmt&)> visit);

/// The name of the function or member that is called, also where overloads are still open.
llvm::StringRef calleeName(const clang::Stmt& statement);

/// The variable that an lvalue or an address is reached from: `a` in `&a->b[i]`.
const clang::ValueDecl* rootVariable(const clang::Expr* expression);

/// The target of an assignment, an increment or a decrement; otherwise null.
const clang::Expr* writtenBy(const clang::Stmt& statement);

std::optional<uint64_t> constantValue(const ParsedUnit& unit, const clang::Expr* expression);

bool isThreadIndexX(const clang::Stmt& statement);

class LaneAnalysis {
public:
  LaneAnalysis(const ParsedUnit& unit, std::span<const clang::FunctionDecl* const> functions);

  bool varies(const clang::Stmt* expression) const;

private:
  bool dropsLane(const clang::BinaryOperator& operation) const;
  bool callVaries(const clang::CallExpr& call) const;
  void follow(const clang::Stmt* statement, const clang::FunctionDecl& function, bool isDivergent);

  bool isVarying(const clang::Decl* declaration) const;
  void markVarying(const clang::Decl* declaration);

  const ParsedUnit& unit_;
  /// Variables, and functions whose results vary.
  llvm::DenseSet<const clang::Decl*> varying_;
  /// The function that is being followed, if any.
  const clang::FunctionDecl* reader_ = nullptr;
  /// The functions that took each to be uniform, and must be followed again if it is not.
  mutable llvm::DenseMap<const clang::Decl*, llvm::TinyPtrVector<const clang::FunctionDecl*>>
      readers_;
  llvm::SetVector<const clang::FunctionDecl*> pending_;
};

/// The unit's functions that run on the device.
struct DeviceFunctions {
  explicit DeviceFunctions(ParsedUnit& unit);
  std::vector<const clang::FunctionDecl*> all;
};

} // namespace hipwright

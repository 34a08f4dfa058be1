#pragma once

#include "port/rules/analysis/unit_index.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace hipwright {

/// The literals that a string may come from, through variables, tables, arguments and results.
class StringSources {
public:
  StringSources(const UnitIndex& index, const clang::Expr& string);

  llvm::ArrayRef<const clang::StringLiteral*> literals() const { return literals_; }
  /// False if it may also come from the host, another unit, or memory that is written.
  bool areAllKnown() const { return areAllKnown_; }

private:
  void add(const clang::Expr* value);
  void follow(const clang::Expr& value);
  void followVariable(const clang::VarDecl& variable);
  void followArguments(const clang::ParmVarDecl& parameter);
  void followResults(const clang::CallExpr& call);

  const UnitIndex& index_;
  llvm::SmallPtrSet<const clang::Decl*, 4> followed_;
  llvm::SmallVector<const clang::Expr*> pending_;
  llvm::SmallVector<const clang::StringLiteral*> literals_;
  bool areAllKnown_ = true;
};

} // namespace hipwright

// Uses of the runtime that compile on AMD and mean something else there, or cannot work at all.
#include "frontend/project_traversal.h"
#include "lex/syntax.h"
#include "rules/ast_rules.h"
#include "rules/rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseSet.h>

namespace hipwright {
namespace {

using namespace clang;

bool readsLastError(const Mapping* row) {
  return row && (row->cuda == "cudaGetLastError" || row->cuda == "cudaPeekAtLastError");
}

/// Before ROCm 7 a call that succeeds clears the last error. Calls are taken in the order written.
class LastErrorVisitor : public ProjectTraversal {
public:
  using ProjectTraversal::ProjectTraversal;

  bool VisitFunctionDecl(FunctionDecl* /*entered*/) override {
    state_ = State::untouched;
    return true;
  }

  /// After its arguments, which run first.
  bool dataTraverseStmtPost(Stmt* statement) override {
    const auto* call = dyn_cast<CallExpr>(statement);
    const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    const Mapping* row = rowOf(unit, callee);
    if (isa<CUDAKernelCallExpr>(statement))
      state_ = State::launched;
    else if (readsLastError(row) || (callee && checkers_.contains(callee->getCanonicalDecl())))
      check(*call);
    else if (row && row->kind == NameKind::function && row->library == "runtime" &&
             state_ == State::launched && callee->getReturnType()->isEnumeralType() &&
             row->cuda != "cudaConfigureCall")
      state_ = State::cleared;
    return true;
  }

private:
  enum class State { untouched, launched, cleared, checked };

  void check(const CallExpr& call) {
    if (state_ == State::untouched && function())
      checkers_.insert(function()->getCanonicalDecl());
    if (state_ == State::cleared)
      reportAt(unit, "last-error", call.getBeginLoc(), Severity::warning,
               "before ROCm 7, the call between the launch and this check clears a launch error",
               "Check straight after the launch, or port with --rocm 7.");
    state_ = State::checked;
  }

  State state_ = State::untouched;
  /// The program's functions that check for their callers.
  llvm::DenseSet<const FunctionDecl*> checkers_;
};

class CapabilityVisitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  /// Printing the number decides nothing.
  bool VisitCallExpr(CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee && (callee->isVariadic() || callee->getOverloadedOperator() == OO_LessLess))
      for (const Expr* argument : call->arguments())
        printed_.insert(argument->IgnoreParenCasts());
    return true;
  }

  bool VisitMemberExpr(MemberExpr* member) override {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    const Mapping* owner = field ? rowOf(unit, field->getParent()) : nullptr;
    if (owner && owner->cuda == "cudaDeviceProp" && field->getName() == "major" &&
        !printed_.contains(member))
      reportAt(unit, "compute-capability", member->getMemberLoc(), Severity::warning,
               "on AMD, 'major' and 'minor' hold the gfx number and not a compute capability",
               "gfx90a gives 9.0 and gfx1100 gives 11.0. Test the feature, or gcnArchName.");
    return true;
  }

private:
  llvm::DenseSet<const Expr*> printed_;
};

/// The parse drops a launch from a kernel as an error, so the tokens are asked.
class DeviceLaunchVisitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCallExpr(CallExpr* call) override {
    const Mapping* row = runsOnHost() ? nullptr : rowOf(unit, call->getDirectCallee());
    if (row && row->kind == NameKind::function && row->library == "runtime" &&
        row->cuda.starts_with("cuda") && row->cuda != "cudaConfigureCall" && !row->hip.empty())
      reportAt(unit, "dynamic-parallelism", call->getBeginLoc(), Severity::error,
               "HIP's runtime cannot be called from device code", "Make the call from the host.");
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt* body) override {
    const auto span = !runsOnHost() && function()->getBody() == body
                          ? unit.spelled(body->getSourceRange())
                          : std::nullopt;
    if (!span)
      return true;
    const LexedFile& file = unit.file(span->file).lexed;
    const auto [known, isNew] = launches_.try_emplace(span->file);
    if (isNew)
      known->second = findLaunches(file);
    for (const Chevrons& launch : known->second)
      if (const unsigned at = file[launch.open.begin].offset;
          ByteRange{span->begin, span->end}.contains(at))
        unit.propose(
            report("dynamic-parallelism", {span->file, at}, Severity::error,
                   "HIP cannot launch a kernel from device code",
                   "Launch it from the host, or queue the work for a kernel that stays resident."));
    return true;
  }

private:
  std::map<FileId, std::vector<Chevrons>> launches_;
};

} // namespace

void reportRuntimeDifferences(ParsedUnit& unit) {
  if (unit.table().rocm() < Version{7, 0})
    LastErrorVisitor(unit).visitProject();
  CapabilityVisitor(unit).visitProject();
  DeviceLaunchVisitor(unit).visitProject();
}

} // namespace hipwright

#include "port/parse/clang_run.h"

#include "port/parse/parser_state.h"
#include "port/parse/prelude/prelude_guard.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclBase.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

namespace hipwright {
namespace {

struct Run {
  ParsedUnit& unit;
  PreludeGuard* guard;
  const std::function<void(ParsedUnit&)>& inspect;
  bool isInspected = false;
};

class ComplaintRecorder : public clang::DiagnosticConsumer {
public:
  explicit ComplaintRecorder(Run& run) : run_(run) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level != clang::DiagnosticsEngine::Note)
      inError_ = level >= clang::DiagnosticsEngine::Error;
    if (inError_ && run_.guard)
      run_.guard->noteError(diagnostic.getLocation());
    if (level < clang::DiagnosticsEngine::Warning)
      return;
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    Complaint complaint{
        diagnostic.getID(), inError_, diagnostic.getLocation(), {}, text.str().str()};
    for (const clang::CharSourceRange& range : diagnostic.getRanges())
      complaint.ranges.push_back(range.getAsRange());
    run_.unit.complaints().push_back(std::move(complaint));
  }

private:
  Run& run_;
  bool inError_ = false;
};

class Consumer : public clang::ASTConsumer {
public:
  explicit Consumer(Run& run) : run_(run) {}

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    return !run_.unit.isInProject(function->getLocation());
  }

  void Initialize(clang::ASTContext& ast) override { run_.unit.setAst(ast); }

  bool HandleTopLevelDecl(clang::DeclGroupRef /*declarations*/) override {
    return !run_.guard || run_.guard->mayStand();
  }

  void HandleInterestingDecl(clang::DeclGroupRef /*precompiled*/) override {}

  void HandleTranslationUnit(clang::ASTContext& /*ast*/) override {
    if (run_.guard && !run_.guard->parseStands())
      return;
    collectNamesAndNodes(run_.unit);
    run_.inspect(run_.unit);
    run_.isInspected = true;
  }

private:
  Run& run_;
};

class Action : public clang::ASTFrontendAction {
public:
  explicit Action(Run& run) : run_(run) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    run_.unit.setSources(compiler.getSourceManager());
    watchPreprocessor(compiler.getPreprocessor(), run_.unit);
    if (run_.guard)
      run_.guard->watch(compiler.getPreprocessor());
    return std::make_unique<Consumer>(run_);
  }

private:
  Run& run_;
};

} // namespace

bool runClang(const Invocation& invocation, ParserFiles& files, ParsedUnit& unit,
              PreludeGuard* guard, const std::function<void(ParsedUnit&)>& inspect) {
  Run run{unit, guard, inspect};
  ComplaintRecorder recorder(run);
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem(&files, &recorder);
  compiler.createDiagnostics(&recorder, false);
  compiler.getDiagnostics().setFatalsAsError(true);
  Action action(run);
  compiler.ExecuteAction(action);
  return run.isInspected;
}

} // namespace hipwright

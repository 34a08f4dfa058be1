#include "frontend/parser.h"

#include "builtin/builtin_headers.h"
#include "frontend/parsed_unit.h"
#include "frontend/parser_state.h"
#include "lex/syntax.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclBase.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

using Inspector = std::function<void(ParsedUnit&)>;

class ComplaintRecorder : public clang::DiagnosticConsumer {
public:
  explicit ComplaintRecorder(ParsedUnit& unit) : unit_(unit) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Warning)
      return;
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    Complaint complaint{diagnostic.getID(),
                        level >= clang::DiagnosticsEngine::Error,
                        diagnostic.getLocation(),
                        {},
                        text.str().str()};
    for (const clang::CharSourceRange& range : diagnostic.getRanges())
      complaint.ranges.push_back(range.getAsRange());
    unit_.complaints().push_back(std::move(complaint));
  }

private:
  ParsedUnit& unit_;
};

class Consumer : public clang::ASTConsumer {
public:
  Consumer(ParsedUnit& unit, const Inspector& inspect) : unit_(unit), inspect_(inspect) {}

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    return !unit_.isInProject(function->getLocation());
  }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    unit_.setAst(ast);
    collectNames(unit_);
    inspect_(unit_);
  }

private:
  ParsedUnit& unit_;
  const Inspector& inspect_;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(ParsedUnit& unit, const Inspector& inspect) : unit_(unit), inspect_(inspect) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    unit_.setSources(compiler.getSourceManager());
    watchPreprocessor(compiler.getPreprocessor(), unit_);
    return std::make_unique<Consumer>(unit_, inspect_);
  }

private:
  ParsedUnit& unit_;
  const Inspector& inspect_;
};

/// The text with `<< <` and `>> >` closed up, which Clang needs, and every other offset unchanged.
std::string textForClang(const LexedFile& file) {
  std::string text = file.source().text();
  for (const Chevrons& launch : findLaunches(file)) {
    for (const TokenRange chevrons : {launch.open, launch.close}) {
      const ByteRange bytes = file.bytes(chevrons);
      std::string angles;
      for (size_t token = chevrons.begin; token < chevrons.end; ++token)
        angles += file[token].text;
      angles.resize(bytes.end - bytes.begin, ' ');
      text.replace(bytes.begin, angles.size(), angles);
    }
  }
  return text;
}

bool mentionsArchitecture(const Project& project, const Unit& unit) {
  return std::ranges::any_of(unit.reached, [&](FileId file) {
    return project.sources[file].lexed.source().text().find("__CUDA_ARCH__") != std::string::npos;
  });
}

} // namespace

Parser::Parser(const Project& project, const MappingTable& table, const fs::path& toolkit)
    : state_(new ParserState{project, table, toolkit, nullptr, llvm::StringSet<>()}) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto addFile = [&](const fs::path& path, std::string_view text) {
    memory->addFile(path.native(), 0, llvm::MemoryBuffer::getMemBufferCopy(text, path.native()));
  };
  for (const SourceFile& source : project.sources)
    addFile(source.path, textForClang(source.lexed));
  if (toolkit.empty())
    for (const auto& [name, text] : builtinHeaders(table))
      addFile(builtinFolder / fs::path(name), text);
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  files->pushOverlay(memory);
  state_->files = files;

  for (const Mapping& row : table.rows())
    state_->spellings.insert(row.cuda.substr(row.cuda.rfind(':') + 1));
}

Parser::~Parser() = default;

Facts Parser::parse(const Unit& unit, const Inspector& inspect) const {
  Facts facts;
  for (const Pass pass : {Pass::host, Pass::device}) {
    ParsedUnit parsed(*state_, unit, facts);
    if (pass == Pass::device && !(parsed.isCuda() && mentionsArchitecture(state_->project, unit)))
      break;
    const auto invocation = makeInvocation(*state_, unit, pass);
    if (!invocation)
      break;
    ComplaintRecorder recorder(parsed);
    clang::CompilerInstance compiler(invocation);
    compiler.createVirtualFileSystem(state_->files, &recorder);
    compiler.createDiagnostics(&recorder, false);
    compiler.getDiagnostics().setFatalsAsError(true);
    Action action(parsed, inspect);
    compiler.ExecuteAction(action);
  }
  return facts;
}

std::string Parser::errorsIn(const Unit& unit) const {
  std::string errors;
  parse(unit, [&](ParsedUnit& parsed) {
    for (const Complaint& complaint : parsed.complaints())
      if (complaint.isError)
        errors +=
            fmt::format("{}: {}\n", complaint.at.printToString(parsed.sources()), complaint.text);
  });
  return errors;
}

} // namespace hipwright

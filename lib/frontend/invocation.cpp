#include "builtin/builtin_headers.h"
#include "frontend/parser_state.h"
#include "project/include_resolver.h"

#include <clang/Basic/LangStandard.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/core.h>

namespace hipwright {
namespace {

using Words = std::vector<std::string>;

void add(Words& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
}

std::string standardFor(const Unit& unit) {
  const bool isC = unit.language == Language::c;
  const clang::LangStandard::Kind kind = clang::LangStandard::getLangKind(unit.flags.standard);
  if (kind != clang::LangStandard::lang_unspecified) {
    const clang::LangStandard& asked = clang::LangStandard::getLangStandardForKind(kind);
    // The built-in declarations need C++17, which reads older code too.
    if (isC ? !asked.isCPlusPlus() : asked.isCPlusPlus17())
      return unit.flags.standard;
  }
  return isC ? "gnu17" : "gnu++17";
}

void addCudaFlags(Words& words, const ParserState& state, Pass pass) {
  add(words, {"-x", "cuda", "--cuda-host-only", "--offload-arch=sm_80", "-nocudalib"});
  if (pass == Pass::device)
    add(words, {fmt::format("-D__CUDA_ARCH__={}", assumedArchitecture)});
  if (state.toolkit.empty())
    add(words, {"-nocudainc", fmt::format("--cuda-path={}", builtinFolder), "-include",
                fmt::format("{}/{}", builtinFolder, implicitHeader)});
  else
    add(words, {"--cuda-path=" + state.toolkit.string()});
}

Words commandLine(const ParserState& state, const Unit& unit, Pass pass) {
  Words words = {HIPWRIGHT_CLANG, "-fsyntax-only", "--no-default-config",
                 "-std=" + standardFor(unit)};
  add(words, {"-resource-dir", HIPWRIGHT_CLANG_RESOURCES});
  // A corrected typo would resolve one name as another.
  add(words, {"-fno-spell-checking", "-ferror-limit=0", "-fdeclspec"});
  if (unit.language == Language::c || unit.language == Language::cxx)
    add(words, {"-x", unit.language == Language::c ? "c" : "c++"});
  else
    addCudaFlags(words, state, pass);

  for (const fs::path& folder : unit.flags.includeFolders)
    if (!isToolkitFolder(folder))
      add(words, {"-I", folder});
  if (!state.toolkit.empty())
    add(words, {"-isystem", state.toolkit / "include", "-isystem", state.toolkit / "include/cccl"});
  else
    add(words, {"-isystem", std::string(builtinFolder)});
  // An inferred folder must not hide the system's headers or the toolkit's from <...>.
  for (const fs::path& folder : unit.inferredFolders)
    add(words, {"-iquote", folder, "-idirafter", folder});
  words.insert(words.end(), unit.flags.definitions.begin(), unit.flags.definitions.end());
  for (const fs::path& forced : unit.flags.forcedIncludes)
    add(words, {"-Xclang", "-include", "-Xclang", forced});
  add(words, {"--", state.project.sources[unit.file].path});
  return words;
}

} // namespace

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const ParserState& state,
                                                          const Unit& unit, Pass pass) {
  const Words words = commandLine(state, unit, pass);
  std::vector<const char*> arguments;
  for (const std::string& word : words)
    arguments.push_back(word.c_str());

  clang::DiagnosticOptions quiet;
  clang::CreateInvocationOptions options;
  options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), quiet, new clang::IgnoringDiagConsumer);
  options.VFS = state.files;
  options.RecoverOnError = true;
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(arguments, options);
  if (!invocation)
    return nullptr;

  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  // These wrap the standard library for Clang's own CUDA headers, which only a toolkit brings.
  if (state.toolkit.empty())
    std::erase_if(invocation->getHeaderSearchOpts().UserEntries,
                  [](const auto& entry) { return entry.Path.ends_with("/cuda_wrappers"); });
  return invocation;
}

} // namespace hipwright

#include "exec/ported_compile.h"

#include "core/path_lookup.h"
#include "core/system/interruption.h"
#include "exec/build_environment.h"
#include "exec/compiler_call.h"
#include "port/port.h"
#include "port/report/findings.h"
#include "port/support/support_headers.h"
#include "toolkit/nvcc/switches.h"
#include "verify/build/stand_ins/call.h"
#include "verify/programs/source_tree.h"
#include "verify/run/execution.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <regex>

namespace hipwright::exec {
namespace {

using verify::replaceAll;

Command commandFor(const CompilerRun& run, const Command& words) {
  if (run.isNvcc) {
    Command command = {"bash", run.tools / amdCompilerScript};
    llvm::append_range(command, words);
    return command;
  }
  Command command = {run.compiler};
  // Ahead of a real toolkit's folder, which the build may name.
  const char* const toolkit = std::getenv("HIPWRIGHT_TOOLKIT");
  if (toolkit &&
      llvm::any_of(words, [](const std::string& word) { return word.starts_with("-l"); }))
    command.push_back(fmt::format("-L{}/lib64", toolkit));
  for (const std::string& word : words)
    llvm::append_range(command, nvcc::hipDefinitions(word));
  return command;
}

/// Holds each file at its whole path, so that includes find each other as the originals do.
class PortedCopy {
public:
  PortedCopy(const CompilerCall& call, PortRequest settings)
      : call_(call), request_(std::move(settings)), root_(fs::canonical(scratch_.path())) {
    request_.input = {.paths = {root_ / "original"}, .respectGitignore = false};
    request_.output = {.folder = root_ / "port"};
    request_.rewrite.buildFiles = request_.rewrite.rename = request_.rewrite.isCompat = false;
    request_.compile.isWanted = request_.review.useBaseline = false;
    request_.work = {.jobs = 1};
  }

  /// Returns whether it may be compiled.
  bool make(const std::set<fs::path>& files, bool isNvcc) {
    for (const fs::path& file : files)
      writeFile(root_ / "original" / file.relative_path(), readFile(file));
    // The copies have the same flags, and a database says which compiler reads them.
    llvm::json::Array database;
    Command words = call_.withCopies([&](const fs::path& path) { return find("original", path); });
    words.insert(words.begin(), isNvcc ? "nvcc" : "c++");
    for (const fs::path& source : call_.sources())
      database.push_back(llvm::json::Object{{"directory", fs::current_path().string()},
                                            {"file", find("original", source).string()},
                                            {"arguments", words}});
    request_.parse.compileDatabase = root_ / "compile_commands.json";
    writeFile(request_.parse.compileDatabase,
              llvm::formatv("{0}", llvm::json::Value(std::move(database))).str());

    const PortResult result = port(request_);
    findings_.clear();
    for (const Finding& finding : result.findings)
      if (finding.severity != Severity::note)
        findings_ += findingAsText(finding, false);
    findings_ = withOwnPaths(findings_, "original");
    return !result.isIncomplete() && !result.reaches(request_.review.failOn);
  }

  const std::string& findings() const { return findings_; }

  Command words() const {
    Command words = call_.withCopies([&](const fs::path& path) { return find("port", path); });
    const fs::path port = root_ / "port";
    const fs::path unnamed =
        call_.namesAbsoluteSource() ? port : port / fs::current_path().relative_path() / "";
    words.push_back(fmt::format("-ffile-prefix-map={}=", unnamed.string()));
    return words;
  }

  bool holds(const fs::path& path) const { return isWithin(path.lexically_normal(), root_); }

  std::string withOwnPaths(std::string text, const char* side = "port") const {
    replaceAll(text, root_ / side / fs::current_path().relative_path() / "", "");
    replaceAll(text, root_ / side, "");
    return text;
  }

  /// The support headers will be gone when Make next looks.
  std::string asOwnRules(const std::string& rules) const {
    static const std::regex support(
        fmt::format(R"((^|\n)(\\ |\S)*/{0}/\S*:|(\\ |\S)*/{0}/\S*)", supportFolderName));
    return withOwnPaths(std::regex_replace(rules, support, ""));
  }

private:
  fs::path find(const char* side, const fs::path& path) const {
    fs::path copy = root_ / side / fs::absolute(path).relative_path();
    // A path may lead through the working folder, and out of it.
    fs::create_directories(root_ / side / fs::current_path().relative_path());
    if (isPresent(copy) && !isInstalled(path))
      return copy;
    return isPresent(copy.lexically_normal()) && !isInstalled(path) ? copy.lexically_normal()
                                                                    : fs::path();
  }

  const CompilerCall& call_;
  PortRequest request_;
  TemporaryFolder scratch_;
  fs::path root_;
  std::string findings_;
};

/// Clang lists the headers that it has read. Those that a macro named were not found before.
std::vector<fs::path> missedHeaders(const fs::path& list, const PortedCopy& copy) {
  std::vector<fs::path> missed;
  const std::string text = fs::exists(list) ? readFile(list) : "";
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (const fs::path header = line.str(); fs::is_regular_file(header) && !copy.holds(header))
      missed.push_back(fs::absolute(header).lexically_normal());
  return missed;
}

bool isInProject(const fs::path& header, const Command& searchFlags) {
  return !isInstalled(header) && llvm::any_of(searchFlags, [&](const std::string& word) {
    return isWithin(header, fs::absolute(word).lexically_normal());
  });
}

} // namespace

int compilePorted(const CompilerRun& run, PortRequest settings) {
  unsetenv(verify::stand_ins::variable);
  const CompilerCall call(run.words, run.isNvcc);
  const Command flags = call.searchFlags();
  std::vector<fs::path> roots = call.sources();
  if (roots.empty())
    become(commandFor(run, run.words));
  verify::SourceTree tree = verify::scanSources(fs::current_path(), roots, flags);
  if (!run.isNvcc && !tree.usesCuda() && !tree.includes("^(nccl|nvToolsExt|nvtx3/|vector_types)"))
    become(commandFor(run, run.words));

  const InterruptionGuard guard;
  PortedCopy copy(call, std::move(settings));
  const TemporaryFolder notes;
  setenv("CC_PRINT_HEADERS", "1", 1);
  setenv("CC_PRINT_HEADERS_FILE", (notes / "headers").c_str(), 1);
  for (ProcessResult result;; tree = verify::scanSources(fs::current_path(), roots, flags)) {
    if (!copy.make(tree.files, run.isNvcc)) {
      fmt::print(stderr, "{}", copy.findings());
      return EXIT_FAILURE;
    }
    result = runProcess(commandFor(run, copy.words()));
    throwIfInterrupted();
    const size_t known = roots.size();
    for (const fs::path& header : missedHeaders(notes / "headers", copy))
      if (!tree.files.contains(header) && isInProject(header, flags))
        roots.push_back(header);
    if (roots.size() > known)
      continue;
    for (const fs::path& file : call.ruleFiles())
      if (fs::is_regular_file(file))
        writeFile(file, copy.asOwnRules(readFile(file)));
    fmt::print("{}", llvm::is_contained(call.words(), "-E") ? copy.withOwnPaths(result.out)
                                                            : copy.asOwnRules(result.out));
    fmt::print(stderr, "{}{}", copy.findings(), copy.withOwnPaths(result.err));
    return result.status < 0 ? EXIT_FAILURE : result.status;
  }
}

} // namespace hipwright::exec

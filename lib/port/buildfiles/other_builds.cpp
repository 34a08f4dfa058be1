#include "port/buildfiles/other_builds.h"

#include "port/buildfiles/flag_translation.h"
#include "port/parse/builtin/builtin_headers.h"
#include "toolkit/nvcc/switches.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::builds {
namespace {

/// Something that a build system says only for CUDA.
struct Sign {
  std::string_view files; ///< Patterns for the file's name.
  std::string_view text;
  Severity severity;
  std::string_view advice;
};

constexpr std::string_view bazel = "BUILD BUILD.bazel WORKSPACE* MODULE.bazel *.bzl .bazelrc";
constexpr std::string_view bazelAdvice =
    "Build the original with `hipwright exec`, or compile each .cu file in a genrule that runs "
    "hipcc -fPIC -c, and link -lamdhip64.";

constexpr Sign signs[] = {
    {bazel, "cuda_library(", Severity::error, bazelAdvice},
    {bazel, "cuda_binary(", Severity::error, bazelAdvice},
    {bazel, "cuda_objects(", Severity::error, bazelAdvice},
    {bazel, "cuda_test(", Severity::error, bazelAdvice},
    {bazel, "rules_cuda", Severity::error, bazelAdvice},
    {bazel, "local_config_cuda", Severity::error, bazelAdvice},
    {"*.vcxproj", "<CudaCompile Include", Severity::error,
     "Switch the project to the HIP SDK's toolset, and make this a ClCompile item."},
    {"xmake.lua", "add_cu", Severity::error,
     "Compile the .cu files with hipcc, in a rule of your own."},
    {"build.rs", ".cuda(true)", Severity::error,
     "Use .compiler(\"hipcc\").cpp(true), and link amdhip64."},
};

std::string withReason(const std::string& edit, llvm::StringRef note) {
  return fmt::format("{} ({})", edit, note.rtrim('.').str());
}

/// What to write for one of nvcc's flags; empty if it stays.
std::string flagEdit(std::span<const Word> words, size_t at) {
  const std::optional<nvcc::Flag> flag = flagAt(words, at);
  if (const std::vector<std::string> equivalents = nvcc::hipDefinitions(words[at].text);
      equivalents.back() != words[at].text)
    return fmt::format("for {} write {}", words[at].text, llvm::join(equivalents, " "));
  if (!flag || !flag->row || !flag->row->isOwn)
    return "";
  if (flag->row->action == nvcc::Action::architecture)
    return fmt::format("for {} write --offload-arch=gfx90a, or your GPU's name", flag->name);
  if (flag->row->action == nvcc::Action::host)
    return fmt::format("remove {} and keep its flags", flag->name);
  if (flag->row->hip.empty())
    return withReason(fmt::format("remove {}", flag->name), flag->row->note);
  return fmt::format("for {} write {}", flag->name, llvm::join(flag->hipFlags(flag->value), " "));
}

std::string nameEdit(llvm::StringRef word, std::string_view next, bool namesLibraries) {
  if (nvcc::isNvcc(word) && (next == "--version" || next == "-V"))
    return fmt::format(
        "on AMD, take CUDA's version to be {} and do not ask: hipcc's answer has another form",
        assumedRelease.text());
  if (nvcc::isNvcc(word))
    return "for nvcc write hipcc";
  if (const nvcc::Program* program = nvcc::findProgram(word); program && word.starts_with("nvidia"))
    return fmt::format("for {} run amd-smi, or amdgpu-arch for the architectures, and read their "
                       "output, which has another form",
                       word.str());
  const bool isLibrary = word.consume_front("-l") || (namesLibraries && word != "cuda");
  if (const nvcc::Library* library = isLibrary ? nvcc::findLibrary(word) : nullptr)
    return library->hip.empty() ? withReason("remove " + word.str(), library->note)
                                : fmt::format("for {} link {}", word.str(), library->hip);
  if (word.starts_with("-I") || word.starts_with("-L"))
    word = word.drop_front(2);
  if (const size_t root = nvcc::toolkitRootLength(word))
    return fmt::format("for {} write ROCm's folder, such as /opt/rocm",
                       word.take_front(root).str());
  return "";
}

void reportLine(const Word& line, BuildFile& file) {
  const std::string name = file.relative.filename();
  const std::string message =
      fmt::format("this builds for CUDA, and files like {} are not ported", name);
  reportCommandWords(commandWords(line), llvm::StringRef(line.text).contains_insensitive("librar"),
                     message, file);
  for (const Sign& sign : signs)
    if (const size_t at = line.text.find(sign.text);
        at != std::string_view::npos && isOneOf(name, sign.files))
      return file.report("unported-build", sign.severity, line.begin + at, message, sign.advice);
}

} // namespace

std::vector<Word> commandWords(const Word& line) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(line.text, parts, " \t\r\"'[]();");
  std::vector<Word> words;
  for (llvm::StringRef part : parts) {
    // NAME=value
    if (!part.starts_with('-') && !part.starts_with("arch=") && part.contains('='))
      part = part.split('=').second;
    if (part = part.trim(','); !part.empty())
      words.push_back(line.part(part));
  }
  return words;
}

void reportCommandWords(std::span<const Word> words, bool namesLibraries,
                        const std::string& message, BuildFile& file) {
  std::vector<std::string> edits;
  std::optional<unsigned> first;
  for (size_t at = 0; at < words.size(); ++at)
    for (std::string edit :
         {flagEdit(words, at),
          nameEdit(words[at].text, at + 1 < words.size() ? words[at + 1].text : "",
                   namesLibraries)})
      if (!edit.empty() && !llvm::is_contained(edits, edit)) {
        first = first.value_or(words[at].begin);
        edits.push_back(std::move(edit));
      }
  if (first)
    file.report("unported-build", Severity::error, *first, message,
                fmt::format("Edit the line: {}.", llvm::join(edits, "; ")));
}

void reportOtherBuild(BuildFile& file) {
  if (!mayConcernCuda(file.source.text()))
    return;
  for (const llvm::StringRef line : nvcc::split(file.all().text, '\n'))
    if (!isOneOf(line.ltrim(), "//* dnl*") && !line.ltrim().starts_with('#'))
      reportLine(file.all().part(line), file);
}

} // namespace hipwright::builds

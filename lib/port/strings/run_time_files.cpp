// Which of the tree's sources a program reads, and gives to NVRTC, CuPy or PyCUDA.
#include "port/strings/string_port.h"
#include "source/tokens/include_scan.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::strings {
namespace {

/// Of several files that a name fits, the one nearest to the program.
std::optional<FileId> nearestOf(const std::multimap<fs::path, const SourceFile*>& byName,
                                const fs::path& name, const fs::path& program) {
  const auto [first, last] = byName.equal_range(name.filename());
  const auto nearest = std::ranges::max_element(first, last, {}, [&](const auto& entry) {
    const std::string& path = entry.second->path.native();
    return std::ranges::mismatch(path, program.native()).in1 - path.begin();
  });
  return nearest == last ? std::nullopt : std::optional(nearest->second->id);
}

} // namespace

bool FoundKernels::noteFileName(std::string_view text, const fs::path& program) {
  constexpr size_t longest = 255;
  const std::optional<Language> language =
      text.size() <= longest && !builds::contains(text, " ") ? languageOf(text) : std::nullopt;
  if (language != Language::cuda && language != Language::header)
    return false;
  fileNames.emplace(text, program);
  return true;
}

std::set<FileId> filesCompiledAtRunTime(const Project& project, const FoundKernels& found) {
  auto names = found.fileNames;
  for (const KernelString& kernel : found.kernels)
    if (kernel.compiler != Compiler::offline)
      for (const std::string& name : scanIncludes(spelled(kernel.text)))
        names.emplace(name, found.root / kernel.file->relative);
  if (names.empty())
    return {};

  std::multimap<fs::path, const SourceFile*> byName;
  for (const SourceFile& source : project.sources)
    if (source.ported)
      byName.emplace(source.path.filename(), &source);
  std::vector<FileId> pending;
  for (const auto& [name, program] : names)
    if (const std::optional<FileId> file = nearestOf(byName, name, program))
      pending.push_back(*file);
  std::set<FileId> files;
  while (!pending.empty()) {
    const FileId file = pending.back();
    pending.pop_back();
    if (project.sources[file].ported && files.insert(file).second)
      for (const IncludeTarget& target : project.includes[file])
        llvm::append_range(pending, target.files);
  }
  return files;
}

} // namespace hipwright::strings

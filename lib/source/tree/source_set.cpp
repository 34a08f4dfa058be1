#include "source/tree/source_set.h"

#include "source/tokens/syntax.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hipwright {
namespace {

bool holdsKernels(const LexedFile& file) {
  const auto definesKernel = [](const Token& token) {
    return token.is("__global__") && token.directive < 0;
  };
  return std::ranges::any_of(file.tokens(), definesKernel) || !findLaunches(file).empty();
}

} // namespace

std::optional<Language> languageOf(const fs::path& path) {
  const llvm::StringRef ending = llvm::sys::path::extension(path.native());
  // A template that the build fills in, such as config.h.in.
  if (ending == ".in")
    return languageOf(path.stem());
  if (ending == ".C")
    return Language::cxx;
  return llvm::StringSwitch<std::optional<Language>>(ending.lower())
      .Cases({".cu", ".hip"}, Language::cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c++"}, Language::cxx)
      .Case(".c", Language::c)
      .Cases({".cuh", ".h", ".hpp", ".hh", ".hxx", ".h++", ".cuhpp", ".hcu"}, Language::header)
      .Cases({".inl", ".ipp", ".tpp", ".txx", ".tcc", ".icc", ".cuinl"}, Language::header)
      .Default(std::nullopt);
}

SourceFile::SourceFile(FileId number, fs::path realPath, bool isInput,
                       std::unique_ptr<const LexedFile> text)
    : id(number), path(std::move(realPath)), ported(isInput), lexed(*text),
      language(languageOf(path).value_or(Language::header)), text_(std::move(text)) {
  const auto isHip = [](const Include& include) { return include.name.starts_with("hip/"); };
  if (language == Language::cxx && holdsKernels(lexed) &&
      std::ranges::none_of(lexed.includes(), isHip))
    language = Language::cuda;
}

SourceFile& SourceSet::add(const fs::path& path, bool ported,
                           std::unique_ptr<const LexedFile> text) {
  SourceFile& file = files_.emplace_back(files_.size(), path, ported, std::move(text));
  ids_[file.path] = file.id;
  return file;
}

const SourceFile* SourceSet::find(const fs::path& path) const {
  const auto found = ids_.find(path);
  return found == ids_.end() ? nullptr : &files_[found->second];
}

} // namespace hipwright

// The C, C++ and CUDA files of a port. Each is read and lexed once, and known by its number.
#pragma once

#include "core/files.h"
#include "source/tokens/lexed_file.h"

#include <deque>
#include <functional>
#include <map>
#include <memory>

namespace hipwright {

using FileId = unsigned;

enum class Language { cuda, cxx, c, header };

/// Going by the file's ending. Nothing for a file that is no source.
std::optional<Language> languageOf(const fs::path& path);

struct SourceFile {
  SourceFile(FileId number, fs::path realPath, bool isInput, std::unique_ptr<const LexedFile> text);

  FileId id;
  fs::path path; ///< Absolute, with links resolved.
  /// False for what is read but never changed: a header outside the inputs, or a file that the
  /// tree's own HIP back end serves.
  bool ported;
  const LexedFile& lexed;
  /// A C++ file that holds kernels counts as CUDA, built with `nvcc -x cu`, unless it is HIP.
  Language language;
  bool isEmbedded = false;   ///< It is held in another file's strings, and is not on the disk.
  bool isOnlyForRtc = false; ///< NVRTC or hipRTC compiles it, and nothing else.

private:
  std::unique_ptr<const LexedFile> text_;
};

class SourceSet {
public:
  SourceFile& add(const fs::path& path, bool ported, std::unique_ptr<const LexedFile> text);
  const SourceFile* find(const fs::path& path) const;
  void leaveUnported(FileId id) { files_[id].ported = false; }

  const SourceFile& operator[](FileId id) const { return files_[id]; }
  size_t size() const { return files_.size(); }
  auto begin() const { return files_.begin(); }
  auto end() const { return files_.end(); }

private:
  std::deque<SourceFile> files_;
  /// By the files' own paths: a copy of one is several times as large as its text.
  std::map<std::reference_wrapper<const fs::path>, FileId, std::less<fs::path>> ids_;
};

} // namespace hipwright

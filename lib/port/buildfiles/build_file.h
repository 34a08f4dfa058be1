// A build file while it is being ported: its text, and the edits and findings so far.
#pragma once

#include "core/files.h"
#include "core/finding.h"
#include "core/text/edit.h"
#include "core/text/source_text.h"

#include <set>
#include <utility>

namespace hipwright::builds {

/// A part of a build file, as it is spelled there.
struct Word {
  unsigned begin = 0;
  std::string_view text;

  unsigned end() const { return begin + text.size(); }
  Word part(size_t from, size_t length = std::string_view::npos) const {
    return {static_cast<unsigned>(begin + from), text.substr(from, length)};
  }
  /// `view` must lie within the text.
  Word part(std::string_view view) const { return part(view.data() - text.data(), view.size()); }
};

/// What the sources in and below a build file's folder ask of their build.
struct SourceNeeds {
  bool hostCodeUsesToolkit = false; ///< A C or C++ file includes one of the toolkit's headers.
  bool tracesRanges = false;        ///< NVTX 3 is all headers, but its equivalent is a library.
  bool usesCxx17Library = false;    ///< rocThrust and hipCUB refuse older standards from ROCm 7 on.
  bool usesBlasLt = false;          ///< CMake's target for cuBLAS brings cuBLASLt along.
};

class BuildFile {
public:
  BuildFile(fs::path path, SourceText text) : relative(std::move(path)), source(std::move(text)) {}
  BuildFile(const BuildFile&) = delete; // Words point into the text.
  BuildFile& operator=(const BuildFile&) = delete;

  const fs::path relative;
  const SourceText source;
  SourceNeeds needs;
  /// Whether `.cu` becomes `.hip` in what replace() and insert() are given.
  bool renames = false;

  /// All but the byte-order mark.
  Word all() const { return Word{0, source.text()}.part(source.start()); }

  /// An edit that overlaps an earlier one is left out. Line ends in `text` become the file's.
  void replace(unsigned begin, unsigned end, std::string_view text);
  void replace(const Word& word, std::string_view text) { replace(word.begin, word.end(), text); }
  /// With a rank of its own. Returns false if it overlaps an earlier edit.
  bool make(Edit edit);
  /// Insertions at one offset keep their order.
  void insert(unsigned offset, std::string_view text);
  /// Ahead of every other insertion at that offset.
  void insertLines(unsigned offset, std::string_view lines);
  std::vector<Edit> edits() const { return edits_.edits(); }
  /// What the edits have added since the last call.
  std::string takeAddedText() { return std::exchange(added_, {}); }

  /// A note is given once for each file.
  void report(std::string rule, Severity severity, unsigned offset, std::string message,
              std::string_view advice);
  const std::vector<Finding>& findings() const { return findings_; }

private:
  std::string fitted(std::string_view text) const;
  void add(const Edit& edit);

  EditSet edits_;
  std::string added_;
  long insertions_ = 0;
  std::vector<Finding> findings_;
  std::set<std::string> notes_;
};

/// A finding with its line, column and source line, and no path.
Finding findingAt(const SourceText& source, unsigned offset, Finding finding);

/// The offset of each `.cu` that ends a name or a pattern, or is followed by another ending.
std::vector<size_t> cudaEndings(std::string_view text);

bool contains(std::string_view text, std::string_view part);

/// Whether `text` fits one of the patterns, which are separated by blanks and may start or end
/// with `*`.
bool isOneOf(std::string_view text, std::string_view patterns);

/// A quick test that rules out most files that have nothing to do with CUDA.
bool mayConcernCuda(std::string_view text);

} // namespace hipwright::builds

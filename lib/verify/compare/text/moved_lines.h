// A port gains includes, so __LINE__ has other values in it. That is no difference in results.
#pragma once

#include "core/files.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <mutex>
#include <vector>

namespace hipwright::verify {

class MovedLines {
public:
  struct Pair {
    fs::path original;
    fs::path port;
  };

  explicit MovedLines(const std::vector<Pair>& files);

  /// Whether `printed` gives `number`, which lies within it, as a line of a source that it names,
  /// and the port has that line at `inPort`. Safe to call concurrently.
  bool explains(llvm::StringRef printed, llvm::StringRef number, llvm::StringRef inPort) const;

private:
  /// The lines of the port that may stand for one of the original, counted from 1.
  struct Span {
    size_t first = 0;
    size_t last = 0;
  };

  const std::vector<Span>& spansOf(const Pair& pair) const;

  std::multimap<std::string, Pair, std::less<>> byName_;
  mutable std::mutex mutex_;
  mutable std::map<fs::path, std::vector<Span>> spans_;
};

} // namespace hipwright::verify

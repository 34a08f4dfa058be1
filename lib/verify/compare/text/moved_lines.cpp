#include "verify/compare/text/moved_lines.h"

#include "core/text/line_diff.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

constexpr const char* aroundNames = " \t:;,=#/()[]<>\"'";

/// As in "main.cu:7" and "main.cu(7)", or anywhere in "line 7 of main.cu".
llvm::SmallVector<StringRef> namesFor(StringRef printed, StringRef number) {
  const StringRef before = printed.take_front(number.data() - printed.data());
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(before, words, aroundNames);
  if (words.empty())
    return {};
  if (words.back().equals_insensitive("line")) {
    llvm::SplitString(printed.drop_front(before.size()), words, aroundNames);
    for (StringRef& word : words)
      word = word.rtrim('.');
    return words;
  }
  const StringRef joint = before.drop_front(words.back().end() - before.data());
  if (joint.find_first_of(":(,") == StringRef::npos)
    return {};
  return {words.back()};
}

/// Compilers disagree on which line of a macro's call is its own.
size_t endOfCall(std::span<const std::string_view> lines, size_t first) {
  constexpr size_t longest = 30;
  size_t last = first;
  for (long open = 0; last + 1 < lines.size() && last - first < longest; ++last) {
    open += llvm::count(lines[last], '(') - llvm::count(lines[last], ')');
    if (open <= 0)
      break;
  }
  return last;
}

} // namespace

MovedLines::MovedLines(const std::vector<Pair>& files) {
  for (const Pair& pair : files)
    byName_.emplace(pair.original.filename(), pair);
}

const std::vector<MovedLines::Span>& MovedLines::spansOf(const Pair& pair) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, isNew] = spans_.try_emplace(pair.original);
  std::vector<Span>& spans = known->second;
  if (!isNew || !fs::is_regular_file(pair.original) || !fs::is_regular_file(pair.port))
    return spans;
  const std::string original = readFile(pair.original);
  const std::vector<std::string_view> lines = linesOf(original);
  size_t next = 1;
  const auto keepUpTo = [&](size_t end) {
    for (; spans.size() < end; ++next)
      spans.push_back({next, next});
  };
  for (const Hunk& hunk : diffLines(lineHashes(original), lineHashes(readFile(pair.port)))) {
    keepUpTo(hunk.removed() == hunk.added() ? hunk.oldEnd : hunk.oldBegin);
    spans.resize(hunk.oldEnd, {hunk.newBegin + 1, hunk.newEnd});
    next = hunk.newEnd + 1;
  }
  keepUpTo(lines.size());
  for (size_t line = 0; line < lines.size(); ++line)
    spans[line].last = spans[endOfCall(lines, line)].last;
  return spans;
}

bool MovedLines::explains(StringRef printed, StringRef number, StringRef inPort) const {
  size_t before = 0, after = 0;
  if (number.getAsInteger(10, before) || inPort.getAsInteger(10, after) || before == 0)
    return false;
  for (const StringRef name : namesFor(printed, number))
    for (const auto& [ignored, pair] :
         llvm::make_range(byName_.equal_range(std::string_view(name))))
      if (const std::vector<Span>& spans = spansOf(pair); before <= spans.size() &&
                                                          spans[before - 1].first <= after &&
                                                          after <= spans[before - 1].last)
        return true;
  return false;
}

} // namespace hipwright::verify

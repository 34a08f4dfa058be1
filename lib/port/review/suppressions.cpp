#include "port/review/suppressions.h"

#include "core/text/excerpt.h"
#include "core/text/near_name.h"
#include "port/rules/registry.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

namespace hipwright {
namespace {

using llvm::StringRef;

constexpr StringRef marker = "hipwright:";
constexpr unsigned endOfFile = ~0U;

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '-' || letter == '_';
}

/// Each comment that opens with the marker. Quotes are not followed: none is likely to hold one.
std::vector<ByteRange> hashComments(const SourceText& source) {
  std::vector<ByteRange> comments;
  const StringRef text = source.text();
  for (size_t at = text.find('#'); at != StringRef::npos; at = text.find('#', at + 1))
    if (isBlank(source.slice(source.lineStart(at), at)) ||
        text.substr(at + 1).ltrim(" \t").starts_with(marker)) {
      comments.push_back({static_cast<unsigned>(at), source.lineEnd(at)});
      at = comments.back().end - 1;
    }
  return comments;
}

/// The offset of the first byte from `offset` on that is neither white space nor in a comment.
unsigned nextCode(const SourceText& text, std::span<const ByteRange> comments, unsigned offset) {
  auto comment = std::ranges::lower_bound(comments, offset, {}, &ByteRange::begin);
  for (;; offset = (comment++)->end) {
    offset = std::min(text.text().find_first_not_of(" \t\r\n\f\v\\", offset), text.text().size());
    if (comment == comments.end() || comment->begin != offset)
      return offset;
  }
}

} // namespace

Suppressions::Suppressions(const SourceText& text, std::span<const ByteRange> comments)
    : text_(text) {
  for (const ByteRange comment : comments)
    read(comment, comments);
  if (!regions_.empty()) {
    const ByteRange first = regions_.front().bytes;
    isAllOff_ =
        first.contains(nextCode(text, comments, text.start())) &&
        (first.end == endOfFile || nextCode(text, comments, first.end) == text.text().size());
  }
}

Suppressions::Suppressions(const SourceText& text) : Suppressions(text, hashComments(text)) {}

void Suppressions::read(ByteRange comment, std::span<const ByteRange> comments) {
  StringRef rest = text_.slice(comment.begin, comment.end);
  const size_t at = rest.find(marker);
  // It opens the comment, or follows another tool's: `// NOLINT // hipwright: ...`.
  const StringRef before = rest.substr(0, at).rtrim();
  if (at == StringRef::npos ||
      !(before.ltrim("/*!<# \t").empty() || before.ends_with(" //") || before.ends_with(" #")))
    return;
  rest = rest.substr(at + marker.size());
  if (rest.starts_with(":")) // The namespace.
    return;
  rest = rest.ltrim(" \t");
  const StringRef word = rest.take_while(isWordLetter);
  const unsigned wordAt = word.data() - text_.text().data();
  rest = rest.substr(word.size()).ltrim(" \t");
  const bool isOff = !regions_.empty() && regions_.back().bytes.end == endOfFile;

  if (word == "ignore" || word == "ignore-file") {
    if (!rest.consume_front("[") || !rest.contains(']') || rest.ltrim(", \t").starts_with("]"))
      return complain(wordAt, "this suppression names no rule",
                      fmt::format("Write `hipwright: {}[rule-name]`.", word.str()));
    const auto [first, last] =
        word == "ignore" ? linesMeant(comment, comments) : std::pair(0U, endOfFile);
    readRules(comment, rest.data() - text_.text().data(), first, last);
  } else if ((word == "off" || word == "on") && rest.starts_with("[")) {
    complain(wordAt, fmt::format("`{}` takes no rules, so this does nothing", word.str()),
             "Drop the brackets, or use `ignore[...]` or `ignore-file[...]`.");
  } else if (word == "off" && !isOff) {
    regions_.push_back({comment, {comment.begin, endOfFile}});
  } else if (word == "on" && isOff) {
    regions_.back().bytes.end = comment.end;
  } else if (word == "off" || word == "on") {
    complain(wordAt, fmt::format("hipwright is {} here already", word.str()),
             "Regions do not nest: follow each `off` with one `on`.");
  } else {
    constexpr std::array<std::string_view, 4> words = {"ignore", "ignore-file", "off", "on"};
    // Otherwise it is prose that happens to start so.
    if (const std::string near = didYouMean(word, words);
        rest.starts_with("[") || (!near.empty() && (word.size() > 3 || rest.trim(" \t*/").empty())))
      complain(wordAt, fmt::format("'{}' is none of ignore, ignore-file, off and on", word.str()),
               near);
  }
}

void Suppressions::readRules(ByteRange comment, unsigned listBegin, unsigned firstLine,
                             unsigned lastLine) {
  const StringRef list = StringRef(text_.text()).substr(listBegin).split(']').first;
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(list, names, ", \t\r\n");
  for (const StringRef name : names) {
    const unsigned begin = name.data() - text_.text().data();
    ignores_.push_back({comment,
                        {begin, static_cast<unsigned>(begin + name.size())},
                        firstLine,
                        lastLine,
                        names.size() == 1});
  }
}

/// A directive's continued lines count as one, since `//` cannot end them.
std::pair<unsigned, unsigned> Suppressions::linesMeant(ByteRange comment,
                                                       std::span<const ByteRange> comments) const {
  const unsigned lineStart = text_.lineStart(comment.begin);
  const bool followsCode = nextCode(text_, comments, lineStart) < comment.begin;
  const auto isContinued = [&](unsigned offset) {
    const StringRef line = text_.slice(text_.lineStart(offset), text_.lineEnd(offset));
    return line.rtrim().ends_with("\\") && text_.nextLineStart(offset) < text_.text().size();
  };
  unsigned first = followsCode ? comment.begin : nextCode(text_, comments, comment.end);
  unsigned last = first;
  while (!followsCode && isContinued(last))
    last = text_.nextLineStart(last);
  while (followsCode && !isContinued(last) && text_.lineNumber(first) > 1 &&
         isContinued(text_.lineStart(text_.lineStart(first) - 1)))
    first = text_.lineStart(first) - 1;
  return {text_.lineNumber(first), text_.lineNumber(last)};
}

Suppressions::Region* Suppressions::regionAt(unsigned offset) {
  const auto found = std::ranges::find_if(
      regions_, [&](const Region& region) { return region.bytes.contains(offset); });
  return found == regions_.end() ? nullptr : &*found;
}

Suppressions::Region* Suppressions::regionCutBy(const Edit& edit) {
  const auto found = std::ranges::find_if(regions_, [&](const Region& region) {
    return edit.offset < region.bytes.end && region.bytes.begin < edit.end();
  });
  return found == regions_.end() ? nullptr : &*found;
}

/// The code outside a region needs these includes, so they go ahead of it.
bool Suppressions::admitsInclude(Proposal& proposal) {
  for (Edit& edit : proposal.fix)
    if (Region* region = regionCutBy(edit)) {
      region->isUsed |= isAllOff_;
      edit.offset = text_.lineStart(region->comment.begin);
    }
  return !isAllOff_;
}

bool Suppressions::admits(Proposal& proposal) {
  if (regions_.empty())
    return true;
  if (proposal.rule == "runtime-include" || proposal.rule == "support-include" ||
      proposal.rule == "option-definition")
    return admitsInclude(proposal);
  const unsigned offset = proposal.at.offset;
  if (Region* region = regionAt(offset)) {
    region->isUsed |=
        !proposal.fix.empty() || !proposal.message.empty() || !proposal.support.empty();
    if (!proposal.message.empty())
      hidden_.emplace(text_.lineNumber(offset), offset - text_.lineStart(offset) + 1,
                      proposal.rule);
    return false;
  }
  for (const Edit& edit : proposal.fix)
    if (Region* region = regionCutBy(edit)) {
      region->isUsed = true;
      proposal = {"bad-suppression",
                  proposal.at,
                  {},
                  "",
                  Severity::error,
                  "the rewrite of this reaches into an `off` region, so it was not made",
                  "Move the comment, so that the region holds whole statements."};
      break;
    }
  return true;
}

void Suppressions::dropEditsInRegions(std::vector<Edit>& edits) {
  const size_t dropped = std::erase_if(edits, [&](const Edit& edit) {
    Region* region = regionCutBy(edit);
    if (region)
      region->isUsed = true;
    return region != nullptr;
  });
  // The definitions that the dropped edits would have used are there if this was ported before.
  if (dropped > 0)
    std::erase_if(edits, [&](const Edit& edit) {
      return edit.length == 0 && std::ranges::count(edit.text, '\n') > 1 &&
             text_.text().find(edit.text) != std::string::npos;
    });
}

bool Suppressions::hides(const Finding& finding) {
  bool isHidden = false;
  for (Ignore& ignore : ignores_)
    if (ignore.firstLine <= finding.line && finding.line <= ignore.lastLine &&
        text_.slice(ignore.name.begin, ignore.name.end) == finding.rule)
      isHidden = ignore.isUsed = true;
  const auto placeOf = [&](unsigned offset) {
    return std::pair(text_.lineNumber(offset), offset - text_.lineStart(offset) + 1);
  };
  const std::pair place(finding.line, finding.column);
  for (Region& region : regions_)
    if (isAllOff_ || (placeOf(region.bytes.begin) <= place &&
                      (region.bytes.end == endOfFile || place < placeOf(region.bytes.end))))
      isHidden = region.isUsed = true;
  if (isHidden)
    hidden_.emplace(finding.line, finding.column, finding.rule);
  return isHidden;
}

Finding Suppressions::findingAt(unsigned offset, std::string rule, std::string message,
                                std::string advice) const {
  return placedAt(
      {std::move(rule), Severity::warning, "", 0, 0, std::move(message), std::move(advice)}, text_,
      offset);
}

void Suppressions::complain(unsigned offset, std::string message, std::string advice) {
  mistakes_.push_back(findingAt(offset, "bad-suppression", std::move(message), std::move(advice)));
}

Fix Suppressions::removalOf(const Ignore& ignore) const {
  const std::string_view text = text_.text();
  ByteRange bytes = ignore.name;
  if (!ignore.isAlone) {
    const unsigned next = text.find_first_not_of(", \t", bytes.end);
    if (text[next] == ']')
      bytes.begin = text.find_last_not_of(", \t", bytes.begin - 1) + 1;
    else
      bytes.end = next;
    return {replacement(bytes.begin, bytes.end, "")};
  }
  bytes = ignore.comment;
  // What else the comment says is the author's to keep.
  if (!StringRef(text).substr(bytes.begin).ltrim("/*!<# \t").starts_with(marker))
    return {};
  const unsigned lineStart = text_.lineStart(bytes.begin);
  if (!isBlank(text_.slice(bytes.end, text_.lineEnd(bytes.end))))
    return {replacement(bytes.begin, bytes.end, "")};
  if (isBlank(text_.slice(lineStart, bytes.begin)))
    return {replacement(lineStart, text_.nextLineStart(bytes.end), "")};
  return {replacement(text.find_last_not_of(" \t", bytes.begin - 1) + 1, bytes.end, "")};
}

std::vector<Finding>
Suppressions::problems(const std::function<bool(std::string_view)>& isChecked) const {
  std::vector<Finding> findings = mistakes_;
  for (const Ignore& ignore : ignores_) {
    const std::string_view rule = text_.slice(ignore.name.begin, ignore.name.end);
    if (!findRule(rule)) {
      findings.push_back(findingAt(ignore.name.begin, "bad-suppression",
                                   fmt::format("there is no rule '{}'", rule),
                                   didYouMean(rule, ruleNames())));
    } else if (!ignore.isUsed && isChecked(rule) &&
               std::ranges::none_of(regions_, [&](const Region& region) {
                 return region.bytes.contains(ignore.name.begin);
               })) {
      findings.push_back(
          findingAt(ignore.name.begin, "unused-suppression",
                    fmt::format("there is no '{}' finding {} to ignore", rule,
                                ignore.firstLine ? fmt::format("on line {}", ignore.firstLine)
                                                 : "in this file"),
                    "Remove it, or move it to the line that the finding names."));
      findings.back().fix = removalOf(ignore);
    }
  }
  for (const Region& region : regions_)
    if (!region.isUsed && isChecked(""))
      findings.push_back(findingAt(region.comment.begin, "unused-suppression",
                                   "nothing in this `off` region would be rewritten or reported",
                                   "Remove the comments that mark it."));
  return findings;
}

} // namespace hipwright

#include "port/strings/literal_edits.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::strings {
namespace {

using Edits = std::vector<LiteralEdit>;

bool isInLiteral(const Letter& letter) {
  return letter.origin && letter.origin->literal.kind != Literal::Kind::expression;
}

bool areOneStandIn(const Letter& first, const Letter& second) {
  return first.role == Letter::Role::standIn && second.role == Letter::Role::standIn &&
         first.origin == second.origin && first.place.begin == second.place.begin;
}

void add(const Letter& letter, ByteRange place, std::string_view text, long rank, Edits& edits) {
  edits.push_back({letter.origin->literal.file,
                   {place.begin, place.end - place.begin, rank, encode(text, *letter.origin)}});
}

/// Of two literals that meet there, the template takes it, since a value may serve other uses too.
bool insert(const Text& text, size_t offset, std::string_view added, long rank, Edits& edits) {
  const Letter* before = offset > 0 && isInLiteral(text[offset - 1]) ? &text[offset - 1] : nullptr;
  const Letter* after = offset < text.size() && isInLiteral(text[offset]) ? &text[offset] : nullptr;
  // The library ends the last line of a fragment.
  if (!before && !after && offset > 1 && text[offset - 1].value == '\n' &&
      isInLiteral(text[offset - 2]))
    return insert(text, offset - 1, "\n" + std::string(added), rank, edits);
  if (before && after && areOneStandIn(*before, *after))
    return false;
  if (before && (!after || before->origin->depth < after->origin->depth))
    add(*before, {before->place.end, before->place.end}, added, rank, edits);
  else if (after)
    add(*after, {after->place.begin, after->place.begin}, added, rank, edits);
  return before || after;
}

/// The letters are all written, perhaps in several literals. The first of those takes the new text.
bool replace(const Text& text, size_t begin, size_t end, std::string_view added, long rank,
             Edits& edits) {
  if (begin == end)
    return added.empty() || insert(text, begin, added, rank, edits);
  for (size_t first = begin, last = begin; first < end; first = ++last) {
    while (last + 1 < end && text[last + 1].origin == text[first].origin &&
           text[last + 1].place.begin == text[last].place.end)
      ++last;
    add(text[first], {text[first].place.begin, text[last].place.end}, first == begin ? added : "",
        rank, edits);
  }
  return true;
}

} // namespace

std::optional<Edits> editsOfLiterals(const Text& text, const Edit& edit) {
  Edits edits;
  std::string_view rest = edit.text;
  size_t begin = edit.offset;
  // Each placeholder stays where it is, so the new text must have it once, and in the same order.
  for (size_t at = begin; at < edit.end();) {
    if (text[at].role == Letter::Role::written) {
      ++at;
      continue;
    }
    const size_t first = at;
    std::string kept(1, text[at++].value);
    while (at < edit.end() && areOneStandIn(text[first], text[at]))
      kept += text[at++].value;
    const size_t place = rest.find(kept);
    if (place == std::string_view::npos || text[first].role == Letter::Role::madeUp ||
        !replace(text, begin, first, rest.substr(0, place), edit.rank, edits))
      return std::nullopt;
    rest.remove_prefix(place + kept.size());
    begin = at;
  }
  const bool repeatsStandIn = llvm::any_of(
      std::array{"hipwright_value_", "hipwright_distance_", "hipwright_name_", "hipwright_any"},
      [&](const char* name) {
        return builds::contains(rest, name) || llvm::any_of(edits, [&](const LiteralEdit& made) {
                 return builds::contains(made.edit.text, name);
               });
      });
  if (repeatsStandIn || !replace(text, begin, edit.end(), rest, edit.rank, edits))
    return std::nullopt;
  return edits;
}

const Letter* letterNear(const Text& text, size_t offset) {
  offset = std::min(offset, text.size());
  for (size_t at = offset; at < text.size(); ++at)
    if (text[at].origin)
      return &text[at];
  while (offset-- > 0)
    if (text[offset].origin)
      return &text[offset];
  return nullptr;
}

} // namespace hipwright::strings

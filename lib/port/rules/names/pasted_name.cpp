// A name that `##` assembles is spelled nowhere, so its pieces are edited instead: `cuda##name`
// becomes `hip##name` if that turns every name made from it into the right equivalent.
#include "port/rules/analysis/spelling.h"
#include "port/rules/names/rename.h"
#include "port/rules/rules.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

using Pieces = std::vector<std::string>;

std::string join(std::span<const std::string> pieces) {
  std::string text;
  for (const std::string& piece : pieces)
    text += piece;
  return text;
}

/// `pieces` with the one at `index` changed so that they spell `equivalent`, if that can be.
std::optional<Pieces> changeOne(Pieces pieces, size_t index, std::string_view equivalent) {
  const std::string before = join(std::span(pieces).first(index));
  const std::string after = join(std::span(pieces).subspan(index + 1));
  if (equivalent.size() <= before.size() + after.size() || !equivalent.starts_with(before) ||
      !equivalent.ends_with(after))
    return std::nullopt;
  pieces[index] =
      equivalent.substr(before.size(), equivalent.size() - before.size() - after.size());
  return pieces;
}

/// What most of the table's names that start with `prefix` start with in HIP.
std::optional<std::string> usualHipPrefix(const MappingTable& table, std::string_view prefix) {
  std::map<std::string_view, int> votes;
  const std::span<const Mapping> rows = table.rows();
  for (auto row = std::ranges::lower_bound(rows, prefix, {}, &Mapping::cuda);
       row != rows.end() && row->cuda.starts_with(prefix); ++row) {
    const std::string_view rest = row->cuda.substr(prefix.size());
    if (row->kind != NameKind::header && !rest.empty() && row->hip.size() > rest.size() &&
        row->hip.ends_with(rest))
      ++votes[row->hip.substr(0, row->hip.size() - rest.size())];
  }
  if (votes.empty())
    return std::nullopt;
  return std::string(
      std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first);
}

/// One paste, and the pieces that it needs to end up with.
struct Wish {
  const Paste* paste;
  const Mapping* row;           ///< Null if the result is not CUDA's, and must stay as it is.
  std::optional<Pieces> pieces; ///< Nothing to leave them as they are.
};

class PastePorter {
public:
  PastePorter(const TreeView& tree, Proposals& proposals) : tree_(tree), proposals_(proposals) {}

  void port() {
    for (const Paste& paste : tree_.pastes)
      if (std::optional<Wish> wish = wishFor(paste))
        wishes_.push_back(std::move(*wish));
    dropDisagreements();
    for (const Wish& wish : wishes_)
      if (wish.row)
        propose(wish);
    for (const FileView& view : tree_.files)
      portUnusedMacros(view);
  }

private:
  const Mapping* rowOf(const Paste& paste) const {
    const std::string name = paste.result();
    const FileView& view = tree_.files[paste.expandedAt.file];
    const bool stays =
        view.userGlobals.contains(name) || (view.seesLegacyBlas() && hasLegacyForm(name));
    const Mapping* row = stays ? nullptr : tree_.table.find(name);
    const bool isName = row && row->kind != NameKind::header && row->kind != NameKind::space;
    return isName && (hasVendorPrefix(name) || view.visibleHeaders->contains(row->header))
               ? row
               : nullptr;
  }

  /// Whether another paste goes on from this one's result.
  bool isPartial(const Paste& paste) const {
    const auto sameUse =
        std::ranges::equal_range(tree_.pastes, paste.expandedAt, {}, &Paste::expandedAt);
    return std::ranges::any_of(sameUse, [&](const Paste& other) {
      return other.pieces.size() > paste.pieces.size() &&
             !std::ranges::search(other.pieces, paste.pieces).empty();
    });
  }

  std::optional<Wish> wishFor(const Paste& paste) {
    Pieces pieces;
    for (const PastePiece& piece : paste.pieces) {
      pieces.push_back(piece.text);
      if (piece.at)
        expanded_.insert(*piece.at);
    }
    if (isPartial(paste))
      return std::nullopt;
    const Mapping* row = rowOf(paste);
    if (!row)
      return Wish{&paste, nullptr, std::nullopt};
    if (row->status == MappingStatus::unsupported) {
      proposals_.push_back(
          report("unsupported-name", paste.expandedAt, Severity::error,
                 fmt::format("this macro makes '{}', which has no equivalent in HIP", row->cuda),
                 adviceFor(*row)));
      return std::nullopt;
    }
    return Wish{&paste, row, respell(pieces, row->hip)};
  }

  /// Changes the prefix as its other names need, then at most one more piece.
  std::optional<Pieces> respell(const Pieces& original, std::string_view equivalent) const {
    if (join(original) == equivalent)
      return original;
    Pieces prefixed = original;
    prefixed.front() = usualHipPrefix(tree_.table, original.front()).value_or(original.front());
    for (const Pieces& start : {prefixed, original})
      for (size_t index = start.size(); index-- > 0;)
        if (std::optional<Pieces> pieces = changeOne(start, index, equivalent))
          return pieces;
    return std::nullopt;
  }

  /// Giving up one wish pins its pieces, which may spoil others in turn.
  void dropDisagreements() {
    for (bool dropped = true; dropped;) {
      std::map<Location, std::set<std::string>> wanted;
      for (const Wish& wish : wishes_)
        for (size_t index = 0; index < wish.paste->pieces.size(); ++index)
          if (const PastePiece& piece = wish.paste->pieces[index]; piece.at)
            wanted[*piece.at].insert(wish.pieces ? (*wish.pieces)[index] : piece.text);
      dropped = false;
      for (Wish& wish : wishes_) {
        for (size_t index = 0; wish.pieces && index < wish.pieces->size(); ++index) {
          const PastePiece& piece = wish.paste->pieces[index];
          if ((*wish.pieces)[index] != piece.text &&
              (!piece.at || !tree_.files[piece.at->file].file.ported ||
               wanted[*piece.at].size() > 1)) {
            wish.pieces.reset();
            dropped = true;
          }
        }
      }
    }
  }

  void propose(const Wish& wish) {
    const Mapping& row = *wish.row;
    const Location use = wish.paste->expandedAt;
    if (!wish.pieces) {
      proposals_.push_back(report(
          "pasted-name", use, Severity::error,
          fmt::format("this macro makes '{}', and no change to it suits all its uses", row.cuda),
          fmt::format("Write '{}' here without the macro.", row.hip)));
      return;
    }
    for (size_t index = 0; index < wish.pieces->size(); ++index)
      if (const PastePiece& piece = wish.paste->pieces[index]; (*wish.pieces)[index] != piece.text)
        proposals_.push_back(respelling(*piece.at, (*wish.pieces)[index]));

    const std::span<const Mapping> forms = tree_.table.rowsOf(row.cuda);
    if (row.status == MappingStatus::differs || forms.size() > 1 || !row.extra.empty())
      proposals_.push_back(
          report("pasted-name", use, Severity::warning,
                 fmt::format("this macro now makes '{}', which does not fit every use of '{}'",
                             row.hip, row.cuda),
                 fmt::format("Compare this use with `hipwright explain {}`.", row.cuda)));
  }

  Proposal respelling(Location piece, std::string text) const {
    const LexedFile& file = tree_.files[piece.file].lexed;
    const Token& token = file[file.tokenAt(piece.offset).value_or(0)];
    return {"pasted-piece", piece, {replacement(token.offset, token.end, std::move(text))}};
  }

  /// With no expansion to go by, the prefix is ported on trust.
  void portUnusedMacros(const FileView& view) {
    for (size_t token = 0; token < view.lexed.tokens().size(); ++token) {
      const std::string_view prefix = view.lexed[token].text;
      if (!view.lexed.neighbour(token, 1).is("##") || view.lexed.neighbour(token, -1).is("##") ||
          !(hasVendorPrefix(prefix) || prefix == "cuda") || view.visibleHeaders->empty() ||
          view.lexed.isMacroParameter(token) || expanded_.contains(view.locate(token)))
        continue;
      const std::optional<std::string> equivalent = usualHipPrefix(tree_.table, prefix);
      if (!equivalent || equivalent == prefix)
        continue;
      Proposal proposal = respelling(view.locate(token), *equivalent);
      proposal.rule = "pasted-name";
      proposal.severity = Severity::warning;
      proposal.message =
          fmt::format("'{}##' became '{}##', but no active code uses this macro to check it by",
                      prefix, *equivalent);
      proposal.advice =
          "Check the names that it makes, or port with the -D that turns its uses on.";
      proposals_.push_back(std::move(proposal));
    }
  }

  const TreeView& tree_;
  Proposals& proposals_;
  std::vector<Wish> wishes_;
  std::set<Location> expanded_;
};

} // namespace

void renamePastedNames(const TreeView& tree, Proposals& proposals) {
  PastePorter(tree, proposals).port();
}

} // namespace hipwright

#include "port/output/mirror/mirror_plan.h"

#include "core/error.h"
#include "core/system/parallel.h"
#include "core/text/encoding.h"
#include "core/text/merge.h"
#include "core/text/source_text.h"
#include "port/output/mirror/mirror_needs.h"
#include "port/review/renames.h"
#include "port/review/stored_files.h"
#include "port/support/support_headers.h"

#include <algorithm>
#include <set>

namespace hipwright {
namespace {

/// A copied file beyond these is data, whose hashes would swell the state.
constexpr size_t largestMergedCopy = 1 << 20;
constexpr size_t mostLinesOfCopy = 5000;
constexpr size_t largestText = 64 << 20;

std::optional<SourceText> textOf(const PortItem& item) {
  if (item.type != fs::file_type::regular ||
      (!item.copyOf.empty() && fs::file_size(item.copyOf) > largestMergedCopy))
    return std::nullopt;
  return SourceText::decode(item.copyOf.empty() ? std::string(item.content.view())
                                                : readFile(item.copyOf));
}

/// A byte-order mark is no part of the first line: editors add and drop it.
std::string_view withoutMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::vector<LineHash> hashesOf(std::string_view text) {
  return lineHashes(withoutMark(text));
}

class Planner {
public:
  Planner(const fs::path& root, const MirrorState& state, bool force)
      : root_(root), state_(state), force_(force) {}

  void decideRemoval(MirrorStep& step) {
    const PortRecord& old = state_.files.at(step.relative);
    step.present = presentAt(step.relative);
    if (step.present.empty() || step.present == "other")
      step.outcome = Outcome::forgotten;
    else if (force_ || isUnedited(step, old))
      step.outcome = Outcome::removed;
    else
      step.outcome = Outcome::orphan;
    if (step.outcome == Outcome::removed)
      removed_.insert(step.relative);
  }

  void decide(MirrorStep& step) const {
    const auto known = state_.files.find(step.relative);
    const PortRecord* old = known == state_.files.end() ? nullptr : &known->second;
    step.record = recordOf(*step.item, old);
    step.present = presentAt(step.relative);
    if (old && step.present == old->port && step.record.port != old->port)
      step.record.previous = old->port;

    if (step.present == step.record.port)
      step.outcome = Outcome::unchanged;
    else if (step.present.empty() || force_ || (old && isUnedited(step, *old)))
      step.outcome = Outcome::written;
    else if (!old)
      step.outcome = Outcome::stranger;
    else
      step.outcome = carryEdits(step, *old, step.relative);
  }

  /// Makes a new file's step take over the hand edits of an orphan. False if they cannot be merged.
  bool takeOver(MirrorStep& step, const MirrorStep& orphan) const {
    MirrorStep moved = step;
    moved.movedFrom = orphan.relative;
    moved.movedPresent = orphan.present;
    moved.outcome = carryEdits(moved, state_.files.at(orphan.relative), orphan.relative);
    if (!moved.holdsEdits())
      return false;
    step = std::move(moved);
    return true;
  }

  void keep(const MirrorStep& removal) { removed_.erase(removal.relative); }

private:
  PortRecord recordOf(const PortItem& item, const PortRecord* old) const {
    PortRecord record;
    if (item.type == fs::file_type::symlink)
      record.port = linkFingerprint(std::string(item.content.view()));
    else
      record.port =
          item.copyOf.empty() ? fileFingerprint(item.content) : fingerprintAt(item.copyOf);
    if (old && old->port == record.port && old->lines && state_.isCurrent)
      return *old;
    if (old && old->port == record.port)
      record.previous = old->previous;
    if (const std::optional<SourceText> text = textOf(item))
      record.setLines(hashesOf(text->text()));
    if (!item.copyOf.empty() && record.lines && record.lines->size() > mostLinesOfCopy)
      record.lines.reset();
    return record;
  }

  /// The fingerprint of what will be there once the removals are made.
  std::string presentAt(const fs::path& relative) const {
    for (fs::path above = relative.parent_path(); !removed_.empty() && !above.empty();
         above = above.parent_path())
      if (removed_.contains(above))
        return "";
    refuseLinksOnTheWay(root_, relative);
    const fs::path path = root_ / relative;
    std::string present = fingerprintAt(path);
    const auto goes = [&](const fs::directory_entry& entry) {
      return fs::is_directory(entry.symlink_status()) ||
             removed_.contains(entry.path().lexically_relative(root_));
    };
    if (present == "other" && fs::is_directory(path) &&
        std::all_of(fs::recursive_directory_iterator(path), {}, goes))
      return "";
    return present;
  }

  /// A checkout may have converted its line endings, which is no edit.
  bool isUnedited(const MirrorStep& step, const PortRecord& old) const {
    if (step.present == old.port)
      return true;
    const std::optional<std::string> text = textAt(root_ / step.relative);
    return text && old.lines && step.record.port != old.port && hashesOf(*text) == *old.lines;
  }

  /// The edited file is at `from`.
  Outcome carryEdits(MirrorStep& step, const PortRecord& old, const fs::path& from) const {
    std::optional<std::string> edited = textAt(root_ / from);
    const std::optional<SourceText> ported = textOf(*step.item);
    if (edited && ported && conflictLines(*edited).size() > conflictLines(ported->text()).size()) {
      step.text = *edited;
      return Outcome::unresolved;
    }
    const bool isInPlace = from == step.relative;
    if (edited && ported && isBlank(withoutMark(*edited)) && !isBlank(withoutMark(ported->text())))
      return Outcome::emptied;
    if (edited && !step.item->original.empty() &&
        hashesOf(*edited) == hashesOf(step.item->original))
      return Outcome::unported;
    if (step.record.port == old.port && isInPlace)
      return step.present == old.previous ? Outcome::putBack : Outcome::keptEdit;
    if (!edited || !ported || !old.lines)
      return Outcome::unmergeable;
    if (ported->encoding() != Encoding::bytes)
      edited = asUtf8(*edited);
    const Merged merged = mergeTexts(*old.lines, withoutMark(*edited), withoutMark(ported->text()));
    step.text = ported->encode(std::string(ported->slice(0, ported->start())) + merged.text);
    if (merged.conflicts > 0)
      return Outcome::clashing;
    return fileFingerprint(step.text) == step.present ? Outcome::keptEdit : Outcome::merged;
  }

  const fs::path& root_;
  const MirrorState& state_;
  bool force_;
  std::set<fs::path> removed_;
};

FileTraits traitsOf(const fs::path& relative, const PortRecord& record) {
  FileTraits traits{relative, record.lines ? *record.lines : std::vector<LineHash>()};
  std::erase(traits.hashes, lineHashes("\n").front());
  return traits;
}

/// Moves each orphan's hand edits to the file that its source has become.
void followRenames(const Planner& planner, const MirrorState& state,
                   std::vector<MirrorStep>& steps) {
  if (std::ranges::count(steps, Outcome::orphan, &MirrorStep::outcome) == 0)
    return;
  std::vector<MirrorStep*> gone;
  std::vector<MirrorStep*> added;
  std::vector<FileTraits> goneTraits;
  std::vector<FileTraits> addedTraits;
  for (MirrorStep& step : steps) {
    if (!step.item) {
      gone.push_back(&step);
      goneTraits.push_back(traitsOf(step.relative, state.files.at(step.relative)));
    } else if (step.outcome == Outcome::written && step.present.empty() &&
               !state.files.contains(step.relative)) {
      added.push_back(&step);
      addedTraits.push_back(traitsOf(step.relative, step.record));
    }
  }
  const RenameFinder finder(std::move(goneTraits), std::move(addedTraits));
  for (size_t index = 0; index < gone.size(); ++index)
    if (gone[index]->outcome == Outcome::orphan)
      if (const std::optional<size_t> successor = finder.successorOf(index);
          successor && planner.takeOver(*added[*successor], *gone[index]))
        gone[index]->relative.clear();
  std::erase_if(steps, [](const MirrorStep& step) { return step.relative.empty(); });
}

/// Each name that the user's own work includes, with the first file that does.
std::map<std::string, fs::path> namesInOwnWork(const fs::path& root, const MirrorState& state,
                                               std::span<const MirrorStep> steps) {
  std::map<std::string, fs::path> users;
  for (const MirrorStep& step : steps)
    if (const std::optional<std::string> text = editedText(root, step)) {
      const std::optional<SourceText> ported = step.item ? textOf(*step.item) : std::nullopt;
      const std::set<std::string> own = namesUsedBy(step.relative, ported ? ported->text() : "");
      for (const std::string& name : namesUsedBy(step.relative, *text))
        if (!own.contains(name))
          users.emplace(name, step.relative);
    }
  // The folder is searched only when something is at stake.
  if (std::ranges::count(steps, Outcome::removed, &MirrorStep::outcome) > 0)
    for (const fs::path& added : addedSources(root, state))
      for (const std::string& name : namesUsedBy(added, textAt(root / added).value_or("")))
        users.emplace(name, added);
  return users;
}

/// Keeps what the user's own work includes, and supplies the support headers among that.
void keepWhatIsNeeded(Planner& planner, const fs::path& root, const MirrorState& state,
                      std::vector<MirrorStep>& steps) {
  std::map<std::string, fs::path> users = namesInOwnWork(root, state, steps);
  if (users.empty())
    return;
  // A name that the port still has is served by that file.
  std::set<std::string> delivered;
  for (const MirrorStep& step : steps)
    if (step.item)
      delivered.insert(step.relative.filename());
  const auto isSupport = [](const fs::path& path) {
    return path.parent_path() == supportFolderName && !supportHeadersFor(path.filename()).empty();
  };
  for (bool hasKept = true; std::exchange(hasKept, false);)
    for (MirrorStep& step : steps) {
      const auto user = users.find(step.relative.filename());
      if (step.outcome != Outcome::removed || user == users.end() ||
          delivered.contains(user->first) || isSupport(step.relative))
        continue;
      step.outcome = Outcome::needed;
      step.text = user->second;
      planner.keep(step);
      for (const std::string& name :
           namesUsedBy(step.relative, textAt(root / step.relative).value_or("")))
        hasKept |= users.emplace(name, step.relative).second;
    }

  std::set<std::string> headers;
  for (const auto& [name, user] : users) {
    const fs::path relative = supportFolderName / fs::path(name);
    // Without its folder, the name may be that of the project's own header.
    if (state.files.contains(relative) ||
        (!supportHeadersFor(name).empty() &&
         textAt(root / user).value_or("").find(relative) != std::string::npos))
      headers.merge(supportHeadersFor(name));
  }
  for (const std::string& name : headers) {
    const fs::path relative = supportFolderName / fs::path(name);
    const auto known = std::ranges::find(steps, relative, &MirrorStep::relative);
    if (known != steps.end() && known->item)
      continue;
    if (known != steps.end())
      steps.erase(known);
    MirrorStep& step = steps.emplace_back(MirrorStep{relative});
    planner.keep(step);
    step.ownItem = std::make_shared<PortItem>(
        PortItem{relative, fs::file_type::regular, std::nullopt, std::string(supportText(name))});
    step.item = step.ownItem.get();
    planner.decide(step);
  }
}

size_t distance(const std::vector<LineHash>& before, const std::vector<LineHash>& after) {
  size_t lines = 0;
  for (const Hunk& hunk : diffLines(before, after))
    lines += hunk.removed() + hunk.added();
  return lines;
}

bool wasMade(const fs::path& path, const PendingWrite& write, const PortRecord* old) {
  const std::string present = fingerprintAt(path);
  if (present == write.result || present == write.before)
    return present == write.result;
  // If it was edited since, it comes from the port that it is more like.
  const std::optional<std::string> text = textAt(path);
  if (!text || !old || !old->lines || !write.record.lines)
    return false;
  const std::vector<LineHash> lines = hashesOf(*text);
  return distance(*write.record.lines, lines) < distance(*old->lines, lines);
}

} // namespace

std::optional<std::string> textAt(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(path, ignored)) || fs::file_size(path) > largestText)
    return std::nullopt;
  const std::optional<SourceText> text = SourceText::decode(readFile(path));
  return text ? std::optional<std::string>(text->text()) : std::nullopt;
}

std::optional<std::string> editedText(const fs::path& root, const MirrorStep& step) {
  if (step.holdsEdits()) {
    const std::optional<SourceText> text = SourceText::decode(step.text);
    return text ? std::optional<std::string>(text->text()) : std::nullopt;
  }
  const bool staysAsItIs = step.keepsEdits() || step.outcome == Outcome::unresolved ||
                           step.outcome == Outcome::unmergeable ||
                           step.outcome == Outcome::stranger || step.outcome == Outcome::orphan;
  return staysAsItIs ? textAt(root / step.relative) : std::nullopt;
}

void settlePendingWrites(const fs::path& root, MirrorState& state) {
  for (auto& [name, write] : state.pending) {
    const auto old = state.files.find(name);
    if (wasMade(root / name, write, old == state.files.end() ? nullptr : &old->second))
      state.files[name] = std::move(write.record);
    state.isCurrent = false;
  }
  state.pending.clear();
}

std::vector<MirrorStep> planMirror(const fs::path& root, const MirrorState& state,
                                   std::span<const PortItem> items, const SourceIsGone& isGone,
                                   bool force, unsigned jobs) {
  Planner planner(root, state, force);
  std::vector<MirrorStep> steps;
  const auto decide = [&](MirrorStep& step) {
    try {
      if (step.item)
        planner.decide(step);
      else
        planner.decideRemoval(step);
    } catch (const std::exception& error) {
      step.text = error.what();
    }
  };

  std::set<std::string> wanted;
  for (const PortItem& item : items)
    if (item.type != fs::file_type::directory)
      wanted.insert(item.relative);
  for (const auto& [name, record] : state.files)
    if (!wanted.contains(name) && isGone(name))
      decide(steps.emplace_back(MirrorStep{name}));
  const size_t removals = steps.size();
  for (const PortItem& item : items)
    if (item.type != fs::file_type::directory && item.isReadable)
      steps.push_back({item.relative, Outcome::failed, &item});
  inParallel(steps.size() - removals, jobs, [&](size_t index) { decide(steps[removals + index]); });
  followRenames(planner, state, steps);
  keepWhatIsNeeded(planner, root, state, steps);
  return steps;
}

} // namespace hipwright

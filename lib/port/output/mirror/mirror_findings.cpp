#include "port/output/mirror/mirror_findings.h"

#include "core/error.h"
#include "core/system/folder_lock.h"
#include "core/text/diff.h"
#include "core/text/merge.h"
#include "core/text/source_text.h"
#include "port/output/mirror/mirror_needs.h"
#include "port/review/stored_files.h"
#include "port/support/support_headers.h"
#include "source/tree/input_tree.h"

namespace hipwright {
namespace {

bool isBroken(Outcome outcome) {
  return outcome == Outcome::emptied || outcome == Outcome::unported ||
         outcome == Outcome::unmergeable || outcome == Outcome::stranger;
}

void count(Outcome outcome, MirrorChanges& changes) {
  changes.written += outcome == Outcome::written;
  changes.merged += outcome == Outcome::merged;
  changes.conflicts += outcome == Outcome::clashing || outcome == Outcome::unresolved;
  changes.removed += outcome == Outcome::removed;
  changes.unchanged +=
      outcome == Outcome::unchanged || outcome == Outcome::keptEdit || outcome == Outcome::putBack;
  changes.broken += isBroken(outcome);
}

std::string decoded(std::string bytes) {
  const std::optional<SourceText> text = SourceText::decode(std::move(bytes));
  return std::string(text ? text->text() : "");
}

void reportConflicts(const MirrorStep& step, const std::string& path, PortResult& result) {
  const std::string text = decoded(step.text);
  const std::vector<std::string_view> lines = linesOf(text);
  for (const unsigned line : conflictLines(text))
    result.findings.push_back(
        {"merge-conflict", Severity::error, path, line, 1,
         step.outcome == Outcome::clashing
             ? "a hand edit and the new port both change these lines"
             : "this conflict between a hand edit and the port is not resolved yet",
         "Keep what should stay and delete the markers, then port again. --force takes the port.",
         std::string(lines[line - 1].substr(0, lines[line - 1].find_first_of("\r\n")))});
}

/// Git keeps no more of a mode than whether a file can be run.
bool differsInMode(const PortItem& item, const fs::path& path) {
  return item.mode &&
         ((fs::status(path).permissions() ^ *item.mode) & fs::perms::owner_exec) != fs::perms::none;
}

std::string differenceOf(const MirrorStep& step, const fs::path& path) {
  const std::optional<std::string> before = step.present.empty() ? "" : textAt(path);
  if (!before || (step.item && step.item->type != fs::file_type::regular))
    return "";
  if (!step.item)
    return removedFileDiff(path.native(), *before);
  std::optional<std::string> after;
  if (step.outcome == Outcome::merged || step.outcome == Outcome::clashing)
    after = decoded(step.text);
  else
    after = step.item->copyOf.empty() ? decoded(std::string(step.item->content.view()))
                                      : textAt(step.item->copyOf);
  if (!after || (after->empty() && step.present.empty()))
    return "";
  return step.present.empty() ? newFileDiff(path.native(), *after)
                              : unifiedDiff(path.native(), *before, *after);
}

/// Empty if porting again would not try to change the file.
std::string_view staleness(const MirrorStep& step, const fs::path& path) {
  if (!step.movedFrom.empty())
    return "this is missing from the port; it will take over the hand edits of its old name";
  switch (step.outcome) {
  case Outcome::unchanged:
    return differsInMode(*step.item, path) ? "its source's executable bit differs from this file's"
                                           : "";
  case Outcome::written:
    return step.present.empty() ? "this is missing from the port"
                                : "this is not the port of today's source";
  case Outcome::merged:
    return "this is not the port of today's source; its hand edits will be carried over";
  case Outcome::clashing:
    return "this is not the port of today's source, whose changes clash with its hand edits";
  case Outcome::unmergeable:
    return "this is not the port of today's source, and has hand edits that cannot be merged";
  case Outcome::stranger:
    return "this is not the port of today's source, and no earlier port of it is on record";
  case Outcome::removed:
    return "the source of this file has gone";
  default:
    return "";
  }
}

} // namespace

HandEdits handEditsIn(const fs::path& folder, const MirrorState& state,
                      std::span<const MirrorStep> steps) {
  HandEdits edits{folder};
  for (const MirrorStep& step : steps) {
    std::optional<std::string> text =
        step.outcome == Outcome::needed ? textAt(folder / step.relative) : editedText(folder, step);
    if (!text)
      continue;
    edits.texts[step.relative] = std::move(*text);
    if (isBroken(step.outcome) || step.outcome == Outcome::clashing ||
        step.outcome == Outcome::unresolved)
      edits.broken.insert(step.relative);
    else if (step.keepsEdits() || (step.holdsEdits() && fingerprintAt(folder / step.relative) ==
                                                            fileFingerprint(step.text)))
      edits.settled.push_back(step.relative);
  }
  // Only a hand edit can include a file that the user added.
  if (!edits.texts.empty())
    for (const fs::path& added : addedSources(folder, state))
      if (std::optional<std::string> text = textAt(folder / added))
        edits.texts.emplace(added, std::move(*text));
  return edits;
}

void reportStep(const MirrorStep& step, const fs::path& folder, PortResult& result) {
  count(step.outcome, result.summary.mirror);
  const std::string path = (folder / step.relative).lexically_normal();
  const auto tell = [&](Severity severity, std::string message, std::string advice) {
    result.findings.push_back(
        {"edited-output", severity, path, 0, 0, std::move(message), std::move(advice)});
  };
  const char* makeWay = "Move it away or pass --force, port again, and carry your edits over.";
  switch (step.outcome) {
  case Outcome::keptEdit:
    return tell(Severity::note, "this was edited by hand, and is kept: its port has nothing new",
                "--force replaces it.");
  case Outcome::merged:
    return tell(Severity::note,
                step.movedFrom.empty()
                    ? "its hand edits were carried over into the new port"
                    : fmt::format("its source was renamed, so it took over the hand edits of '{}'",
                                  step.movedFrom.string()),
                "");
  case Outcome::putBack:
    return tell(Severity::warning,
                "this was put back to the port before the last, which is kept as a hand edit",
                "If that was not meant, delete it and port again. If it was, say why in a comment "
                "there, which ends this warning.");
  case Outcome::emptied:
    return tell(Severity::error, "this is empty, and its port is not",
                "Delete it and port again. If it should be empty, say why in a comment there.");
  case Outcome::unported:
    return tell(Severity::error, "this is the CUDA original, and not its port",
                "Delete it and port again. To keep a file as it is, list it under `exclude`.");
  case Outcome::needed:
    if (step.relative.parent_path() == supportFolderName)
      return;
    return tell(Severity::warning,
                fmt::format("its source has gone, but it is kept, since '{}' needs it", step.text),
                "It is removed once nothing that was written by hand names it.");
  case Outcome::orphan:
    return tell(Severity::warning, "its source has gone, but it was edited by hand, and is kept",
                "Delete it once its edits are needed no more.");
  case Outcome::unmergeable:
    return tell(Severity::error,
                "this was edited by hand and cannot be merged, so the new port did not replace it",
                makeWay);
  case Outcome::stranger:
    return tell(Severity::error, "this is not hipwright's output, so the port did not replace it",
                makeWay);
  case Outcome::clashing:
  case Outcome::unresolved:
    return reportConflicts(step, path, result);
  case Outcome::failed:
    return result.findings.push_back(
        fileFailure(path, step.text, "Nothing there was changed. Mend the cause and port again."));
  default:
    return;
  }
}

HandEdits reportStaleFiles(const fs::path& folder, const WorkOptions& work,
                           std::span<const PortItem> items, const SourceIsGone& isGone,
                           PortResult& result) {
  const std::string advice = "Run `hipwright port` again, and commit what it writes.";
  if (!fs::exists(resolvedPath(folder))) {
    result.findings.push_back(
        {"stale-port", Severity::error, folder, 0, 0, "there is no port here yet", advice});
    return {};
  }
  if (!fs::is_directory(folder))
    throw Error("--against needs a folder, and '{}' is not one", folder.string());

  const FolderLock lock(folder, FolderLock::reading, work.onWait);
  const fs::path root = fs::canonical(folder);
  MirrorState state = readMirrorState(folder, false);
  settlePendingWrites(root, state);
  const std::vector<MirrorStep> steps = planMirror(root, state, items, isGone, false, work.jobs);
  for (const MirrorStep& step : steps) {
    const fs::path path = (folder / step.relative).lexically_normal();
    const std::string_view message = staleness(step, path);
    if (message.empty() && step.outcome != Outcome::keptEdit) {
      reportStep(step, folder, result);
      continue;
    }
    count(step.outcome, result.summary.mirror);
    if (!message.empty())
      result.findings.push_back({"stale-port",
                                 Severity::error,
                                 path,
                                 0,
                                 0,
                                 std::string(message),
                                 advice,
                                 "",
                                 {},
                                 differenceOf(step, path)});
  }
  return handEditsIn(folder, state, steps);
}

} // namespace hipwright

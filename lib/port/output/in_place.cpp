#include "port/output/in_place.h"

#include "core/system/interruption.h"
#include "core/system/staged_file.h"
#include "port/review/stored_files.h"

#include <llvm/Support/JSON.h>

#include <deque>

namespace hipwright {
namespace {

namespace json = llvm::json;

constexpr int journalVersion = 1;

/// One entry of the journal. Making it twice does no harm.
struct Swap {
  fs::path path;
  fs::path original;
  std::string before;
  /// The staged file's name, or else a link's target.
  fs::path staged;
  fs::path link;
};

void make(const fs::path& root, const Swap& swap) {
  refuseLinksOnTheWay(root, swap.path);
  refuseLinksOnTheWay(root, swap.original);
  const fs::path path = root / swap.path;
  const fs::path staged = path.parent_path() / swap.staged;
  const bool isAsRead = fingerprintAt(root / swap.original) == swap.before;
  if (swap.staged.empty()) {
    if (isAsRead)
      writeSymlink(path, swap.link);
  } else if (fs::exists(staged)) {
    if (!isAsRead || (swap.path != swap.original && !fingerprintAt(path).empty()))
      throw Error("it changed while it was being ported, so it was left as it is");
    fs::rename(staged, path);
  }
  if (swap.path != swap.original && isAsRead && !fingerprintAt(path).empty())
    fs::remove(root / swap.original);
}

void reportFailure(const InputTree& tree, const fs::path& relative, const std::exception& error,
                   std::vector<Finding>& findings) {
  findings.push_back(fileFailure(tree.shown(tree.root / relative), error.what(),
                                 "It is as it was. Mend the cause and port again."));
}

void makeAll(const InputTree& tree, const std::vector<Swap>& swaps,
             std::vector<Finding>& findings) {
  for (const Swap& swap : swaps) {
    try {
      make(tree.root, swap);
    } catch (const std::exception& error) {
      reportFailure(tree, swap.original, error, findings);
    }
  }
  std::error_code ignored;
  fs::remove(tree.root / journalFileName, ignored);
}

void writeJournal(const fs::path& root, const std::vector<Swap>& swaps) {
  json::Array entries;
  for (const Swap& swap : swaps)
    entries.push_back(json::Object{{"path", escapedPath(swap.path)},
                                   {"original", escapedPath(swap.original)},
                                   {"before", swap.before},
                                   {"staged", escapedPath(swap.staged)},
                                   {"link", escapedPath(swap.link)}});
  std::string text;
  llvm::raw_string_ostream(text) << json::Value(
      json::Object{{"version", journalVersion}, {"swaps", std::move(entries)}});
  try {
    writeFile(root / journalFileName, text);
  } catch (const NoSpace&) {
    throw;
  } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    // The folder that holds all inputs may be someone else's. The port is worth more than its
    // journal.
  }
}

std::vector<Swap> readJournal(const fs::path& path) {
  const auto unreadable = [&] {
    return Error("'{}' was left by an interrupted port, and is damaged or from a later hipwright. "
                 "Restore the sources, delete it, and port again",
                 path.string());
  };
  llvm::Expected<json::Value> parsed = json::parse(fs::is_regular_file(path) ? readFile(path) : "");
  const json::Object* journal = parsed ? parsed->getAsObject() : nullptr;
  if (!parsed)
    llvm::consumeError(parsed.takeError());
  if (!journal || journal->getInteger("version") != journalVersion || !journal->getArray("swaps"))
    throw unreadable();
  std::vector<Swap> swaps;
  for (const json::Value& entry : *journal->getArray("swaps")) {
    const auto field = [&](llvm::StringRef name) {
      const json::Object* fields = entry.getAsObject();
      return unescapedPath(fields ? fields->getString(name).value_or("") : "");
    };
    const Swap& swap = swaps.emplace_back(
        Swap{field("path"), field("original"), field("before"), field("staged"), field("link")});
    if (!staysBelow(swap.path) || !staysBelow(swap.original) ||
        (!swap.staged.empty() && !isStagedName(swap.staged.native())))
      throw unreadable();
  }
  return swaps;
}

void noteIfReadOnly(const InputTree& tree, const Replacement& replacement,
                    std::vector<Finding>& findings) {
  const std::optional<fs::perms>& mode = replacement.item.mode;
  if (mode && (*mode & fs::perms::owner_write) == fs::perms::none)
    findings.push_back({"read-only-source", Severity::note,
                        tree.shown(tree.root / replacement.original), 0, 0,
                        "this was read-only; its port has replaced it, and is read-only too", ""});
}

} // namespace

void replaceInPlace(const InputTree& tree, std::span<const Replacement> replacements,
                    std::vector<Finding>& findings) {
  const WritingPhase phase;
  std::deque<StagedFile> staged;
  std::vector<Swap> swaps;
  std::vector<Finding> notes;
  const auto stage = [&](const Replacement& replacement) {
    const PortItem& item = replacement.item;
    Swap swap{item.relative, replacement.original, replacement.before};
    refuseLinksOnTheWay(tree.root, item.relative);
    if (item.type == fs::file_type::symlink) {
      swap.link = item.content.view();
    } else {
      staged.emplace_back(tree.root / item.relative, item.mode,
                          [&](const StagedFile::Sink& sink) { sink(item.content); });
      swap.staged = staged.back().path().filename();
      noteIfReadOnly(tree, replacement, notes);
    }
    swaps.push_back(std::move(swap));
  };

  try {
    for (size_t index = 0; index < replacements.size() && !phase.isInterrupted(); ++index) {
      try {
        stage(replacements[index]);
      } catch (const NoSpace&) {
        throw;
      } catch (const Error& error) {
        // A second port would not bring a support header that the first one's edits need.
        if (replacements[index].before.empty())
          throw Error("cannot add '{}': {}. No source was changed",
                      tree.shown(tree.root / replacements[index].original), error.what());
        reportFailure(tree, replacements[index].original, error, findings);
      }
    }
    if (phase.isInterrupted()) {
      staged.clear();
      phase.endIfInterrupted("no source was changed");
    }
    if (swaps.size() > 1)
      writeJournal(tree.root, swaps);
  } catch (const NoSpace& error) {
    throw Error("{}. No source was changed: make room and port again", error.what());
  }
  makeAll(tree, swaps, findings);
  findings.insert(findings.end(), notes.begin(), notes.end());
  staged.clear();
  phase.endIfInterrupted("the port was finished first");
}

bool finishKilledRun(const InputTree& tree, std::vector<Finding>& findings) {
  std::error_code ignored;
  const fs::path journal = tree.root / journalFileName;
  const bool isUnfinished = fs::exists(fs::symlink_status(journal, ignored));
  if (isUnfinished) {
    makeAll(tree, readJournal(journal), findings);
    findings.push_back({"interrupted-port", Severity::note, tree.shown(journal), 0, 0,
                        "an earlier port of this folder was killed, and was finished first", ""});
  }
  for (const fs::path& leftover : tree.leftovers)
    fs::remove(leftover, ignored);
  return isUnfinished;
}

} // namespace hipwright

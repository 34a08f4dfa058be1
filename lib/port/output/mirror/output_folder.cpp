#include "port/output/mirror/output_folder.h"

#include "core/system/folder_lock.h"
#include "core/system/interruption.h"
#include "port/output/mirror/mirror_findings.h"
#include "port/output/mirror/mirror_staging.h"
#include "port/review/stored_files.h"
#include "source/tree/input_tree.h"

#include <algorithm>

namespace hipwright {
namespace {

/// How many files may lie staged at a time.
constexpr size_t batchSize = 128;

void removeIfEmpty(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (fs::is_directory(entry.symlink_status()))
      removeIfEmpty(entry);
  std::error_code ignored;
  fs::remove(folder, ignored);
}

class Updater {
public:
  Updater(const OutputOptions& output, const WorkOptions& work, std::span<const PortItem> items,
          PortResult& result)
      : shown_(output.folder), root_(fs::canonical(output.folder)), items_(items), jobs_(work.jobs),
        result_(result), state_(readMirrorState(shown_, output.force)) {
    removeLeftovers();
    settlePendingWrites(root_, state_);
  }

  HandEdits run(const SourceIsGone& isGone, bool force) {
    const std::vector<MirrorStep> steps = planMirror(root_, state_, items_, isGone, force, jobs_);
    const WritingPhase phase;
    // If this run is killed, the next one can then tell what it wrote from hand edits.
    for (const MirrorStep& step : steps)
      if (step.writes())
        state_.pending[step.relative] = {step.record, step.present,
                                         step.holdsEdits() ? fileFingerprint(step.text)
                                                           : step.record.port};
    size_t left = state_.pending.size();
    if (left > 0 && !saveState())
      return {};
    state_.isCurrent &= left == 0;
    state_.pending.clear();

    const auto firstItem = std::ranges::find_if(steps, &MirrorStep::item);
    takeAll({steps.begin(), firstItem}, phase);
    makeFolders();
    left -= takeAll({firstItem, steps.end()}, phase);
    if (!state_.isCurrent)
      saveState();
    phase.endIfInterrupted(fmt::format("each file in '{}' is wholly old or wholly new, and {} are "
                                       "still to be written. Port again to finish",
                                       shown_.string(), left));
    return handEditsIn(shown_, state_, steps);
  }

private:
  void removeLeftovers() const {
    std::set<fs::path> folders = {root_};
    for (const auto& [name, write] : state_.pending)
      folders.insert((root_ / name).parent_path());
    std::error_code error;
    for (const fs::path& folder : folders)
      if (fs::canonical(folder, error) == folder)
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
          if (isStagedName(entry.path().filename().native()))
            fs::remove(entry, error);
  }

  bool saveState() {
    return attempt(stateFileName, [&] { writeMirrorState(root_, state_); });
  }

  bool attempt(const fs::path& relative, const std::function<void()>& action) {
    try {
      action();
      return true;
    } catch (const NoSpace& error) {
      isFull_ = true;
      result_.findings.push_back(fileFailure(
          shown_ / relative, error.what(),
          "Writing stopped here, and no file is half written. Make room and port again."));
    } catch (const std::exception& error) {
      result_.findings.push_back(
          fileFailure(shown_ / relative, error.what(),
                      "Nothing there was changed. Mend the cause and port again."));
    }
    return false;
  }

  void makeFolders() {
    for (const PortItem& item : items_) {
      std::error_code ignored;
      const fs::path path = root_ / item.relative;
      if (item.type != fs::file_type::directory || isFull_ ||
          fs::exists(fs::symlink_status(path, ignored)))
        continue;
      attempt(item.relative, [&] {
        refuseLinksOnTheWay(root_, item.relative);
        fs::create_directories(path);
        // The owner must be able to fill it, and to port into it again.
        fs::permissions(path, *item.mode | fs::perms::owner_all);
      });
    }
  }

  /// Returns how many files were written. Each is checked and put in place in its turn.
  size_t takeAll(std::span<const MirrorStep> steps, const WritingPhase& phase) {
    size_t written = 0;
    while (!steps.empty() && !isFull_) {
      const auto batch = steps.first(std::min(batchSize, steps.size()));
      steps = steps.subspan(batch.size());
      std::vector<std::unique_ptr<StagedFile>> staged = stageAhead(root_, batch, jobs_, phase);
      for (size_t index = 0; index < batch.size() && !phase.isInterrupted() && !isFull_; ++index) {
        const MirrorStep& step = batch[index];
        written +=
            attempt(step.relative, [&] { take(step, std::move(staged[index])); }) && step.writes();
      }
    }
    return written;
  }

  void take(const MirrorStep& step, std::unique_ptr<StagedFile> staged) {
    if (step.writes() || step.outcome == Outcome::removed)
      change(step, std::move(staged));
    else if (step.outcome == Outcome::unchanged)
      mendMode(*step.item);

    if (step.outcome == Outcome::removed || step.outcome == Outcome::forgotten) {
      state_.files.erase(step.relative);
      state_.isCurrent = false;
    } else if (step.writes() || step.outcome == Outcome::unchanged ||
               step.outcome == Outcome::keptEdit || step.outcome == Outcome::putBack) {
      PortRecord& record = state_.files[step.relative];
      state_.isCurrent &= record == step.record;
      record = step.record;
    }
    // Its edits are safe under the new name by now.
    if (!step.movedFrom.empty() && fingerprintAt(root_ / step.movedFrom) == step.movedPresent) {
      refuseLinksOnTheWay(root_, step.movedFrom);
      remove(step.movedFrom);
      state_.files.erase(step.movedFrom);
    }
    reportStep(step, shown_, result_);
  }

  void change(const MirrorStep& step, std::unique_ptr<StagedFile> staged) const {
    const fs::path path = root_ / step.relative;
    refuseLinksOnTheWay(root_, step.relative);
    if (step.present.empty() && fs::is_directory(fs::symlink_status(path)))
      removeIfEmpty(path);
    if (fingerprintAt(path) != step.present)
      throw Error("it changed while the port was being written");
    if (!step.item)
      remove(step.relative);
    else if (step.item->type == fs::file_type::symlink)
      writeSymlink(path, step.item->content.view());
    else
      (staged ? std::move(staged) : stageStep(root_, step))->commit();
  }

  /// Takes the folders that it leaves empty with it. Those that the source has are made again.
  void remove(const fs::path& relative) const {
    fs::remove(root_ / relative);
    std::error_code isNotEmpty;
    for (fs::path folder = relative.parent_path(); !folder.empty() && !isNotEmpty;
         folder = folder.parent_path())
      fs::remove(root_ / folder, isNotEmpty);
  }

  void mendMode(const PortItem& item) const {
    const fs::path path = root_ / item.relative;
    if (item.mode && fs::symlink_status(path).permissions() != *item.mode)
      fs::permissions(path, *item.mode);
  }

  fs::path shown_;
  fs::path root_;
  std::span<const PortItem> items_;
  unsigned jobs_;
  PortResult& result_;
  MirrorState state_;
  bool isFull_ = false;
};

} // namespace

HandEdits updateOutputFolder(const OutputOptions& output, const WorkOptions& work,
                             std::span<const PortItem> items, const SourceIsGone& isGone,
                             PortResult& result) {
  std::error_code error;
  fs::create_directories(output.folder, error);
  if (error)
    throw Error("cannot create the output folder '{}': {}", output.folder.string(),
                error.message());
  const FolderLock lock(output.folder, FolderLock::writing, work.onWait);
  return Updater(output, work, items, result).run(isGone, output.force);
}

} // namespace hipwright

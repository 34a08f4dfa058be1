#include "port/output/mirror/mirror_staging.h"

#include "core/system/parallel.h"
#include "port/review/stored_files.h"

namespace hipwright {
namespace {

bool addsFile(const MirrorStep& step) {
  return step.writes() && step.item->type == fs::file_type::regular && step.present.empty();
}

} // namespace

std::unique_ptr<StagedFile> stageStep(const fs::path& root, const MirrorStep& step) {
  const PortItem& item = *step.item;
  const bool isCopy = !step.holdsEdits() && !item.copyOf.empty();
  const auto fill = [&](const StagedFile::Sink& sink) {
    if (isCopy)
      readInPieces(item.copyOf, sink);
    else
      sink(step.holdsEdits() ? step.text : item.content.view());
  };
  const bool keepsMode = step.holdsEdits() && step.movedFrom.empty();
  auto staged = std::make_unique<StagedFile>(root / step.relative,
                                             keepsMode ? std::nullopt : item.mode, fill);
  if (isCopy && fingerprintAt(staged->path()) != step.record.port)
    throw Error("its source changed while it was being copied");
  return staged;
}

std::vector<std::unique_ptr<StagedFile>> stageAhead(const fs::path& root,
                                                    std::span<const MirrorStep> steps,
                                                    unsigned jobs, const WritingPhase& phase) {
  std::vector<std::unique_ptr<StagedFile>> staged(steps.size());
  try {
    inParallel(steps.size(), jobs, [&](size_t index) {
      const MirrorStep& step = steps[index];
      // Where the folder is missing, an earlier step may put a file or a link in its place.
      if (!addsFile(step) || phase.isInterrupted() ||
          !fs::is_directory((root / step.relative).parent_path()))
        return;
      refuseLinksOnTheWay(root, step.relative);
      staged[index] = stageStep(root, step);
    });
  } catch (const std::exception&) {
    // They might take the room that an earlier step needs.
    std::ranges::fill(staged, nullptr);
  }
  return staged;
}

} // namespace hipwright

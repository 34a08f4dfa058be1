// Which runs a trial on the CPU has. Each is on one thread and an imaginary clock, so that it does
// the same every time.
//
// Each side has a first run, and an adverse one. Any other run is made only when there is a
// difference for it to explain.
#pragma once

#include "verify/trial.h"

#include <functional>
#include <span>

namespace hipwright::verify {

/// Fills in the trial's runs. Their files go below `folder`. With a spare core, the first two are
/// made at once.
void runOnCpu(const Runnable& runnable, Runs runs, const fs::path& folder, Trial& trial,
              bool hasSpareCore);

/// Adds the runs of the original that show which fields vary, and how far its numbers move, if
/// `ports` differ from it. With no ports at hand it adds them anyway, for those that come later.
/// If they still differ, it looks for undefined behaviour in its host code. `rebuild` may return
/// null.
void explainDifferences(const Runnable& original, const fs::path& folder, Trial& trial,
                        std::span<const Trial* const> ports,
                        const std::function<const Build*(BuildVariant)>& rebuild);

} // namespace hipwright::verify

// From runs to verdicts. Each side runs in two lane orders: the original to learn what it settles,
// and the port to show that it gives the same in both.
#pragma once

#include "executor/build.h"
#include "verify/run_comparison.h"

#include <functional>

namespace hipwright::verify {

/// Runs one side once more.
using Runner = std::function<Execution(executor::LaneOrder)>;

/// What the other targets are held to: a sound run of the original, or its recorded output.
struct Reference {
  Execution run;
  bool isRecording = false;
  UnsettledRegions unsettled;
};

/// Throws Error if the program has no recorded output.
Reference recordedReference(const Program& program);

/// Fills in `check` unless the build succeeded, and says whether it did.
bool judgeBuild(const executor::BuildResult& build, Check& check);

/// Fills in `check`, and returns the reference if the original is fit to be one.
std::optional<Reference> judgeOriginal(const Program& program, const Runner& run, Check& check);

void judgeAgainst(const Reference& reference, const Program& program, const Runner& run,
                  Check& check);

} // namespace hipwright::verify

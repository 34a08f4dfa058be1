// A program of programs/, built for the CPU executor.
#pragma once

#include "executor/build.h"
#include "executor/run_report.h"

namespace hipwright::test {

struct Outcome : ProcessResult {
  executor::RunReport report;
};

/// By CUDA's or HIP's builder, as the architecture says.
executor::BuildResult buildForCpu(const executor::BuildRequest& request);

class BuiltProgram {
public:
  /// The sources are relative to programs/, and the output is chosen here. Fails the test if they
  /// do not build.
  explicit BuiltProgram(executor::BuildRequest request);

  Outcome run(const Command& arguments = {}, executor::RunSettings settings = {}) const;

  /// For a program that checks itself: it must make at least `checks`, in both lane orders.
  void checkPasses(long checks) const;

private:
  TemporaryFolder folder_;
};

} // namespace hipwright::test

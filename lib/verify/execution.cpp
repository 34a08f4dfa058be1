#include "verify/execution.h"

#include "verify/scratch_copy.h"

namespace hipwright::verify {

Job jobFor(const Program& program, const fs::path& executable) {
  const Settings& settings = program.settings;
  Job job{.executable = executable, .arguments = settings.arguments, .limits = settings.limits};
  // The same on both sides, since programs print it.
  job.arguments.insert(job.arguments.begin(), "./" + fs::path(program.name).stem().string());
  if (!settings.input.empty())
    job.input = program.folder / settings.input;
  return job;
}

Execution executeOnCpu(const Program& program, const fs::path& executable,
                       executor::LaneOrder order, const fs::path& scratch) {
  executor::RunSettings steering{.threads = 1, .laneOrder = order, .report = scratch / "report"};
  if (program.settings.compareMemory)
    steering.snapshots = scratch / "snapshots";

  Job job = jobFor(program, executable);
  job.folder = makeScratchCopy(program, scratch / "files");
  job.environment = executor::environmentFor(steering);
  JobResult process = supervise(job);
  writeFile(scratch / "stdout", process.out);
  writeFile(scratch / "stderr", process.err);
  return {std::move(process),
          job.folder,
          {executor::readRunReport(steering.report, executable), steering.snapshots}};
}

} // namespace hipwright::verify

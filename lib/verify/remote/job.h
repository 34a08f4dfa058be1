// Runs this very hipwright on another machine, which needs only a shell and tar.
//
// Everything travels on the standard streams of one ssh or srun, so no file system is shared: a
// script, then an archive of hipwright and the job's files. If hipwright cannot start there, the
// script asks for its shared libraries too, and keeps them for the next job. The job ends when its
// input does, and leaves nothing else behind.
#pragma once

#include "verify/remote/location.h"

#include <functional>

namespace hipwright::remote {

struct Job {
  Location location;
  Options options; ///< Those at that location.
  unsigned gpus = 0;
  /// Writes the archive's files, given a function that takes a relative name and a local path.
  std::function<void(const std::function<void(const fs::path&, const fs::path&)>&)> files;
  /// For hipwright. The folder that holds the files is added as the last.
  Command arguments;
};

enum class Ending {
  finished,
  neverStarted,
  lost,      ///< The connection broke, or the far end was killed.
  cancelled, ///< By Slurm, or through it.
};

struct Outcome {
  Ending ending = Ending::finished;
  std::vector<std::string> reasons; ///< What happened, then the last words of ssh or srun.
};

/// Those that this process has loaded, the loader included. A static hipwright has none.
std::vector<fs::path> ownLibraries();

/// Calls `onLine` with each line that hipwright prints there. Safe to call concurrently.
Outcome runJob(const Job& job, const std::function<void(std::string_view)>& onLine,
               const std::function<bool()>& mustStop);

/// For the far end: raises SIGHUP here once standard input ends.
void hangUpWithInput();

} // namespace hipwright::remote

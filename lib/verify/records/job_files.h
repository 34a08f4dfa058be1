// The files with which another machine makes trials: both sides' sources, and what to do with them.
#pragma once

#include "verify/method.h"
#include "verify/records/fingerprint.h"

#include <functional>

namespace hipwright::verify {

struct JobDescription {
  Method method;
  std::vector<Target> targets;
  std::vector<Subject> subjects;
  std::vector<Fingerprint> fingerprints; ///< If that machine is to write a record.
};

/// Takes a relative name and a local path.
using AddFile = std::function<void(const fs::path& name, const fs::path& file)>;

void addJobFiles(const JobDescription& job, const AddFile& add);

/// Its subjects lie in `folder`, which holds those files.
JobDescription readJobFiles(const fs::path& folder);

} // namespace hipwright::verify

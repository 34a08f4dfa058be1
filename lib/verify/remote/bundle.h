// One archive that makes a record on a machine that has only a GPU and its vendor's toolkit.
#pragma once

#include "verify/records/job_files.h"

namespace hipwright::verify {

/// Its ending chooses the compression, as for tar. Throws Error if it cannot be written.
void writeBundle(const JobDescription& job, const fs::path& file);

} // namespace hipwright::verify

// A program runs in a copy of its folder, so that it can read what lies beside it and cannot change
// the user's files by a relative path.
#pragma once

#include "verify/program.h"

namespace hipwright::verify {

/// Copies into `scratch` the folder, if the program owns it, and the `files` and arguments that lie
/// outside it, each at the same relative place. Returns the copy of the program's folder.
fs::path makeScratchCopy(const Program& program, const fs::path& scratch);

} // namespace hipwright::verify

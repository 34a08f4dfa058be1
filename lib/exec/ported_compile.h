// Takes the place of one compiler's run: ports what it would read, and compiles that.
#pragma once

#include "core/system/process.h"
#include "port/request/request.h"

namespace hipwright::exec {

struct CompilerRun {
  fs::path tools; ///< The folder that runBuild() made.
  bool isNvcc = false;
  fs::path compiler;
  Command words;
};

/// `settings` are the project's. Returns the exit status.
int compilePorted(const CompilerRun& run, PortRequest settings);

} // namespace hipwright::exec

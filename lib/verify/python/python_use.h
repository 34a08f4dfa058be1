// Whether a project reaches the GPU from Python, going by what its files import.
#pragma once

#include "core/system/process.h"

namespace hipwright::verify {

struct PythonUse {
  explicit PythonUse(const fs::path& folder);

  explicit operator bool() const { return compilesStrings || buildsForTorch; }

  bool compilesStrings = false; ///< With CuPy or PyCUDA.
  bool buildsForTorch = false;
  bool hasSetupScript = false; ///< One that builds an extension.
  bool hasTests = false;
};

/// The interpreter that the command runs, as a shell's word. Empty if it runs none.
std::string interpreterOf(const Command& command);

} // namespace hipwright::verify

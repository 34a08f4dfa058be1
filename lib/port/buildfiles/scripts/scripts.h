// Builds that keep their nvcc commands as they are. On AMD, a script in the support folder takes
// nvcc's place, and translates each as it runs.
#pragma once

#include "port/buildfiles/build_file.h"

namespace hipwright::builds {

// Each leaves a file that has nothing for CUDA as it is.

void portShellScript(BuildFile& file);
/// configure.ac
void portAutoconf(BuildFile& file);
/// Makefile.am or Makefile.in
void portAutomake(BuildFile& file);
/// For one that is given nvcc only on its command line.
void leadMakefileToNvcc(BuildFile& file);
/// All the meson.build files of a tree.
void portMeson(const std::vector<BuildFile*>& files);
void portPresets(BuildFile& file);

} // namespace hipwright::builds

// Ports a Makefile in three steps: its words, its compiler commands, and the definitions that
// those edits use.
#pragma once

#include "port/buildfiles/make/make_scope.h"

namespace hipwright::builds {

/// The variables that a ported Makefile defines, as its commands use them.
namespace hip {
constexpr std::string_view compiler = "$(HIPCC)";
constexpr std::string_view compilerPath = "$(HIPCC_PATH)";
constexpr std::string_view root = "$(ROCM_PATH)";
constexpr std::string_view architectures = "$(HIP_ARCH_FLAGS)";
constexpr std::string_view includes = "$(HIP_INCLUDE_FLAGS)";
constexpr std::string_view cFlags = "$(HIP_C_FLAGS)";
} // namespace hip

void portMakefile(const Makefile& makefile);

/// Whether it compiles CUDA with a variable that only the command line makes nvcc.
bool leavesCompilerToUser(const Makefile& makefile);

/// Adds to each compiler command what nvcc did unasked, and what hipcc must be told.
void portMakeCommands(const Makefile& makefile, const MakeScope& scope);

/// Ports the compiler's name, flags, libraries and paths, and reports probes. Returns the variable
/// that named the architecture, as in -arch=$(ARCH), or an empty text.
std::string portMakeWords(const Makefile& makefile, const MakeScope& scope);

} // namespace hipwright::builds

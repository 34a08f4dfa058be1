// Runs a build for CUDA so that it makes programs for AMD, and changes none of its sources.
#pragma once

#include "core/system/process.h"

namespace hipwright::exec {

/// After it come the folder of the tools, the kind of compiler, its path and its arguments.
inline constexpr std::string_view compilerOption = "--exec-compiler";

/// The files of the tools' folder.
inline constexpr const char* configurationLink = "configuration";
inline constexpr const char* amdCompilerScript = "compile.sh";

/// Becomes `command`. `configuration` is the project's, or empty. Throws Error if it cannot start.
[[noreturn]] void runBuild(const Command& command, const fs::path& configuration);

/// Becomes `command`, without the redirection that would lead back to hipwright.
[[noreturn]] void become(const Command& command);

} // namespace hipwright::exec

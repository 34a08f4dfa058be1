// nvcc includes cuda_runtime.h ahead of every file that it compiles. HIP includes nothing unasked.
#pragma once

#include "rules/rules.h"

namespace hipwright {

inline constexpr std::string_view hipRuntimeHeader = "hip/hip_runtime.h";

/// For each file that gains the runtime's header or a support header, adds the includes. Returns
/// the files that gain the runtime's, at their very top.
std::set<FileId> addImplicitIncludes(const TreeView& tree, const SupportNeeds& support,
                                     Proposals& proposals);

/// `lines`, each ended with '\n', in the file's own line endings.
std::string inLineEndingsOf(const LexedFile& file, std::string_view lines);

/// Inserts whole lines after a directive.
Edit insertionAfter(const LexedFile& file, const Directive& directive, std::string_view lines,
                    int order);

} // namespace hipwright

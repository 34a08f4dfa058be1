// The compat style. The rules make their usual edits, and those that a macro or a forwarding header
// can stand in for are then taken back.
#pragma once

#include "port/plan/plan.h"

namespace hipwright::compat {

inline constexpr std::string_view headerName = "compat.h";
/// In the support folder. It has a header for each of the toolkit's that the tree includes.
inline constexpr std::string_view folderName = "compat";

/// A unit that has a name of CUDA's for something else defines this, with the name after it.
inline constexpr std::string_view keepingPrefix = "HIPWRIGHT_KEEPS_";

/// `made` has the proposals behind each file's edits. Sets the edits, and `plan.compat`.
void keepCudaNames(const TreeView& tree, const PlanOptions& options,
                   std::vector<std::vector<Proposal>> made, Plan& plan);

} // namespace hipwright::compat

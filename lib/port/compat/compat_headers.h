// The headers that a port in the compat style includes.
#pragma once

#include "port/buildfiles/build_plan.h"
#include "port/plan/plan.h"

namespace hipwright::compat {

/// Whether the tree has been ported in that style, in place.
bool hasHeader(const InputTree& tree);

/// Adds them to `build`, and renews the one that the tree holds.
void addHeaders(const InputTree& tree, const Project& project, const Plan& plan, BuildPlan& build);

/// For each of the project's names that the tree's own header does not map, and each
/// source that a port would change.
std::vector<Finding> findUnmappedNames(const InputTree& tree, const Project& project,
                                       const Plan& plan);

} // namespace hipwright::compat

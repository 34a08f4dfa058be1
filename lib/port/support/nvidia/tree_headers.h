// Gives a ported tree the headers with which nvcc compiles it.
#pragma once

#include "port/buildfiles/build_plan.h"
#include "port/plan/plan.h"

namespace hipwright::hip_on_nvidia {

/// Call it last: it goes by all the edits of `plan` and of `build`.
void addHeadersToTree(const InputTree& tree, const Project& project, const MappingTable& table,
                      const Plan& plan, BuildPlan& build);

} // namespace hipwright::hip_on_nvidia

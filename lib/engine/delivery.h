// Carries a plan out, in each of the ways that the user can ask for.
#pragma once

#include "engine/port.h"
#include "rules/plan.h"

namespace hipwright {

struct PlannedPort {
  const InputTree& tree;
  const Project& project;
  const Plan& plan;
};

void writeToFolder(const PlannedPort& port, const fs::path& folder, bool force,
                   std::vector<Finding>& findings);
void writeInPlace(const PlannedPort& port, std::vector<Finding>& findings);
std::string asDiff(const PlannedPort& port, std::vector<Finding>& findings);
/// For a tree of one file.
std::string asText(const PlannedPort& port);

} // namespace hipwright

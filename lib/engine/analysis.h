#pragma once

#include "engine/port.h"
#include "rules/views.h"

namespace hipwright {

/// Parses each unit that may hold CUDA, then each header that no parse reached. A parse that
/// fails yields no facts and adds to `findings`. The order does not depend on the number of jobs.
std::vector<ParsedFacts> parseProject(const InputTree& tree, const Project& project,
                                      const MappingTable& table, const PortRequest& request,
                                      std::vector<Finding>& findings);

} // namespace hipwright

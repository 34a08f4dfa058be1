// A check of a few files must fail where a check of all would fail because of them. They can cause
// findings in the files that they are compiled with: a new use of a header's template, say.
#pragma once

#include "port/plan/plan.h"
#include "port/request/selection.h"

namespace hipwright {

struct RelatedFinding {
  FileId file = 0;
  Finding finding; ///< With no path.
  /// Whether it depends on types, macros or branches. If not, it is most likely an old one.
  bool dependsOnUse = false;
};
using RelatedFindings = std::vector<RelatedFinding>;

/// The findings of the unselected files that are compiled with a selected one.
RelatedFindings relatedFindings(const Project& project, const MappingTable& table,
                                std::span<const ParsedFacts> parses, const Plan& plan,
                                const PlanOptions& options, const Selection& selection);

/// The unselected headers that cannot be judged without their other includers: those that have
/// findings, and those whose templates or macros the parses have used.
std::set<fs::path> headersInDoubt(const Project& project, std::span<const ParsedFacts> parses,
                                  const RelatedFindings& findings, const Selection& selection);

/// How many more units a check may parse for those headers, if they are like the project's.
size_t mostOtherIncluders(const Project& project);

/// For the headers in doubt whose other includers are too many to parse.
Finding noteOnUnreadIncluders(const InputTree& tree, const std::set<fs::path>& headers,
                              size_t mostUnits);

} // namespace hipwright

// Cuts the text of support headers down to the declarations that some code needs.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace hipwright {

std::set<std::string> namesIn(const std::string& code);

/// Those that declare one of `names`, those that these use in turn, and all operators. Every
/// overload of a name stays. Comments and include guards go. Empty if nothing is needed.
/// hipRTC does not know the runtime's calls, so those that make them may be left out.
std::string neededDeclarations(std::string headers, std::set<std::string> names,
                               bool keepsHostCalls = true);

/// What the text may include when it is compiled for AMD.
std::vector<std::string> includesForAmd(std::string text);

} // namespace hipwright

// .hipwright.yaml: a project's settings, read as the request that the command line then refines.
#pragma once

#include "port/request/request.h"

namespace hipwright {

inline constexpr std::string_view configurationName = ".hipwright.yaml";

/// The nearest one in or above `folder`, which has its links resolved.
std::optional<fs::path> findConfiguration(const fs::path& folder);

/// Its paths come out absolute. Throws Error, with the line, for anything that it does not know.
PortRequest readConfiguration(const fs::path& file);

/// These throw Error with the choices.
Severity parseSeverity(std::string_view text);
/// Whether it asks for native warps.
bool parseWarp(std::string_view text);

/// Returns whether it is the compat style.
bool parseStyle(std::string_view text);

} // namespace hipwright

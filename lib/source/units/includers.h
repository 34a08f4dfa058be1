// Finds the part of a tree that can bear on a few files, without lexing the rest.
#pragma once

#include "source/units/project.h"

namespace hipwright {

/// The files of the options' focus, and those that may include one of them, directly or not. It
/// goes by the files' names alone, so it may give more than do, but never fewer.
std::set<std::string> possibleIncluders(const InputTree& tree, const ProjectOptions& options);

/// Those of `headers` that can join the options' focus and add no more than `mostUnits` files that
/// are compiled to its possible includers. The least included are taken first.
std::set<fs::path> affordableHeaders(const InputTree& tree, const ProjectOptions& options,
                                     const std::set<fs::path>& headers, size_t mostUnits);

} // namespace hipwright

// Reads whole kits: folders that hold include/, lib/ or both.
#pragma once

#include "generator/rules.h"

namespace hipwright::generator {

struct RocmRelease {
  Version version;
  Api api;
  /// The release that first exported each of the HIP runtime's functions.
  std::map<std::string, Version> exportedSince;
};

using Owners = std::map<std::string, const PublicHeader*>;

/// For each file, the first public header that reaches it.
Owners ownersOfFiles(const Api& cuda, const Rules& rules);

/// Gives each name the owner of its file. A name that is left without one gets no row.
void assignHeaders(Api& cuda, const Rules& rules);

/// The names of all the kits, each with its public header. An earlier kit's signature wins.
Api readCudaKits(const std::vector<fs::path>& kits, const Rules& rules);

RocmRelease readRocmKit(const fs::path& kit, const Rules& rules);

} // namespace hipwright::generator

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

/// The names of all the kits, each with its public header. An earlier kit's signature wins.
Api readCudaKits(const std::vector<fs::path>& kits, const Rules& rules);

RocmRelease readRocmKit(const fs::path& kit, const Rules& rules);

} // namespace hipwright::generator

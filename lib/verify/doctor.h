// What this machine has, and which targets that allows.
#pragma once

#include "verify/target.h"

namespace hipwright::verify {

struct Gpu {
  Vendor vendor = Vendor::Amd;
  std::string name; ///< NVIDIA's model, or AMD's architecture.
};

/// Asks the kernel's drivers, through /proc and /sys below `root`, so no vendor tool is needed.
std::vector<Gpu> findGpus(const fs::path& root = "/");

std::string doctorText(const Kits& kits, const std::vector<Gpu>& gpus);
std::string doctorJson(const Kits& kits, const std::vector<Gpu>& gpus);

} // namespace hipwright::verify

// Where a program is built and run. The vendor decides which side of a comparison a target takes:
// NVIDIA's builds the original, and AMD's the port.
#pragma once

#include "toolchain/toolchain.h"

#include <string>
#include <vector>

namespace hipwright::verify {

enum class Vendor { Nvidia, Amd };

enum class Mode {
  Cpu,   ///< Compiled for the GPU, executed on the CPU.
  Build, ///< Compiled and linked by the vendor's toolchain, not run.
};

struct Target {
  Mode mode = Mode::Cpu;
  Vendor vendor = Vendor::Amd;
  std::string architecture;

  std::string name() const;
  int lanes() const;
  bool operator==(const Target&) const = default;
};

/// Reads "cpu:sm_80" or "build:gfx942". Throws Error for anything else.
Target parseTarget(std::string_view text);

/// Each word is a comma-separated list. A target named twice counts once.
std::vector<Target> parseTargets(const std::vector<std::string>& lists);

struct Kits {
  std::optional<CudaToolkit> cuda;
  std::optional<RocmKit> rocm;
  std::optional<fs::path> clang;

  static Kits find();

  /// What `target` needs that is not here, and how to supply it.
  std::optional<std::string> missingFor(const Target& target) const;
  /// Throws Error if something is missing.
  void require(const Target& target) const;
};

} // namespace hipwright::verify

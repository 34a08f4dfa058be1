#include "verify/target.h"

#include "core/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/TargetParser.h>

namespace hipwright::verify {
namespace {

Vendor vendorOf(llvm::StringRef architecture, std::string_view target) {
  if (llvm::Regex("^sm_[1-9][0-9]{1,2}[af]?$").match(architecture))
    return Vendor::Nvidia;
  if (architecture.starts_with("gfx") &&
      llvm::AMDGPU::parseArchAMDGCN(architecture) != llvm::AMDGPU::GK_NONE)
    return Vendor::Amd;
  throw Error("target '{}' names no GPU architecture; some are sm_80, gfx90a, gfx942 and gfx1100",
              target);
}

} // namespace

std::string Target::name() const {
  return (mode == Mode::Cpu ? "cpu:" : "build:") + architecture;
}

int Target::lanes() const {
  return vendor == Vendor::Nvidia ? 32 : wavefrontSize(architecture);
}

Target parseTarget(std::string_view text) {
  if (text.find('@') != std::string_view::npos)
    throw Error("target '{}' is on another machine, and this version runs only on this one; use "
                "cpu:ARCHITECTURE or build:ARCHITECTURE",
                text);
  const auto [mode, architecture] = llvm::StringRef(text).split(':');
  if (mode == "nvidia" || mode == "amd")
    throw Error("target '{0}' is a GPU, and this version runs nothing on one; use cpu:{1} to "
                "execute on the CPU, or build:{1} to compile and link",
                text, mode == "amd" ? "gfx90a" : "sm_80");
  if (mode != "cpu" && mode != "build")
    throw Error("unknown target '{}'; a target reads like cpu:sm_80, cpu:gfx90a or build:gfx942",
                text);
  return {mode == "cpu" ? Mode::Cpu : Mode::Build, vendorOf(architecture, text),
          architecture.str()};
}

std::vector<Target> parseTargets(const std::vector<std::string>& lists) {
  std::vector<Target> targets;
  for (const std::string& list : lists)
    for (const llvm::StringRef word : llvm::split(list, ','))
      if (Target target = parseTarget(word.trim()); !llvm::is_contained(targets, target))
        targets.push_back(std::move(target));
  return targets;
}

Kits Kits::find() {
  return {findCuda(), findRocm(), findClang()};
}

std::optional<std::string> Kits::missingFor(const Target& target) const {
  if (target.vendor == Vendor::Nvidia && !cuda)
    return "a CUDA toolkit: put its nvcc on PATH, or set CUDA_PATH";
  if (target.vendor == Vendor::Amd && !rocm)
    return "the headers and device libraries of ROCm 6 or later: set ROCM_PATH";
  if (!clang && (target.vendor == Vendor::Amd || target.mode == Mode::Cpu))
    return "Clang 22: put clang++-22 on PATH";
  return std::nullopt;
}

void Kits::require(const Target& target) const {
  if (const auto missing = missingFor(target))
    throw Error("target {} needs {}", target.name(), *missing);
}

} // namespace hipwright::verify

#include "verify/doctor.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <fstream>
#include <set>

namespace hipwright::verify {
namespace {

namespace json = llvm::json;

struct Kit {
  std::string name;
  std::string version;
  fs::path path; ///< Empty if it was not found.
};

std::vector<Kit> listKits(const Kits& kits) {
  return {kits.clang ? Kit{"Clang", std::to_string(LLVM_VERSION_MAJOR), *kits.clang} : Kit{"Clang"},
          kits.cuda ? Kit{"CUDA", kits.cuda->version.text(), kits.cuda->root} : Kit{"CUDA"},
          kits.rocm ? Kit{"ROCm", kits.rocm->version.text(), kits.rocm->root} : Kit{"ROCm"}};
}

struct Ability {
  std::string targets;
  std::string meaning;
  std::optional<std::string> missing;
};

std::vector<Ability> listAbilities(const Kits& kits) {
  const auto ability = [&](const char* targets, const char* meaning) {
    const std::string first = llvm::StringRef(targets).split(',').first.str();
    return Ability{targets, meaning, kits.missingFor(parseTarget(first))};
  };
  return {ability("cpu:sm_80", "runs CUDA on the CPU"),
          ability("cpu:gfx90a, cpu:gfx1100", "runs HIP on the CPU"),
          ability("build:sm_80", "compiles and links CUDA"),
          ability("build:gfx90a, build:gfx1100", "compiles and links HIP"),
          {"nvidia, amd", "runs on a GPU", "a version of hipwright that runs on GPUs"}};
}

/// What follows `key` on its line, in the file of that name in each subfolder of `folder`.
std::vector<std::string> valuesIn(const fs::path& folder, const char* file, llvm::StringRef key) {
  std::error_code absent;
  const std::set<fs::path> devices(fs::directory_iterator(folder, absent), {});
  std::vector<std::string> values;
  for (const fs::path& device : devices) {
    std::ifstream stream(device / file);
    for (std::string line; std::getline(stream, line);)
      if (llvm::StringRef rest = line; rest.consume_front(key))
        values.push_back(rest.trim().str());
  }
  return values;
}

const char* vendorName(Vendor vendor) {
  return vendor == Vendor::Nvidia ? "nvidia" : "amd";
}

} // namespace

std::vector<Gpu> findGpus(const fs::path& root) {
  std::vector<Gpu> gpus;
  for (std::string& model : valuesIn(root / "proc/driver/nvidia/gpus", "information", "Model:"))
    gpus.push_back({Vendor::Nvidia, std::move(model)});
  for (const std::string& text :
       valuesIn(root / "sys/class/kfd/kfd/topology/nodes", "properties", "gfx_target_version "))
    // Two decimal digits each for major, minor and stepping: 90010 is gfx90a. A CPU's node has 0.
    if (unsigned version = 0; llvm::to_integer(text, version, 10) && version > 0)
      gpus.push_back({Vendor::Amd, fmt::format("gfx{}{:x}{:x}", version / 10000,
                                               version / 100 % 100, version % 100)});
  return gpus;
}

std::string doctorText(const Kits& kits, const std::vector<Gpu>& gpus) {
  std::string text = fmt::format("hipwright {}\n\nToolchains\n", toolVersion());
  for (const Kit& kit : listKits(kits))
    text += fmt::format("  {:12}{}\n", kit.name + " " + kit.version,
                        kit.path.empty() ? "not found" : kit.path.string());

  text += gpus.empty() ? "\nGPUs\n  none found\n" : "\nGPUs\n";
  for (const Gpu& gpu : gpus)
    text += fmt::format("  {:12}{}\n", vendorName(gpu.vendor), gpu.name);

  text += "\nTargets (other architectures work alike)\n";
  for (const Ability& ability : listAbilities(kits))
    text +=
        fmt::format("  {:29}{}\n", ability.targets,
                    ability.missing ? "no: needs " + *ability.missing : "yes: " + ability.meaning);
  text += "\nPorting needs none of these.\n";
  if (!kits.cuda)
    text += "With no CUDA toolkit, `verify` compares a port with its recorded expected.txt.\n";
  return text;
}

std::string doctorJson(const Kits& kits, const std::vector<Gpu>& gpus) {
  json::Object toolchains;
  for (const Kit& kit : listKits(kits))
    toolchains[llvm::StringRef(kit.name).lower()] =
        kit.path.empty() ? json::Value(nullptr)
                         : json::Object{{"version", kit.version}, {"path", kit.path.string()}};
  json::Array devices;
  for (const Gpu& gpu : gpus)
    devices.push_back(json::Object{{"vendor", vendorName(gpu.vendor)}, {"name", gpu.name}});
  json::Array targets;
  for (const Ability& ability : listAbilities(kits))
    for (const llvm::StringRef target : llvm::split(ability.targets, ", "))
      targets.push_back(json::Object{
          {"target", target.str()}, {"available", !ability.missing}, {"needs", ability.missing}});

  std::string report;
  llvm::raw_string_ostream stream(report);
  json::OStream(stream, 2).value(json::Object{{"format", "hipwright-doctor"},
                                              {"version", 1},
                                              {"tool", std::string(toolVersion())},
                                              {"toolchains", std::move(toolchains)},
                                              {"gpus", std::move(devices)},
                                              {"targets", std::move(targets)}});
  return report + "\n";
}

} // namespace hipwright::verify

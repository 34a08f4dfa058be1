#include "verify/gpu/probe.h"

#include "toolkit/names/kernel_name.h"
#include "verify/gpu/helper.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace hipwright::gpu {
namespace {

std::string prepended(const char* variable, const std::string& entry) {
  const char* old = std::getenv(variable);
  return old && *old ? fmt::format("{}={}:{}", variable, entry, old)
                     : fmt::format("{}={}", variable, entry);
}

uint64_t numberIn(llvm::StringRef word) {
  uint64_t number = 0;
  return llvm::to_integer(word, number, 10) ? number : 0;
}

} // namespace

fs::path compileProbe(const CudaToolkit& cuda, const fs::path& folder) {
  return compileHelper("probe_cuda.c", HelperForm::library, cuda, folder);
}

fs::path compileProbe(const RocmKit& rocm, const fs::path& folder) {
  return compileHelper("probe_hip.c", HelperForm::library, rocm, folder);
}

std::vector<std::string> probeEnvironment(const fs::path& probe, ProbeMode mode,
                                          const fs::path& log) {
  constexpr std::array modes = {"count", "time", "memory"};
  std::vector<std::string> entries = {
      "HIPWRIGHT_PROBE_LOG=" + log.string(),
      fmt::format("HIPWRIGHT_PROBE_MODE={}", modes[static_cast<size_t>(mode)])};
  // The loader splits LD_PRELOAD at spaces, and LD_LIBRARY_PATH only at colons.
  const bool hasSpace = probe.string().find(' ') != std::string::npos;
  entries.push_back(prepended("LD_PRELOAD", hasSpace ? probe.filename() : probe));
  if (hasSpace)
    entries.push_back(prepended("LD_LIBRARY_PATH", probe.parent_path()));
  return entries;
}

uint64_t ProbeLog::launches() const {
  uint64_t total = 0;
  for (const auto& [name, use] : kernels)
    total += use.launches;
  return total;
}

ProbeLog readProbeLog(const fs::path& log) {
  ProbeLog result;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::StringRef(line).split(words, '\t');
    const auto kernel = [&]() -> KernelUse& { return result.kernels[kernelName(words.back())]; };
    if (words[0] == "attached") {
      result.attached = true;
    } else if (words[0] == "fault") {
      result.fault = words.back().str();
    } else if (words[0] == "first" && words.size() == 2) {
      ++kernel().launches;
      result.symbols.insert(words.back().str());
    } else if (words[0] == "failed" && words.size() == 3) {
      kernel().failure = static_cast<int>(numberIn(words[1]));
    } else if (words[0] == "total" && words.size() == 5 && numberIn(words[1]) > 0) {
      KernelUse& use = kernel();
      use.launches += numberIn(words[1]) - 1; // The first has a line of its own.
      use.timed += numberIn(words[2]);
      use.seconds += static_cast<double>(numberIn(words[3])) * 1e-9;
    }
  }
  return result;
}

} // namespace hipwright::gpu

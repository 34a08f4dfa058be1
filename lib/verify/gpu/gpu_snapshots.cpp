#include "verify/gpu/gpu_snapshots.h"

#include "toolkit/names/kernel_name.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <fstream>
#include <sstream>

namespace hipwright::gpu {
namespace {

/// Graphs and modules are counted under names in brackets.
bool isWatched(const std::string& name) {
  return !isLibraryKernel(name) && (!name.starts_with('(') || !name.ends_with(')'));
}

executor::Region readRegion(llvm::StringRef field) {
  std::istringstream numbers(field.str());
  executor::Region region = {.hasShadows = false};
  bool hasChanged = false;
  numbers >> region.allocation >> region.address >> region.size >> region.stride >>
      region.fileOffset >> hasChanged;
  region.stored = {0, region.size};
  region.changed = {0, hasChanged ? region.size : 0};
  for (executor::ParameterPointer pointer; numbers >> pointer.parameter >> pointer.offset;)
    region.pointers.push_back(pointer);
  if (!region.pointers.empty())
    region.parameter = region.pointers.front().parameter;
  return region;
}

} // namespace

bool askForSnapshots(const ProbeLog& earlier, const fs::path& log) {
  std::string list;
  for (const std::string& symbol : earlier.symbols) {
    if (!isWatched(kernelName(symbol)))
      continue;
    uint64_t mask = 0;
    for (const auto& [index, pointee] : llvm::enumerate(verify::pointeeTypes(symbol)))
      if (pointee && index < std::numeric_limits<uint64_t>::digits)
        mask |= uint64_t{1} << index;
    list += fmt::format("\n{} {}", symbol, mask);
  }
  writeFile(log.native() + ".kernels", list);
  return !list.empty();
}

verify::MemoryTrace readSnapshots(const fs::path& log, const ProbeLog& counts) {
  verify::MemoryTrace trace = {.snapshots = log.native() + ".snapshots"};
  struct Process {
    uint64_t index = 0;
    uint64_t launches = 0;
  };
  std::map<std::string, Process> processes;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    const auto fields = llvm::to_vector(llvm::split(line, '\t'));
    constexpr size_t firstRegion = 5;
    if (fields[0] != "snapshot" || fields.size() < firstRegion)
      continue;
    Process& process = processes.try_emplace(fields[1].str(), processes.size()).first->second;
    ++process.launches;
    executor::LaunchRecord launch = {.number = process.launches,
                                     .process = process.index,
                                     .order = process.launches,
                                     .thread = fields[2] == "0" ? 0U : 1U,
                                     .kernel = kernelName(fields[4]),
                                     .symbol = fields[4].str(),
                                     .hasSnapshot = fields[3] == "1"};
    for (const llvm::StringRef field : llvm::drop_begin(fields, firstRegion))
      launch.regions.push_back(readRegion(field));
    trace.report.launches.push_back(std::move(launch));
  }
  for (const auto& [name, use] : counts.kernels)
    trace.report.ownLaunchCount += isWatched(name) ? use.launches : 0;
  trace.report.launchCount = counts.launches();
  // With nothing allocated, there is nothing to compare.
  if (llvm::all_of(trace.report.launches, [](const auto& each) { return each.regions.empty(); }))
    return {};
  return trace;
}

} // namespace hipwright::gpu

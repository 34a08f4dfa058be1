#include "executor/run_report.h"

#include "core/error.h"
#include "toolkit/names/kernel_name.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <fstream>

namespace hipwright::executor {
namespace {

constexpr int64_t formatVersion = 2;

constexpr std::array<std::string_view, runtime::faultKindNames.size()> faultTexts = {
    "deadlock",
    "overrun of a device allocation",
    "overrun of shared memory",
    "host pointer used",
    "bad memory access",
    "failed assertion",
    "trap",
    "unsupported",
    "read of memory that was never written",
    "copy of memory that was never written",
    "missing wait",
    "device pointer used on the host",
    "access out of bounds",
    "likely missing wait",
    "undefined behaviour in host code"};

uint64_t numberIn(const llvm::json::Object& object, llvm::StringRef key) {
  return object.getInteger(key).value_or(0);
}

std::string textIn(const llvm::json::Object& object, llvm::StringRef key) {
  return object.getString(key).value_or("").str();
}

llvm::ArrayRef<llvm::json::Value> itemsOf(const llvm::json::Value* value) {
  const llvm::json::Array* array = value ? value->getAsArray() : nullptr;
  return array ? llvm::ArrayRef(array->data(), array->size()) : llvm::ArrayRef<llvm::json::Value>();
}

template <typename Number, size_t count>
std::array<Number, count> numbersOf(const llvm::json::Value* value) {
  std::array<Number, count> numbers{};
  for (const auto& [number, item] : llvm::zip(numbers, itemsOf(value)))
    number = item.getAsInteger().value_or(0);
  return numbers;
}

AddressRange rangeOf(const llvm::json::Value* value) {
  const auto [begin, end] = numbersOf<uint64_t, 2>(value);
  return {begin, end};
}

Region readRegion(const llvm::json::Object& record) {
  Region region{.allocation = numberIn(record, "allocation"),
                .variable = llvm::demangle(textIn(record, "variable")),
                .parameter = static_cast<int>(record.getInteger("parameter").value_or(-1)),
                .address = numberIn(record, "address"),
                .size = numberIn(record, "size"),
                .stored = rangeOf(record.get("stored")),
                .changed = rangeOf(record.get("changed")),
                .hash = numberIn(record, "hash"),
                .stride = numberIn(record, "stride"),
                .fileOffset = numberIn(record, "offset")};
  for (const llvm::json::Value& pointer : itemsOf(record.get("pointers"))) {
    const auto [parameter, offset] = numbersOf<uint64_t, 2>(&pointer);
    region.pointers.push_back({static_cast<int>(parameter), offset});
  }
  return region;
}

class ReportReader {
public:
  void add(llvm::StringRef type, const llvm::json::Object& record) {
    if (type == "launch")
      addLaunch(record);
    else if (type == "part")
      report_.parts.push_back(readLaunch(record));
    else if (type == "result")
      report_.libraryResults.push_back(readLaunch(record));
    else if (type == "kernel")
      kernels_.insert(kernelIn(record));
    else if (type == "first-launch")
      launched_.insert(kernelIn(record));
    else if (type == "fault" && !report_.fault)
      report_.fault = readFault(record);
    else if (type == "hazard")
      report_.hazards.push_back(readFault(record));
    if (type == "end") {
      report_.launchCount += numberIn(record, "launches");
      report_.ownLaunchCount += numberIn(record, "own");
    }
  }

  RunReport finish(bool started) && {
    report_.started = started;
    report_.kernels.assign(kernels_.begin(), kernels_.end());
    report_.kernelsLaunched.assign(launched_.begin(), launched_.end());
    report_.launchCount = std::max<uint64_t>(report_.launchCount, report_.launches.size());
    report_.ownLaunchCount =
        std::max<uint64_t>(report_.ownLaunchCount,
                           std::ranges::count(report_.launches, false, &LaunchRecord::fromLibrary));
    return std::move(report_);
  }

private:
  const std::string& kernelIn(const llvm::json::Object& record) {
    const auto [entry, isNew] = kernelNames_.try_emplace(textIn(record, "kernel"));
    if (isNew)
      entry->second = gpu::kernelName(entry->first);
    return entry->second;
  }

  LaunchRecord readLaunch(const llvm::json::Object& record) {
    LaunchRecord launch{
        .number = numberIn(record, "launch"),
        .process =
            processes_.try_emplace(numberIn(record, "process"), processes_.size()).first->second,
        .order = numberIn(record, "order"),
        .replay = numberIn(record, "replay"),
        .thread = numberIn(record, "thread"),
        .kernel = kernelIn(record),
        .symbol = textIn(record, "kernel"),
        .fromLibrary = gpu::isLibraryKernel(kernelIn(record)),
        .grid = numbersOf<uint32_t, 3>(record.get("grid")),
        .block = numbersOf<uint32_t, 3>(record.get("block")),
        .dynamicSharedBytes = numberIn(record, "shared"),
        .blocksDone = numberIn(record, "blocks"),
        .readsClock = numberIn(record, "clock") != 0,
        .hasSnapshot = record.getArray("regions") != nullptr};
    for (const llvm::json::Value& region : itemsOf(record.get("regions")))
      if (const llvm::json::Object* object = region.getAsObject())
        launch.regions.push_back(readRegion(*object));
    for (const llvm::json::Value& range : itemsOf(record.get("addresses")))
      launch.addresses.push_back(rangeOf(&range));
    return launch;
  }

  void addLaunch(const llvm::json::Object& record) {
    LaunchRecord launch = readLaunch(record);
    launch.wasSkipped = numberIn(record, "repeats") != 0;
    if (const auto earlier = places_.find({launch.process, numberIn(record, "repeats")});
        earlier != places_.end()) {
      const LaunchRecord& repeated = report_.launches[earlier->second];
      launch.hasSnapshot = repeated.hasSnapshot;
      launch.regions = repeated.regions;
      launch.addresses = repeated.addresses;
    }
    places_[{launch.process, launch.number}] = report_.launches.size();
    report_.launches.push_back(std::move(launch));
  }

  Fault readFault(const llvm::json::Object& record) {
    const std::string kind = textIn(record, "kind");
    const auto* name = std::ranges::find(runtime::faultKindNames, kind);
    if (name == runtime::faultKindNames.end())
      throw Error("the executor's report has an unknown kind of fault, '{}'", kind);
    Fault fault{static_cast<FaultKind>(name - runtime::faultKindNames.begin()),
                textIn(record, "message"), kernelIn(record), numberIn(record, "launch")};
    findSourceLine(fault, itemsOf(record.get("places")));
    return fault;
  }

  /// The innermost line that is the user's, or failing that the innermost of all.
  void findSourceLine(Fault& fault, llvm::ArrayRef<llvm::json::Value> places) {
    bool wasStub = false;
    for (const llvm::json::Value& place : places) {
      const llvm::json::Object* object = place.getAsObject();
      const auto frames = object ? llvm::expectedToOptional(symbolizer_.symbolizeInlinedCode(
                                       textIn(*object, "file"), {numberIn(*object, "code")}))
                                 : std::nullopt;
      for (uint32_t index = 0; frames && index < frames->getNumberOfFrames(); ++index) {
        const llvm::DILineInfo& frame = frames->getFrame(index);
        // nvcc calls its stub from a function that has the kernel's own name and line.
        const bool isStub = llvm::StringRef(frame.FunctionName).contains("__device_stub_");
        const bool isUsers =
            !std::exchange(wasStub, isStub && frame.FileName.ends_with(".stub.c")) && !isStub &&
            !isInstalledHeader(frame.FileName);
        if (frame.Line != 0 && (isUsers || fault.line == 0)) {
          fault.file = frame.FileName;
          fault.line = frame.Line;
        }
        if (frame.Line != 0 && isUsers)
          return;
      }
    }
  }

  static bool isInstalledHeader(llvm::StringRef file) {
    return file.starts_with("/usr/include/") ||
           llvm::any_of(
               std::array{"/include/c++/", "/include/hip/", "/include/crt/", "/include/cuda_"},
               [&](const char* part) { return file.contains(part); });
  }

  RunReport report_;
  std::set<std::string> kernels_;
  std::set<std::string> launched_;
  std::map<std::string, std::string> kernelNames_;
  std::map<uint64_t, uint64_t> processes_;
  std::map<std::pair<uint64_t, uint64_t>, size_t> places_; ///< By process and number.
  llvm::symbolize::LLVMSymbolizer symbolizer_;
};

} // namespace

std::vector<std::string> environmentFor(const RunSettings& settings) {
  return {fmt::format("HIPWRIGHT_THREADS={}", settings.threads),
          fmt::format("HIPWRIGHT_LANE_ORDER={}",
                      settings.laneOrder == LaneOrder::reverse ? "reverse" : "forward"),
          fmt::format("HIPWRIGHT_DEFER_WORK={:d}", settings.defersWork),
          fmt::format("HIPWRIGHT_OTHER_DEVICE={:d}", settings.otherDevice),
          fmt::format("HIPWRIGHT_OTHER_CAPABILITY={:d}", settings.otherCapability),
          fmt::format("HIPWRIGHT_POISON={:d}", settings.poisons),
          fmt::format("HIPWRIGHT_GO_ON={:d}", settings.goesOn),
          fmt::format("HIPWRIGHT_SKIP_REPEATS={:d}", settings.skipsRepeats),
          fmt::format("HIPWRIGHT_CLOCK={}", static_cast<int>(settings.clock)),
          "HIPWRIGHT_REPORT=" + settings.report.string(),
          "HIPWRIGHT_SNAPSHOTS=" + settings.snapshots.string(),
          fmt::format("HIPWRIGHT_SNAPSHOT_BYTES={}", settings.snapshotBytes)};
}

std::string describe(const Fault& fault) {
  std::string text = fault.file.empty() ? "" : fmt::format("{}:{}: ", fault.file, fault.line);
  text += faultTexts.at(static_cast<size_t>(fault.kind));
  if (!fault.kernel.empty())
    text += fmt::format(" in kernel {} (launch {})", fault.kernel, fault.launch);
  return text + ": " + fault.message;
}

bool LaunchRecord::isAddress(uint64_t word) const {
  const auto inRegion = [&](const Region& region) { return word - region.address <= region.size; };
  const auto inRange = [&](const AddressRange& range) {
    return word >= range.begin && word <= range.end;
  };
  return std::ranges::any_of(regions, inRegion) || std::ranges::any_of(addresses, inRange);
}

RunReport readRunReport(const fs::path& report) {
  ReportReader reader;
  bool started = false;
  std::ifstream file(report);
  // A line with no end was cut short.
  for (std::string line; std::getline(file, line) && !file.eof();) {
    auto value = llvm::json::parse(llvm::json::isUTF8(line) ? line : llvm::json::fixUTF8(line));
    if (!value)
      throw Error("{} is not an executor's report: {}", report.string(),
                  llvm::toString(value.takeError()));
    const llvm::json::Object* record = value->getAsObject();
    const std::string type = record ? textIn(*record, "type") : "";
    if (!std::exchange(started, true) &&
        (type != "start" || record->getInteger("version") != formatVersion))
      throw Error("{} is not an executor's report of version {}", report.string(), formatVersion);
    if (record)
      reader.add(type, *record);
  }
  return std::move(reader).finish(started);
}

} // namespace hipwright::executor

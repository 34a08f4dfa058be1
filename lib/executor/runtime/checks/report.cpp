#include "executor/runtime/checks/report.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/clock.h"
#include "executor/runtime/checks/fault_kinds.h"
#include "executor/runtime/checks/host_access.h"
#include "executor/runtime/checks/output_file.h"
#include "executor/runtime/device.h"
#include "executor/runtime/settings.h"

#include <bit>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <unordered_map>

namespace hipwright::runtime {
namespace {

/// After so many of a kernel, or of all, only those whose count is a power of two are listed.
constexpr uint64_t mostListedOfKernel = 5000;
constexpr uint64_t mostListed = 30'000;
constexpr double slowLaunchSeconds = 1;

struct Report {
  Report() {
    write("start", formatted(R"(,"version":2,"architecture":%s)",
                             jsonString(hipwright_target.architecture).c_str()));
  }

  void write(const char* type, const std::string& members) const {
    if (lines.isOpen())
      lines.write(formatted(R"({"type":"%s","process":%d)", type, getpid()) + members + "}\n");
  }

  OutputFile lines{settings().report};
  RunningLaunch* running = nullptr;
  uint64_t submitted = 0;
  uint64_t threads = 0; ///< That have submitted.
  uint64_t launches = 0;
  uint64_t ownLaunches = 0;
  uint64_t ownListed = 0;
  uint64_t libraryResults = 0;
  std::unordered_map<const char*, uint64_t> launchesOf;
};

[[gnu::constructor(101)]] void startReport() {
  immortal<Report>();
}

[[gnu::destructor(101)]] void endReport() {
  const Report& report = immortal<Report>();
  if (report.launches == 0 || report.running)
    return;
  const WorkScope scope;
  for (const auto& [address, allocation] : allocations())
    if (allocation.kind == MemoryKind::managed && allocation.use.libraryKernel)
      reportLibraryResult(allocation, 0, allocation.size);
  report.write("end",
               formatted(R"(,"launches":%lu,"own":%lu)", report.launches, report.ownLaunches));
}

std::string placesText(const void* code) {
  std::string text;
  for (const void* place : placesOf(code)) {
    Dl_info symbol;
    link_map* file = nullptr;
    if (dladdr1(place, &symbol, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0)
      continue;
    std::error_code ignored;
    const std::string path =
        std::filesystem::canonical(*file->l_name ? file->l_name : "/proc/self/exe", ignored);
    text += formatted(R"(%s{"file":%s,"code":%lu})", text.empty() ? "" : ",",
                      jsonString(path).c_str(), addressOf(place) - file->l_addr);
  }
  return text;
}

uint64_t submittingThread() {
  thread_local const uint64_t number = immortal<Report>().threads++;
  return number;
}

bool listsLaunch(uint64_t nth, bool isOwn) {
  Report& report = immortal<Report>();
  report.ownLaunches += isOwn;
  const bool lists = std::has_single_bit(nth) ||
                     (isOwn && nth <= mostListedOfKernel && report.ownListed < mostListed);
  report.ownListed += lists && isOwn;
  return lists && report.lines.isOpen();
}

} // namespace

Submission::Submission(const char* name, bool fromLibrary)
    : name_(name), order_(fromLibrary ? 0 : ++immortal<Report>().submitted),
      thread_(submittingThread()) {}

RunningLaunch::RunningLaunch(const Submission& submission, const LaunchShape& shape,
                             ParameterWords parameters)
    : submission_(submission), shape_(shape), parameters_(std::move(parameters)),
      number_(++immortal<Report>().launches), replay_((*submission.runs_)++),
      nth_(++immortal<Report>().launchesOf[submission.name_]),
      isListed_(listsLaunch(nth_, submission.order_ != 0)), startSeconds_(realSeconds()) {
  immortal<Report>().running = this;
  if (nth_ == 1)
    immortal<Report>().write("first-launch", R"(,"kernel":)" + jsonString(name()));
}

RunningLaunch::~RunningLaunch() {
  immortal<Report>().running = nullptr;
}

RunningLaunch* RunningLaunch::current() {
  return immortal<Report>().running;
}

bool RunningLaunch::takesSnapshot() const {
  return isListed_ && submission_.order_ != 0 && takesSnapshots();
}

void RunningLaunch::noteBlocksDone(uint64_t blocks) const {
  if (takesSnapshot() && settings().threads == 1 && blocks < shape_.grid.count() &&
      realSeconds() - startSeconds_ > slowLaunchSeconds)
    write("part", formatted(R"(,"blocks":%lu)", blocks) +
                      snapshotOfLaunch(touchedPieces(), parameters_, nth_ + 16));
}

void RunningLaunch::finish(std::span<const Piece> pieces) const {
  for (const Piece& piece : pieces) {
    piece.allocation->use.version += piece.changed;
    if (piece.wasWritten && submission_.order_ == 0)
      piece.allocation->use.libraryKernel = name() == unpairedKernel ? nullptr : name();
  }
  if (isListed_)
    write("launch", takesSnapshot() ? snapshotOfLaunch(pieces, parameters_, nth_) : "");
}

void RunningLaunch::finishAsRepeatOf(uint64_t launch) const {
  if (isListed_)
    write("launch", formatted(R"(,"repeats":%lu)", launch));
}

void RunningLaunch::write(const char* type, const std::string& members) const {
  const auto& [grid, block, dynamicSharedBytes, stream, cooperative] = shape_;
  immortal<Report>().write(
      type, formatted(R"(,"launch":%lu,"order":%lu,"replay":%lu,"kernel":%s,"grid":[%u,%u,%u],)"
                      R"("block":[%u,%u,%u],"shared":%zu,"clock":%d,"thread":%lu)",
                      number_, submission_.order_, replay_, jsonString(name()).c_str(), grid.x,
                      grid.y, grid.z, block.x, block.y, block.z, dynamicSharedBytes, readsClock_,
                      submission_.thread_) +
                members);
}

void reportKernel(const Kernel& kernel) {
  if (!kernel.fromLibrary)
    immortal<Report>().write("kernel", R"(,"kernel":)" + jsonString(kernel.name));
}

void reportLibraryResult(const Allocation& allocation, uint64_t offset, uint64_t size) {
  Report& report = immortal<Report>();
  if (takesSnapshots() && ++report.libraryResults <= mostListedOfKernel)
    report.write("result", formatted(R"(,"launch":%lu,"kernel":%s)", report.launches,
                                     jsonString(allocation.use.libraryKernel).c_str()) +
                               snapshotOfRange(allocation, offset, size, report.libraryResults));
}

void reportFault(FaultKind kind, bool stops, const std::string& message, const void* code) {
  const Report& report = immortal<Report>();
  const char* kindName = faultKindNames[static_cast<int>(kind)];
  // A missing wait lies between two pieces of work, and its message names them.
  const bool isBetween = kind == FaultKind::missingWait || kind == FaultKind::unorderedWork;
  const RunningLaunch* running = isBetween ? nullptr : report.running;
  const char* kernel = running ? running->name() : "";
  const uint64_t launch = running ? running->number() : 0;
  if (!report.lines.isOpen()) {
    const std::string where =
        launch != 0 ? formatted(" in kernel %s (launch %lu)", demangled(kernel).c_str(), launch)
                    : "";
    if (stops)
      std::fprintf(stderr, "hipwright: %s%s: %s\n", kindName, where.c_str(), message.c_str());
    return;
  }
  report.write(stops ? "fault" : "hazard",
               formatted(R"(,"kind":"%s","message":%s,"kernel":%s,"launch":%lu,"places":[%s])",
                         kindName, jsonString(message).c_str(), jsonString(kernel).c_str(), launch,
                         placesText(code).c_str()));
}

} // namespace hipwright::runtime

// How to steer a program that the executor built, and how to read what it says about its run.
//
// Settings go in as environment variables. The report comes back as a file of JSON lines, written
// as things happen, so that it survives a crash. Snapshots of device memory go in a second file,
// which the report indexes.
//
// The program reserves far more address space than it uses: limit its resident memory, not
// RLIMIT_AS or RLIMIT_DATA.
#pragma once

#include "core/files.h"
#include "executor/runtime/checks/fault_kinds.h"

#include <array>
#include <cstdint>
#include <vector>

namespace hipwright::executor {

using runtime::faultExitStatus;
using runtime::FaultKind;

/// The order in which the lanes of a warp, and the warps of a block, take their turns. A program
/// with no race gives the same results in both. Reverse also loses a plain update (`*p += x`) that
/// races with another thread's, as a GPU would.
enum class LaneOrder { forward, reverse };

/// An imaginary clock gives the same readings in every run, and so do the sources of random seeds.
/// The other one starts alike, and then runs unevenly.
enum class Clock { real, imaginary, other };

struct RunSettings {
  /// 0 is one for each core. With 1, blocks run in order, and atomics land in a repeatable order.
  unsigned threads = 0;
  LaneOrder laneOrder = LaneOrder::forward;
  /// Each stream's work waits until something needs it, which is the latest that a GPU may do it.
  bool defersWork = false;
  /// The device has another name and other addresses, and claims other versions and sizes.
  bool otherDevice = false;
  bool otherCapability = false; ///< It claims the next minor compute capability.
  bool poisons = false;         ///< Fresh memory, shared memory too, holds rubbish and not zeros.
  /// A write just outside an allocation, or the host's use of one, is a hazard and not a fault.
  bool goesOn = false;
  bool skipsRepeats = false; ///< Of a launch on the same data.
  Clock clock = Clock::real;
  fs::path report;    ///< With none, a fault is described on standard error instead.
  fs::path snapshots; ///< Needs `report`. With none, no snapshot is taken.
  /// As the file nears this size, ever smaller samples of memory are kept.
  uint64_t snapshotBytes = uint64_t{256} << 20;
};

/// NAME=VALUE entries to add to the program's environment.
std::vector<std::string> environmentFor(const RunSettings& settings);

struct Fault {
  FaultKind kind = FaultKind::badAccess;
  std::string message; ///< For Unsupported, just the name of the thing.
  std::string kernel;  ///< Demangled, with no parameter list. Empty outside a kernel.
  uint64_t launch = 0; ///< Counts from 1; 0 outside a kernel.
  std::string file;    ///< Empty if unknown.
  unsigned line = 0;
};

/// "file:line: deadlock in kernel K (launch 3): message", less what is unknown.
std::string describe(const Fault& fault);

/// From `begin` up to `end`.
struct AddressRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool isEmpty() const { return begin >= end; }
};

struct ParameterPointer {
  int parameter = 0; ///< From 0.
  uint64_t offset = 0;
};

/// An allocation or device variable that a launch wrote, or was given a pointer to.
struct Region {
  /// Allocations of every kind count from 1 in the order made; a variable has 0. A library can make
  /// different allocations on each side, so pair regions by `parameter` first.
  uint64_t allocation = 0;
  std::string variable; ///< Demangled.
  int parameter = -1;   ///< The first kernel parameter that holds a pointer into it, from 0.
  std::vector<ParameterPointer> pointers;
  uint64_t address = 0;
  uint64_t size = 0;

  // Ranges of offsets.
  AddressRange stored;  ///< Holds all that the launch stored.
  AddressRange changed; ///< Holds all of that which was something else before.
  uint64_t hash = 0;    ///< Of what it stored; 0 if that is not known.

  /// The snapshot file has each chunk of `stored` whose number is a multiple of this; none for 0.
  uint64_t stride = 1;
  uint64_t fileOffset = 0;
  bool hasShadows = true; ///< They follow the bytes.
};

/// A kernel's launch, or a call of a vendor's library.
struct LaunchRecord {
  uint64_t number = 0;  ///< Counts from 1 in its process, as they ran.
  uint64_t process = 0; ///< Counts from 0, among those that launch.
  /// Counts the program's own from 1, as they were submitted. A graph runs one several times.
  uint64_t order = 0;
  uint64_t replay = 0;
  uint64_t thread = 0; ///< Of the host. Counts from 0, among those that launch.
  std::string kernel;  ///< Demangled, with no return type or parameter list: "scale<float>".
  std::string symbol;  ///< Mangled.
  /// From CUB, Thrust, rocPRIM or hipCUB. Such launches differ between vendors: do not pair them.
  bool fromLibrary = false;
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block{};
  uint64_t dynamicSharedBytes = 0;
  uint64_t blocksDone = 0; ///< If it had not finished.
  bool readsClock = false;
  bool wasSkipped = false; ///< It has the regions of the launch that it would have repeated.
  bool hasSnapshot = false;
  std::vector<Region> regions;
  std::vector<AddressRange> addresses; ///< Where a pointer may lead.

  /// Whether a word of memory is a pointer. Two sides' pointers may differ and mean the same.
  bool isAddress(uint64_t word) const;
};

struct RunReport {
  bool started = false; ///< False if the program died before the executor set up.
  /// Those that finished. After some thousands, only a few are listed.
  std::vector<LaunchRecord> launches;
  /// These count the rest too, in processes that came to their end.
  uint64_t launchCount = 0;
  uint64_t ownLaunchCount = 0;
  std::vector<LaunchRecord> parts; ///< Of slow launches, after 1, 2, 4... blocks.
  /// Memory that CUB or Thrust wrote, as the host came to see it.
  std::vector<LaunchRecord> libraryResults;
  std::vector<std::string> kernels;         ///< The program's own, sorted.
  std::vector<std::string> kernelsLaunched; ///< Of any kind, sorted.
  std::optional<Fault> fault;               ///< The first one.
  std::vector<Fault> hazards;
};

/// The program must still be there, for source lines. A missing file is a run that never started,
/// and a last line cut short is ignored. Throws Error for another format or version.
RunReport readRunReport(const fs::path& report);

} // namespace hipwright::executor

// The program's side of RunSettings, read from the environment before main() starts.
#pragma once

#include <cstdint>
#include <string>

namespace hipwright::runtime {

enum class Clock { real, imaginary, other };

struct Settings {
  Settings();

  unsigned threads;
  bool reverseLanes;
  bool defersWork; ///< A stream's work waits until something needs it.
  /// The device has another name, and claims other versions and sizes than it has.
  bool otherDevice;
  bool otherCapability; ///< It also claims the next minor compute capability.
  bool poisons;         ///< Fresh memory holds rubbish, and not zeros.
  bool goesOn;          ///< After a hazard that would stop a GPU, or might.
  bool skipsRepeats;
  Clock clock;
  std::string report;
  std::string snapshots;
  uint64_t snapshotBytes;
};

const Settings& settings();

} // namespace hipwright::runtime

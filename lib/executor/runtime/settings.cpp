#include "executor/runtime/settings.h"

#include "executor/runtime/checks/faults.h"
#include "executor/runtime/device.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <sched.h>

namespace hipwright::runtime {
namespace {

std::string textSetting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

[[noreturn]] void rejectSetting(const char* name, const char* expected) {
  std::fprintf(stderr, "hipwright: %s must be %s, not '%s'\n", name, expected,
               textSetting(name).c_str());
  std::_Exit(faultExitStatus);
}

uint64_t numberSetting(const char* name, uint64_t fallback) {
  const std::string text = textSetting(name);
  if (text.empty())
    return fallback;
  uint64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size())
    rejectSetting(name, "a whole number");
  return number;
}

uint64_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace

Settings::Settings()
    : report(textSetting("HIPWRIGHT_REPORT")), snapshots(textSetting("HIPWRIGHT_SNAPSHOTS")),
      snapshotBytes(numberSetting("HIPWRIGHT_SNAPSHOT_BYTES", uint64_t{256} << 20)) {
  const uint64_t asked = numberSetting("HIPWRIGHT_THREADS", 0);
  threads = std::min<uint64_t>(asked != 0 ? asked : usableCores(), 256);

  const std::string order = textSetting("HIPWRIGHT_LANE_ORDER");
  reverseLanes = order == "reverse";
  if (!reverseLanes && !order.empty() && order != "forward")
    rejectSetting("HIPWRIGHT_LANE_ORDER", "forward or reverse");

  defersWork = numberSetting("HIPWRIGHT_DEFER_WORK", 0) != 0;
  otherDevice = numberSetting("HIPWRIGHT_OTHER_DEVICE", 0) != 0;
  otherCapability = numberSetting("HIPWRIGHT_OTHER_CAPABILITY", 0) != 0;
  poisons = numberSetting("HIPWRIGHT_POISON", 0) != 0;
  goesOn = numberSetting("HIPWRIGHT_GO_ON", 0) != 0;
  skipsRepeats = numberSetting("HIPWRIGHT_SKIP_REPEATS", 0) != 0;
  clock = static_cast<Clock>(std::min<uint64_t>(numberSetting("HIPWRIGHT_CLOCK", 0), 2));
}

const Settings& settings() {
  return immortal<Settings>();
}

} // namespace hipwright::runtime

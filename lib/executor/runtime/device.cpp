#include "executor/runtime/device.h"

#include "executor/runtime/checks/faults.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

/// The link defines it for a program that lets its devices reach each other's memory.
extern "C" [[gnu::weak, gnu::visibility("default")]] const char hipwright_uses_peers;

namespace hipwright::runtime {
namespace {

constexpr uint32_t largestInt = 0x7fff'ffff;

/// The last two characters of gfx90a or gfx1100 are the minor version and the stepping.
DeviceModel amdModel(const char* architecture) {
  const auto digits = static_cast<int>(std::strtol(architecture + std::strlen("gfx"), nullptr, 16));
  const int major = (digits >> 12) * 10 + (digits >> 8 & 15);
  const uint64_t shared = (digits == 0x950 ? 160 : 64) << 10;
  return {major,
          digits >> 4 & 15,
          shared,
          shared,
          shared,
          {1024, 1024, 1024},
          {largestInt, 65536, 65536}};
}

DeviceModel nvidiaModel(const char* architecture) {
  const auto number = static_cast<int>(std::strtol(architecture + std::strlen("sm_"), nullptr, 10));
  uint64_t optInKilobytes = 99;
  if (number < 80)
    optInKilobytes = number == 75 ? 64 : 96;
  else if (number == 80 || number == 87)
    optInKilobytes = 163;
  else if (number >= 90 && number < 120)
    optInKilobytes = 227;
  const uint64_t reservedKilobytes = number >= 80 ? 1 : 0;
  return {number / 10,
          number % 10,
          48 << 10,
          optInKilobytes << 10,
          (optInKilobytes + reservedKilobytes) << 10,
          {1024, 1024, 64},
          {largestInt, 65535, 65535}};
}

int preferredDeviceCount = 1;

/// 0 if the environment does not say.
int requestedDeviceCount() {
  const char* text = std::getenv("HIPWRIGHT_DEVICES");
  if (!text || !*text)
    return 0;
  char* end = nullptr;
  if (const long count = std::strtol(text, &end, 10); !*end && count >= 1 && count <= maxDevices)
    return static_cast<int>(count);
  std::fprintf(stderr, "hipwright: HIPWRIGHT_DEVICES must be from 1 to %d, not '%s'\n", maxDevices,
               text);
  std::_Exit(faultExitStatus);
}

} // namespace

const DeviceModel& deviceModel() {
  static const DeviceModel model = isAmd() ? amdModel(hipwright_target.architecture)
                                           : nvidiaModel(hipwright_target.architecture);
  return model;
}

const DeviceModel& counterpartModel() {
  static const DeviceModel model = isAmd() ? nvidiaModel("sm_80") : amdModel("gfx90a");
  return model;
}

int deviceCount() {
  static const int requested = requestedDeviceCount();
  if (requested != 0)
    return requested;
  return &hipwright_uses_peers ? 2 : preferredDeviceCount;
}

void preferDeviceCount(int count) {
  preferredDeviceCount = count;
}

int& currentDevice() {
  thread_local int device = 0;
  return device;
}

std::unique_lock<std::recursive_mutex> lockRuntime() {
  return std::unique_lock(immortal<std::recursive_mutex>());
}

} // namespace hipwright::runtime

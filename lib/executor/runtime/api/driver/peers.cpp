// Every device can reach every other. Access works whether or not the program has enabled it.
#include "executor/runtime/api/driver/contexts.h"

using namespace hipwright::runtime;

namespace {

bool areDevices(int first, int second) {
  return checkDevice(first) == Status::success && checkDevice(second) == Status::success;
}

Status setPeerAccess(int peer, bool enabled, unsigned flags = 0) {
  if (flags != 0)
    return Status::invalidValue;
  if (checkDevice(peer) != Status::success || (isAmd() && peer == currentDevice()))
    return Status::invalidDevice;
  if (peer == currentDevice())
    return enabled ? Status::peerUnsupported : Status::peerNotEnabled;
  uint32_t& peers = currentContext().peers;
  if ((peers >> peer & 1) == enabled)
    return enabled ? Status::peerAlreadyEnabled : Status::peerNotEnabled;
  peers ^= 1U << peer;
  return Status::success;
}

/// AMD's runtime does nothing here.
DriverError setContextAccess(DriverContext handle, bool enabled, unsigned flags = 0) {
  return drive([&] {
    if (isAmd())
      return Status::success;
    const DeviceContext* peer = findContext(handle);
    return peer ? setPeerAccess(peer->device, enabled, flags) : Status::invalidContext;
  });
}

} // namespace

extern "C" {

ApiError GPU(DeviceCanAccessPeer)(int* can, int device, int peer) {
  return answer(areDevices(device, peer) ? give(can, device != peer) : Status::invalidDevice);
}

ApiError GPU(DeviceEnablePeerAccess)(int peer, unsigned flags) {
  return answerWith([&] { return setPeerAccess(peer, true, flags); });
}

ApiError GPU(DeviceDisablePeerAccess)(int peer) {
  return answerWith([&] { return setPeerAccess(peer, false); });
}

ApiError GPU(DeviceGetP2PAttribute)(int* value, GPU(DeviceP2PAttr) attribute, int from, int to) {
  if (!areDevices(from, to) || from == to)
    return answer(Status::invalidDevice);
  return answer(give(value, attribute == GPU(DevP2PAttrAccessSupported) ||
                                attribute == GPU(DevP2PAttrNativeAtomicSupported)));
}

DriverError DRIVER(CtxEnablePeerAccess)(DriverContext peer, unsigned flags) {
  return setContextAccess(peer, true, flags);
}

DriverError DRIVER(CtxDisablePeerAccess)(DriverContext peer) {
  return setContextAccess(peer, false);
}
}

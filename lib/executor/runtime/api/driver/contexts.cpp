#include "executor/runtime/api/driver/contexts.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/hooks.h"

#include <algorithm>
#include <array>
#include <list>
#include <utility>

namespace hipwright::runtime {
namespace {

struct Contexts {
  Contexts() {
    for (int device = 0; device < maxDevices; ++device)
      primary[device].device = device;
  }

  std::array<DeviceContext, maxDevices> primary;
  /// None is freed, since it may be on another thread's stack.
  std::list<DeviceContext> created;
  std::list<DeviceContext> destroyed;
};

/// It has no destructor, since the program's static destructors may use it.
struct ContextStack {
  DeviceContext* top() const { return depth == 0 ? nullptr : entries[depth - 1]; }

  void push(DeviceContext& context) {
    if (depth == std::size(entries))
      hipwright_unsupported("a stack of contexts this deep");
    entries[depth++] = &context;
  }

  /// On AMD the device stays as it is.
  void pop() {
    depth -= depth != 0;
    if (isAmd())
      return;
    currentDevice() = depth != 0 ? top()->device : 0;
    callTraces().hasCalled = false;
  }

  DeviceContext* entries[256];
  size_t depth;
};

thread_local ContextStack contextStack;

DriverContext handleOf(DeviceContext* context) {
  return reinterpret_cast<DriverContext>(context);
}

Status pushContext(DeviceContext* context) {
  if (!context)
    return Status::invalidContext;
  contextStack.push(*context);
  currentDevice() = context->device;
  return Status::success;
}

/// What the driver API sees, which on NVIDIA is none until the thread has chosen or needed one.
DeviceContext* boundContext() {
  return isAmd() || contextStack.top() || callTraces().hasCalled ? &currentContext() : nullptr;
}

Status createContext(DriverContext* handle, unsigned flags, int device) {
  if (checkDevice(device) != Status::success)
    return isAmd() ? Status::invalidValue : Status::invalidDevice;
  if (!handle)
    return Status::invalidValue;
  DeviceContext& context = isAmd()
                               ? primaryContext(device)
                               : immortal<Contexts>().created.emplace_back(DeviceContext{device});
  context.flags = flags;
  *handle = handleOf(&context);
  if (!isAmd() && !contextStack.top() && boundContext())
    contextStack.push(currentContext());
  contextStack.push(context);
  if (!isAmd())
    currentDevice() = device;
  return Status::success;
}

} // namespace

DeviceContext& primaryContext(int device) {
  return immortal<Contexts>().primary[device];
}

DeviceContext& currentContext() {
  DeviceContext* top = contextStack.top();
  return top && top->device == currentDevice() ? *top : primaryContext(currentDevice());
}

DeviceContext* findContext(DriverContext handle) {
  for (int device = 0; device < deviceCount(); ++device)
    if (handleOf(&primaryContext(device)) == handle)
      return &primaryContext(device);
  for (DeviceContext& context : immortal<Contexts>().created)
    if (handleOf(&context) == handle)
      return &context;
  return nullptr;
}

Status selectDevice(int device) {
  if (checkDevice(device) != Status::success)
    return Status::invalidDevice;
  if (!isAmd() && contextStack.top())
    contextStack.entries[contextStack.depth - 1] = &primaryContext(device);
  currentDevice() = device;
  return Status::success;
}

void resetDevice(int device) {
  const int chosen = std::exchange(currentDevice(), device);
  synchronizeDevice();
  currentDevice() = chosen;
  setLastingError(Status::success);
  primaryContext(device).peers = 0;
  if (deviceCount() == 1)
    return releaseAllMemory();
  for (const auto& [address, allocation] : std::map(allocations()))
    if (allocation.device == device)
      release(allocation.bytes(), allocation.kind == MemoryKind::pinned);
}

Status giveDeviceOf(ApiStream stream, int* device) {
  if (!findStream(stream))
    return Status::invalidHandle;
  return give(device,
              addressOf(stream) > perThreadStream ? findStream(stream)->device : currentDevice());
}

} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

DriverError DRIVER(Init)(unsigned flags) {
  return drive([&] { return flags == 0 ? Status::success : Status::invalidValue; });
}

DriverError DRIVER(DeviceGet)(int* device, int ordinal) {
  return driveOn(ordinal, [&] { return give(device, ordinal); });
}

DriverError DRIVER(DevicePrimaryCtxRetain)(DriverContext* context, int device) {
  return driveOn(device, [&] {
    primaryContext(device).users += context != nullptr;
    return give(context, handleOf(&primaryContext(device)));
  });
}

DriverError DRIVER(DevicePrimaryCtxRelease)(int device) {
  return driveOn(device, [&] {
    int& users = primaryContext(device).users;
    users -= users != 0;
    return Status::success;
  });
}

DriverError DRIVER(DevicePrimaryCtxGetState)(int device, unsigned* flags, int* isActive) {
  return driveOn(device, [&] {
    const DeviceContext& context = primaryContext(device);
    const auto isHere = [&](const auto& entry) {
      return entry.second.kind != MemoryKind::variable && entry.second.device == device;
    };
    give(flags, isAmd() ? 0 : context.flags);
    give(isActive, (!isAmd() && context.users != 0) || std::ranges::any_of(allocations(), isHere));
    return Status::success;
  });
}

/// AMD's does nothing.
DriverError DRIVER(DevicePrimaryCtxReset)(int device) {
  return driveOn(device, [&] {
    if (!isAmd())
      resetDevice(device);
    return Status::success;
  });
}

DriverError DRIVER(DevicePrimaryCtxSetFlags)(int device, unsigned flags) {
  return driveOn(device, [&] {
    return isAmd() ? Status::contextInUse : give(&primaryContext(device).flags, flags);
  });
}

#if defined(CUDA_VERSION) && CUDA_VERSION >= 13000
/// For a library that was built with an earlier release.
DriverError cuCtxCreate_v2(DriverContext* context, unsigned flags, int device) {
  return cuCtxCreate(context, nullptr, flags, device);
}

DriverError cuCtxCreate(DriverContext* context, CUctxCreateParams*, unsigned flags, int device) {
#else
DriverError DRIVER(CtxCreate)(DriverContext* context, unsigned flags, int device) {
#endif
  return drive([&] { return createContext(context, flags, device); });
}

DriverError DRIVER(CtxDestroy)(DriverContext handle) {
  return drive([&] {
    const DeviceContext* context = findContext(handle);
    if (!context)
      return handle ? Status::invalidContext : Status::invalidValue;
    if (!isAmd())
      synchronizeDevice();
    if (contextStack.top() == context)
      contextStack.pop();
    auto& [primary, created, destroyed] = immortal<Contexts>();
    const auto place = std::ranges::find_if(created, [&](auto& made) { return &made == context; });
    if (place != created.end())
      destroyed.splice(destroyed.end(), created, place);
    return Status::success;
  });
}

#ifndef __HIP_PLATFORM_AMD__
/// Nothing can attach here, so the context has one user.
DriverError cuCtxDetach(DriverContext handle) {
  return cuCtxDestroy(handle);
}
#endif

DriverError DRIVER(CtxSetCurrent)(DriverContext handle) {
  return drive([&] {
    DeviceContext* context = findContext(handle);
    if (handle && !context)
      return Status::invalidContext;
    contextStack.pop();
    return context ? pushContext(context) : Status::success;
  });
}

DriverError DRIVER(CtxPushCurrent)(DriverContext handle) {
  return drive([&] {
    if (!isAmd() && !contextStack.top() && boundContext())
      contextStack.push(currentContext());
    return pushContext(findContext(handle));
  });
}

DriverError DRIVER(CtxPopCurrent)(DriverContext* handle) {
  return drive([&] {
    DeviceContext* context = isAmd() ? contextStack.top() : boundContext();
    if (!context)
      return Status::invalidContext;
    give(handle, handleOf(context));
    contextStack.pop();
    return Status::success;
  });
}

DriverError DRIVER(CtxGetCurrent)(DriverContext* context) {
  return drive([&] { return give(context, handleOf(boundContext())); });
}

DriverError DRIVER(CtxGetDevice)(int* device) {
  return drive(
      [&] { return boundContext() ? give(device, currentDevice()) : Status::invalidContext; });
}

DriverError DRIVER(CtxGetSharedMemConfig)(PER_VENDOR(CUsharedconfig, hipSharedMemConfig) * banks) {
  return drive([&] { return give(banks, GPU(SharedMemBankSizeFourByte)); });
}

#ifdef __HIP_PLATFORM_AMD__
// AMD's runtime has these only to fail; mappings/clr lists them.

DriverError hipCtxSynchronize() {
  return answer(Status::notSupported);
}

DriverError hipCtxGetFlags(unsigned*) {
  return answer(Status::notSupported);
}

DriverError hipCtxGetApiVersion(DriverContext,
                                std::conditional_t<(HIP_VERSION_MAJOR < 7), int, unsigned>*) {
  return answer(Status::notSupported);
}

DriverError hipCtxGetCacheConfig(ApiCache*) {
  return answer(Status::notSupported);
}

DriverError hipCtxSetCacheConfig(ApiCache) {
  return answer(Status::notSupported);
}

DriverError hipCtxSetSharedMemConfig(hipSharedMemConfig) {
  return answer(Status::notSupported);
}
#else
CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return drive([&] {
    return (context ? findContext(context) : boundContext()) ? give(version, 3020)
                                                             : Status::invalidContext;
  });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return drive([&] {
    int device = 0;
    const Status status = giveDeviceOf(stream, &device);
    return status == Status::success ? give(context, handleOf(&currentContext())) : status;
  });
}
#endif
}

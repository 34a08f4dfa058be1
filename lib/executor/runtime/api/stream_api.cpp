#include "executor/runtime/api/stored_attributes.h"
#include "executor/runtime/api/vendor.h"
#include "executor/runtime/hooks.h"
#include "executor/runtime/work/task.h"

#include <algorithm>
#include <bit>

using namespace hipwright::runtime;

namespace {

template <typename Body>
ApiError withStream(ApiStream handle, Body body) {
  return answerWith([&] {
    Stream* stream = findStream(handle);
    return stream ? body(*stream) : Status::invalidHandle;
  });
}

/// Both vendors' flag for an event that a capture is to record or wait for in a node.
constexpr unsigned externalEventFlag = 1;

int greatestPriority() {
  return isAmd() ? -1 : -5;
}

bool areEventFlags(unsigned flags) {
  unsigned known = GPU(EventBlockingSync) | GPU(EventDisableTiming) | GPU(EventInterprocess);
#ifdef __HIP_PLATFORM_AMD__
  const unsigned scopes =
      hipEventReleaseToDevice | hipEventReleaseToSystem | hipEventDisableSystemFence;
  if (std::popcount(flags & scopes) == 1)
    known |= scopes;
#endif
  return (flags & ~known) == 0 &&
         ((flags & GPU(EventInterprocess)) == 0 || (flags & GPU(EventDisableTiming)) != 0);
}

} // namespace

extern "C" {

ApiError GPU(StreamCreateWithPriority)(ApiStream* stream, unsigned flags, int priority) {
  return answerWith([&] {
    if ((flags & ~GPU(StreamNonBlocking)) != 0)
      return Status::invalidValue;
    return immortal<Handles<Stream>>().create(stream,
                                              {flags, std::clamp(priority, greatestPriority(), 0)});
  });
}

ApiError GPU(StreamCreateWithFlags)(ApiStream* stream, unsigned flags) {
  return GPU(StreamCreateWithPriority)(stream, flags, 0);
}

ApiError GPU(StreamCreate)(ApiStream* stream) {
  return GPU(StreamCreateWithPriority)(stream, 0, 0);
}

ApiError GPU(DeviceGetStreamPriorityRange)(int* least, int* greatest) {
  give(least, 0);
  give(greatest, greatestPriority());
  return answer(Status::success);
}

ApiError GPU(StreamDestroy)(ApiStream stream) {
  return answerWith([&] { return destroyStream(stream); });
}

ApiError GPU(StreamGetFlags)(ApiStream handle, unsigned* flags) {
  return withStream(handle, [&](const Stream& stream) { return give(flags, stream.flags); });
}

ApiError GPU(StreamGetPriority)(ApiStream handle, int* priority) {
  return withStream(handle, [&](const Stream& stream) { return give(priority, stream.priority); });
}

ApiError GPU(StreamSynchronize)(ApiStream stream) {
  return answerWith([&] { return synchronize(stream); });
}

ApiError GPU(StreamQuery)(ApiStream stream) {
  return answerWith([&] { return queryStream(stream); });
}

ApiError GPU(StreamWaitEvent)(ApiStream stream, ApiEvent event, unsigned flags) {
  return answerWith([&] {
    return flags > externalEventFlag ? Status::invalidValue
                                     : waitForEvent(stream, event, flags == externalEventFlag);
  });
}

ApiError GPU(StreamAddCallback)(ApiStream stream, GPU(StreamCallback_t) callback, void* data,
                                unsigned flags) {
  return answerWith([&] {
    if (!callback || flags != 0)
      return Status::invalidValue;
    return submitTask(stream, {TaskKind::host, [=] { callback(stream, GPU(Success), data); }});
  });
}

ApiError GPU(LaunchHostFunc)(ApiStream stream, GPU(HostFn_t) function, void* data) {
  return answerWith([&] {
    if (!function)
      return Status::invalidValue;
    return submitTask(stream, {.kind = TaskKind::host,
                               .work = [=] { function(data); },
                               .details = GPU(HostNodeParams){function, data}});
  });
}

ApiError GPU(EventCreateWithFlags)(ApiEvent* event, unsigned flags) {
  if (!areEventFlags(flags))
    return answer(Status::invalidValue);
  const bool isTimed = (flags & GPU(EventDisableTiming)) == 0;
  return answerWith([&] { return immortal<Handles<Event>>().create(event, {isTimed}); });
}

ApiError GPU(EventCreate)(ApiEvent* event) {
  return GPU(EventCreateWithFlags)(event, 0);
}

ApiError GPU(EventDestroy)(ApiEvent event) {
  return answerWith([&] { return immortal<Handles<Event>>().destroy(event); });
}

ApiError GPU(EventRecord)(ApiEvent event, ApiStream stream) {
  return answerWith([&] { return recordEvent(event, stream); });
}

ApiError GPU(EventRecordWithFlags)(ApiEvent event, ApiStream stream, unsigned flags) {
  return answerWith([&] {
    return flags > externalEventFlag ? Status::invalidValue
                                     : recordEvent(event, stream, flags == externalEventFlag);
  });
}

ApiError GPU(EventSynchronize)(ApiEvent event) {
  return answerWith([&] { return synchronizeEvent(event); });
}

ApiError GPU(EventQuery)(ApiEvent event) {
  return answerWith([&] { return queryEvent(event); });
}

ApiError GPU(EventElapsedTime)(float* milliseconds, ApiEvent start, ApiEvent end) {
  return answerWith([&] { return elapsedMilliseconds(milliseconds, start, end); });
}

#if !defined(__HIP_PLATFORM_AMD__) || HIP_VERSION >= 70100000
ApiError GPU(StreamGetId)(ApiStream handle, unsigned long long* number) {
  return withStream(handle, [&](const Stream& stream) { return give(number, stream.number); });
}

ApiError GPU(StreamSetAttribute)(ApiStream handle, ApiAttribute attribute,
                                 const ApiAttributeValue* value) {
  if (isAmd() && attribute != GPU(LaunchAttributeSynchronizationPolicy))
    hipwright_unsupported("hipStreamSetAttribute, except for the synchronization policy");
  return withStream(handle, [&](Stream& stream) {
    if (value && attribute == GPU(LaunchAttributePriority))
      stream.priority = std::clamp(value->priority, -1, 0);
    return storeAttribute(stream.attributes, attribute, value);
  });
}

ApiError GPU(StreamGetAttribute)(ApiStream handle, ApiAttribute attribute,
                                 ApiAttributeValue* value) {
  return withStream(handle, [&](const Stream& stream) {
    const Status status = loadAttribute(stream.attributes, attribute, value);
    if (value && attribute == GPU(LaunchAttributePriority))
      value->priority = stream.priority;
    return status;
  });
}
#endif

#if !defined(__HIP_PLATFORM_AMD__) || HIP_VERSION >= 70200000
ApiError GPU(StreamCopyAttributes)(ApiStream to, ApiStream from) {
  return withStream(to, [&](Stream& stream) {
    const Stream* model = findStream(from);
    if (!model)
      return Status::invalidHandle;
    stream.attributes = model->attributes;
    stream.priority = model->priority;
    return Status::success;
  });
}
#endif
}

#include "executor/runtime/streams.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/device.h"
#include "executor/runtime/threads/printing.h"
#include "executor/runtime/work/capture.h"
#include "executor/runtime/work/schedule.h"
#include "executor/runtime/work/task.h"

#include <set>
#include <utility>

namespace hipwright::runtime {
namespace {

constexpr unsigned nonBlockingFlag = 1;

/// All devices share it, which orders more than a GPU does and never less.
struct LegacyStream : Stream {
  /// The last work of each blocking stream that has had any since this one did.
  std::set<Ticket> blockingWork;
  /// Those that its use spoils: on NVIDIA, the ones that a blocking stream began or joined.
  std::vector<std::weak_ptr<Capture>> captures;
};

/// The legacy stream would have to wait for work that is only being recorded.
bool spoilsCaptures(const Stream& stream) {
  return !isAmd() && &stream == &immortal<LegacyStream>() && spoilOpenCaptures();
}

/// The host has waited for these, which have finished.
Status concludeWait(schedule::Tickets tickets) {
  if (schedule::isWithinWork())
    return Status::success;
  schedule::retire(std::move(tickets));
  schedule::settle();
  flushAwaitedOutput();
  if (schedule::unseenFailure() != Status::success)
    setLastingError(std::exchange(schedule::unseenFailure(), Status::success));
  return Status::success;
}

/// A query runs the work too, so that a program polls equally often whenever its work runs.
Status awaitWork(schedule::Tickets tickets, bool isQuery) {
  if (!isQuery)
    schedule::finish(tickets);
  else if (!schedule::tryToFinish(tickets))
    return Status::notReady;
  return concludeWait(std::move(tickets));
}

Status awaitStream(const void* stream, bool isQuery) {
  const Stream* found = findStream(stream);
  if (!found)
    return Status::invalidHandle;
  if (found->isCapturing()) {
    found->capture->invalidated = true;
    return Status::captureUnsupported;
  }
  return spoilsCaptures(*found) ? Status::captureImplicit
                                : awaitWork(found->predecessors(), isQuery);
}

Status awaitEvent(const void* event, bool isQuery) {
  const std::shared_ptr<Event> found = immortal<Handles<Event>>().find(event);
  return found ? awaitWork({found->ticket}, isQuery) : Status::invalidHandle;
}

/// A place in the stream that has no work, and also follows `other`.
Ticket addMarker(Stream& stream, Ticket other = 0) {
  schedule::Tickets after = stream.predecessors();
  after.push_back(other);
  stream.advanceTo(schedule::add(nullptr, std::move(after), nullptr));
  return stream.last;
}

} // namespace

std::vector<Ticket> Stream::predecessors() const {
  const LegacyStream& legacy = immortal<LegacyStream>();
  std::vector<Ticket> tickets = {last};
  if (this == &legacy)
    tickets.insert(tickets.end(), legacy.blockingWork.begin(), legacy.blockingWork.end());
  else if ((flags & nonBlockingFlag) == 0)
    tickets.push_back(legacy.last);
  return tickets;
}

void Stream::advanceTo(Ticket ticket) {
  LegacyStream& legacy = immortal<LegacyStream>();
  std::set<Ticket>& blocking = legacy.blockingWork;
  if (this == &legacy) {
    blocking.clear();
  } else if ((flags & nonBlockingFlag) == 0) {
    blocking.erase(last);
    while (!blocking.empty() && hostHasAwaited(*blocking.begin()))
      blocking.erase(blocking.begin());
    blocking.insert(ticket);
  }
  last = ticket;
}

void Stream::enter(std::shared_ptr<Capture> entered) {
  capture = std::move(entered);
  if (!isAmd() && (flags & nonBlockingFlag) != 0)
    return;
  auto& captures = immortal<LegacyStream>().captures;
  std::erase_if(captures, [](const std::weak_ptr<Capture>& noted) {
    return noted.expired() || noted.lock()->ended;
  });
  captures.push_back(capture);
}

bool spoilOpenCaptures() {
  bool foundAny = false;
  for (const std::weak_ptr<Capture>& noted : immortal<LegacyStream>().captures)
    if (const std::shared_ptr<Capture> capture = noted.lock(); capture && !capture->ended)
      foundAny = capture->invalidated = true;
  return foundAny;
}

void Event::recordAt(Ticket place) {
  ticket = place;
  time = std::chrono::steady_clock::now();
  wasFoundUnready = false;
  capture = nullptr;
}

Stream* findStream(const void* handle) {
  if (addressOf(handle) > perThreadStream)
    return immortal<Handles<Stream>>().find(handle).get();
  // It is never destroyed, since static destructors run after the thread's own.
  thread_local Stream* own = nullptr;
  if (addressOf(handle) == perThreadStream)
    return own ? own : own = new Stream;
  // Null is the thread's own stream in a program built for that. The legacy stream is ordered with
  // it, and so can stand in for it, except in a capture.
  return !handle && own && own->isCapturing() ? own : &immortal<LegacyStream>();
}

Status submitTask(const void* stream, StreamTask task, bool blocks) {
  Stream* found = findStream(stream);
  if (!found)
    return Status::invalidHandle;
  // Work that submits more is only using that as a step of its own.
  if (submissionOfRunningWork() != 0) {
    if (task.work)
      task.work();
    return Status::success;
  }
  if (found->isCapturing())
    return addToCapture(*found, std::move(task));
  if (spoilsCaptures(*found))
    return Status::captureImplicit;
  const Ticket ticket = schedule::add(std::make_shared<StreamTask>(std::move(task)),
                                      found->predecessors(), schedule::findSubmitter());
  found->advanceTo(ticket);
  if (blocks)
    schedule::finish({ticket});
  schedule::settle();
  return Status::success;
}

Status submit(const void* stream, Work work) {
  return submitTask(stream, {TaskKind::kernel, std::move(work)});
}

Status synchronize(const void* stream) {
  return awaitStream(stream, false);
}

Status synchronizeDevice() {
  return awaitWork(schedule::outstanding(), false);
}

Status queryStream(const void* stream) {
  return awaitStream(stream, true);
}

void finishAllWork() {
  schedule::finish(schedule::outstanding());
  schedule::settle();
}

Status destroyStream(const void* stream) {
  const std::shared_ptr<Stream> found = immortal<Handles<Stream>>().find(stream);
  // AMD's runtime waits for the stream's work, and NVIDIA's lets it go on.
  if (found && isAmd()) {
    schedule::tryToFinish({found->last});
    schedule::settle();
  }
  return immortal<Handles<Stream>>().destroy(stream);
}

void noteKernelFailure(Status status) {
  schedule::unseenFailure() = status;
}

Status recordEvent(const void* event, const void* stream, bool isExternal) {
  const std::shared_ptr<Event> found = immortal<Handles<Event>>().find(event);
  Stream* recorder = findStream(stream);
  if (!found || !recorder)
    return Status::invalidHandle;
  if (!recorder->isCapturing()) {
    found->recordAt(addMarker(*recorder));
    schedule::settle();
    return Status::success;
  }
  if (isExternal)
    return addToCapture(*recorder, {.kind = TaskKind::eventRecord, .event = found});
  found->capture = recorder->capture;
  found->captured = recorder->captured;
  return Status::success;
}

Status waitForEvent(const void* stream, const void* event, bool isExternal) {
  const std::shared_ptr<Event> found = immortal<Handles<Event>>().find(event);
  Stream* waiter = findStream(stream);
  if (!found || !waiter)
    return Status::invalidHandle;
  if (isExternal && waiter->isCapturing())
    return addToCapture(*waiter, {.kind = TaskKind::eventWait, .event = found});
  if (found->capture && !found->capture->ended) {
    joinCapture(*waiter, *found);
    return Status::success;
  }
  if (waiter->isCapturing())
    schedule::finish({found->ticket});
  else
    addMarker(*waiter, found->ticket);
  schedule::settle();
  return Status::success;
}

Status synchronizeEvent(const void* event) {
  return awaitEvent(event, false);
}

Status queryEvent(const void* event) {
  return awaitEvent(event, true);
}

Status elapsedMilliseconds(float* result, const void* start, const void* end) {
  const std::shared_ptr<Event> first = immortal<Handles<Event>>().find(start);
  const std::shared_ptr<Event> last = immortal<Handles<Event>>().find(end);
  if (!result)
    return Status::invalidValue;
  if (!first || !last || !first->isTimed || !last->isTimed || !first->time || !last->time)
    return Status::invalidHandle;
  if (!schedule::isFinished(first->ticket) || !schedule::isFinished(last->ticket)) {
    // A program that asks again is polling.
    const bool isReady = std::exchange(last->wasFoundUnready, true) &&
                         schedule::tryToFinish({first->ticket, last->ticket});
    schedule::settle();
    if (!isReady)
      return Status::notReady;
  }
  *result = std::chrono::duration<float, std::milli>(*last->time - *first->time).count();
  return Status::success;
}

} // namespace hipwright::runtime

// Streams and events. The caller holds the runtime's lock.
//
// Work runs at once and in the order submitted, or, with `Settings::defersWork`, as late as a GPU
// may run it. So work must own whatever it needs of its call's arguments, and whoever destroys
// something that work may use calls finishAllWork() first.
#pragma once

#include "executor/runtime/status.h"
#include "executor/runtime/work/graph.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace hipwright::runtime {

struct LaunchShape;
struct Stream;

using Work = std::function<void()>;

/// Both vendors number them alike: 0 and 1 are the legacy stream, and 2 is the thread's own.
inline constexpr uint64_t legacyStream = 1;
inline constexpr uint64_t perThreadStream = 2;

struct Capture {
  std::shared_ptr<Graph> graph;
  const Stream* origin; ///< The stream that began it.
  uint64_t number;
  std::unordered_set<const GraphNode*> looseEnds = {}; ///< Captured, and followed by nothing yet.
  bool ended = false;
  bool invalidated = false;
};

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  int device = currentDevice();
  uint64_t number = ++count;
  Ticket last = 0;
  std::shared_ptr<Capture> capture = {};
  std::vector<GraphNode*> captured = {}; ///< The nodes that the next one will follow.
  StoredAttributes attributes = {};

  bool isCapturing() const { return capture && !capture->ended; }
  /// What the next work must follow, which includes what the legacy stream implies.
  std::vector<Ticket> predecessors() const;
  /// That work, which follows all of predecessors(), is now the last.
  void advanceTo(Ticket ticket);
  void enter(std::shared_ptr<Capture> entered);

  static inline uint64_t count = 0;
};

struct Event {
  bool isTimed = true;
  std::optional<std::chrono::steady_clock::time_point> time = {};
  Ticket ticket = 0;
  bool wasFoundUnready = false;
  std::shared_ptr<Capture> capture = {};
  std::vector<GraphNode*> captured = {};

  void recordAt(Ticket place);
};

/// The live objects of one type. The program's handles are their addresses.
template <typename Object>
class Handles {
public:
  template <typename Handle>
  Status create(Handle* handle, Object object) {
    if (!handle)
      return Status::invalidValue;
    auto owned = std::make_shared<Object>(std::move(object));
    *handle = reinterpret_cast<Handle>(owned.get());
    objects_[owned.get()] = owned;
    return Status::success;
  }

  std::shared_ptr<Object> find(const void* handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  Status destroy(const void* handle) {
    return objects_.erase(handle) != 0 ? Status::success : Status::invalidHandle;
  }

private:
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
};

/// Also knows the handles of the default streams.
Stream* findStream(const void* handle);

/// Invalidates the captures that cannot stand a use of the legacy stream. Returns whether any is
/// open.
bool spoilOpenCaptures();

Status submit(const void* stream, Work work);
/// The host waits: held output appears, and so does a kernel's failure.
Status synchronize(const void* stream);
/// Likewise, for every stream.
Status synchronizeDevice();
/// As synchronize(), but it is `notReady` while a host function holds the stream up.
Status queryStream(const void* stream);
/// Runs all that has been put off. The program does not count as having waited.
void finishAllWork();
Status destroyStream(const void* stream);
/// A GPU's launch returns before its kernel fails, so this becomes an error at the next wait.
void noteKernelFailure(Status status);

// In a capture, an external event gets a node. Any other only makes edges.

Status recordEvent(const void* event, const void* stream, bool isExternal = false);
Status waitForEvent(const void* stream, const void* event, bool isExternal = false);
Status synchronizeEvent(const void* event);
Status queryEvent(const void* event);
Status elapsedMilliseconds(float* result, const void* start, const void* end);

/// Call it after submitting a kernel. If that made a node, the program can then read its
/// parameters.
void describeCapturedLaunch(const void* standIn, const LaunchShape& shape, void** arguments);

/// It counts from 1, with gaps, and does not depend on when work runs. 0 outside work.
uint64_t submissionOfRunningWork();
/// The program's call. Null after the first few thousand.
const void* submitterOfRunningWork();
/// Whether something that was submitted before the running work has yet to run.
bool overtakesEarlierWork();
/// Whether a wait has covered that work. This too does not depend on when it ran.
bool hostHasAwaited(uint64_t submission);

} // namespace hipwright::runtime

#include "executor/runtime/work/capture.h"

#include "executor/runtime/address_space.h"

#include <algorithm>
#include <utility>

namespace hipwright::runtime {
namespace {

/// Both vendors' code for a capture with a branch that never came back to its first stream.
constexpr auto captureUnjoined = static_cast<Status>(904);

Status statusOf(const Capture& capture) {
  return capture.invalidated ? Status::captureInvalidated : Status::success;
}

/// The nearest of the nodes that these follow. Looking further would cost a long capture its
/// square.
std::vector<const GraphNode*> nearAncestors(const std::vector<GraphNode*>& nodes) {
  constexpr size_t enough = 256;
  std::vector<const GraphNode*> found;
  const auto addParents = [&](const GraphNode* node) {
    if (GraphNode::find(node))
      found.insert(found.end(), node->after.begin(), node->after.end());
  };
  std::ranges::for_each(nodes, addParents);
  for (size_t next = 0; next < found.size() && found.size() < enough; ++next)
    addParents(found[next]);
  return found;
}

} // namespace

Status beginCapture(const void* stream, std::shared_ptr<Graph> graph,
                    std::vector<GraphNode*> after) {
  static uint64_t captures = 0;
  Stream* found = findStream(stream);
  if (!found)
    return Status::invalidHandle;
  if (addressOf(stream) < perThreadStream)
    return Status::captureUnsupported;
  if (found->isCapturing())
    return Status::illegalState;
  found->enter(std::make_shared<Capture>(
      Capture{graph ? std::move(graph) : std::make_shared<Graph>(), found, ++captures}));
  found->captured = std::move(after);
  return Status::success;
}

Status endCapture(const void* stream, std::shared_ptr<Graph>& graph) {
  Stream* found = findStream(stream);
  if (!found)
    return Status::invalidHandle;
  if (!found->isCapturing())
    return Status::illegalState;
  Capture& capture = *found->capture;
  if (capture.origin != found)
    return Status::captureUnmatched;
  dropCaptureDependencies(*found);
  capture.ended = true;
  graph = std::move(capture.graph);
  for (const auto& node : graph->nodes)
    for (const GraphNode* earlier : node->after)
      capture.looseEnds.erase(earlier);
  return capture.invalidated || capture.looseEnds.empty() ? statusOf(capture) : captureUnjoined;
}

Status addToCapture(Stream& stream, StreamTask task) {
  Capture& capture = *stream.capture;
  // The program may have destroyed a node since it was captured.
  std::erase_if(stream.captured, [&](const GraphNode* node) {
    capture.looseEnds.erase(node);
    return !GraphNode::find(node) || node->graph != capture.graph.get();
  });
  stream.captured = {&capture.graph->add(std::move(task), stream.captured)};
  capture.looseEnds.insert(stream.captured.front());
  return statusOf(capture);
}

void addCaptureDependencies(Stream& stream, const std::vector<GraphNode*>& nodes) {
  for (GraphNode* node : nodes)
    if (std::ranges::count(stream.captured, node) == 0)
      stream.captured.push_back(node);
}

void joinCapture(Stream& stream, const Event& event) {
  if (stream.capture != event.capture) {
    stream.enter(event.capture);
    stream.captured.clear();
  }
  addCaptureDependencies(stream, event.captured);
  // An edge that others imply would make graphs of one shape look different.
  for (const GraphNode* implied : nearAncestors(stream.captured))
    std::erase(stream.captured, implied);
}

void dropCaptureDependencies(Stream& stream) {
  for (const GraphNode* node : stream.captured)
    stream.capture->looseEnds.erase(node);
  stream.captured.clear();
}

void describeCapturedLaunch(const void* standIn, const LaunchShape& shape, void** arguments) {
  const Stream* stream = findStream(shape.stream);
  const Kernel* kernel = stream && stream->isCapturing() ? kernelFor(standIn) : nullptr;
  if (!kernel || stream->captured.size() != 1)
    return;
  GraphNode& node = *stream->captured.front();
  StreamTask task = *node.task;
  task.call = std::make_shared<KernelCall>(KernelCall{standIn, shape, {}, {}});
  for (uint64_t index = 0; index < kernel->parameterCount; ++index) {
    const auto* bytes = static_cast<const char*>(arguments[index]);
    task.call->values.emplace_back(bytes, bytes + kernel->parameters[index].size);
  }
  for (std::vector<char>& value : task.call->values)
    task.call->arguments.push_back(value.data());
  node.task = std::make_shared<StreamTask>(std::move(task));
}

Status captureTask(StreamTask& task, TaskKind kind, const std::function<Status(void*)>& call) {
  void* stream = nullptr;
  immortal<Handles<Stream>>().create(&stream, {});
  const auto graph = std::make_shared<Graph>();
  beginCapture(stream, graph);
  const Status status = call(stream);
  immortal<Handles<Stream>>().destroy(stream);
  std::vector<Work> steps;
  for (const auto& node : graph->nodes)
    if (node->task->work)
      steps.push_back(node->task->work);
  if (graph->nodes.size() == 1)
    task = *graph->nodes.front()->task;
  else
    task = {.work = [steps] { std::ranges::for_each(steps, &Work::operator()); }};
  task.kind = kind;
  return status;
}

} // namespace hipwright::runtime

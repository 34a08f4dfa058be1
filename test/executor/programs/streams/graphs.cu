// With an argument, it only runs a graph that lacks an edge.
#include "../gpu.h"

#include <atomic>
#include <unistd.h>

using Graph = GPU(Graph_t);
using Executable = GPU(GraphExec_t);
using Node = GPU(GraphNode_t);
using Nodes = std::vector<Node>;
constexpr auto anyWay = GPU(MemcpyDefault);
constexpr auto refused = GPU(ErrorInvalidValue);

// CUDA 13 added an argument that describes edges.
#if !defined(__HIP__) && CUDART_VERSION >= 13000
#define PLAIN_EDGES nullptr,
#define GET_CAPTURE_INFO cudaStreamGetCaptureInfo
#else
#define PLAIN_EDGES
#define GET_CAPTURE_INFO GPU(StreamGetCaptureInfo_v2)
#endif

GPU(Stream_t) stream;
__device__ int symbol[2];

__global__ void affine(int* value, int factor, int term) {
  *value = *value * factor + term;
}

struct Affine {
  Affine(int* valueGiven, int factorGiven, int termGiven)
      : value(valueGiven), factor(factorGiven), term(termGiven) {
    parameters.func = reinterpret_cast<void*>(affine);
    parameters.gridDim = parameters.blockDim = dim3(1);
    parameters.kernelParams = arguments;
  }

  int* value;
  int factor, term;
  void* arguments[3] = {&value, &factor, &term};
  GPU(KernelNodeParams) parameters = {};
};

Graph newGraph() {
  Graph graph;
  OK(GPU(GraphCreate)(&graph, 0));
  return graph;
}

Node addAffine(Graph graph, const Nodes& after, int* value, int factor, int term) {
  Node node;
  const Affine call(value, factor, term);
  OK(GPU(GraphAddKernelNode)(&node, graph, after.data(), after.size(), &call.parameters));
  return node;
}

Executable instantiated(Graph graph, unsigned long long flags = 0) {
  Executable executable;
  OK(GPU(GraphInstantiateWithFlags)(&executable, graph, flags));
  return executable;
}

void run(Executable executable) {
  OK(GPU(GraphLaunch)(executable, stream));
  OK(GPU(StreamSynchronize)(stream));
}

size_t edgeCount(Graph graph) {
  size_t count = 0;
  OK(GPU(GraphGetEdges)(graph, nullptr, nullptr, PLAIN_EDGES &count));
  return count;
}

GPU(GraphNodeType) typeOf(Node node) {
  GPU(GraphNodeType) type;
  OK(GPU(GraphNodeGetType)(node, &type));
  return type;
}

GPU(GraphExecUpdateResult) update(Executable executable, Graph graph) {
#ifdef __HIP__
  Node culprit;
  hipGraphExecUpdateResult result;
  const auto error = hipGraphExecUpdate(executable, graph, &culprit, &result);
#else
  cudaGraphExecUpdateResultInfo outcome;
  const auto error = cudaGraphExecUpdate(executable, graph, &outcome);
  const auto result = outcome.result;
#endif
  CHECK((error == GPU(Success)) == (result == GPU(GraphExecUpdateSuccess)));
  return result;
}

void checkEdges() {
  int* value = managed<int>(1);
  const Graph graph = newGraph();
  const Node last = addAffine(graph, {}, value, 10, 0);
  const Node first = addAffine(graph, {}, value, 0, 3);
  OK(GPU(GraphAddDependencies)(graph, &first, &last, PLAIN_EDGES 1));
  CHECK(GPU(GraphAddDependencies)(graph, &first, &last, PLAIN_EDGES 1) == refused);
  CHECK(GPU(GraphAddDependencies)(newGraph(), &last, &first, PLAIN_EDGES 1) == refused);
  run(instantiated(graph));
  CHECK(*value == 30 && edgeCount(graph) == 1);

  Node nodes[2] = {last, last};
  size_t count = 2;
  OK(GPU(GraphGetRootNodes)(graph, nodes, &count));
  CHECK(count == 1 && nodes[0] == first && !nodes[1]);
  OK(GPU(GraphNodeGetDependentNodes)(first, nodes, PLAIN_EDGES &count));
  CHECK(count == 1 && nodes[0] == last);

  Executable executable;
  OK(GPU(GraphAddDependencies)(graph, &last, &first, PLAIN_EDGES 1));
  CHECK(GPU(GraphInstantiateWithFlags)(&executable, graph, 0) == refused);
  OK(GPU(GraphRemoveDependencies)(graph, &first, &last, PLAIN_EDGES 1));
  run(instantiated(graph));
  CHECK(*value == 3);
  OK(GPU(GraphDestroyNode)(first));
  run(instantiated(graph));
  CHECK(*value == 30 && edgeCount(graph) == 0);
}

void checkEveryType() {
  int* cells;
  OK(GPU(Malloc)(&cells, 4 * sizeof(int)));
  int source = 0, results[3] = {};
  const void* table = &symbol;
  const Graph graph = newGraph(), inner = newGraph();
  Node fill, host, in, empty, child, toSymbol, fromSymbol, box;
  GPU(MemsetParams) filling = {};
  filling.dst = cells;
  filling.value = 0x0102;
  filling.elementSize = 2;
  filling.width = 4;
  filling.height = 2;
  filling.pitch = 8;
  OK(GPU(GraphAddMemsetNode)(&fill, graph, nullptr, 0, &filling));
  const GPU(HostNodeParams) counting = {[](void* count) { ++*static_cast<int*>(count); }, &source};
  OK(GPU(GraphAddHostNode)(&host, graph, nullptr, 0, &counting));
  OK(GPU(GraphAddEmptyNode)(&empty, graph, Nodes{fill, host}.data(), 2));
  OK(GPU(GraphAddMemcpyNode1D)(&in, graph, &empty, 1, cells, &source, 4, anyWay));
  addAffine(inner, {addAffine(inner, {}, cells, 1, 4)}, cells, 3, 0);
  OK(GPU(GraphAddChildGraphNode)(&child, graph, &in, 1, inner));
  OK(GPU(GraphDestroy)(inner));
  OK(GPU(GraphAddMemcpyNodeToSymbol)(&toSymbol, graph, &child, 1, table, cells, 4, 4, anyWay));
  OK(GPU(GraphAddMemcpyNodeFromSymbol)(&fromSymbol, graph, &toSymbol, 1, results, table, 4, 4,
                                       anyWay));
  GPU(GraphNodeParams) any = {};
  any.type = GPU(GraphNodeTypeMemcpy);
  any.memcpy.copyParams.srcPtr = {cells + 1, 8, 4, 2};
  any.memcpy.copyParams.dstPtr = {results + 1, 4, 4, 2};
  any.memcpy.copyParams.extent = {4, 2, 1};
  any.memcpy.copyParams.kind = anyWay;
  OK(GPU(GraphAddNode)(&box, graph, &fill, PLAIN_EDGES 1, &any));
  CHECK(source == 0 && typeOf(child) == GPU(GraphNodeTypeGraph));
  CHECK(typeOf(fill) == GPU(GraphNodeTypeMemset) && typeOf(box) == GPU(GraphNodeTypeMemcpy));

  const Executable executable = instantiated(graph);
  OK(GPU(GraphLaunch)(executable, stream));
  run(executable);
  CHECK(results[0] == 18 && results[1] == 0x01020102 && results[2] == 0x01020102);

  OK(GPU(GraphMemsetNodeGetParams)(fill, &(filling = {})));
  CHECK(filling.dst == cells && filling.width == 4 && filling.height == 2);
  filling.value = 7;
  OK(GPU(GraphExecMemsetNodeSetParams)(executable, fill, &filling));
  run(executable);
  CHECK(results[0] == 21 && results[2] == 0x00070007);
  filling.elementSize = 3;
  CHECK(GPU(GraphAddMemsetNode)(&fill, graph, nullptr, 0, &filling) == refused);
}

void checkChanges() {
  int* value = managed<int>(1);
  const Graph graph = newGraph();
  const Node first = addAffine(graph, {}, value, 1, 1);
  const Node second = addAffine(graph, {first}, value, 2, 0);
  const Executable executable = instantiated(graph);
  // A change does not reach a launch that has been made.
  OK(GPU(GraphLaunch)(executable, stream));
  const Affine tenfold(value, 10, 0);
  OK(GPU(GraphExecKernelNodeSetParams)(executable, second, &tenfold.parameters));
  run(executable);
  CHECK(*value == 30);
  OK(GPU(GraphNodeSetEnabled)(executable, first, 0));
  run(executable);
  CHECK(*value == 300);
  OK(GPU(GraphNodeSetEnabled)(executable, first, 1));

  Graph clone;
  Node twin;
  GPU(KernelNodeParams) parameters;
  OK(GPU(GraphClone)(&clone, graph));
  OK(GPU(GraphNodeFindInClone)(&twin, second, clone));
  OK(GPU(GraphKernelNodeGetParams)(twin, &parameters));
  CHECK(twin != second && *static_cast<int*>(parameters.kernelParams[1]) == 2);
  const Affine negation(value, -1, 0);
  OK(GPU(GraphKernelNodeSetParams)(twin, &negation.parameters));
  CHECK(update(executable, clone) == GPU(GraphExecUpdateSuccess));
  run(executable);
  CHECK(*value == -301);
  run(instantiated(graph));
  CHECK(*value == -600);
  OK(GPU(GraphRemoveDependencies)(graph, &first, &second, PLAIN_EDGES 1));
  CHECK(update(executable, graph) == GPU(GraphExecUpdateErrorTopologyChanged));
}

void checkEventsAndCapture() {
  int* values = managed<int>(2);
  GPU(Stream_t) other;
  GPU(Event_t) fork, join;
  OK(GPU(StreamCreateWithFlags)(&other, GPU(StreamNonBlocking)));
  OK(GPU(EventCreate)(&fork));
  OK(GPU(EventCreate)(&join));
  Graph graph;
  OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
  affine<<<1, 1, 0, stream>>>(values, 0, 2);
  OK(GPU(EventRecord)(fork, stream));
  OK(GPU(StreamWaitEvent)(other, fork, 0));
  affine<<<1, 1, 0, other>>>(values, 3, 0);
  affine<<<1, 1, 0, stream>>>(values + 1, 0, 5);
  OK(GPU(EventRecord)(join, other));
  OK(GPU(StreamWaitEvent)(stream, join, 0));
  GPU(StreamCaptureStatus) status;
  const Node* tips;
  size_t count = 0;
  unsigned long long number;
  OK(GET_CAPTURE_INFO(stream, &status, &number, &graph, &tips, PLAIN_EDGES &count));
  CHECK(status == GPU(StreamCaptureStatusActive) && count == 2);
  Node added = addAffine(graph, Nodes(tips, tips + count), values, 1, 1);
  OK(GPU(StreamUpdateCaptureDependencies)(stream, &added, PLAIN_EDGES 1,
                                          GPU(StreamSetCaptureDependencies)));
  affine<<<1, 1, 0, stream>>>(values, 2, 0);
  OK(GPU(StreamEndCapture)(stream, &graph));
  CHECK(edgeCount(graph) == 5);
  run(instantiated(graph));
  CHECK(values[0] == 14 && values[1] == 5);

  OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
  affine<<<1, 1, 0, stream>>>(values, 0, 0);
  OK(GPU(EventRecord)(fork, stream));
  OK(GPU(StreamWaitEvent)(other, fork, 0));
  affine<<<1, 1, 0, other>>>(values, 0, 0);
  CHECK(GPU(StreamEndCapture)(stream, &graph) == GPU(ErrorStreamCaptureUnjoined));

  // Only an event orders these two graphs.
  const Graph producer = newGraph(), consumer = newGraph();
  Node record, wait;
  const Node produce = addAffine(producer, {}, values, 0, 4);
  OK(GPU(GraphAddEventRecordNode)(&record, producer, &produce, 1, join));
  OK(GPU(GraphAddEventWaitNode)(&wait, consumer, nullptr, 0, join));
  addAffine(consumer, {wait}, values, 5, 0);
  OK(GPU(GraphLaunch)(instantiated(producer), other));
  run(instantiated(consumer));
  CHECK(values[0] == 20);
}

void checkMemoryNodes() {
  int* result = managed<int>(1);
  const Graph graph = newGraph();
  GPU(MemAllocNodeParams) memory = {};
  memory.poolProps.allocType = GPU(MemAllocationTypePinned);
  memory.poolProps.location.type = GPU(MemLocationTypeDevice);
  memory.bytesize = sizeof(int);
  Node allocation, in;
  OK(GPU(GraphAddMemAllocNode)(&allocation, graph, nullptr, 0, &memory));
  int* scratch = static_cast<int*>(memory.dptr);
  OK(GPU(GraphAddMemcpyNode1D)(&in, graph, &allocation, 1, scratch, result, 4, anyWay));
  addAffine(graph, {in}, scratch, 1, 6);
  const Executable executable = instantiated(graph);
  for (int round = 0; round < 2; ++round) {
    OK(GPU(GraphLaunch)(executable, stream));
    OK(GPU(MemcpyAsync)(result, scratch, sizeof(int), anyWay, stream));
    OK(GPU(FreeAsync)(scratch, stream));
  }
  run(executable);
  CHECK(*result == 12 && GPU(GraphLaunch)(executable, stream) == refused);
  OK(GPU(Free)(scratch));

  Graph captured;
  OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
  OK(GPU(MallocAsync)(reinterpret_cast<void**>(&scratch), sizeof(int), stream));
  OK(GPU(MemcpyAsync)(scratch, result, sizeof(int), anyWay, stream));
  affine<<<1, 1, 0, stream>>>(scratch, 2, 0);
  OK(GPU(MemcpyAsync)(result, scratch, sizeof(int), anyWay, stream));
  OK(GPU(FreeAsync)(scratch, stream));
  OK(GPU(StreamEndCapture)(stream, &captured));
  CHECK(edgeCount(captured) == 4);
  const Executable twice = instantiated(captured);
  OK(GPU(GraphLaunch)(twice, stream));
  OK(GPU(GraphLaunch)(twice, stream));
  OK(GPU(GraphExecDestroy)(twice));
  OK(GPU(GraphDestroy)(captured));
  OK(GPU(StreamSynchronize)(stream));
  CHECK(*result == 48);
}

void checkUserObjects() {
  static std::atomic<int> destroyed = 0;
  GPU(UserObject_t) object;
  OK(GPU(UserObjectCreate)(&object, &destroyed, [](void*) { ++destroyed; }, 1,
                           GPU(UserObjectNoDestructorSync)));
  const Graph graph = newGraph();
  addAffine(graph, {}, managed<int>(1), 0, 0);
  OK(GPU(GraphRetainUserObject)(graph, object, 1, GPU(GraphUserObjectMove)));
  const Executable executable = instantiated(graph);
  OK(GPU(GraphDestroy)(graph));
  run(executable);
  CHECK(destroyed == 0);
  OK(GPU(GraphExecDestroy)(executable));
  for (int tries = 0; tries < 1000 && destroyed == 0; ++tries)
    usleep(1000);
  CHECK(destroyed == 1);
}

// CUDA's guide lets the legacy stream work beside the capture of a non-blocking stream. In AMD's
// runtime (ROCm/clr), synchronous calls alone look for captures, and for those of any stream.
void checkLegacyStreamBesideCapture() {
#ifdef __HIP__
  constexpr bool isAmd = true;
#else
  constexpr bool isAmd = false;
#endif
  int* value = managed<int>(1);
  for (const bool isBlocking : {false, true})
    for (const bool isSynchronous : {false, true}) {
      GPU(Stream_t) captured;
      OK(GPU(StreamCreateWithFlags)(&captured, isBlocking ? 0 : GPU(StreamNonBlocking)));
      OK(GPU(StreamBeginCapture)(captured, GPU(StreamCaptureModeRelaxed)));
      const bool spoils = isAmd ? isSynchronous : isBlocking;
      CHECK((isSynchronous ? GPU(Memset)(value, 0, 4) : GPU(MemsetAsync)(value, 0, 4, nullptr)) ==
            (spoils ? GPU(ErrorStreamCaptureImplicit) : GPU(Success)));
      Graph graph;
      CHECK(GPU(StreamEndCapture)(captured, &graph) ==
            (spoils ? GPU(ErrorStreamCaptureInvalidated) : GPU(Success)));
      (void)GPU(GetLastError)();
      OK(GPU(DeviceSynchronize)());
    }
}

int main(int count, char**) {
  OK(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));
  if (count > 1) {
    int* value = managed<int>(1);
    const Graph graph = newGraph();
    addAffine(graph, {}, value, 0, 21);
    addAffine(graph, {}, value, 2, 0);
    run(instantiated(graph));
    printf("%d\n", *value);
    return 0;
  }
  checkEdges();
  checkEveryType();
  checkChanges();
  checkEventsAndCapture();
  checkMemoryNodes();
  checkUserObjects();
  checkLegacyStreamBesideCapture();
  return finishChecks();
}

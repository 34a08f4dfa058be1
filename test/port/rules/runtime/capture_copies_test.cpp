#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright::test;

// CHECK_STREAM_CAPTURING in AMD's runtime (ROCm/clr) looks at every capture.
TEST_CASE("a synchronous copy or fill during a capture is a warning") {
  CHECK(portText(R"(static void upload(int* to, int value) {
  cudaMemcpy(to, &value, 4, cudaMemcpyHostToDevice);
}
static void clear(int* values) { cudaMemset(values, 0, 4); }
static void begin(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); }
void record(cudaStream_t stream, cudaGraph_t* graph, int* values) {
  clear(values);
  begin(stream);
  upload(values, 1);
  cudaMemsetAsync(values, 0, 4, stream);
  cudaMemset2D(values, 8, 0, 4, 2);
  cudaStreamEndCapture(stream, graph);
  clear(values);
}
)")
            .outline() == "2:warning:behaviour-differs 11:warning:behaviour-differs");
}

TEST_CASE("a capture that a guard ends lasts no longer than the guard's function") {
  CHECK(portText(R"(struct Guard {
  cudaStream_t stream;
  ~Guard() { cudaGraph_t graph; cudaStreamEndCapture(stream, &graph); }
};
Guard capture(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); return {s}; }
void step(cudaStream_t stream, int* values) {
  const Guard guard = capture(stream);
  cudaMemset(values, 0, 4);
}
void train(cudaStream_t stream, int* values) {
  step(stream, values);
  cudaMemset(values, 0, 4);
}
)")
            .outline() == "8:warning:behaviour-differs");
}

TEST_CASE("a constructor may begin a capture, which another object returned does not prolong") {
  CHECK(portText(R"(struct Guard {
  Guard(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); }
  ~Guard();
};
struct Result { ~Result(); };
Result step(cudaStream_t stream, int* values) {
  const Guard guard(stream);
  cudaMemset(values, 0, 4);
  return {};
}
void train(cudaStream_t stream, int* values) {
  step(stream, values);
  cudaMemset(values, 0, 4);
}
)")
            .outline() == "8:warning:behaviour-differs");
}

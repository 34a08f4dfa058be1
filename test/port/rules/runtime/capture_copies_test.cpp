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

TEST_CASE("a guard's capture ends with its block, after later variables are destroyed") {
  CHECK(portText(R"(struct Guard {
  Guard(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); }
  ~Guard();
};
struct Early { int* p; ~Early() { cudaMemset(p, 0, 4); } };
struct Late { int* p; ~Late() { cudaMemset(p, 0, 4); } };
Guard capture(cudaStream_t s) { Guard guard(s); return guard; }
void step(cudaStream_t stream, int* values) {
  {
    Early early{values};
    const Guard guard = capture(stream);
    Late late{values};
  }
  cudaMemset(values, 0, 4);
}
)")
            .outline() == "6:warning:behaviour-differs");
}

TEST_CASE("a copy during a capture is found through calls that do not name it") {
  const auto outline = [](const std::string& definitions, const std::string& call) {
    return portText("#include <algorithm>\n#include <functional>\n#include <vector>\nint* p;\n" +
                    definitions +
                    "\nvoid unreached(int) { cudaMemset(p, 0, 4); }\n"
                    "void record(cudaStream_t s) {\n"
                    "  unreached(0); cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);\n" +
                    call + "\n}\n")
        .outline();
  };
  const std::string fill = "{ cudaMemset(p, 0, 4); }";
  const std::string layers = "struct A { virtual void run() {} }; struct B : A { void run(); }; "
                             "struct C : B { void run() " +
                             fill + " }; A* layer;";
  const std::vector<std::pair<std::string, std::string>> cases{
      {layers, "layer->run();"},
      {"void f(int) " + fill + " void (*step)(int) = f;", "step(1);"},
      {"void (*step)(int) = [](int) " + fill + ";", "step(1);"},
      {"struct S { void f() " + fill + " } o; auto step = &S::f;", "(o.*step)();"},
      {"std::function<void(int)> step = [](auto) " + fill + ";", "step(1);"},
      {"std::function<void()> step; void set() { step = [] " + fill + "; }", "step();"},
      {"std::vector<std::function<void()>> v; void set() { v.emplace_back([] " + fill + "); }",
       "v[0]();"},
      {"struct F { void operator()(int) " + fill + " };", "std::for_each(p, p + 1, F());"},
      {"int f() { return cudaMemset(p, 0, 4); } struct S { int v; S() : v(f()) {} };", "S o;"},
  };
  for (const auto& [definitions, call] : cases) {
    CAPTURE(definitions);
    CHECK(outline(definitions, call) == "5:warning:behaviour-differs");
  }
  CHECK(outline(layers, "layer->A::run();") == "");
  CHECK(outline("std::function<void(int)> a = [](int) " + fill + "; std::function<void()> b;",
                "b();") == "");
}

TEST_CASE("a guard that is moved out of its function keeps the capture open") {
  CHECK(portText(R"(#include <utility>
struct Guard { Guard(cudaStream_t s) { cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); }
               Guard(Guard&&); ~Guard(); };
Guard capture(cudaStream_t s) { Guard guard(s); return std::move(guard); }
void step(cudaStream_t stream, int* values) {
  const Guard guard = capture(stream);
  cudaMemset(values, 0, 4);
}
)")
            .outline() == "7:warning:behaviour-differs");
}

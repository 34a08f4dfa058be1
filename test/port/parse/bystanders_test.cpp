#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;
using namespace hipwright::test;

namespace {

const std::string marks = R"(#pragma once
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif
#if LIBRARY_COMPILER == 7
#define API __host__ __device__
#else
#define API
#endif
)";

struct Outcome {
  Ported ported;
  std::set<std::string> parsed;
};

Outcome portWithLibrary(Files files) {
  files["marks.h"] = marks;
  files["a.cpp"] = "#include \"marks.h\"\nAPI int first() { return 1; }\n";
  Outcome outcome;
  PortRequest request;
  request.work.onParsed = [&](size_t, size_t, const std::string& path) {
    outcome.parsed.insert(fs::path(path).filename());
  };
  outcome.ported = portFiles(files, request);
  return outcome;
}

} // namespace

TEST_CASE("of the host units that only reach marks for nvcc, one is parsed") {
  const std::string include = "#include \"marks.h\"\n";
  const Outcome outcome = portWithLibrary({
      {"idle.cpp", include + "API int next(Range r) { return r.max() + lib::min(1, 2); }\n"},
      {"calls.cpp",
       include + "#ifdef WITH_GPU\nvoid wait() { cudaDeviceSynchronize(); }\n#endif\n"},
      {"kernel.cu", include + "API int last() { return 3; }\n"},
  });
  CHECK(outcome.parsed == std::set<std::string>{"a.cpp", "calls.cpp", "kernel.cu"});
}

TEST_CASE("a host unit is parsed for a word of its own that is spelled like CUDA's") {
  const std::string own =
      "#include \"marks.h\"\nstruct __half2_raw {};\nint half2 = __hadd_rn(1);\n";
  const Outcome outcome = portWithLibrary({{"own.cpp", own}});
  CHECK(outcome.parsed.contains("own.cpp"));
  CHECK(outcome.ported.files.at("own.cpp").find("struct __half2_raw {};") != std::string::npos);
}

TEST_CASE("a host unit's types still object to an edit of a template that it shares") {
  const Outcome outcome = portWithLibrary({
      {"scale.h", "#include \"marks.h\"\n"
                  "template <class V> API V scale(V v, double s) { return v * s; }\n"},
      {"kernel.cu",
       "#define LIBRARY_COMPILER 7\n__device__ float3 operator*(float3 v, float s);\n"
       "#include \"scale.h\"\n__global__ void k(float3* v) { *v = scale(*v, 0.1); }\n"},
      {"precise.cpp", "#include \"scale.h\"\ndouble tenth = scale(1.0, 0.1);\n"},
  });
  CHECK(outcome.ported.outline() == "2:warning:conflicting-uses");
  CHECK(outcome.ported.files.at("scale.h").find("static_cast") == std::string::npos);
}

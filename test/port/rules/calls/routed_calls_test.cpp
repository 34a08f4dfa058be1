// Calls that go through a support header because AMD's equivalents act otherwise, and the
// neighbouring differences that can only be reported.
#include "support/environment.h"
#include "support/ported_program.h"
#include "support/porting.h"
#include "support/scoped_variable.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;
using namespace hipwright::test;

namespace {

void checkOutput(const char* name, const std::string& findings, const std::string& expected) {
  const fs::path source = sourcePath("test/port/rules/calls/programs") / name;
  CHECK(portText(readFile(source)).outline() == findings);
  const PortedProgram program(source);
  CHECK(program.originalOutput() == expected);
  CHECK(program.outputOn("gfx90a") == expected);
  const ScopedVariable rocm7("ROCM_PATH", requireRocm7().root);
  CHECK(program.outputOn("gfx1100") == expected);
}

} // namespace

TEST_CASE("layered surfaces, gathers and runs of bytes reach the texels that CUDA's do") {
  checkOutput("images.cu", "19:warning:behaviour-differs",
              R"(layers 10 11 12 20 21 22 30 31 32 40 41 42
gather 1 2 3 4 1
to 0 1 2 3 4 5 6 7 8 9 0 0
from 5 6 7 8 9
between 0 0 0 0 4 5 6 7 0 0 0 0
past the end 1
)");
}

TEST_CASE("a port gives hipRTC its options, and warns of a module that it cannot trace") {
  checkOutput("compiler.cu", "44:warning:behaviour-differs", "result 0, log [] in 1\n14321 0\n");
}

TEST_CASE("arguments that only NVIDIA's libraries take are made to fit") {
  const fs::path program = "test/port/rules/calls/programs/refused-arguments";
  checkPortRuns(program, requireRocm());
  checkPortRuns(program, requireRocm7());
}

TEST_CASE("what AMD's textures and layouts lack is reported, unless software supplies it") {
  const Ported ported = portText(R"(#include <cublasLt.h>
#include <cuda.h>
void f(cudaTextureDesc& t, CUDA_TEXTURE_DESC* d, cudaMipmappedArray_t* m, cudaExtent e) {
  t.borderColor[0] = 1;
  t.maxAnisotropy = 1;
  d->mipmapLevelBias = 1;
  t.normalizedCoords = 1;
  cudaMallocMipmappedArray(m, nullptr, e, 2);
}
unsigned flags = cudaArrayCubemap;
cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
__device__ float g(cudaTextureObject_t t, float4 d) { return texCubemapGrad<float>(t, 0, 0, 1, d, d); }
)");
  std::vector<unsigned> lines;
  for (const Finding& finding : ported.findings) {
    CHECK(finding.rule == "behaviour-differs");
    lines.push_back(finding.line);
  }
  CHECK(lines == std::vector<unsigned>{5, 6, 11});
}

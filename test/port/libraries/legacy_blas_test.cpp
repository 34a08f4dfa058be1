// The interface of cublas.h, on hipBLAS.
#include "support/environment.h"
#include "support/porting.h"

#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("each routine of cublas.h gives BLAS's result once ported") {
  requireRocm();
  const fs::path program = sourcePath("test/port/libraries/programs/legacy-blas");
  CHECK(portFiles(readFiles(program)).outline() == "");
  const ProcessResult run = runHipwright({"run", program, "--on", "cpu:gfx90a"});
  INFO(run.err);
  CHECK(run.out == readFile(program / "expected.txt"));
}

TEST_CASE("a call's arguments say which of cuBLAS's interfaces it uses, where both are included") {
  const Ported ported = portText(R"(#include <cublas.h>
#include <cublas_v2.h>
void scale(cublasHandle_t handle, float factor, float* x) {
  cublasSscal(8, factor, x, 1);
  cublasSscal(handle, 8, &factor, x, 1);
}
)",
                                 "main.c");
  CHECK(ported.outline() == "");
  CHECK_THAT(ported.files.at("main.c"), ContainsSubstring("cublasSscal(8, factor") &&
                                            ContainsSubstring("hipblasSscal(handle, 8"));
}

// Each program in test/cases shows one way in which a port goes wrong. Its port must print
// expected.txt at both wavefront widths, or link, or carry the finding in finding.txt.
#include "support/environment.h"
#include "support/porting.h"
#include "support/scoped_variable.h"

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <llvm/Support/JSON.h>

#include <set>

using namespace hipwright;
using namespace hipwright::test;

namespace {

std::set<std::string> caseNames() {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(sourcePath("test/cases")))
    names.insert(entry.path().filename());
  return names;
}

void checkVerdicts(const fs::path& original, const fs::path& port,
                   const std::map<std::string, std::string>& wanted) {
  Command command = {"verify", original, "--port", port, "--against-expected", "--format", "json"};
  for (const auto& [target, verdict] : wanted)
    command.insert(command.end(), {"--on", target});
  const ProcessResult result = runHipwright(command);
  INFO(result.out << result.err);
  llvm::Expected<llvm::json::Value> report = llvm::json::parse(result.out);
  REQUIRE(static_cast<bool>(report));
  std::map<std::string, std::string> verdicts;
  const auto& program = *report->getAsObject()->getArray("programs")->front().getAsObject();
  for (const llvm::json::Value& check : *program.getArray("checks"))
    verdicts[check.getAsObject()->getString("target")->str()] =
        check.getAsObject()->getString("verdict")->str();
  CHECK(verdicts == wanted);
}

void checkCase(const fs::path& original, bool isCompat = false) {
  const Ported ported = portFiles(readFiles(original), {.rewrite = {.isCompat = isCompat}});
  INFO(ported.outline());
  if (fs::exists(original / "finding.txt")) {
    const std::string finding = llvm::StringRef(readFile(original / "finding.txt")).trim().str();
    CHECK((" " + ported.outline() + " ").find(" " + finding + " ") != std::string::npos);
    return;
  }
  for (const Finding& finding : ported.findings)
    CHECK(finding.severity == Severity::note);

  const TemporaryFolder port;
  writeFiles(port.path(), ported.files);
  const auto check = [&](std::vector<std::string> targets) {
    if (triesEveryTarget())
      targets = {"build:gfx90a", "build:gfx1100", "cpu:gfx90a", "cpu:gfx1100"};
    std::map<std::string, std::string> wanted;
    for (const std::string& target : targets)
      wanted[target] = target.starts_with("build:") ? "built-not-run" : "match";
    checkVerdicts(original, port.path(), wanted);
  };
  // The styles share their edits, so one target shows whether the header does its part.
  if (isCompat)
    return check({"cpu:gfx90a"});
  // Each release, each width and each code generator has its turn.
  check({"cpu:gfx90a", "build:gfx1100"});
  const ScopedVariable rocm7("ROCM_PATH", requireRocm7().root);
  check({"cpu:gfx1100", "build:gfx90a"});
}

} // namespace

// In parts, which run side by side.
TEMPLATE_TEST_CASE_SIG("every case has its outcome", "", ((size_t part), part), 0, 1, 2, 3, 4, 5, 6,
                       7) {
  requireRocm();
  const std::set<std::string> names = caseNames();
  REQUIRE(names.size() >= 70);
  for (const auto& [index, name] : llvm::enumerate(names)) {
    if (index % 8 != part)
      continue;
    DYNAMIC_SECTION(name) {
      checkCase(sourcePath("test/cases") / name);
    }
    DYNAMIC_SECTION(name << " in the compat style") {
      checkCase(sourcePath("test/cases") / name, true);
    }
  }
}

TEST_CASE("other programs with the same kinds of fault port as well") {
  requireRocm();
  checkCase(sourcePath("test/port/ported/programs/second-kinds"));
}

TEST_CASE("device code can ask for the text of an error") {
  requireRocm();
  checkCase(sourcePath("test/port/ported/programs/device-errors"));
}

TEST_CASE("a template's conversions to bfloat16 round once, on the host and the device") {
  requireRocm();
  checkCase(sourcePath("test/port/ported/programs/bfloat16-in-templates"));
}

TEST_CASE("what nvcc lets pass keeps its result") {
  requireRocm();
  requireCuda();
  for (const char* name : {"leniency", "clang-refuses", "own-functions", "taken-names",
                           "compound-assignments", "macro-operators", "marks-by-pass"}) {
    DYNAMIC_SECTION(name) {
      const fs::path original = sourcePath("test/port/ported/programs") / name;
      checkCase(original);
      const ProcessResult run = runHipwright({"run", original, "--on", "cpu:sm_80"});
      INFO(run.err);
      CHECK(run.out == readFile(original / "expected.txt"));
    }
  }
}

TEST_CASE("the original of the cuBLAS case prints what its port must") {
  requireCuda();
  const fs::path original = sourcePath("test/cases/cublas-gemm-ex");
  const ProcessResult run = runHipwright({"run", original, "--on", "cpu:sm_80"});
  INFO(run.err);
  CHECK(run.out == readFile(original / "expected.txt"));
}

TEST_CASE("calls whose equivalents take other arguments are made to fit") {
  requireRocm();
  const fs::path original = sourcePath("test/port/ported/programs/library-calls");
  const Ported ported = portFiles(readFiles(original));
  CHECK(ported.outline() == "8:warning:hip-build-option 38:warning:guard-macro");
  const TemporaryFolder port;
  writeFiles(port.path(), ported.files);
  checkVerdicts(original, port.path(), {{"build:gfx90a", "built-not-run"}});
}

TEST_CASE("a C file that calls the runtime compiles as C with no added flag") {
  const RocmKit rocm = requireRocm();
  const TemporaryFolder port;
  writeFiles(port.path(), portText(R"(#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <curand.h>
int prepare(void** pinned, cublasHandle_t* blas, curandGenerator_t* random) {
  struct cudaDeviceProp properties;
  enum cudaError status = cudaGetDeviceProperties(&properties, 0);
  dim3 grid = {1, 1, 1};
  cudaMallocHost(pinned, grid.x);
  cublasCreate(blas);
  curandCreateGenerator(random, CURAND_RNG_PSEUDO_DEFAULT);
  return status != cudaSuccess;
}
)",
                                   "prepare.c")
                              .files);
  const ProcessResult result =
      runProcess({requireClang(), "-x", "c", "-idirafter", rocm.root / "include", "-Werror", "-c",
                  port / "prepare.c", "-o", port / "prepare.o"});
  INFO(result.err);
  CHECK(result.status == 0);
}

TEST_CASE("hipCUB's warps get the 32 lanes that warpSize gets in a file that was only renamed") {
  const std::string body = portText(R"(#include <hipcub/hipcub.hpp>
using Sum = hipcub::WarpReduce<int>;
using namespace hipcub;
using Scan = WarpScan<int>;
__device__ int f() { return hipcub::LaneId() + warpSize; })")
                               .body();
  CHECK(body.find("hipcub::WarpReduce<int, 32>") != std::string::npos);
  CHECK(body.find(" WarpScan<int, 32>") != std::string::npos);
  CHECK(body.find("hipwright::LaneId() + hipwright::warpSize") != std::string::npos);
}

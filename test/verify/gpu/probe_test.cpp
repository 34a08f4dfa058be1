// Programs that the real compilers built, with the probe between them and a mock runtime.
#include "support/mock_gpus.h"
#include "verify/build/build_flags.h"
#include "verify/build/builder.h"
#include "verify/gpu/probe.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

using namespace hipwright;
using namespace hipwright::test;
using namespace hipwright::verify;
using Catch::Approx;
using gpu::ProbeMode;

TEST_CASE("the probe counts and times launches") {
  const Vendor vendor = GENERATE(Vendor::nvidia, Vendor::amd);
  const bool isNvidia = vendor == Vendor::nvidia;
  INFO(vendorName(vendor));
  const MockGpus mocks;
  const Kits kits = Kits::find();
  const TemporaryFolder folder;
  const Subject subject = withPort(discoverPrograms(launchesProgram()).programs.front(),
                                   {.rocm = kits.rocm->version, .scratch = folder.path()});
  const Build build = buildProgram(
      {subject, {Mode::gpu, vendor, isNvidia ? "sm_80" : "gfx90a"}, {}, folder / "build"}, kits);
  INFO(build.result.log);
  REQUIRE(build.result.built());

  const fs::path probe = isNvidia ? gpu::compileProbe(*kits.cuda, folder.path())
                                  : gpu::compileProbe(*kits.rocm, folder.path());
  ProcessResult last;
  const auto run = [&](const std::string& way, ProbeMode mode, const std::string& setting) {
    fs::remove(folder / "log");
    Command command = gpu::probeEnvironment(probe, mode, folder / "log");
    command.insert(command.begin(), {"env", setting});
    command.insert(command.end(), {build.executable, way});
    last = runProcess(command);
    INFO(way << ": " << last.err);
    CHECK(last.status == 0);
    return gpu::readProbeLog(folder / "log");
  };
  const auto time = [&](const char* way) { return run(way, ProbeMode::time, mocks.variable()); };
  const auto count = [&](const char* way) { return run(way, ProbeMode::count, mocks.variable()); };
  const double block = isNvidia ? 1e-6 : 2e-6;

  // Loading a kernel takes the mock 50 ms, which must not be counted.
  for (const char* way : {"plain", "reset"}) {
    gpu::ProbeLog log = time(way);
    CHECK(log.launches() == 1001);
    CHECK(log.kernels["scale<float2>"].seconds == Approx(300 * block));
    CHECK(log.kernels["shift"].timed == 1000);
    CHECK(log.kernels["shift"].seconds == Approx(2000 * block));
  }
  CHECK(count("plain").kernels["shift"].timed == 0);

  gpu::ProbeLog log = time("graph");
  CHECK(log.kernels["scale<float2>"].launches == 1);
  CHECK(log.kernels["(graphs)"].launches == 2);
  CHECK(log.kernels["(graphs)"].seconds == Approx(140 * block));

  // One stream is destroyed while its kernel runs.
  log = time("streams");
  CHECK(log.kernels["scale<float2>"].launches == 3);
  CHECK(log.kernels["scale<float2>"].timed == 2);
  CHECK(log.kernels["shift"].timed == 1000);

  log = count("refused");
  CHECK(last.out == "a launch failed\n");
  CHECK(log.launches() == 1);
  CHECK(log.kernels["shift"].failure == 9);

  CHECK(count("fault").fault == "illegalAddress");
  CHECK(count("abrupt").kernels.size() == 2);
  CHECK(count("none").attached);
  CHECK(count("none").launches() == 0);

  if (isNvidia) {
    // CUDA's real runtime, with no device to launch on.
    log = run("plain", ProbeMode::time, "CUDA_VISIBLE_DEVICES=-1");
    CHECK(last.out == "a launch failed\n");
    CHECK(log.attached);
    CHECK(log.launches() == 0);
  }
}

TEST_CASE("the probe sees launches with a configuration, and cooperative ones of modules") {
  const TemporaryFolder folder;
  const auto run = [&](const fs::path& kit, const char* define, const char* mock,
                       const fs::path& probe) {
    const fs::path programs = sourcePath("test/verify/gpu/programs");
    const Command compiler = {"cc", define, "-I", kit / "include", "-o"};
    const fs::path library = folder / (std::string(mock) + ".so");
    Command command = gpu::probeEnvironment(probe, ProbeMode::time, folder / mock);
    command.insert(command.begin(), "env");
    command.push_back(folder / "program");
    for (const Command& step :
         {joined({compiler, {library, "-shared", "-fPIC", programs / mock}}),
          joined({compiler, {folder / "program", programs / "other_launches.c", library}}),
          command}) {
      const ProcessResult result = runProcess(step);
      INFO(result.err);
      REQUIRE(result.status == 0);
    }
    return gpu::readProbeLog(folder / mock);
  };
  const CudaToolkit cuda = requireCuda();
  CHECK(run(cuda.root, "-DCUDA", "mock_driver.c", gpu::compileProbe(cuda, folder.path()))
            .launches() == 2);
  const RocmKit rocm = requireRocm7();
  gpu::ProbeLog log = run(rocm.root, "-D__HIP_PLATFORM_AMD__", "mock_runtime.c",
                          gpu::compileProbe(rocm, folder.path()));
  CHECK(log.launches() == 3);
  CHECK(log.kernels["(unnamed)"].seconds == Approx(6e-6));
  CHECK(log.kernels["(modules)"].seconds == Approx(24e-6));
}

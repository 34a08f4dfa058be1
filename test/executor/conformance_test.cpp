// The programs hold the checks, against values that they calculate on the host.
#include "built_program.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::executor;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("warp operations match a scalar model under divergence") {
  const std::string architecture = GENERATE("gfx90a", "gfx1100", "sm_80");
  INFO(architecture);
  BuiltProgram({{"warp_operations.cu"}, {}, architecture}).checkPasses(200'000);
}

TEST_CASE("AMD's own instructions match a scalar model") {
  const std::string architecture = GENERATE("gfx90a", "gfx1100", "gfx1201");
  INFO(architecture);
  BuiltProgram({{"amd_instructions.hip"}, {}, architecture}).checkPasses(900);
}

TEST_CASE("matrix instructions give the bits that were recorded on GPUs") {
  const auto [architecture, recordings] = GENERATE(table<std::string, long>(
      {{"sm_80", 11}, {"sm_89", 2}, {"sm_90", 6}, {"gfx942", 11}, {"gfx1100", 6}, {"gfx1201", 5}}));
  INFO(architecture);
  constexpr long checkedCalls = 5;
  BuiltProgram({{"recorded_products.cu"}, {}, architecture}).checkPasses(checkedCalls + recordings);
}

TEST_CASE("kernels have shared memory, atomics, symbols, groups and mathematics") {
  const std::string architecture = GENERATE("gfx90a", "gfx1100", "sm_80");
  INFO(architecture);
  BuiltProgram({{"device_language.cu"}, {}, architecture}).checkPasses(10'000);
}

TEST_CASE("threads keep their values across barriers, and may leave between them") {
  const std::string architecture = GENERATE("gfx90a", "sm_80");
  INFO(architecture);
  BuiltProgram({{"barriers.cu"}, {}, architecture}).checkPasses(8'000);
}

TEST_CASE("unoptimised HIP runs too") {
  BuiltProgram({{"device_language.cu"}, {"-O0"}, "gfx90a"}).checkPasses(10'000);
}

TEST_CASE("the runtime API keeps its promises") {
  const std::string architecture = GENERATE("gfx90a", "sm_80");
  INFO(architecture);
  BuiltProgram({{"runtime_api.cu"}, {}, architecture}).checkPasses(120);
}

TEST_CASE("the vendors' parallel algorithms match the standard library's") {
  const std::string architecture = GENERATE("gfx90a", "gfx1100", "sm_80");
  INFO(architecture);
  BuiltProgram({{"libraries.cu"}, {}, architecture}).checkPasses(12);
}

TEST_CASE("device code calls across units, which keep their own static names") {
  const std::vector<fs::path> sources = {"units/main.cu", "units/other.cu", "units/count.c"};
  BuiltProgram({sources, {"-fgpu-rdc"}, "gfx90a"}).checkPasses(5);
  BuiltProgram({sources, {"-rdc=true"}, "sm_80"}).checkPasses(5);
}

TEST_CASE("code that leans on lockstep runs when that is asked for") {
  CHECK(BuiltProgram({{"lockstep.hip"}, {}, "gfx90a"}).run().status == 1);
  BuiltProgram({.sources = {"lockstep.hip"}, .architecture = "gfx90a", .code = {.lockstep = true}})
      .checkPasses(32);
}

TEST_CASE("a program that is wrong fails to build, with the tool's message") {
  const TemporaryFolder folder;
  const auto [source, message] = GENERATE(table<std::string, std::string>({
      {"int main() { return undeclared; }", "undeclared identifier"},
      {"int missing(); int main() { return missing(); }", "undefined symbol: missing()"},
  }));
  writeFile(folder / "main.hip", source);
  const BuildResult result = buildForCpu({{folder / "main.hip"}, {}, "gfx90a", folder / "program"});
  CHECK(result.status == BuildStatus::failed);
  CHECK_THAT(result.log, ContainsSubstring(message));
}

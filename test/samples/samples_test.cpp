// One `verify` of each sample makes every build that the checks need, once.
#include "support/environment.h"
#include "support/scoped_variable.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/Support/JSON.h>

#include <map>
#include <set>

using namespace hipwright;

namespace {

using Verdicts = std::map<std::string, std::string>;

/// ROCm's libraries no longer support the oldest GPUs.
const std::set<std::string> usesLibraries = {"cub-row-medians", "cublas-gram-matrix"};

/// The samples take turns at the GPUs.
Verdicts requiredVerdicts(const std::string& sample, size_t turn) {
  std::vector<std::string> gpus = {"gfx90a", "gfx942", "gfx906", "gfx1100"};
  if (!usesLibraries.contains(sample))
    gpus.insert(gpus.end(), {"gfx803", "gfx900"});
  Verdicts verdicts;
  for (const auto& [index, gpu] : llvm::enumerate(gpus))
    if (index % 2 == turn % 2 || test::triesEveryTarget())
      verdicts["build:" + gpu] = "built-not-run";
  verdicts.insert({{"cpu:sm_80", "reference"}, {"cpu:gfx90a", "match"}, {"cpu:gfx1100", "match"}});
  return verdicts;
}

void checkSample(const fs::path& folder, const Verdicts& required) {
  const std::string name = folder.filename();
  const TemporaryFolder kept;
  Command command = {"verify", folder, "--format", "json", "--keep", kept.path()};
  for (const auto& [target, verdict] : required)
    command.insert(command.end(), {"--on", target});
  const ProcessResult result = test::runHipwright(command);
  INFO(result.out << result.err);
  CHECK(result.status == 0);

  auto report = llvm::json::parse(result.out);
  REQUIRE(static_cast<bool>(report));
  const auto& program = *report->getAsObject()->getArray("programs")->front().getAsObject();
  Verdicts verdicts;
  for (const llvm::json::Value& value : *program.getArray("checks")) {
    const llvm::json::Object& check = *value.getAsObject();
    verdicts[check.getString("target")->str()] = check.getString("verdict")->str();
    // cuDNN's calls are compared by their results, and are all that its sample launches.
    if (check.getString("verdict") == "match" && name != "cudnn-layer")
      CHECK(check.getInteger("launchesCompared") == check.getInteger("launches"));
  }
  CHECK(verdicts == required);

  // `verify` allows a tolerance; the original must print its expected output to the byte.
  CHECK(readFile(kept / name / "cpu-sm_80/run-1/stdout") == readFile(folder / "expected.txt"));
}

} // namespace

TEST_CASE("every sample links for AMD's GPUs, and its port matches") {
  test::requireCuda();
  test::requireRocm();
  std::set<fs::path> samples(fs::directory_iterator(test::sourcePath("samples")), {});
  samples.erase(test::sourcePath("samples/python")); // test/python has those.
  REQUIRE(samples.size() >= 12);
  for (const auto& [turn, folder] : llvm::enumerate(samples)) {
    DYNAMIC_SECTION(folder.filename().string()) {
      checkSample(folder, requiredVerdicts(folder.filename(), turn));
    }
  }
}

TEST_CASE("the port of every sample of a library from outside the toolkit matches") {
  test::requireCuda();
  test::requireRocm();
  const fs::path nvml = cacheFolder() / "nvml/targets/x86_64-linux/include";
  const fs::path cudnn = cacheFolder() / "cudnn/include";
  if (!(fs::exists(nvml) && fs::exists(cudnn)) && !std::getenv("CI"))
    SKIP("nvml.h or cudnn.h was not found");
  const test::ScopedVariable path("CPATH", nvml.string() + ":" + cudnn.string());
  for (const fs::path& folder : fs::directory_iterator(test::sourcePath("library-samples")))
    checkSample(folder, {{"cpu:sm_80", "reference"}, {"cpu:gfx942", "match"}});
}

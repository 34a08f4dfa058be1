#include "support/ported_program.h"

#include "executor/build.h"
#include "executor/run_report.h"
#include "executor/steps/modules.h"
#include "support/environment.h"
#include "support/porting.h"
#include "support/scoped_variable.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string outputOf(const executor::BuildResult& build, const fs::path& program,
                     const executor::CpuTarget& target) {
  INFO(build.log << build.unsupported);
  REQUIRE(build.built());
  Command command = executor::environmentFor({.threads = 1});
  llvm::append_range(command, executor::moduleEnvironment(hipwrightProgram(), target));
  command.insert(command.begin(), {"timeout", "300", "env"});
  command.push_back(program);
  const ProcessResult result = runProcess(command);
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

/// The lines of `actual` that are not as `expected` has them, each after its counterpart.
std::string differences(llvm::StringRef expected, llvm::StringRef actual) {
  std::string text;
  while (!expected.empty() || !actual.empty()) {
    const auto [wanted, restWanted] = expected.split('\n');
    const auto [found, restFound] = actual.split('\n');
    if (wanted != found)
      text += "-" + wanted.str() + "\n+" + found.str() + "\n";
    expected = restWanted;
    actual = restFound;
  }
  return text;
}

} // namespace

PortedProgram::PortedProgram(const fs::path& source, PortRequest request) : original_(source) {
  request.input.paths = {source};
  for (const fs::directory_entry& entry : fs::directory_iterator(source.parent_path()))
    if (entry.path().extension() == ".h")
      request.input.paths.push_back(entry.path());
  request.output.folder = folder_ / "port";
  findings_ = port(request).findings;
}

std::string PortedProgram::secondPort() const {
  return port({.input = {{folder_ / "port"}}, .output = {Destination::diff}}).text;
}

std::string PortedProgram::originalOutput() const {
  const fs::path program = folder_ / "original";
  return outputOf(executor::buildCudaProgram({{original_}, {}, "sm_80", program}, requireCuda()),
                  program, {requireCuda(), "sm_80"});
}

std::string PortedProgram::outputOn(const std::string& architecture, const Command& flags) const {
  const fs::path program = folder_ / architecture;
  return outputOf(
      executor::buildHipProgram({{source()}, flags, architecture, program}, requireRocm()), program,
      {requireRocm(), architecture});
}

std::string checkSameEverywhere(const fs::path& source, const std::string& warnings) {
  const PortedProgram program(source);
  std::string found;
  for (const Finding& finding : program.findings())
    if (finding.severity != Severity::note)
      found += std::to_string(finding.line) + ":" + finding.rule + " ";
  CHECK(found == warnings);
  CHECK(program.secondPort().empty());
  const std::string expected = program.originalOutput();
  for (const char* architecture : {"gfx90a", "gfx1100"}) {
    const std::string differing = differences(expected, program.outputOn(architecture));
    INFO(architecture << '\n' << differing);
    CHECK(differing.empty());
  }
  return expected;
}

std::string checkProgram(const char* name) {
  const std::string output = checkSameEverywhere(sourcePath("test/port/rules/programs") / name);
  CHECK_THAT(output, ContainsSubstring("agrees") && !ContainsSubstring("DISAGREES"));
  return output;
}

void checkPortRuns(const fs::path& folder, const RocmKit& rocm) {
  const fs::path original = sourcePath(folder);
  const Ported ported = portFiles(readFiles(original));
  INFO(ported.outline());
  for (const Finding& finding : ported.findings)
    CHECK(finding.severity == Severity::note);
  const TemporaryFolder port;
  writeFiles(port.path(), ported.files);
  const ScopedVariable path("ROCM_PATH", rocm.root);
  const ProcessResult result = runHipwright(
      {"verify", original, "--port", port.path(), "--against-expected", "--on", "cpu:gfx90a"});
  INFO(result.out << result.err);
  CHECK(result.status == 0);
}

} // namespace hipwright::test

// Each mistake of programs/mistakes must be seen, and blamed on the side that makes it.
#include "support/environment.h"
#include "verify/compare/program_verdicts.h"
#include "verify/report/wording.h"
#include "verify/run/cpu_runs.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::verify;
using Catch::Matchers::ContainsSubstring;

namespace {

const fs::path& source() {
  static const fs::path path = test::sourcePath("test/verify/programs/mistakes/main.cu");
  return path;
}

std::string lineMarked(const std::string& marker) {
  const std::string text = readFile(source());
  const size_t at = text.find("// at: " + marker + "\n");
  REQUIRE(at != std::string::npos);
  return fmt::format("main.cu:{}:", 1 + std::ranges::count(text.substr(0, at), '\n'));
}

struct Outcome {
  Verdict verdict;
  std::string ofOriginal;
  std::string ofPort;
  Check port;
};

class Mistakes {
public:
  explicit Mistakes(const Command& portFlags = {}) {
    original_ = built({{source()}, {}, "sm_80", folder_ / "original" / "program"});
    port_ = built({{source()}, portFlags, "gfx90a", folder_ / "port" / "program"});
  }

  Outcome verify(const std::string& scenario, const std::string& who, double seconds = 60) {
    Program program{.name = "mistakes", .folder = source().parent_path()};
    program.settings.arguments = {scenario, who};
    program.settings.limits.seconds = seconds;
    const std::vector targets = {parseTarget("cpu:sm_80"), parseTarget("cpu:gfx90a")};
    const TemporaryFolder scratch;
    std::vector<Trial> trials(2);
    runOnCpu({program, targets[0], original_}, Runs::compared, scratch / "original", trials[0],
             false);
    runOnCpu({program, targets[1], port_}, Runs::compared, scratch / "port", trials[1], true);
    const Trial* const port = &trials[1];
    explainDifferences({program, targets[0], original_}, scratch / "original", trials[0],
                       {&port, 1}, [&](BuildVariant variant) -> const Build* {
                         if (variant != BuildVariant::otherRoundings)
                           return nullptr;
                         if (!rounded_)
                           rounded_ = built({{source()},
                                             {},
                                             "sm_80",
                                             folder_ / "rounded" / "program",
                                             {.otherRoundings = true}});
                         return &*rounded_;
                       });
    const ProgramResult result = compareTrials(program, targets, trials, std::nullopt);
    const auto text = [](const Check& check) { return llvm::join(explanationLines(check), "\n"); };
    UNSCOPED_INFO(scenario << ", " << who << "\n"
                           << text(result.checks[0]) << "\n"
                           << text(result.checks[1]));
    return {result.verdict(), text(result.checks[0]), text(result.checks[1]), result.checks[1]};
  }

private:
  static Build built(const executor::BuildRequest& request) {
    fs::create_directories(request.output.parent_path());
    Build build{.result = request.architecture == "sm_80"
                              ? buildCudaProgram(request, test::requireCuda())
                              : buildHipProgram(request, test::requireRocm()),
                .executable = request.output,
                .codeFolder = source().parent_path()};
    INFO(build.result.log);
    REQUIRE(build.result.built());
    return build;
  }

  TemporaryFolder folder_;
  Build original_;
  Build port_;
  std::optional<Build> rounded_;
};

struct Expected {
  std::string scenario;
  Verdict verdict;
  std::string said;
};

void checkHazards(Mistakes& mistakes) {
  const Expected hazards[] = {{"unwritten", Verdict::mismatch, lineMarked("unwritten")},
                              {"shared", Verdict::mismatch, "never wrote"},
                              {"wait", Verdict::scheduleDependent, lineMarked("wait")},
                              {"streams", Verdict::scheduleDependent, lineMarked("streams")},
                              {"write-past", Verdict::crashed, lineMarked("set")},
                              {"read-past", Verdict::crashed, lineMarked("read")},
                              {"table", Verdict::crashed, lineMarked("table")},
                              {"local", Verdict::crashed, lineMarked("local")},
                              {"host", Verdict::crashed, lineMarked("host")}};
  for (const auto& [scenario, verdict, said] : hazards) {
    const Outcome right = mistakes.verify(scenario, "nobody");
    CHECK((right.verdict == Verdict::match && right.ofOriginal.empty() && right.ofPort.empty()));
    const Outcome wrong = mistakes.verify(scenario, "port");
    CHECK(wrong.verdict == verdict);
    CHECK_THAT(wrong.ofPort, ContainsSubstring(said));
    const Outcome inherited = mistakes.verify(scenario, "both");
    CHECK(inherited.verdict == Verdict::match);
    CHECK_THAT(inherited.ofOriginal,
               ContainsSubstring("the original's") && ContainsSubstring(said));
  }
}

void checkResults(Mistakes& mistakes) {
  const Expected results[] = {{"stderr", Verdict::mismatch, "standard error differs"},
                              {"file", Verdict::mismatch, "file result.txt differs"},
                              {"timed", Verdict::mismatch, "standard output differs"},
                              {"seeded", Verdict::mismatch, "standard output differs"},
                              {"atomics", Verdict::mismatch, "kernel addAll"},
                              {"cancel", Verdict::mismatch, "kernel cancel"},
                              {"arena", Verdict::mismatch, "kernel fade"},
                              {"queue", Verdict::mismatch, "they are other values"},
                              {"repeats", Verdict::mismatch, "(launch 3001)"}};
  for (const auto& [scenario, verdict, said] : results) {
    CHECK(mistakes.verify(scenario, "nobody").verdict == Verdict::match);
    const Outcome wrong = mistakes.verify(scenario, "port");
    CHECK(wrong.verdict == verdict);
    CHECK_THAT(wrong.ofPort, ContainsSubstring(said));
  }
  CHECK_THAT(mistakes.verify("timed", "nobody").ofPort,
             ContainsSubstring("left out of standard output, line 1"));
  CHECK_THAT(mistakes.verify("cancel", "nobody").ofPort, ContainsSubstring("rounded otherwise"));
  CHECK_THAT(mistakes.verify("residue", "nobody").ofPort, ContainsSubstring("rounded otherwise"));
  CHECK(mistakes.verify("residue", "port").verdict == Verdict::mismatch);
  CHECK(mistakes.verify("repeats", "nobody").port.launchesSkipped == 3998);
  CHECK(mistakes.verify("no-kernel", "both").verdict == Verdict::noKernel);
  CHECK(mistakes.verify("subnormal", "nobody").verdict == Verdict::match);
}

} // namespace

TEST_CASE("no mistake of a port is called a match, and none of the original's is held against it") {
  Mistakes mistakes;
  checkHazards(mistakes);
  checkResults(mistakes);

  const Outcome endless = mistakes.verify("endless", "nobody", 1);
  CHECK(endless.verdict == Verdict::partlyCompared);
  CHECK(endless.port.launchesCompared > 0);
  CHECK(endless.port.coverage.compared == 1);
  CHECK(llvm::is_contained(endless.port.coverage.neverRan, "fade"));
  const Outcome huge = mistakes.verify("huge", "nobody", 6);
  CHECK(huge.verdict == Verdict::partlyCompared);
  CHECK_THAT(huge.ofPort, ContainsSubstring("of 1048576 blocks of churn"));
  CHECK(mistakes.verify("endless", "port", 1).verdict == Verdict::mismatch);
}

TEST_CASE("a port that flushes subnormal numbers is no match") {
  CHECK(Mistakes({"-fgpu-flush-denormals-to-zero"}).verify("subnormal", "nobody").verdict ==
        Verdict::mismatch);
}

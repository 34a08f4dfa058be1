#include "snapshots.h"
#include "verify/judge.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;
using namespace hipwright::verify;
using executor::LaneOrder;

namespace {

Execution printing(const std::string& text, int status = 0) {
  return {.process = {.status = status, .out = text}};
}

Execution ending(Ending how) {
  return {.process = {.ending = how, .out = "42"}};
}

Runner giving(const Execution& forward, const Execution& reverse) {
  return [=](LaneOrder order) { return order == LaneOrder::Forward ? forward : reverse; };
}

Runner always(const Execution& run) {
  return giving(run, run);
}

Verdict ofOriginal(const Runner& run, const Program& program = {}) {
  Check check;
  const bool isReference = judgeOriginal(program, run, check).has_value();
  CHECK(isReference == (check.verdict == Verdict::Reference));
  return check.verdict;
}

Verdict ofPort(const Runner& run, const Execution& original = printing("42"),
               const Program& program = {}) {
  Check check;
  judgeAgainst({original}, program, run, check);
  return check.verdict;
}

Conclusion conclusionOf(Verdict original, Verdict port, const std::vector<Finding>& findings = {}) {
  const std::vector<Check> checks = {{parseTarget("cpu:sm_80"), original},
                                     {parseTarget("cpu:gfx90a"), port}};
  return conclude({ProgramResult{.findings = findings, .checks = checks}});
}

} // namespace

TEST_CASE("a port matches only if it does in both lane orders") {
  CHECK(ofPort(always(printing("42"))) == Verdict::Match);
  CHECK(ofPort(always(printing("42", 1))) == Verdict::Mismatch);
  CHECK(ofPort(giving(printing("1"), printing("2"))) == Verdict::Mismatch);
  CHECK(ofPort(giving(printing("42"), printing("2"))) == Verdict::ScheduleDependent);
  CHECK(ofPort(giving(printing("1"), printing("42"))) == Verdict::ScheduleDependent);
  CHECK(ofPort(giving(printing("42"), ending(Ending::Signalled))) == Verdict::ScheduleDependent);
  CHECK(ofPort(giving(printing("42"), ending(Ending::TimeLimit))) == Verdict::TimedOut);
}

TEST_CASE("the right output does not excuse a run that was stopped") {
  CHECK(ofPort(always(ending(Ending::Signalled))) == Verdict::Crashed);
  CHECK(ofPort(always(ending(Ending::MemoryLimit))) == Verdict::Crashed);
  CHECK(ofPort(always(ending(Ending::OutputLimit))) == Verdict::Crashed);
  Execution faulted = printing("42");
  faulted.memory.report.fault = {.kind = executor::FaultKind::Assertion};
  CHECK(ofPort(always(faulted)) == Verdict::Crashed);
}

TEST_CASE("an original must be sound to be a reference") {
  CHECK(ofOriginal(always(printing("42"))) == Verdict::Reference);
  CHECK(ofOriginal(always(printing("usage", 1))) == Verdict::FaultInOriginal);
  CHECK(ofOriginal(always(printing("", 1)), {.settings = {.exitStatus = 1}}) == Verdict::Reference);
  CHECK(ofOriginal(always(printing("42")), {.settings = {.outputs = {{"never-written"}}}}) ==
        Verdict::FaultInOriginal);
  CHECK(ofOriginal(giving(printing("1"), printing("2"))) == Verdict::ScheduleDependent);

  int clock = 0;
  const Runner timed = [&](LaneOrder) { return printing("took " + std::to_string(++clock)); };
  CHECK(ofOriginal(timed) == Verdict::FaultInOriginal);
  CHECK(ofOriginal(timed, {.settings = {.text = {.ignore = {"took"}}}}) == Verdict::Reference);
}

TEST_CASE("an original must print its own recorded output") {
  const TemporaryFolder folder;
  writeFile(folder / "expected.txt", "42\n");
  const Program program{.folder = folder.path(), .settings = {.expected = "expected.txt"}};
  CHECK(ofOriginal(always(printing("42\n")), program) == Verdict::Reference);
  CHECK(ofOriginal(always(printing("41\n")), program) == Verdict::FaultInOriginal);
}

TEST_CASE("output files compare as text, as bytes or as the floats they are said to be") {
  const auto verdictFor = [](const std::string& expected, const std::string& actual,
                             const std::optional<ElementType>& type = std::nullopt) {
    const TemporaryFolder original, port;
    writeFile(original / "out", expected);
    if (!actual.empty())
      writeFile(port / "out", actual);
    return ofPort(always({.folder = port.path()}), {.folder = original.path()},
                  {.settings = {.outputs = {{"out", type}}}});
  };
  CHECK(verdictFor("1.000000\n", "1.000001\n") == Verdict::Match);
  CHECK(verdictFor("1.000000\n", "1.1\n") == Verdict::Mismatch);
  CHECK(verdictFor("1.000000\n", "") == Verdict::Mismatch);

  const std::string one = test::bytesOf<float>({1});
  const std::string nearlyOne = test::bytesOf<float>({1.0000001f});
  const ElementType floats = ElementType::floating(Precision::Single);
  CHECK(verdictFor(one, nearlyOne) == Verdict::Mismatch);
  CHECK(verdictFor(one, nearlyOne, floats) == Verdict::Match);
  CHECK(verdictFor(one, one + one, floats) == Verdict::Mismatch);
}

TEST_CASE("only matches and builds with no error finding are a success") {
  using enum Verdict;
  CHECK(conclusionOf(Reference, Match, {{.severity = Severity::warning}}) == Conclusion::Verified);
  CHECK(conclusionOf(BuiltNotRun, BuiltNotRun) == Conclusion::Verified);
  CHECK(conclusionOf(Reference, Match, {{.severity = Severity::error}}) == Conclusion::Refuted);
  CHECK(conclusionOf(Reference, TimedOut) == Conclusion::Refuted);
  CHECK(conclusionOf(Reference, Unsupported) == Conclusion::Unchecked);
  CHECK(conclusionOf(BuildFailed, BuiltNotRun) == Conclusion::Unchecked);
}

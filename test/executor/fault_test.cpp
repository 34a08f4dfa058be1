// One build of programs/faults.cu serves all the checks for an architecture.
#include "built_program.h"
#include "executor/snapshot.h"
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include <cstring>

using namespace hipwright;
using namespace hipwright::executor;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

struct ExpectedFault {
  std::string scenario;
  FaultKind kind;
  std::string kernel;
  std::string message;
  std::string marker; ///< Of the line, if one can be known.
};

unsigned lineMarked(const std::string& marker) {
  const std::string source = readFile(sourcePath("test/executor/programs/faults.cu"));
  const size_t at = source.find("// at: " + marker + "\n");
  REQUIRE(at != std::string::npos);
  return 1 + std::ranges::count(source.substr(0, at), '\n');
}

Outcome checkFault(const BuiltProgram& program, const ExpectedFault& expected) {
  INFO(expected.scenario);
  Outcome outcome = program.run({expected.scenario}, {.threads = 1});
  CHECK(outcome.out.starts_with("started\n"));
  REQUIRE(outcome.report.fault);
  const Fault& fault = *outcome.report.fault;
  INFO(describe(fault));
  CHECK(fault.kind == expected.kind);
  CHECK(fault.kernel == expected.kernel);
  CHECK(fault.launch == (expected.kernel.empty() ? 0 : 2));
  CHECK_THAT(fault.message, ContainsSubstring(expected.message));
  if (!expected.marker.empty()) {
    CHECK(fs::path(fault.file).filename() == "faults.cu");
    CHECK(fault.line == lineMarked(expected.marker));
  }
  return outcome;
}

void checkStops(const BuiltProgram& program, bool isAmd) {
  using enum FaultKind;
  const ExpectedFault faults[] = {
      {"overrun", overrun, "fill", "of allocation 1, which has 400 bytes", "fill"},
      {"overrun-by-one", overrun, "fill", "wrote byte 400 of allocation 1", "fill"},
      {"underrun", overrun, "fill", "wrote byte -4 of allocation 1", "fill"},
      {"overread", overrun, "readAt", "read byte 20000 of allocation 1", "read"},
      {"freed", badAccess, "readAt", "allocation 1, which has been freed", "read"},
      {"null", badAccess, "readAt", "null pointer", "read"},
      {"stack", badAccess, "overflowing", "outside its stack"},
      {"host-heap", hostPointer, "fill", "wrote host memory", "fill"},
      {"host-stack", hostPointer, "readAt", "read host memory", "read"},
      {"host-nested", hostPointer, "throughHolder", "wrote host memory", "holder"},
      {"static-shared", sharedOverrun, "staticShared", "::tile, which has 256 bytes", "static"},
      {"dynamic-shared", sharedOverrun, "dynamicShared",
       "thread (32,0,0) of block (0,0,0) wrote byte 128 of dynamic shared memory", "dynamic"},
      {"flag", deadlock, "waitForFlag", "no other thread can change", "flag"},
      isAmd ? ExpectedFault{"lock", deadlock, "warpLock", "the rest of its wavefront", "lock"}
            : ExpectedFault{"mask", deadlock, "missingLanes", "lanes of its mask", "mask"},
      {"matrix", unsupported, "matrix", "a matrix instruction in a part of a"},
      {"library", unsupported, "",
       isAmd ? "miopenCreateRNNDescriptor" : "cudnnCreateRNNDescriptor"},
      {"graphics", unsupported, "", "GraphicsUnregisterResource"},
  };
  for (const ExpectedFault& fault : faults)
    CHECK(checkFault(program, fault).status == faultExitStatus);
}

void checkKernelFailures(const BuiltProgram& program, bool isAmd) {
  const Outcome asserted = checkFault(
      program, {"assert", FaultKind::assertion, "asserting", "thread (7,0,0)", "assert"});
  const Outcome trapped = checkFault(program, {"trap", FaultKind::trap, "trapping", "trapped"});
  CHECK_THAT(asserted.err, ContainsSubstring("Assertion `threadIdx.x < limit` failed"));
  CHECK(asserted.out == (isAmd ? "started\n" : "started\nstatus 710, then 710; result 0\n"));
  CHECK(trapped.out == (isAmd ? "started\n" : "started\nstatus 719, then 719; result 0\n"));
  CHECK((asserted.status != 0) == isAmd);
}

void checkInnocents(const BuiltProgram& program, bool isAmd) {
  const Outcome unused = program.run({"host-unused"});
  CHECK(unused.status == 0);
  CHECK_FALSE(unused.report.fault);
  const Outcome crash = program.run({"host-crash"});
  CHECK(crash.status != 0);
  CHECK(crash.status != faultExitStatus);
  CHECK_FALSE(crash.report.fault);
  if (!isAmd)
    CHECK(program.run({"lock"}).out.ends_with("result 32\n"));
}

void checkRacesShow(const BuiltProgram& program) {
  const auto checkOrders = [&](const std::string& scenario, int forward, int reverse) {
    INFO(scenario);
    const auto resultIn = [&](LaneOrder order) { return program.run({scenario}, {1, order}).out; };
    CHECK_THAT(resultIn(LaneOrder::forward),
               ContainsSubstring("result " + std::to_string(forward) + "\n"));
    CHECK_THAT(resultIn(LaneOrder::reverse),
               ContainsSubstring("result " + std::to_string(reverse) + "\n"));
  };
  checkOrders("lost-update", 10, 4);
  checkOrders("lost-between-blocks", 10, 1);
  checkOrders("lost-between-warps", 10, 4);
  checkOrders("ordered-warps", 10, 10);
  checkOrders("missing-barrier", 128, 1);
}

void checkPrinting(const BuiltProgram& program) {
  std::string expected = "started\nlaunched\n";
  for (const char* thread : {"0.0", "0.1", "1.0", "1.1"})
    expected += std::string(thread) + "  1.50|ab |z|-1099511627776|0xff|%\n";
  expected += "status 0, then 0; result 0\n";
  CHECK(program.run({"printf"}, {2, LaneOrder::forward}).out == expected);
  CHECK(program.run({"printf"}, {2, LaneOrder::reverse}).out == expected);
}

template <typename T>
T valueIn(const fs::path& snapshots, const Region& region, size_t index) {
  T value;
  std::memcpy(&value,
              &readExcerpt(snapshots, region, {{0, region.size}}).bytes.at(index * sizeof value),
              sizeof value);
  return value;
}

template <typename Key, typename Member>
const Region& regionWith(const LaunchRecord& launch, Member member, const Key& key) {
  const auto found = std::ranges::find(launch.regions, key, member);
  REQUIRE(found != launch.regions.end());
  return *found;
}

void checkSnapshots(const BuiltProgram& program) {
  const TemporaryFolder folder;
  const fs::path snapshots = folder / "snapshots";
  const RunReport report = program.run({"snapshots"}, {.snapshots = snapshots}).report;
  REQUIRE(report.launches.size() == 2);
  const LaunchRecord& launch = report.launches[1];
  CHECK(launch.kernel == "scaled<float>");
  CHECK(launch.block == std::array<uint32_t, 3>{4, 1, 1});
  REQUIRE(launch.hasSnapshot);

  const Region& out = regionWith(launch, &Region::parameter, 2);
  CHECK((out.allocation == 2 && out.size == 256));
  CHECK((out.changed.begin == 0 && out.changed.end == 16));
  CHECK(valueIn<float>(snapshots, out, 3) == 6);
  CHECK(runtime::kindIn(readExcerpt(snapshots, out, {{0, 4}}).shadows[0]) ==
        runtime::Stored::float32);
  CHECK(regionWith(launch, &Region::parameter, 0).stored.isEmpty());
  CHECK(
      launch.isAddress(valueIn<uint64_t>(snapshots, regionWith(launch, &Region::parameter, 1), 0)));
  CHECK_FALSE(launch.isAddress(valueIn<uint64_t>(snapshots, out, 1)));

  // With no room for its bytes, a region still has its hash.
  const RunReport limited =
      program.run({"snapshots"}, {.snapshots = folder / "none", .snapshotBytes = 1}).report;
  REQUIRE(limited.launches.size() == 2);
  CHECK(regionWith(limited.launches[1], &Region::parameter, 2).hash == out.hash);
  CHECK(regionWith(limited.launches[1], &Region::parameter, 2).stride == 0);
  CHECK(fs::file_size(folder / "none") == 0);
}

} // namespace

TEST_CASE("faults, races, printed text and snapshots are reported") {
  const std::string architecture = GENERATE("gfx90a", "sm_80");
  INFO(architecture);
  const bool isAmd = architecture != "sm_80";
  const BuiltProgram program({{"faults.cu"}, {}, architecture});
  checkStops(program, isAmd);
  checkKernelFailures(program, isAmd);
  checkInnocents(program, isAmd);
  checkRacesShow(program);
  checkPrinting(program);
  checkSnapshots(program);
}

TEST_CASE("a row that is checked as a whole hides no thread's mistake") {
  const std::string architecture = GENERATE("gfx90a", "sm_80");
  INFO(architecture);
  const BuiltProgram program({{"rows.cu"}, {}, architecture});
  program.checkPasses(3000);
  for (const LaneOrder order : {LaneOrder::forward, LaneOrder::reverse}) {
    const RunSettings settings{1, order};
    CHECK(program.run({}, settings).report.hazards.empty());
    CHECK_THAT(
        program.run({"overrun"}, settings).report.fault.value().message,
        ContainsSubstring("thread (99,0,0) of block (9,0,0) wrote byte 4000 of allocation 2"));
    CHECK_THAT(program.run({"unwritten"}, settings).report.hazards.at(0).message,
               ContainsSubstring("read byte 1204 of allocation 1"));
    CHECK_THAT(program.run({"skipped"}, settings).report.hazards.at(0).message,
               ContainsSubstring(order == LaneOrder::forward ? "read byte 3800 of allocation 2"
                                                             : "read byte 3996 of allocation 2"));
  }
}

TEST_CASE("a report that is missing, cut short or foreign is told apart") {
  const TemporaryFolder folder;
  const fs::path path = folder / "report";
  CHECK_FALSE(readRunReport(path).started);

  writeFile(path, R"({"type":"start","version":2}
{"type":"launch","launch":1,"kernel":"_ZN3cub4scanIiEEvPT_"}
{"type":"launch","lau)");
  const RunReport report = readRunReport(path);
  REQUIRE(report.launches.size() == 1);
  CHECK(report.launches[0].kernel == "cub::scan<int>");
  CHECK(report.launches[0].fromLibrary);

  writeFile(path, "{\"type\":\"start\",\"version\":3}\n");
  CHECK_THROWS_WITH(readRunReport(path), ContainsSubstring("version 2"));
  CHECK_THROWS_WITH(readExcerpt(path, {.stored = {0, 1000}}, {}), ContainsSubstring("cut short"));
}

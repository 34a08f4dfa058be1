// Holds the executor to what GPUs gave for the recorders in programs/.
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <cmath>

using namespace hipwright;
using Catch::Matchers::ContainsSubstring;
using llvm::StringRef;

namespace {

fs::path folder() {
  return test::sourcePath("test/verify/hardware");
}

std::string executed(const std::string& recorder, const Command& arguments = {}) {
  test::requireCuda();
  Command command = {"run", folder() / "programs" / (recorder + ".cu"), "--on", "cpu:sm_90", "--"};
  llvm::append_range(command, arguments);
  const ProcessResult run = test::runHipwright(command);
  INFO(run.err);
  REQUIRE(run.status == 0);
  return run.out;
}

/// The loosest bound that the PTX manual gives for an approximate instruction is tanh's, of 2^-11.
bool isClose(StringRef recorded, StringRef result) {
  const auto asFloat = [](StringRef digits) {
    uint32_t bits = 0;
    REQUIRE(llvm::to_integer(digits, bits, 16));
    return std::bit_cast<float>(bits);
  };
  const float one = asFloat(recorded), other = asFloat(result);
  return one == other || (std::isnan(one) && std::isnan(other)) ||
         (std::isfinite(one) && std::abs(one - other) <= 0x1p-11F * std::max(1.F, std::abs(one)));
}

bool agree(StringRef recorded, StringRef line) {
  if (!recorded.starts_with('~'))
    return recorded == line;
  const auto [name, wanted] = recorded.rsplit(": ");
  const auto [ownName, results] = line.rsplit(": ");
  return name == ownName && std::ranges::equal(llvm::to_vector(llvm::split(wanted, ' ')),
                                               llvm::to_vector(llvm::split(results, ' ')), isClose);
}

void checkRecordings(const std::string& recorder, StringRef output) {
  const auto lines = llvm::to_vector(llvm::split(output, '\n'));
  for (const fs::path& machine : fs::directory_iterator(folder() / "recordings")) {
    if (!fs::is_directory(machine))
      continue;
    const std::string recording = readFile(machine / (recorder + ".txt"));
    const auto recorded = llvm::to_vector(llvm::split(recording, '\n'));
    REQUIRE(recorded.size() == lines.size());
    const std::string unmet = "\n" + readFile(machine / "unmet.txt");
    for (const auto& [index, wanted, line] : llvm::enumerate(recorded, lines)) {
      const std::string place = recorder + ":" + std::to_string(index + 1);
      const bool isListedAsUnmet = StringRef(unmet).contains("\n" + place + " ");
      INFO(machine.filename() << " " << place << ": " << wanted.str()
                              << "\nexecutor: " << line.str());
      CHECK(agree(wanted, line) != isListedAsUnmet);
    }
  }
}

/// What follows the inputs `a,b,c=`, in a run that shows them. They may leave out the last ones.
StringRef resultOf(StringRef output, const std::string& instruction, const std::string& inputs) {
  const StringRef line = output.split(instruction + ":").second.split('\n').first;
  return line.split(" " + inputs + ",").second.split('=').second.split(' ').first;
}

} // namespace

TEST_CASE("the executor runs the recorder of instructions, and agrees with each recording") {
  checkRecordings("instructions", executed("instructions"));
  // From the PTX manual: a saturating sum, and a conversion that rounds a tie to even.
  const std::string shown = executed("instructions", {"inputs"});
  CHECK(resultOf(shown, "add.sat.s32 %0, %1, %2;", "7fffffff,1") == "7fffffff");
  CHECK(resultOf(shown, "cvt.rni.s32.f32 %0, %1;", "40200000") == "2");
}

TEST_CASE(
    "the executor runs the recorder of the runtime's answers, and agrees with each recording") {
  const std::string output = executed("answers");
  checkRecordings("answers", output);
  // From the runtime's reference: an invalid device, no memory, and a capture of the legacy stream.
  CHECK_THAT(output, ContainsSubstring("cudaSetDevice(99): 101 101\n") &&
                         ContainsSubstring("cudaMalloc(&memory, 1ULL << 50): 2 2\n") &&
                         ContainsSubstring("(nullptr, cudaStreamCaptureModeGlobal): 900 900\n"));
}

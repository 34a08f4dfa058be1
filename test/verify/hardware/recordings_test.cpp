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

bool isClose(StringRef recorded, StringRef result, float bound) {
  const auto asFloat = [](StringRef digits) {
    uint32_t bits = 0;
    REQUIRE(llvm::to_integer(digits, bits, 16));
    return std::bit_cast<float>(bits);
  };
  const float one = asFloat(recorded), other = asFloat(result);
  return one == other || (std::isnan(one) && std::isnan(other)) ||
         (std::isfinite(one) && std::abs(one - other) <= bound * std::max(1.F, std::abs(one)));
}

bool agree(StringRef recorded, StringRef line) {
  if (!recorded.starts_with('~'))
    return recorded == line;
  const auto [name, wanted] = recorded.rsplit(": ");
  const auto [ownName, results] = line.rsplit(": ");
  // The loosest bound that the PTX manual gives for an approximate instruction is tanh's. A blend
  // of texels may be off by its last bit.
  const float bound = name.starts_with("~tex") ? 0x1p-23F : 0x1p-11F;
  return name == ownName &&
         std::ranges::equal(
             llvm::to_vector(llvm::split(wanted, ' ')), llvm::to_vector(llvm::split(results, ' ')),
             [&](StringRef one, StringRef other) { return isClose(one, other, bound); });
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

bool isNan(StringRef digits, bool isHalf) {
  uint64_t bits = 0;
  REQUIRE(llvm::to_integer(digits, bits, 16));
  if (digits.size() == 16)
    return std::isnan(std::bit_cast<double>(bits));
  return isHalf ? (bits & 0x7fff) > 0x7c00 : std::isnan(std::bit_cast<float>(uint32_t(bits)));
}

/// A port keeps neither the bits of a NaN, nor the last ones of a matrix product's sum, and its
/// atomic sums keep subnormal numbers.
bool portAgrees(StringRef recorded, StringRef line) {
  const auto [name, wanted] = recorded.rsplit(": ");
  if (name.starts_with('~') || !name.contains(".f"))
    return agree(recorded, line);
  return std::ranges::equal(llvm::to_vector(llvm::split(wanted, ' ')),
                            llvm::to_vector(llvm::split(line.rsplit(": ").second, ' ')),
                            [&](StringRef one, StringRef other) {
                              const bool isHalf = one.size() <= 4 && name.contains("f16");
                              return one == other || (isNan(one, isHalf) && isNan(other, isHalf)) ||
                                     (name.starts_with("mma") && isClose(one, other, 0x1p-18F)) ||
                                     (name.contains("global.add.f32") &&
                                      isClose(one, other, 0x1p-125F));
                            });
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

TEST_CASE("the port of the recorder of instructions agrees with each recording") {
  test::requireRocm();
  // Inline PTX is translated only where its text is written out.
  const TemporaryFolder work;
  const std::string source = readFile(folder() / "programs/instructions.cu");
  const size_t body = source.find("\nusing Word");
  writeFile(work.path() / "macros.cpp", source.substr(body));
  const ProcessResult expanded =
      runProcess({test::requireClang(), "-E", "-P", work.path() / "macros.cpp"});
  REQUIRE(expanded.status == 0);
  writeFile(work.path() / "main.cu", source.substr(0, body) + expanded.out);
  // This GPU samples in software.
  const ProcessResult run =
      test::runHipwright({"run", work.path() / "main.cu", "--on", "cpu:gfx942"});
  INFO(run.err);
  REQUIRE(run.status == 0);
  const auto lines = llvm::to_vector(llvm::split(run.out, '\n'));
  for (const fs::path& machine : fs::directory_iterator(folder() / "recordings")) {
    if (!fs::is_directory(machine))
      continue;
    const std::string recording = readFile(machine / "instructions.txt");
    const auto recorded = llvm::to_vector(llvm::split(recording, '\n'));
    REQUIRE(recorded.size() == lines.size());
    for (const auto& [wanted, line] : llvm::zip(recorded, lines)) {
      INFO(wanted.str() << "\nport: " << line.str());
      CHECK(portAgrees(wanted, line));
    }
  }
}

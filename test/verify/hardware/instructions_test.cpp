// Holds the executor to what GPUs gave for programs/instructions.cu.
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <cmath>

using namespace hipwright;
using llvm::StringRef;

namespace {

bool agree(StringRef recorded, StringRef executed) {
  if (recorded == executed)
    return true;
  const auto result = [](StringRef line) {
    uint32_t bits = 0;
    REQUIRE(llvm::to_integer(line.rsplit(' ').second, bits, 16));
    return std::bit_cast<float>(bits);
  };
  if (!recorded.starts_with('~') || recorded.rsplit(' ').first != executed.rsplit(' ').first)
    return false;
  // The loosest bound that the PTX manual gives for these is tanh's, of 2^-11.
  const float one = result(recorded), other = result(executed);
  return (std::isnan(one) && std::isnan(other)) ||
         (std::isfinite(one) && std::abs(one - other) <= 0x1p-11F * std::max(1.F, std::abs(one)));
}

} // namespace

TEST_CASE("the executor runs the recorder of instructions, and agrees with each recording") {
  test::requireCuda();
  const fs::path folder = test::sourcePath("test/verify/hardware");
  const ProcessResult run =
      test::runHipwright({"run", folder / "programs/instructions.cu", "--on", "cpu:sm_80"});
  INFO(run.err);
  REQUIRE(run.status == 0);
  // From the PTX manual: a saturating sum, and a conversion that rounds a tie to even.
  CHECK(llvm::any_of(llvm::split(run.out, '\n'), [](StringRef line) {
    return line.starts_with("add.sat.s32 %0, %1, %2; 7fffffff 1 ") && line.ends_with("= 7fffffff");
  }));
  CHECK(llvm::any_of(llvm::split(run.out, '\n'), [](StringRef line) {
    return line.starts_with("cvt.rni.s32.f32 %0, %1; 40200000 ") && line.ends_with("= 2");
  }));
  for (const fs::path& file : fs::directory_iterator(folder / "recordings")) {
    if (file.extension() != ".txt")
      continue;
    const std::string recording = readFile(file);
    REQUIRE(llvm::count(recording, '\n') == llvm::count(run.out, '\n'));
    for (const auto& [recorded, executed] :
         llvm::zip(llvm::to_vector(llvm::split(recording, '\n')),
                   llvm::to_vector(llvm::split(run.out, '\n')))) {
      INFO(file.filename() << ": " << recorded.str() << "\nexecutor: " << executed.str());
      CHECK(agree(recorded, executed));
    }
  }
}

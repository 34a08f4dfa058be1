// Where the code that hipwright compiles for itself is kept.
#include "support/environment.h"
#include "support/mock_gpus.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>

using namespace hipwright;

TEST_CASE("the GPU helpers go in the cache that the user chose, and work without one") {
  const test::MockGpus mocks;
  const TemporaryFolder folder;
  const auto entriesAfterDoctor = [&](const fs::path& cache, const std::string& megabytes) {
    const ProcessResult doctor =
        runProcess({"env", mocks.variable(), "HIPWRIGHT_CACHE_DIR=" + cache.string(),
                    "HIPWRIGHT_CACHE_SIZE=" + megabytes, test::hipwrightProgram(), "doctor"});
    CHECK_THAT(doctor.out, Catch::Matchers::ContainsSubstring("Mock"));
    std::error_code absent;
    return std::ranges::count_if(
        fs::recursive_directory_iterator(cache, absent),
        [](const auto& entry) { return entry.is_regular_file() && entry.file_size() > 0; });
  };
  CHECK(entriesAfterDoctor(folder / "on", "1024") == 2);
  CHECK(entriesAfterDoctor(folder / "off", "0") == 0);
  writeFile(folder / "file", "");
  CHECK(entriesAfterDoctor(folder / "file/below", "1024") == 0);
}

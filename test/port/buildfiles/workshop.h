#pragma once

#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

namespace hipwright::test {

inline bool holds(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

/// A folder in which commands run as if ROCm were installed.
class Workshop {
public:
  Workshop() {
    const fs::path rocm = requireRocm().root;
    const fs::path hipcc = cacheFolder() / "hipcc";
    if (fs::exists(rocm / "bin/hipcc")) {
      launcher_ = {"env", "ROCM_PATH=" + rocm.string(),
                   "PATH=" + (rocm / "bin").string() + ":" + std::getenv("PATH")};
      return;
    }
    if (!fs::exists(hipcc / "bin/hipcc") && !std::getenv("CI"))
      SKIP("there is no hipcc; test/run fetches one on Debian 12");
    launcher_ = {sourcePath("test/port/buildfiles/with-rocm"), rocm, requireClang(), hipcc,
                 folder / "rocm"};
  }

  ProcessResult attempt(const Command& command) const {
    Command whole = launcher_;
    whole.insert(whole.end(), command.begin(), command.end());
    return runProcess(whole);
  }

  std::string run(const Command& command) const {
    const ProcessResult result = attempt(command);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return result.out;
  }

  /// Runs a script in the sources' folder, with hipwright as $1.
  std::string script(const std::string& text) const {
    return run({"env", "-C", sources, "HIP_ARCHITECTURES=gfx90a", "bash", "-ec", text, "bash",
                hipwrightProgram()});
  }

  void port(const fs::path& project, Command options = {}) const {
    options.insert(options.begin(), {"port", sourcePath(project), "-o", sources, "--no-compile"});
    const ProcessResult result = runHipwright(options);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
  }

  void make(const std::string& program) const {
    run({"make", "-C", sources, "HIP_ARCHITECTURES=gfx90a", program});
    checkDeviceCode(sources / program);
  }

  void configure(const std::string& generator) const {
    run({"cmake", "-S", sources, "-B", build, "-G", generator, "-DCMAKE_HIP_ARCHITECTURES=gfx90a",
         "-DCMAKE_PREFIX_PATH=" + (folder / "installed").string()});
  }

  void cmake(const std::string& program, const std::string& generator = "Ninja") const {
    configure(generator);
    run({"cmake", "--build", build, "-j", "1"});
    checkDeviceCode(build / program);
  }

  static void checkDeviceCode(const fs::path& file) {
    const std::string bytes = readFile(file);
    CHECK(holds(bytes, "amdgcn-amd-amdhsa--gfx90a"));
    CHECK_FALSE(holds(bytes, "amdgcn-amd-amdhsa--gfx906"));
  }

  const TemporaryFolder folder;
  const fs::path sources = folder / "sources";
  const fs::path build = folder / "build";

private:
  Command launcher_;
};

} // namespace hipwright::test

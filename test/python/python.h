// The Python that needs.sh sets up, with PyTorch and PyCUDA.
#pragma once

#include "support/shell.h"

namespace hipwright::test {

/// Skips the test if a part of the cache is missing. In CI it fails the test.
inline fs::path requireCached(const fs::path& name) {
  if (fs::path path = cacheFolder() / name; fs::exists(path))
    return path;
  if (std::getenv("CI"))
    FAIL(name << " is not set up");
  SKIP(name << " is not set up");
  return {};
}

class PythonShell {
public:
  fs::path work() const { return shell_.work(); }
  void write(const fs::path& name, std::string_view text) const { shell_.write(name, text); }

  Transcript expect(int status, const std::string& script) const {
    return shell_.expect(status, fmt::format("export PATH='{}':$PATH PYTHONDONTWRITEBYTECODE=1\n{}",
                                             programs_.string(), script));
  }

  /// On the CPU, with 32 and with 64 lanes.
  Transcript verify(int status, const std::string& arguments) const {
    requireCuda();
    requireRocm();
    return expect(status, "hipwright verify --on cpu:sm_80,cpu:gfx90a " + arguments);
  }

  /// With AMD's own hipRTC.
  void compileKernels(const std::string& files) const {
    expect(0, fmt::format(R"(python "$SOURCE/test/python/hiprtc.py" '{}' {})",
                          requireCached("hip-runtime/lib/libhiprtc.so").string(), files));
  }

private:
  Shell shell_;
  fs::path programs_ = requireCached("python-1/bin");
};

} // namespace hipwright::test

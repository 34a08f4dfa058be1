#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

namespace hipwright::test {
namespace {

template <typename Kit>
Kit require(const std::optional<Kit>& kit, std::string_view name) {
  if (!kit && std::getenv("CI"))
    FAIL(name << " was not found");
  if (!kit)
    SKIP(name << " was not found");
  return *kit;
}

} // namespace

fs::path sourcePath(const fs::path& relative) {
  return fs::path(HIPWRIGHT_SOURCE_DIR) / relative;
}

fs::path hipwrightProgram() {
  return HIPWRIGHT_PROGRAM;
}

ProcessResult runHipwright(const Command& arguments) {
  Command command = {hipwrightProgram()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return runProcess(command);
}

CudaToolkit requireCuda() {
  return require(findCuda(), "A CUDA toolkit");
}

RocmKit requireRocm() {
  return require(findRocm(), "ROCm");
}

fs::path requireClang() {
  return require(findClang(), "Clang 22");
}

} // namespace hipwright::test

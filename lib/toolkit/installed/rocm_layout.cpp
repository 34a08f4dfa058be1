#include "toolkit/installed/rocm_layout.h"

#include <fmt/core.h>

namespace hipwright {
namespace {

fs::path configurationOf(const fs::path& libraries, const std::string& package) {
  return libraries / "cmake" / package / (package + "-config.cmake");
}

} // namespace

fs::path rocmRootForBuilds(const RocmKit& rocm, const fs::path& scratch) {
  if (fs::exists(configurationOf(rocm.root / "lib", "hip-lang")) ||
      !fs::exists(configurationOf(rocm.libraries, "hip-lang")))
    return rocm.root;

  fs::remove_all(scratch);
  for (const char* const part : {"amdgcn", "include", "share"})
    if (fs::exists(rocm.root / part))
      writeSymlink(scratch / part, rocm.root / part);
  std::error_code absent;
  for (const fs::path& program : fs::directory_iterator(rocm.root / "bin", absent))
    writeSymlink(scratch / "bin" / program.filename(), program);
  // Build files name libraries by their paths too.
  for (const fs::path& library : fs::directory_iterator(rocm.libraries))
    if (const std::string name = library.filename();
        name.starts_with("libamdhip") || name.starts_with("libhip") || name.starts_with("libroc"))
      writeSymlink(scratch / "lib" / name, library);
  // A package finds its files from its own place, so it is included and not linked to.
  writeFile(
      configurationOf(scratch / "lib", "hip-lang"),
      fmt::format("include([==[{}]==])\n", configurationOf(rocm.libraries, "hip-lang").string()));
  // HIP's packages ask for these, which no program links, and an unpacked ROCm lacks.
  for (const char* const package : {"amd_comgr", "hsa-runtime64"})
    if (!fs::exists(rocm.libraries / "cmake" / package))
      writeFile(configurationOf(scratch / "lib", package), "");
  if (!fs::exists(rocm.libraries / "librocrand.so"))
    writeFile(configurationOf(scratch / "lib", "rocrand"),
              "if(NOT TARGET roc::rocrand)\n"
              "  add_library(roc::rocrand INTERFACE IMPORTED)\n"
              "endif()\n");
  return scratch;
}

} // namespace hipwright

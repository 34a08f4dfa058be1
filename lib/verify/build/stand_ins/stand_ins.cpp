#include "verify/build/stand_ins/stand_ins.h"

#include "core/cache/compile_cache.h"
#include "core/error.h"
#include "executor/runtime_library.h"

namespace hipwright::verify {

bool StandIns::areAvailable() {
  return findClang() &&
         fs::canonical(fs::temp_directory_path()).native().find_first_of(" :") == std::string::npos;
}

StandIns::StandIns(const stand_ins::Setup& setup, fs::path folder) : folder_(std::move(folder)) {
  if (!areAvailable())
    throw Error(
        "a project's build for the CPU needs Clang 22, and a TMPDIR with no space or colon");
  fs::remove_all(folder_);
  setup.save(folder_);
  writeSymlink(folder_ / "hipwright", fs::read_symlink("/proc/self/exe"));
  preload_ = CompileCache::shared().compileInto(
      preloadFolder_.path(), {.description = "the library that redirects a build's tools",
                              .findCompiler = executor::requiredClang,
                              .files = {standInFiles().begin(), standInFiles().end()},
                              .source = "redirect.c",
                              .language = "c",
                              .flags = {"-shared", "-fPIC", "-O1", "-w", "-fuse-ld=lld",
                                        "-nostdlib++", "-Wl,--as-needed,-z,now", "-ldl"},
                              .extension = ".so"});
}

std::vector<std::string> StandIns::environment() const {
  const char* const others = std::getenv("LD_PRELOAD");
  return {fmt::format("{}={}", stand_ins::variable, (folder_ / "hipwright").string()),
          fmt::format("LD_PRELOAD={} {}", preload_.string(), others ? others : ""),
          // These objects must never reach a build for a GPU, nor its objects this one.
          "CCACHE_DISABLE=1", "BUILDCACHE_DISABLE=1",
          "CMAKE_C_COMPILER_LAUNCHER=", "CMAKE_CXX_COMPILER_LAUNCHER=",
          "CMAKE_CUDA_COMPILER_LAUNCHER=", "CMAKE_HIP_COMPILER_LAUNCHER="};
}

std::optional<std::string> StandIns::unsupported() const {
  if (fs::exists(folder_ / "failed") || !fs::exists(folder_ / "unsupported"))
    return std::nullopt;
  return readFile(folder_ / "unsupported");
}

int standIn(std::span<char* const> words) {
  try {
    if (words.size() < 2)
      throw Error("{} is for the builds that verify runs", standInOption);
    const std::string_view kind = words[0];
    const stand_ins::Call call(words[1], {words.begin() + 2, words.end()});
    if (kind == "nvcc")
      standInForNvcc(call);
    else if (kind == "linker")
      standInForLinker(call);
    else
      standInForCompiler(call, kind == "clang");
    return EXIT_SUCCESS;
  } catch (const stand_ins::StepFailed&) {
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "hipwright: error: {}\n", error.what());
    return EXIT_FAILURE;
  }
}

} // namespace hipwright::verify

#include "exec/build_environment.h"

#include "core/cache/compile_cache.h"
#include "core/error.h"
#include "core/system/shell.h"
#include "port/buildfiles/vendors/shipped_files.h"
#include "toolkit/installed/toolchain.h"
#include "verify/build/stand_ins/stand_ins.h"
#include "verify/gpu/helper.h"

#include <llvm/Support/Errno.h>

#include <unistd.h>

namespace hipwright::exec {
namespace {

fs::path findAmdCompiler() {
  const char* const named = std::getenv("HIPCC");
  if (const auto program = findProgram(named && *named ? named : "hipcc"))
    return fs::absolute(*program);
  if (named && *named)
    throw Error("HIPCC names '{}', and there is no such program", named);
  if (const auto rocm = findRocm(); rocm && fs::exists(rocm->root / "bin/hipcc"))
    return rocm->root / "bin/hipcc";
  throw Error("exec compiles with ROCm's hipcc: put it on PATH, or name it in HIPCC");
}

/// A build may start its compilers with an empty environment, so the script holds what they need.
std::string standInScript(const fs::path& folder, const std::string& settings) {
  return fmt::format(
      "#!/bin/sh\nshift\n{}\nexec {} \"$@\"\n", settings,
      shellWords({fs::read_symlink("/proc/self/exe"), std::string(compilerOption), folder}));
}

std::string settingsForCompilers() {
  std::string settings = "export HIP_PLATFORM=amd HIPCC=" + shellWord(findAmdCompiler().native());
  for (const std::string name :
       {"HIP_ARCHITECTURES", "ROCM_PATH", "HIP_PATH", "HIP_CLANG_PATH", "XDG_CACHE_HOME", "HOME"})
    if (const char* const value = std::getenv(name.c_str()))
      settings += fmt::format(" {}={}", name, shellWord(value));
  return settings;
}

fs::path compileRedirection(const fs::path& folder) {
  const TemporaryFolder scratch;
  const std::span<const EmbeddedFile> files = standInFiles();
  const fs::path compiled = CompileCache::shared().compileInto(
      scratch.path(),
      {.description = "the library that redirects a build's compilers",
       .findCompiler = [] { return gpu::findCCompiler({}); },
       .files = {files.begin(), files.end()},
       .source = "redirect.c",
       .language = "c",
       .flags = {"-DPORTS_SOURCES", "-shared", "-fPIC", "-O1", "-w", "-Wl,-z,now", "-ldl"},
       .extension = ".so"});
  writeFile(folder / "libhipwright-exec.so", readFile(compiled));
  return folder / "libhipwright-exec.so";
}

void prepend(const char* variable, const std::string& entry) {
  const char* const old = std::getenv(variable);
  setenv(variable, (old && *old ? entry + ":" + old : entry).c_str(), 1);
}

} // namespace

void runBuild(const Command& command, const fs::path& configuration) {
  // Builds remember where their compiler was, so the same settings always give the same folder.
  const std::string settings = settingsForCompilers();
  const fs::path folder =
      cacheFolder() / "exec" / digestOf(standInScript(configuration, settings)).hex().substr(0, 16);
  const fs::path standIn = folder / "stand-in";
  writeFile(standIn, standInScript(folder, settings), fs::perms::owner_all);
  writeFile(folder / "environment.sh", builds::shippedBuildFile("environment.sh"));
  writeFile(folder / amdCompilerScript, builds::shippedBuildFile("nvcc.sh"));
  writeFile(folder / "nvcc.sh",
            fmt::format("exec {} - nvcc nvcc \"$@\"\n", shellWord(standIn.native())));
  if (!configuration.empty())
    writeSymlink(folder / configurationLink, fs::absolute(configuration));

  // The loader splits LD_PRELOAD at spaces, and LD_LIBRARY_PATH only at colons.
  const fs::path redirection = compileRedirection(folder);
  const bool hasSpace = folder.native().find(' ') != std::string::npos;
  prepend("LD_PRELOAD", hasSpace ? redirection.filename() : redirection);
  if (hasSpace)
    prepend("LD_LIBRARY_PATH", folder);
  setenv("HIP_PLATFORM", "amd", 1);
  setenv("CCACHE_DISABLE", "1", 1); // It would take these objects for nvcc's.
  Command words = {"/bin/sh",
                   "-c",
                   fmt::format(R"sh(eval "$(sh "$1")" && export {}="$2" && shift 2 && exec "$@")sh",
                               verify::stand_ins::variable),
                   "hipwright",
                   folder / "environment.sh",
                   standIn};
  words.insert(words.end(), command.begin(), command.end());
  become(words);
}

void become(const Command& command) {
  unsetenv(verify::stand_ins::variable);
  std::vector<char*> words;
  for (const std::string& word : command)
    words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
  throw Error("cannot run '{}': {}", command[0], llvm::sys::StrError());
}

} // namespace hipwright::exec

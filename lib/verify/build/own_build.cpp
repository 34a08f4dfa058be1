#include "verify/build/own_build.h"

#include "core/system/shell.h"
#include "toolkit/installed/rocm_layout.h"
#include "verify/build/build_flags.h"
#include "verify/build/tree_copy.h"
#include "verify/python/python_site.h"
#include "verify/run/written_files.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace hipwright::verify {
namespace {

using Environment = std::vector<std::string>;

/// Takes what hipcc takes, for a ROCm that has none, or for flags that it must not miss.
constexpr std::string_view amdStandIn = R"sh(#!/bin/sh
links=yes language= previous=
for word; do
  shift
  case $previous:$word in
  -x:none | *:-xnone | *:--language=none) language= ;;
  -x:* | *:-x?* | *:--language=*) language=given ;;
  esac
  case $previous in
  -o | -MF | -MT | -MQ | -include | -D) kind=value ;;
  *) kind=$word${{language:+.given}} ;;
  esac
  previous=$word
  case $word in
  -c | -E | -S | -M | -MM | --cuda-device-only) links= ;;
  --version) links= && echo "HIP version: {release}.0" ;;
  --genco) links= word=--cuda-device-only ;;
  esac
  case $kind in
  -*) set -- "$@" "$word" ;;
  *.cu | *.hip | *.cpp | *.cc | *.cxx) set -- "$@" -x hip "$word" -x none ;;
  *.c) set -- "$@" -x c "$word" -x none ;;
  *) set -- "$@" "$word" ;;
  esac
done
[ -z "$links" ] || set -- "$@" -x none --hip-link {link}
exec {compiler} -O3 -D__HIP_PLATFORM_AMD__ "$@"
)sh";

/// nvcc, less the flags that name AMD's GPUs. Its -x holds for every file, objects included.
constexpr std::string_view nvidiaStandIn = R"sh(#!/bin/sh
language=
for word; do
  shift
  case $word in
  --offload-arch=* | --hip-link) ;;
  -fgpu-rdc) set -- "$@" -rdc=true ;;
  *.hip) language="-x cu"; set -- "$@" "$word" ;;
  *) set -- "$@" "$word" ;;
  esac
done
exec {compiler} -forward-unknown-to-host-compiler $language "$@" -lcuda
)sh";

/// A linker that takes CUDA's shared runtime for its static one, whose launches nothing can see.
constexpr std::string_view sharedRuntimeLinker = R"sh(#!/bin/sh
for word; do
  shift
  case $word in
  -lcudart_static | libcudart_static.a | */libcudart_static.a | -l:libcudart_static.a)
    set -- "$@" --push-state -Bdynamic {libraries}/libcudart.so --pop-state -rpath {libraries} ;;
  *) set -- "$@" "$word" ;;
  esac
done
exec {linker} "$@"
)sh";

std::string appended(const char* variable, const Command& flags) {
  const char* old = std::getenv(variable);
  return fmt::format("{}={} {}", variable, old ? old : "", llvm::join(flags, " "));
}

void addUnlessSet(const char* variable, const std::string& value, Environment& environment) {
  if (!std::getenv(variable))
    environment.push_back(fmt::format("{}={}", variable, value));
}

void writeStandIn(const fs::path& path, const std::string& text) {
  writeFile(path, text, fs::perms::owner_all);
}

std::string linkSharedRuntime(const CudaToolkit& cuda, const fs::path& bin) {
  for (const char* name : {"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"})
    if (const auto linker = findProgram(name))
      writeStandIn(bin / name,
                   fmt::format(sharedRuntimeLinker, fmt::arg("linker", shellWord(linker->native())),
                               fmt::arg("libraries", shellWord(cuda.libraries().native()))));
  return "COMPILER_PATH=" + bin.string();
}

Environment forNvidia(const BuildOrder& order, const CudaToolkit& cuda, const Command& hipFlags,
                      const fs::path& bin) {
  const Target& target = order.target;
  if (target.isPortOnNvidia)
    writeStandIn(
        bin / "hipcc",
        fmt::format(
            nvidiaStandIn,
            fmt::arg("compiler",
                     shellWords(joined({{cuda.nvcc, "-arch=" + target.architecture}, hipFlags})))));
  Environment environment = {"CUDACXX=" + cuda.nvcc.string(),
                             "CUDAARCHS=" + target.architecture.substr(3)};
  if (target.mode == Mode::gpu)
    environment.push_back(linkSharedRuntime(cuda, bin));
  addUnlessSet("CUDA_HOME", cuda.root, environment);
  addUnlessSet("CUDA_PATH", cuda.root, environment);
  Command flags = target.mode == Mode::cpu ? Command() : nvccFlagsFor(target, cuda);
  // The original's build files know nothing of HIP's headers, or that those call the driver.
  if (usesOriginalsBuild(order.subject.program.settings, target)) {
    flags = joined({flags, hipFlags, {"-lcuda"}});
    for (const char* variable : {"CFLAGS", "CXXFLAGS"})
      environment.push_back(
          appended(variable, joined({hipFlags, {"-I" + (cuda.root / "include").string()}})));
  }
  environment.push_back(appended("NVCC_APPEND_FLAGS", flags));
  return environment;
}

Environment forAmd(const Target& target, const Kits& kits, const fs::path& bin) {
  const RocmKit& rocm = *kits.rocm;
  const Command compiler = amdCompilerFor(target, kits);
  writeStandIn(bin / "hipcc", fmt::format(amdStandIn, fmt::arg("compiler", shellWords(compiler)),
                                          fmt::arg("release", rocm.version.text()),
                                          fmt::arg("link", shellWords(amdLinkFlags(rocm)))));
  // CMake names the architecture itself, and gives these to its trial link too.
  Command flags(compiler.begin() + 1, compiler.end());
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("--offload-arch"); });
  const fs::path root = rocmRootForBuilds(rocm, bin.parent_path() / "rocm");
  if (root != rocm.root && !fs::exists(root / "bin/hipcc"))
    writeSymlink(root / "bin/hipcc", bin / "hipcc");
  const char* const prefixes = std::getenv("CMAKE_PREFIX_PATH");
  Environment environment = {"ROCM_PATH=" + root.string(),
                             fmt::format("CMAKE_PREFIX_PATH={}:{}:{}", prefixes ? prefixes : "",
                                         root.string(), rocm.root.string()),
                             appended("HIPFLAGS", joined({flags, amdLinkFlags(rocm)}))};
  // CMake refuses hipcc, and finds the Clang behind it.
  if (fs::path(compiler.front()).filename() != "hipcc")
    environment.push_back("HIPCXX=" + compiler.front());
  return environment;
}

} // namespace

const std::string& commandFor(const SideCommands& commands, const Target& target) {
  if (target.isOfOriginal() || (target.isPortOnNvidia && commands.portOnNvidia == asOriginal))
    return commands.original;
  return target.isPortOnNvidia ? commands.portOnNvidia : commands.portOnAmd;
}

OwnBuild::OwnBuild(const BuildOrder& order, const Kits& kits, const Command& hipFlags)
    : root_(order.folder / "tree"), folder_(copyForBuild(order.subject, order.target, root_)) {
  const Target& target = order.target;
  const bool isNvidia = target.vendor == Vendor::nvidia;
  const fs::path bin = order.folder / "bin";
  environment_ = isNvidia ? forNvidia(order, *kits.cuda, hipFlags, bin) : forAmd(target, kits, bin);
  const char* path = std::getenv("PATH");
  environment_.insert(
      environment_.end(),
      {fmt::format("PATH={}:{}:{}", bin.string(),
                   (isNvidia ? kits.cuda->nvcc.parent_path() : kits.rocm->root / "bin").string(),
                   path ? path : "/usr/bin:/bin"),
       "GPU_ARCH=" + target.architecture, fmt::format("JOBS={}", order.jobs),
       fmt::format("HIP_PLATFORM={}", vendorKey(target.vendor))});
  // So that __DATE__ and __TIME__ print the same on both sides.
  addUnlessSet("SOURCE_DATE_EPOCH", "1700000000", environment_);
  if (!target.isOfOriginal())
    environment_.push_back("HIPCC=" + (bin / "hipcc").string());
  if (target.mode == Mode::cpu || StandIns::areAvailable()) {
    standIns_.emplace(stand_ins::Setup{cpuTargetOf(order, kits),
                                       kits.deviceLibraries.value_or(Command()), root_,
                                       target.mode != Mode::cpu},
                      order.folder / "stand-ins");
    llvm::append_range(environment_, standIns_->environment());
  }
  if (const PythonUse use(order.subject.program.folder); use) {
    isForPython_ = true;
    llvm::append_range(environment_,
                       setUpPython(order, kits, use, folder_,
                                   order.folder / "stand-ins" / stand_ins::runtimeFolder));
  }
}

JobResult OwnBuild::run(const std::string& command) const {
  Job job{.executable = "/bin/sh",
          .arguments = {"sh", "-c", command},
          .environment = environment_,
          .folder = folder_,
          .folderIsScratch = false,
          .limits = {0, 0, 0}};
  return supervise(job);
}

executor::BuildResult OwnBuild::build(const std::string& command) const {
  const JobResult job = run(command);
  if (job.ending == Ending::exited && job.status == 0)
    return {.log = job.out + job.err};
  // The errors come first, since a command that is echoed may have that word in it.
  executor::BuildResult result = {
      executor::BuildStatus::failed,
      fmt::format("{}{}error: `{}` {}\n", job.err, job.out, command, describeEnding(job, {}))};
  if (auto what = standIns_ ? standIns_->unsupported() : std::nullopt)
    result = {executor::BuildStatus::unsupported, result.log, std::move(*what)};
  return result;
}

void runOwnBuild(const BuildOrder& order, const Kits& kits, const Command& hipFlags, Build& build) {
  const auto kept = std::make_shared<const OwnBuild>(order, kits, hipFlags);
  const OwnBuild& own = *kept;
  if (own.isForPython()) {
    build.compilers = kept;
    build.environment = own.environment();
  }
  build.result = order.drive
                     ? order.drive(own)
                     : own.build(commandFor(order.subject.program.settings.build, order.target));
  build.executable.clear();
  build.codeFolder = own.folder();
  build.codeRoot = own.root();
  build.tree = std::make_shared<BuiltTree>(own.root(), order.folder / "as-built");
  const BuiltFiles files = own.files();
  build.programs = files.programs;
  for (const fs::path& library : files.sharedLibraries)
    build.libraryFolders.insert((own.folder() / library).lexically_normal().parent_path());
}

} // namespace hipwright::verify

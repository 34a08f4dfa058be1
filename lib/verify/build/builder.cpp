#include "verify/build/builder.h"

#include "executor/build.h"
#include "executor/steps/link_flags.h"
#include "executor/steps/modules.h"
#include "executor/steps/unit_cache.h"
#include "toolkit/installed/compiler_call.h"
#include "toolkit/nvcc/command_line.h"
#include "verify/build/build_flags.h"
#include "verify/build/own_build.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Config/llvm-config.h>

namespace hipwright::verify {
namespace {

using executor::BuildResult;
using executor::BuildStatus;

struct RealCompile {
  fs::path source;
  Command command; ///< Less the source and the object.
};

/// `link` lacks the objects, which go right after its first word.
BuildResult compileAndLink(executor::Compiler kind, const std::vector<RealCompile>& compiles,
                           Command link, const fs::path& executable) {
  BuildResult result;
  Command objects;
  for (const auto& [source, command] : compiles) {
    const std::string& object =
        objects.emplace_back(fmt::format("{}-{}.o", executable.string(), objects.size()));
    if (!result.absorb(executor::runCompilerOnce(kind,
                                                 joined({command, {"-c", source, "-o", object}}),
                                                 source, object, runCompiler)
                           .result))
      return result;
  }
  link.insert(link.begin() + 1, objects.begin(), objects.end());
  const ProcessResult linked = runCompiler(joined({link, {"-o", executable}}));
  result.absorb(
      {linked.status == 0 ? BuildStatus::built : BuildStatus::failed, linked.out + linked.err});
  return result;
}

/// nvcc looks for kernels only in .cu files, and its -x would hold for every file.
fs::path asCudaSource(const fs::path& source, const fs::path& standIn) {
  const std::string text = readFile(source);
  const bool hasDeviceCode =
      text.find("__global__") != std::string::npos || text.find("<<<") != std::string::npos;
  if (source.extension() == ".cu" || source.extension() == ".c" ||
      (source.extension() != ".hip" && !hasDeviceCode))
    return source;
  writeFile(standIn, includeLine(source));
  return standIn;
}

class Builder {
public:
  Builder(const BuildOrder& order, const Kits& kits)
      : order_(order), target_(order.target), kits_(kits), tree_(order.subject.codeFor(target_)),
        flags_(compilerFlags(tree_, target_.vendor)) {
    fs::create_directories(order.folder);
    if (target_.isPortOnNvidia)
      for (const auto& [index, source] : llvm::enumerate(tree_.sources))
        source = asCudaSource(source, order.folder / fmt::format("unit-{}.cu", index));
  }

  Build build() const {
    if (!target_.isPortOnNvidia)
      return buildWith({});
    std::string whyGenerated;
    if (const auto* real = realHeaders(whyGenerated)) {
      Build build = buildWith(real->flags());
      build.hipHeaders = "HIP " + real->version.text();
      if (build.result.built() || order_.headers == HipHeaders::real)
        return build;
      whyGenerated = fmt::format("it does not build with the headers of {}", build.hipHeaders);
    }
    Build build =
        buildWith({"-D__HIP_PLATFORM_NVIDIA__", "-I" + order_.subject.generatedHeaders.string()});
    build.hipHeaders = "generated";
    if (!whyGenerated.empty())
      build.notes.push_back(whyGenerated + ", so the generated ones were used");
    return build;
  }

private:
  const hip_on_nvidia::RealHeaders* realHeaders(std::string& whyNot) const {
    if (order_.headers == HipHeaders::generated || !kits_.hipOnNvidia || !kits_.hipOnNvidia->found)
      return nullptr;
    // Libraries such as hipBLAS are built for one platform, and an installed one is AMD's.
    if (const Command libraries = libraryFlags(tree_, Vendor::amd);
        !libraries.empty() && order_.headers == HipHeaders::automatic) {
      whyNot = fmt::format("HIP's own headers would need {} built for NVIDIA",
                           libraries.front().substr(2));
      return nullptr;
    }
    return &*kits_.hipOnNvidia->found;
  }

  Build buildWith(const Command& hipFlags) const {
    Build build{.compiler = compilerName(),
                .executable = order_.folder / "program",
                .codeFolder = tree_.folder,
                .codeRoot = commonFolder(tree_.folder, tree_.files)};
    const bool isNvidia = target_.vendor == Vendor::nvidia;
    const Settings& settings = order_.subject.program.settings;
    if (target_.mode == Mode::cpu && settings.hasOwnBuild() && !settings.listsSources) {
      runOwnBuild(order_, kits_, hipFlags, build);
      return build;
    }
    if (target_.mode == Mode::cpu) {
      const executor::BuildRequest request = {
          tree_.sources,
          joined(
              {flags_, hipFlags, isNvidia ? Command() : kits_.deviceLibraries.value_or(Command())}),
          target_.architecture, build.executable, cpuTargetOf(order_, kits_).code};
      build.result = isNvidia ? executor::buildCudaProgram(request, *kits_.cuda)
                              : executor::buildHipProgram(request, *kits_.rocm);
      return build;
    }
    if (settings.hasOwnBuild())
      runOwnBuild(order_, kits_, hipFlags, build);
    else
      build.result = isNvidia ? withNvcc(hipFlags, build.executable) : withClang(build.executable);
    build.resources = gpu::takeResources(build.result.log, target_.vendor, target_.architecture);
    return build;
  }

  std::string compilerName() const {
    if (target_.vendor == Vendor::nvidia)
      return "nvcc " + kits_.cuda->version.text();
    const RocmKit& rocm = *kits_.rocm;
    if (target_.mode == Mode::cpu || rocm.compiler.empty())
      return fmt::format("Clang {} with ROCm {}", LLVM_VERSION_MAJOR, rocm.version.text());
    return fmt::format("{} of ROCm {}", rocm.compiler.filename().string(), rocm.version.text());
  }

  BuildResult withNvcc(const Command& hipFlags, const fs::path& executable) const {
    const Command all = joined({{kits_.cuda->nvcc, "-arch=" + target_.architecture},
                                flags_,
                                hipFlags,
                                nvccFlagsFor(target_, *kits_.cuda)});
    Command compile, link;
    for (const auto& [words, flag, role] : nvcc::readCommandLine(all)) {
      if (flag || !executor::isLinkerInput(words[0]))
        llvm::append_range(compile, words);
      if (!flag || flag->row->reads != nvcc::Reads::language)
        llvm::append_range(link, words);
    }
    std::vector<RealCompile> compiles;
    compiles.reserve(tree_.sources.size());
    for (const fs::path& source : tree_.sources)
      compiles.push_back({source, compile});
    llvm::append_range(link, target_.isPortOnNvidia ? cudaLibraryFlagsOfPort(tree_)
                                                    : libraryFlags(tree_, Vendor::nvidia));
    return compileAndLink(executor::Compiler::nvcc, compiles, link, executable);
  }

  BuildResult withClang(const fs::path& executable) const {
    const Command clang = amdCompilerFor(target_, kits_);
    Command flagsForC = flags_;
    std::erase_if(flagsForC, [](const std::string& flag) {
      return flag.find("std=") != std::string::npos && flag.find("++") != std::string::npos;
    });

    std::vector<RealCompile> compiles;
    compiles.reserve(tree_.sources.size());
    for (const fs::path& source : tree_.sources)
      compiles.push_back(
          {source, source.extension() == ".c"
                       ? joined({clang, {"-x", "c", "-D__HIP_PLATFORM_AMD__"}, flagsForC})
                       : joined({clang, {"-x", "hip"}, flags_})});
    const Command link =
        joined({clang, llvm::is_contained(flags_, "-fgpu-rdc") ? Command{"--hip-link"} : Command(),
                flags_, amdLinkFlags(*kits_.rocm), libraryFlags(tree_, Vendor::amd)});
    return compileAndLink(executor::Compiler::clang, compiles, link, executable);
  }

  const BuildOrder& order_;
  const Target& target_;
  const Kits& kits_;
  SourceTree tree_;
  Command flags_;
};

} // namespace

executor::CpuTarget cpuTargetOf(const BuildOrder& order, const Kits& kits) {
  executor::CpuTarget target = {{}, order.target.architecture};
  if (order.target.vendor == Vendor::amd)
    target.kit = *kits.rocm;
  else
    target.kit = *kits.cuda;
  target.code.lockstep = order.subject.program.settings.lockstep;
  target.code.otherRoundings = order.variant == BuildVariant::otherRoundings;
  target.code.checksHost = order.variant == BuildVariant::checkedHost;
  return target;
}

Build buildProgram(const BuildOrder& order, const Kits& kits) {
  if (!order.target.isOfOriginal() && order.subject.portFolder.empty())
    return {{BuildStatus::failed, order.subject.whyNoPort}};
  Build build = Builder(order, kits).build();
  if (order.target.mode == Mode::cpu)
    llvm::append_range(
        build.environment,
        executor::moduleEnvironment(fs::read_symlink("/proc/self/exe"), cpuTargetOf(order, kits)));
  return build;
}

} // namespace hipwright::verify

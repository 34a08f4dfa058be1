#include "verify/builder.h"

#include "nvidia/build.h"
#include "verify/build_flags.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

using executor::BuildResult;
using executor::BuildStatus;

Command joined(std::initializer_list<Command> parts) {
  Command command;
  for (const Command& part : parts)
    llvm::append_range(command, part);
  return command;
}

BuildResult runInTurn(const std::vector<Command>& commands) {
  BuildResult result;
  for (const Command& command : commands) {
    const ProcessResult process = runProcess(command);
    result.log += process.out + process.err;
    if (process.status != 0) {
      result.status = BuildStatus::Failed;
      break;
    }
  }
  return result;
}

BuildResult buildWithNvcc(const BuildOrder& order, const Command& flags, const CudaToolkit& cuda) {
  Command command = {cuda.nvcc, "-arch=" + order.target.architecture, "-o", order.executable};
  llvm::append_range(command, order.tree.sources);
  // The stubs stand in for the driver's library on a machine with no GPU.
  const Command stubs = {"-L" + (cuda.root / "lib64/stubs").string(),
                         "-L" + (cuda.root / "lib/stubs").string()};
  return runInTurn({joined({command, flags, stubs, libraryFlags(order.tree, Vendor::Nvidia)})});
}

BuildResult buildWithClang(const BuildOrder& order, const Command& flags, const Kits& kits) {
  // One list of flags serves the compiler and the linker, and each ignores the other's.
  const Command clang = joined({{*kits.clang, "-Wno-unused-command-line-argument"},
                                hipCompileFlags(*kits.rocm, order.target.architecture)});
  Command flagsForC = flags;
  std::erase_if(flagsForC, [](const std::string& flag) {
    return flag.find("std=") != std::string::npos && flag.find("++") != std::string::npos;
  });

  std::vector<Command> commands;
  Command objects;
  for (const fs::path& source : order.tree.sources) {
    objects.push_back(fmt::format("{}-{}.o", order.executable.string(), objects.size()));
    const Command language = source.extension() == ".c"
                                 ? joined({{"-x", "c", "-D__HIP_PLATFORM_AMD__"}, flagsForC})
                                 : joined({{"-x", "hip"}, flags});
    commands.push_back(joined({clang, language, {"-c", source, "-o", objects.back()}}));
  }
  if (llvm::is_contained(flags, "-fgpu-rdc"))
    objects.emplace_back("--hip-link");
  commands.push_back(joined({clang,
                             objects,
                             flags,
                             hipLinkFlags(*kits.rocm),
                             libraryFlags(order.tree, Vendor::Amd),
                             {"-o", order.executable}}));
  return runInTurn(commands);
}

} // namespace

BuildResult buildProgram(const BuildOrder& order, const Kits& kits) {
  const Target& target = order.target;
  const Command flags = compilerFlags(order.tree, target.vendor);
  fs::create_directories(order.executable.parent_path());
  if (target.mode == Mode::Build)
    return target.vendor == Vendor::Nvidia ? buildWithNvcc(order, flags, *kits.cuda)
                                           : buildWithClang(order, flags, kits);

  const executor::BuildRequest request = {order.tree.sources, flags, target.architecture,
                                          order.executable, order.lockstep};
  return target.vendor == Vendor::Nvidia ? nvidia::buildCudaProgram(request, *kits.cuda)
                                         : executor::buildHipProgram(request, *kits.rocm);
}

} // namespace hipwright::verify

#include "executor/nvidia/cuda_unit.h"

#include "executor/nvidia/nvcc_flags.h"
#include "executor/nvidia/translate.h"
#include "executor/runtime/modules/format.h"
#include "executor/runtime_library.h"
#include "executor/steps/unit_object.h"
#include "toolkit/installed/compiler_call.h"
#include "toolkit/ptx/parser.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace hipwright::nvidia {
namespace {

using executor::BuildResult;
using executor::BuildStatus;

/// The handle of a unit's fat binary is its id. A macro leads the host half to this function.
constexpr std::string_view registration = R"(.text
.globl hipwright_unit_{unit}
.hidden hipwright_unit_{unit}
hipwright_unit_{unit}: leaq .Lid(%rip), %rax
ret
.Lid: .asciz "{unit}"
)";

/// With -rdc a unit calls this instead, and gives it a function that takes the handle.
constexpr std::string_view linkedRegistration = R"(
.weak __cudaRegisterLinkedBinary{module}
__cudaRegisterLinkedBinary{module}: movq %rdi, %rax
leaq .Lid(%rip), %rdi
jmp *%rax
)";

std::optional<fs::path> findByExtension(const fs::path& folder, std::string_view extension) {
  for (const fs::path& file : fs::directory_iterator(folder))
    if (file.extension() == extension)
      return file;
  return std::nullopt;
}

fs::path vendorHeaders(const CudaToolkit& cuda) {
  return fs::weakly_canonical(cuda.root / "include");
}

} // namespace

executor::DeviceOptions deviceOptions(const executor::CpuTarget& target, const fs::path& folder) {
  return {.vendor = executor::Vendor::nvidia,
          .architecture = target.architecture,
          .code = target.code,
          .vendorFolders = {vendorHeaders(target.cuda())},
          .libraries = {executor::compileRuntime({{"executor/nvidia/runtime/device_library.cpp",
                                                   "executor/nvidia/runtime/device_runtime.cpp"},
                                                  executor::RuntimeForm::bitcode},
                                                 folder)}};
}

BuildResult compileUnit(const executor::UnitRequest& request, const executor::CpuTarget& target) {
  const TemporaryFolder work;
  const NvccFlags flags = sortNvccFlags(request.flags);
  const std::string id = executor::unitIdFor(request);
  const fs::path host = work / "host.obj";
  // A virtual architecture stops nvcc at PTX.
  Command command = {target.cuda().nvcc,
                     "-c",
                     request.source,
                     "-o",
                     host,
                     "-arch=compute_" + target.architecture.substr(3),
                     "-lineinfo",
                     "-keep",
                     "-keep-dir=" + work.path().string(),
                     "-Xcompiler=-D__cudaRegisterFatBinary=hipwright_unit_" + id,
                     flags.isRelocatable ? "-rdc=true" : "-rdc=false"};
  llvm::append_range(command, flags.compile);
  llvm::append_range(command, request.dependencyFlags);
  command.emplace_back("-Xcompiler=-fPIC,-g1,-fno-lto");
  if (target.code.checksHost)
    command.push_back("-Xcompiler=" + llvm::join(executor::hostCheckFlags, ","));
  const bool fuses = flags.fuses && !target.code.otherRoundings;
  if (fuses != flags.fuses)
    command.emplace_back("-fmad=false");
  const ProcessResult nvcc = runCompiler(command);
  BuildResult result = {nvcc.status == 0 ? BuildStatus::built : BuildStatus::failed,
                        nvcc.out + nvcc.err};
  if (!result.built())
    return result;

  const auto ptxFile = findByExtension(work.path(), ".ptx");
  if (!ptxFile) { // nvcc took it for plain C or C++.
    writeFile(request.object, readFile(host));
    return result;
  }
  llvm::LLVMContext context;
  executor::UnitHalves halves = {
      host, {id}, flags.isRelocatable, fmt::format(registration, fmt::arg("unit", id))};
  if (const auto name = findByExtension(work.path(), ".module_id"); name && flags.isRelocatable)
    halves.assembly += fmt::format(linkedRegistration, fmt::arg("module", readFile(*name)));
  try {
    halves.device.module = translate(ptx::parseModule(readFile(*ptxFile)), context,
                                     {vendorHeaders(target.cuda()), fuses})
                               .module;
  } catch (const Error& error) {
    // nvcc does not look inside inline PTX, so a mistake there first shows here.
    result.absorb({BuildStatus::failed, fmt::format("{}: error: cannot read its PTX: {}\n",
                                                    request.source.string(), error.what())});
    return result;
  }
  result.absorb(
      executor::joinHalves(std::move(halves), deviceOptions(target, work.path()), request.object));
  return result;
}

BuildResult compilePtxModule(const executor::UnitRequest& request,
                             const executor::CpuTarget& target) {
  const TemporaryFolder work;
  const NvccFlags flags = sortNvccFlags(request.flags);
  Command command = {target.cuda().nvcc,  "-ptx",
                     request.source,      "-o",
                     work / "module.ptx", "-arch=compute_" + target.architecture.substr(3),
                     "-lineinfo",         flags.isRelocatable ? "-rdc=true" : "-rdc=false"};
  llvm::append_range(command, flags.compile);
  llvm::append_range(command, request.dependencyFlags);
  const ProcessResult nvcc = runCompiler(command);
  if (nvcc.status != 0)
    return {BuildStatus::failed, nvcc.out + nvcc.err};
  writeFile(request.object, fmt::format("{}{}\n{}", runtime::ptxOpening,
                                        readFile(work / "module.ptx"), runtime::ptxClosing));
  return {BuildStatus::built, nvcc.out + nvcc.err};
}

BuildResult readPtxModule(std::string_view text, const executor::CpuTarget& target,
                          llvm::LLVMContext& context, std::vector<executor::DeviceUnit>& units) {
  // What -fmad=false compiled has a rounding modifier on each operation, and so is not fused.
  const TranslateOptions options = {vendorHeaders(target.cuda()), !target.code.otherRoundings};
  try {
    for (const llvm::StringRef unit : llvm::split(text, runtime::ptxSeparator))
      units.push_back({fmt::format("module{}", units.size()),
                       translate(ptx::parseModule(unit), context, options).module});
  } catch (const Error& error) {
    return {BuildStatus::failed, fmt::format("error: {}\n", error.what())};
  }
  return {};
}

} // namespace hipwright::nvidia

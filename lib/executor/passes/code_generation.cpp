#include "core/error.h"
#include "executor/passes/passes.h"

#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <mutex>

namespace hipwright::executor {
namespace {

// LLVM's C interface to the pass builder spares this file its C++ headers, which are very large.
LLVMTargetMachineRef handleOf(llvm::TargetMachine& machine) {
  return reinterpret_cast<LLVMTargetMachineRef>(&machine);
}

using PassOptions =
    std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)>;

PassOptions passOptions() {
  return {LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions};
}

void checkPipeline(LLVMErrorRef failure) {
  if (failure)
    throw Error("LLVM cannot run the executor's passes: {}", llvm::toString(llvm::unwrap(failure)));
}

std::unique_ptr<llvm::TargetMachine> makeMachine(const char* tripleName,
                                                 llvm::StringRef processor) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
  });
  const llvm::Triple triple(tripleName);
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    throw Error("this LLVM cannot compile for {}: {}", tripleName, problem);
  llvm::TargetOptions options;
  options.TrapUnreachable = options.UseInitArray = true;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, processor, "", options, llvm::Reloc::PIC_));
}

} // namespace

std::unique_ptr<llvm::TargetMachine> hostMachine() {
  if (llvm::Triple(llvm::sys::getProcessTriple()).getArch() != llvm::Triple::x86_64)
    throw Error("the CPU executor needs an x86-64 machine");
  // Never AVX-512: a fiber switch does not know its registers.
  const llvm::StringMap<bool> has = llvm::sys::getHostCPUFeatures();
  const bool isRecent = llvm::all_of(std::array{"avx2", "fma", "f16c", "bmi2", "lzcnt", "movbe"},
                                     [&](const char* feature) { return has.lookup(feature); });
  return makeMachine("x86_64-pc-linux-gnu", isRecent ? "x86-64-v3" : "x86-64");
}

std::unique_ptr<llvm::TargetMachine> amdMachine(const std::string& architecture) {
  return makeMachine("amdgcn-amd-amdhsa", llvm::StringRef(architecture).split(':').first);
}

void runPasses(llvm::Module& module, llvm::TargetMachine& machine, llvm::StringRef pipeline) {
  checkPipeline(LLVMRunPasses(llvm::wrap(&module), pipeline.str().c_str(), handleOf(machine),
                              passOptions().get()));
}

void runPasses(llvm::Function& function, llvm::StringRef pipeline, llvm::TargetMachine* machine) {
  checkPipeline(LLVMRunPassesOnFunction(llvm::wrap(&function), pipeline.str().c_str(),
                                        machine ? handleOf(*machine) : nullptr,
                                        passOptions().get()));
}

void writeObject(llvm::Module& module, llvm::TargetMachine& machine, const fs::path& object) {
  char* message = nullptr;
  if (!LLVMTargetMachineEmitToFile(handleOf(machine), llvm::wrap(&module), object.c_str(),
                                   LLVMObjectFile, &message))
    return;
  const std::string problem = message;
  LLVMDisposeMessage(message);
  throw Error("cannot write {}: {}", object.string(), problem);
}

} // namespace hipwright::executor

#include "executor/passes/device_code.h"

#include "core/error.h"
#include "executor/passes/passes.h"
#include "executor/runtime_library.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Target/TargetMachine.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

constexpr StringLiteral flushAttribute = "hipwright-flushes";

/// Without a handler, LLVM ends the process at an error.
class ErrorCollector {
public:
  explicit ErrorCollector(LLVMContext& context)
      : context_(context), earlier_(context.getDiagnosticHandler()) {
    context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
    context.setDiagnosticHandlerCallBack(collect, &log);
  }
  ~ErrorCollector() { context_.setDiagnosticHandler(std::move(earlier_)); }
  ErrorCollector(const ErrorCollector&) = delete;
  ErrorCollector& operator=(const ErrorCollector&) = delete;

  std::string log;

private:
  static void collect(const DiagnosticInfo* diagnostic, void* log) {
    if (diagnostic->getSeverity() != DS_Error)
      return;
    raw_string_ostream stream(*static_cast<std::string*>(log));
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
    stream << '\n';
  }

  LLVMContext& context_;
  std::unique_ptr<DiagnosticHandler> earlier_;
};

/// A kernel or variable that the host may ask for, and its name in the linked module.
struct Export {
  std::string unit;
  std::string name;
  std::string linkedName;
  uint64_t maxThreads;
};

uint64_t maxThreadsOf(const GlobalObject& object) {
  uint64_t threads = 1024;
  if (const auto* function = dyn_cast<Function>(&object))
    threads = function->getFnAttributeAsParsedInteger("hipwright-max-threads", threads);
  return std::min<uint64_t>(threads, 1024);
}

/// Compilers give external linkage to a static kernel or variable that the host uses.
bool belongsToOneUnit(const GlobalObject& object) {
  const StringRef name = object.getName();
  return object.hasLocalLinkage() || name.starts_with("_ZL") || name.contains("_GLOBAL__N_") ||
         name.starts_with("__hip_cuid_");
}

void prepareNames(DeviceUnit& unit, size_t index, bool linkUnits, std::vector<Export>& exports) {
  for (GlobalObject& object : unit.module->global_objects()) {
    if (object.isDeclaration() || object.getName().starts_with("llvm."))
      continue;
    auto* variable = dyn_cast<GlobalVariable>(&object);
    const bool isExported = variable ? variable->getAddressSpace() != sharedAddressSpace &&
                                           variable->hasName() && !variable->hasPrivateLinkage()
                                     : isKernel(cast<Function>(object));
    const bool isOwn = !linkUnits || belongsToOneUnit(object);
    if (variable && variable->isExternallyInitialized())
      variable->setConstant(false);
    // No two variables may share a word's shadow.
    if (variable && isExported)
      variable->setAlignment(std::max(variable->getAlign().valueOrOne(), Align(16)));
    if (!isExported) {
      if (isOwn && !object.hasLocalLinkage())
        object.setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    const std::string name = object.getName().str();
    if (isOwn)
      object.setName(fmt::format("{}.unit{}", name, index));
    // Each unit that uses a template has its own copy.
    const bool isUnique = variable && variable->hasExternalLinkage() && !variable->hasComdat();
    object.setLinkage(isOwn || isUnique ? GlobalValue::ExternalLinkage
                                        : GlobalValue::WeakODRLinkage);
    exports.push_back({unit.id, name, object.getName().str(), maxThreadsOf(object)});
  }
}

/// Several units can export one definition, as with a template, and all must find it.
struct Alias {
  size_t kernel;
  std::string unit;
};

ProgramInfo describeProgram(Module& module, const std::vector<Export>& exports,
                            std::vector<Alias>& aliases) {
  ProgramInfo program;
  DenseMap<const GlobalValue*, size_t> described;
  for (const Export& entry : exports) {
    GlobalValue* value = module.getNamedValue(entry.linkedName);
    const auto [earlier, isNew] = described.try_emplace(value, program.kernels.size());
    if (auto* variable = dyn_cast<GlobalVariable>(value))
      program.variables.push_back({entry.unit, entry.name, variable});
    else if (isNew)
      program.kernels.push_back({entry.unit, entry.name, cast<Function>(value), entry.maxThreads});
    else
      aliases.push_back({earlier->second, entry.unit});
  }
  for (GlobalVariable& variable : module.globals())
    if (!described.contains(&variable) && !variable.isDeclaration() && !variable.isThreadLocal() &&
        variable.getAddressSpace() != sharedAddressSpace)
      program.variables.push_back({"", "", &variable});
  return program;
}

/// Returns what is missing. A variable that is never read or written may stay undefined.
std::string undefinedVariables(Module& module) {
  std::string log;
  for (GlobalVariable& variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (!variable.isDeclaration() || variable.getAddressSpace() == sharedAddressSpace)
      continue;
    if (!variable.use_empty() && !variable.hasExternalWeakLinkage())
      log += fmt::format("undefined device variable: {}\n", demangle(variable.getName()));
    variable.setInitializer(Constant::getNullValue(variable.getValueType()));
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
  return log;
}

/// A GPU lays out a variadic function's arguments in its own way.
bool isPortableIntrinsic(const Function& function) {
  return function.getIntrinsicID() != Intrinsic::not_intrinsic && !function.isTargetIntrinsic() &&
         !function.getName().starts_with("llvm.va_");
}

void stopAtUndefinedFunctions(Module& module,
                              const std::vector<std::unique_ptr<Module>>& libraries) {
  for (Function& function : make_early_inc_range(module)) {
    const StringRef name = function.getName();
    const bool isProvided = any_of(libraries, [&](const std::unique_ptr<Module>& library) {
      const Function* provided = library->getFunction(name);
      return provided && !provided->isDeclaration();
    });
    if (!function.isDeclaration() || isProvided || isPortableIntrinsic(function) ||
        name.starts_with("hipwright_"))
      continue;
    for (User* user : make_early_inc_range(function.users()))
      if (auto* call = dyn_cast<CallBase>(user); call && call->getCalledOperand() == &function)
        replaceWithUnsupported(*call, demangle(name));
    function.replaceAllUsesWith(Constant::getNullValue(function.getType()));
    function.eraseFromParent();
  }
}

void linkLibrary(Module& module, std::unique_ptr<Module> library) {
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  for (Function& function : *library) {
    for (const char* attribute :
         {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"})
      function.removeFnAttr(attribute);
    if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline))
      function.addFnAttr(Attribute::AlwaysInline);
  }
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);
}

void internalise(Module& module) {
  for (GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() && !value.hasLocalLinkage())
      value.setDSOLocal(false);
    if (value.isDeclaration() || value.hasLocalLinkage() || value.hasAppendingLinkage())
      continue;
    value.setLinkage(GlobalValue::InternalLinkage);
    if (auto* object = dyn_cast<GlobalObject>(&value))
      object->setComdat(nullptr);
  }
}

void vectorise(Function& function, TargetMachine& host) {
  // All of a GPU's spaces are one here, and a cast between them hides an address's stride.
  for (Instruction& instruction : instructions(function))
    if (auto* cast = dyn_cast_or_null<AddrSpaceCastInst>(getLoadStorePointerOperand(&instruction)))
      instruction.setOperand(isa<StoreInst>(instruction) ? StoreInst::getPointerOperandIndex()
                                                         : LoadInst::getPointerOperandIndex(),
                             cast->getPointerOperand());
  runPasses(function, "dce,loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg", &host);
}

BuildResult rejectMalformed(const Module& module) {
  std::string log;
  raw_string_ostream stream(log);
  if (!verifyModule(module, &stream))
    return {};
  return {BuildStatus::unsupported, log, "device code that cannot be retargeted to the CPU"};
}

} // namespace

BuildResult compileDeviceCode(std::vector<DeviceUnit> units, const DeviceOptions& options,
                              const fs::path& object) {
  LLVMContext& context = units.front().module->getContext();
  const ErrorCollector errors(context);
  const std::unique_ptr<TargetMachine> host = hostMachine();
  const unsigned warpSize =
      options.vendor == Vendor::amd ? wavefrontSize(options.architecture) : 32;

  Module module("device", context);
  retarget(module, *host);
  std::vector<Export> exports;
  for (auto [index, unit] : enumerate(units)) {
    prepareNames(unit, index, options.linkUnits, exports);
    SmallVector<Function*> flushing;
    for (Function& function : *unit.module)
      if (flushesSubnormals(function))
        flushing.push_back(&function);
    retarget(*unit.module, *host);
    for (Function* function : flushing)
      function->addFnAttr(flushAttribute);
    if (Linker::linkModules(module, std::move(unit.module)))
      return {BuildStatus::failed, errors.log};
  }
  if (std::string missing = undefinedVariables(module); !missing.empty())
    return {BuildStatus::failed, std::move(missing)};
  if (BuildResult result = rejectMalformed(module); !result.built())
    return result;

  std::vector<std::unique_ptr<Module>> libraries;
  libraries.reserve(options.libraries.size());
  for (const fs::path& library : options.libraries)
    libraries.push_back(loadBitcode(library, context));
  stopAtUndefinedFunctions(module, libraries);
  runPasses(module, *host, "function(sroa,early-cse),globaldce");
  std::vector<Alias> aliases;
  ProgramInfo program = describeProgram(module, exports, aliases);
  lowerArithmetic(module);
  for (Function& function : module)
    if (function.hasFnAttribute(flushAttribute))
      flushSubnormals(function);
  if (options.code.otherRoundings) {
    nudgeResults(module);
    fuseSharedProducts(module);
  }
  const bool isNvidia = options.vendor == Vendor::nvidia;
  reduceAngles(module, isNvidia && !options.code.otherRoundings);
  exposeRacingUpdates(module);
  guardHostPointers(module);
  placeSharedVariables(module, program);

  for (std::unique_ptr<Module>& library : libraries)
    linkLibrary(module, std::move(library));
  runPasses(module, *host, "always-inline");
  numberSites(module, program, options);
  checkAccesses(module);
  if (isNvidia)
    giveNvidiaNans(module);
  hideVendorLines(module, options.vendorFolders);
  makeKernelEntries(module, program, warpSize);
  if (isNvidia)
    giveNvidiaAtomicSums(module);
  for (const Alias& alias : aliases)
    program.kernels.emplace_back(KernelInfo(program.kernels[alias.kernel])).unit = alias.unit;

  const TemporaryFolder work;
  const fs::path hooks =
      compileRuntime({{"executor/runtime/device/hooks.cpp"}, RuntimeForm::bitcode}, work.path());
  linkLibrary(module, loadBitcode(hooks, context));
  defineProgramTable(module, program, options, warpSize);
  internalise(module);
  if (BuildResult result = rejectMalformed(module); !result.built())
    return result;
  // -O2 without its last stage. Loops are already unrolled, and few loops over threads can
  // be vectorised.
  runPasses(module, *host, "always-inline,thinlto-pre-link<O2>");
  for (Function& function : module)
    if (function.hasFnAttribute(vectorisedAttribute))
      vectorise(function, *host);
  // Inlined any sooner, the checks would make the optimiser several times slower.
  linkLibrary(module, loadBitcode(compileRuntime({{"executor/runtime/device/access_hooks.cpp"},
                                                  RuntimeForm::bitcode},
                                                 work.path()),
                                  context));
  internalise(module);
  runPasses(module, *host, "always-inline,globaldce");
  callCrowdedSwitches(module, *host);
  writeObject(module, *host, object);
  if (!errors.log.empty())
    return {BuildStatus::unsupported, errors.log,
            "device code that cannot be compiled for the CPU"};
  return {};
}

} // namespace hipwright::executor

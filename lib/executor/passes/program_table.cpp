// Writes the structures of runtime/program.h.
#include "executor/passes/passes.h"
#include "toolkit/names/kernel_name.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

class TableWriter {
public:
  explicit TableWriter(Module& module) : module_(module) {}

  Constant* number(uint64_t value) const {
    return ConstantInt::get(Type::getInt64Ty(module_.getContext()), value);
  }

  Constant* text(StringRef value) const {
    return stored(ConstantDataArray::getString(module_.getContext(), value));
  }

  /// As every field is 8 bytes wide, an array of structures is just their fields in a row.
  GlobalVariable* table(ArrayRef<Constant*> fields) const {
    return stored(ConstantStruct::getAnon(module_.getContext(), fields));
  }

  void addKernel(std::vector<Constant*>& fields, const KernelInfo& kernel) const {
    std::vector<Constant*> parameters;
    for (const runtime::Parameter& parameter : kernel.parameters)
      llvm::append_values(parameters, number(parameter.offset), number(parameter.size));
    std::vector<Constant*> shared;
    for (const PlacedVariable& variable : kernel.sharedVariables)
      llvm::append_values(shared, text(variable.name), number(variable.offset),
                          number(variable.size));
    std::vector<Constant*> stretches;
    for (const StretchInfo& stretch : kernel.stretches)
      stretches.insert(stretches.end(), {stretch.forward, stretch.reverse, number(stretch.next)});
    fields.insert(fields.end(),
                  {text(kernel.unit), text(kernel.name),
                   kernel.function ? kernel.function : number(0), table(stretches),
                   number(kernel.mayLock),
                   number(gpu::isLibraryKernel(gpu::kernelName(kernel.name))),
                   number(kernel.maxThreads), table(parameters), number(kernel.parameters.size()),
                   table(shared), number(kernel.sharedVariables.size())});
  }

  void addVariable(std::vector<Constant*>& fields, const VariableInfo& entry) const {
    const uint64_t size = module_.getDataLayout().getTypeAllocSize(entry.variable->getValueType());
    fields.insert(fields.end(), {text(entry.unit), text(entry.name), entry.variable, number(size),
                                 number(!entry.variable->isConstant())});
  }

private:
  GlobalVariable* stored(Constant* value) const {
    auto* global =
        new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
    global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return global;
  }

  Module& module_;
};

} // namespace

void defineProgramTable(Module& module, const ProgramInfo& program, const DeviceOptions& options,
                        unsigned warpSize) {
  const TableWriter write(module);
  std::vector<Constant*> kernels;
  for (const KernelInfo& kernel : program.kernels)
    write.addKernel(kernels, kernel);
  std::vector<Constant*> variables;
  for (const VariableInfo& variable : program.variables)
    write.addVariable(variables, variable);

  GlobalVariable* image =
      write.table({write.table(kernels), write.number(program.kernels.size()),
                   write.table(variables), write.number(program.variables.size())});

  // A copy of its own lets the optimiser fold the warp size.
  if (GlobalVariable* declared = module.getGlobalVariable("hipwright_target")) {
    declared->replaceAllUsesWith(
        write.table({write.number(static_cast<uint64_t>(options.vendor)),
                     write.text(options.architecture), write.number(warpSize)}));
    declared->eraseFromParent();
  }

  IRBuilder<> builder(module.getContext());
  Function* start = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                     GlobalValue::InternalLinkage, "add_image", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", start));
  callHook(builder, "hipwright_add_image", nullptr, {image});
  builder.CreateRetVoid();
  // Before the constructors of the host half, which ask for the kernels.
  appendToGlobalCtors(module, start, 101);
}

} // namespace hipwright::executor

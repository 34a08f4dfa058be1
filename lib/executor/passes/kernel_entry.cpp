// A kernel's body moves into a function that reads its arguments from the parameter buffer.
#include "executor/passes/passes.h"
#include "executor/passes/thread_loop.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

/// Hooks that look the thread's indices up in its lane, and cannot be given them by a loop.
bool readsLaneState(const Instruction& instruction) {
  const StringRef name = calleeName(instruction);
  if (name == "hipwright_register")
    return !readsKnownRegister(instruction);
  return is_contained(
      {"hipwright_printf", "hipwright_print_words", "hipwright_assert_fail", "hipwright_trap"},
      name);
}

class EntryBuilder {
public:
  explicit EntryBuilder(KernelInfo& kernel)
      : kernel_(kernel), body_(*kernel.function), builder_(body_.getContext()) {}

  void build() {
    Type* pointer = builder_.getPtrTy();
    Type* word = builder_.getInt32Ty();
    entry_ =
        Function::Create(FunctionType::get(builder_.getVoidTy(),
                                           {pointer, pointer, pointer, pointer, word, word}, false),
                         GlobalValue::InternalLinkage, "", body_.getParent());
    entry_->addParamAttr(savedValues, Attribute::NoAlias);
    entry_->takeName(&body_);
    entry_->setSubprogram(body_.getSubprogram());
    body_.setSubprogram(nullptr);
    BasicBlock* start = BasicBlock::Create(body_.getContext(), "", entry_);
    BasicBlock* first = &body_.getEntryBlock();
    entry_->splice(entry_->end(), &body_);
    for (Instruction& instruction : make_early_inc_range(*first))
      if (auto* local = dyn_cast<AllocaInst>(&instruction);
          local && isa<Constant>(local->getArraySize()))
        local->moveBefore(*start, start->end());

    builder_.SetInsertPoint(start);
    readArguments(*first);
    builder_.CreateBr(first);

    body_.replaceAllUsesWith(Constant::getNullValue(body_.getType()));
    body_.eraseFromParent();
    kernel_.function = entry_;
  }

private:
  void readArguments(BasicBlock& first) {
    const DataLayout& layout = entry_->getDataLayout();
    uint64_t offset = 0;
    for (Argument& argument : body_.args()) {
      Type* copied = argument.hasByValAttr() ? argument.getParamByValType() : nullptr;
      Type* inMemory = argument.hasByRefAttr() ? argument.getParamByRefType() : copied;
      Type* type = inMemory ? inMemory : argument.getType();
      // As on a GPU, since parents and users of the driver API fill the buffer themselves.
      const Align alignment = std::max(layout.getABITypeAlign(type),
                                       inMemory ? argument.getParamAlign().valueOrOne() : Align(1));
      const uint64_t size = layout.getTypeAllocSize(type);
      offset = alignTo(offset, alignment);
      kernel_.parameters.push_back({offset, size});
      Value* value = builder_.CreateInBoundsPtrAdd(entry_->getArg(0), builder_.getInt64(offset));
      offset += size;
      if (copied) {
        // Each thread may change its own copy.
        AllocaInst* copy = builder_.CreateAlloca(copied);
        copy->setAlignment(alignment);
        IRBuilder<>(&first, first.begin()).CreateMemCpy(copy, alignment, value, alignment, size);
        value = copy;
      }
      argument.replaceAllUsesWith(inMemory ? builder_.CreateAddrSpaceCast(value, argument.getType())
                                           : builder_.CreateAlignedLoad(type, value, alignment));
    }
    entry_->addParamAttr(0, Attribute::NoAlias);
    entry_->addParamAttr(0, Attribute::getWithAlignment(entry_->getContext(), Align(256)));
    if (offset != 0)
      entry_->addDereferenceableParamAttr(0, offset);
  }

  KernelInfo& kernel_;
  Function& body_;
  IRBuilder<> builder_;
  Function* entry_ = nullptr;
};

} // namespace

void makeKernelEntries(Module& module, ProgramInfo& program, unsigned warpSize) {
  for (KernelInfo& kernel : program.kernels)
    EntryBuilder(kernel).build();
  FunctionSet reachingSites = functionsReaching(module, isSite);
  FunctionSet needingRegisters = functionsReaching(module, [](const Instruction& instruction) {
    return readsKnownRegister(instruction) || readsLaneState(instruction);
  });
  for (const KernelInfo& kernel : program.kernels) {
    reachingSites.erase(kernel.function);
    needingRegisters.erase(kernel.function);
  }
  for (KernelInfo& kernel : program.kernels) {
    const bool needsRegisters =
        any_of(instructions(*kernel.function), [&](const Instruction& step) {
          return readsLaneState(step) || mayCall(step, needingRegisters);
        });
    kernel.stretches =
        splitIntoStretches(*kernel.function, reachingSites, warpSize, needsRegisters);
    if (!kernel.stretches.empty())
      std::exchange(kernel.function, nullptr)->eraseFromParent();
  }
}

} // namespace hipwright::executor

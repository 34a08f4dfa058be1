#include "executor/passes/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ReplaceConstant.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

constexpr uint64_t sharedGuardBytes = 4 * runtime::pageBytes;

SmallVector<Use*, 2> addressesUsedBy(Instruction& instruction) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(instruction))
    return {&instruction.getOperandUse(0)};
  if (isa<StoreInst>(instruction))
    return {&instruction.getOperandUse(1)};
  if (isa<MemTransferInst>(instruction))
    return {&instruction.getOperandUse(0), &instruction.getOperandUse(1)};
  return {};
}

/// Whether the stored value is calculated from what the same address held.
bool isUpdate(const StoreInst& store) {
  const Value* address = store.getPointerOperand()->stripPointerCasts();
  SmallVector<const Value*> pending = {store.getValueOperand()};
  SmallPtrSet<const Value*, 32> seen;
  while (!pending.empty() && seen.size() < 64) {
    const auto* step = dyn_cast<Instruction>(pending.pop_back_val());
    if (!step || !seen.insert(step).second)
      continue;
    if (const auto* load = dyn_cast<LoadInst>(step)) {
      if (load->getPointerOperand()->stripPointerCasts() == address)
        return true;
    } else {
      append_range(pending, step->operand_values());
    }
  }
  return false;
}

bool isOffset(const Value* value) {
  const auto* operation = dyn_cast<Instruction>(value);
  return isa<ConstantInt>(value) || isa<SExtInst, ZExtInst>(value) ||
         (operation && (operation->isShift() || operation->getOpcode() == Instruction::Mul));
}

/// The pointer or integer that `address` is an offset from. A wrong guess only misses a fault.
Value* baseOf(Value* address) {
  for (;;) {
    if (address->getType()->isPointerTy())
      address = const_cast<Value*>(getUnderlyingObjectAggressive(getUnderlyingObject(address, 0)));
    const auto* operation = dyn_cast<Operator>(address);
    const unsigned opcode = operation ? operation->getOpcode() : 0;
    const bool adds = opcode == Instruction::Add;
    if (opcode == Instruction::IntToPtr || opcode == Instruction::PtrToInt ||
        (adds && isOffset(operation->getOperand(1))))
      address = operation->getOperand(0);
    else if (adds && isOffset(operation->getOperand(0)))
      address = operation->getOperand(1);
    else
      return address;
  }
}

bool mayBeOnHost(const Value& base) {
  if (const auto* argument = dyn_cast<Argument>(&base))
    return !argument->hasByValAttr() && !argument->hasByRefAttr();
  return isa<Instruction>(base) && !isa<AllocaInst>(base) && !isOffset(&base) &&
         !calleeName(base).starts_with("hipwright_");
}

bool isKernelParameter(Value& value) {
  auto* load = dyn_cast<LoadInst>(&value);
  const auto* argument = dyn_cast<Argument>(load ? baseOf(load->getPointerOperand()) : &value);
  return argument && isKernel(*argument->getParent()) && (!load || !mayBeOnHost(*argument));
}

/// Calculated where `base` is, which is most often outside the loops that use it.
Value* biasFor(Value& base, Function& function) {
  auto* definition = dyn_cast<Instruction>(&base);
  IRBuilder<> builder(function.getContext());
  builder.SetInsertPoint(definition ? *definition->getInsertionPointAfterDef()
                                    : function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type* word = builder.getInt64Ty();
  Value* bits = base.getType()->isPointerTy() ? builder.CreatePtrToInt(&base, word)
                                              : builder.CreateZExtOrTrunc(&base, word);
  if (!isKernelParameter(base))
    return callHook(builder, "hipwright_pointer_bias", word, {bits});
  // With no branch, this can leave the loop over a block's threads.
  auto* call = cast<CallInst>(callHook(builder, "hipwright_host_pointer_bias", word, {bits}));
  Function& callee = *call->getCalledFunction();
  callee.setDoesNotAccessMemory();
  for (const auto kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::Speculatable})
    callee.addFnAttr(kind);
  return call;
}

void replaceSharedVariable(GlobalVariable& variable, StringRef baseHook, uint64_t offset) {
  DenseMap<Function*, Value*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      continue;
    Value*& address = addresses[user->getFunction()];
    if (!address) {
      BasicBlock& entry = user->getFunction()->getEntryBlock();
      IRBuilder<> builder(&entry, entry.begin());
      Value* base = callHook(builder, baseHook, builder.getPtrTy());
      address = builder.CreateAddrSpaceCast(builder.CreatePtrAdd(base, builder.getInt64(offset)),
                                            variable.getType());
    }
    use.set(address);
  }
  variable.replaceAllUsesWith(PoisonValue::get(variable.getType()));
  variable.eraseFromParent();
}

/// The pointer that `number` is made from, and in `offsets` what is added to it.
Value* pointerWithin(Value* number, SmallVectorImpl<Value*>& offsets, unsigned depth) {
  using namespace PatternMatch;
  Value *left = nullptr, *right = nullptr;
  if (match(number, m_TruncOrSelf(m_PtrToInt(m_Value(left)))))
    return left;
  if (depth == 0 || !match(number, m_Add(m_Value(left), m_Value(right))))
    return nullptr;
  for (int side = 0; side < 2; ++side, std::swap(left, right)) {
    if (Value* pointer = pointerWithin(left, offsets, depth - 1)) {
      offsets.push_back(right);
      return pointer;
    }
  }
  return nullptr;
}

} // namespace

void recoverSharedPointers(Function& function) {
  using namespace PatternMatch;
  for (Instruction& address : instructions(function)) {
    Value* number = nullptr;
    const APInt* displacement = nullptr;
    if (!match(&address, m_IntToPtr(m_Add(m_ZExt(m_Value(number)), m_APInt(displacement)))) &&
        !match(&address, m_IntToPtr(m_ZExt(m_Value(number)))))
      continue;
    SmallVector<Value*> offsets;
    Value* pointer =
        number->getType()->isIntegerTy(32) ? pointerWithin(number, offsets, 6) : nullptr;
    const auto* base = pointer ? dyn_cast<Instruction>(getUnderlyingObject(pointer)) : nullptr;
    if (!base || !isBlockConstant(*base))
      continue;
    IRBuilder<> builder(&address);
    Value* offset = builder.getInt32(0);
    for (Value* term : offsets)
      offset = builder.CreateAdd(offset, term);
    pointer = builder.CreatePtrAdd(pointer, builder.CreateSExt(offset, builder.getInt64Ty()));
    if (displacement)
      pointer = builder.CreatePtrAdd(pointer, builder.getInt(*displacement));
    address.replaceAllUsesWith(builder.CreateAddrSpaceCast(pointer, address.getType()));
  }
}

void exposeRacingUpdates(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* store = dyn_cast<StoreInst>(&instruction);
      if (!store || !store->isSimple() || isa<AllocaInst>(baseOf(store->getPointerOperand())) ||
          module.getDataLayout().getTypeStoreSize(store->getValueOperand()->getType()) > 64 ||
          !isUpdate(*store))
        continue;
      IRBuilder<> builder(store);
      Value* address = builder.CreateAddrSpaceCast(store->getPointerOperand(), builder.getPtrTy());
      store->setOperand(
          1, callHook(builder, "hipwright_update_address", builder.getPtrTy(), {address}));
    }
  }
}

void guardHostPointers(Module& module) {
  for (Function& function : module) {
    SmallVector<std::pair<Use*, Value*>> guarded;
    for (Instruction& instruction : instructions(function))
      for (Use* address : addressesUsedBy(instruction))
        if (Value* base = baseOf(*address);
            address->get()->getType()->getPointerAddressSpace() <= 1 && mayBeOnHost(*base))
          guarded.emplace_back(address, base);
    DenseMap<Value*, Value*> biases;
    for (const auto& [address, base] : guarded) {
      Value*& bias = biases[base];
      if (!bias)
        bias = biasFor(*base, function);
      address->set(IRBuilder<>(cast<Instruction>(address->getUser())).CreatePtrAdd(*address, bias));
    }
  }
}

void placeSharedVariables(Module& module, ProgramInfo& program) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != sharedAddressSpace)
      continue;
    convertUsersOfConstantsToInstructions(&variable);
    if (variable.isDeclaration()) {
      replaceSharedVariable(variable, "hipwright_dynamic_shared_memory", 0);
      continue;
    }
    const DataLayout& layout = module.getDataLayout();
    const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
    const Align alignment =
        layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
    const SmallPtrSet<const User*, 32> users(from_range, variable.users());
    const FunctionSet reaching =
        functionsReaching(module, [&](const Instruction& user) { return users.contains(&user); });
    auto kernels = make_filter_range(program.kernels, [&](const KernelInfo& kernel) {
      return reaching.contains(kernel.function);
    });
    // Variables that no kernel uses together may share a place.
    uint64_t start = 0;
    for (const KernelInfo& kernel : kernels)
      start = std::max(start, kernel.sharedSpan);
    const uint64_t end = start + alignTo(size, runtime::pageBytes);
    const PlacedVariable placed{variable.getName().split('.').first.str(),
                                end - alignTo(size, alignment), size};
    for (KernelInfo& kernel : kernels) {
      kernel.sharedVariables.push_back(placed);
      kernel.sharedSpan = end + sharedGuardBytes;
    }
    replaceSharedVariable(variable, "hipwright_shared_memory", placed.offset);
  }
}

} // namespace hipwright::executor

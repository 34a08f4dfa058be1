// LLVM takes some milliseconds over each inline switch, for its many clobbers, and an unrolled
// matrix kernel has tens of thousands.
#include "executor/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

constexpr size_t mostInline = 256;
/// The optimising register allocator's time grows with the square of their number.
constexpr size_t mostOptimised = 2048;

/// switchLane() of runtime/execution.h. A lane resumes at its return address, which tells its site.
constexpr const char* calledSwitch = "popq %rax\n"
                                     "movq %r12, %rdi\n"
                                     "movq %r13, %rsi\n"
                                     "movq %rsp, 0(%rdi)\n"
                                     "movq %rbp, 8(%rdi)\n"
                                     "movq %rbx, 16(%rdi)\n"
                                     "movq %rax, 24(%rdi)\n"
                                     "movq 0(%rsi), %rsp\n"
                                     "movq 8(%rsi), %rbp\n"
                                     "movq 16(%rsi), %rbx\n"
                                     "jmpq *24(%rsi)";

bool isSwitch(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->isInlineAsm() && call->use_empty() &&
         cast<InlineAsm>(call->getCalledOperand())->getAsmString().contains("jmpq *24(");
}

Function* defineSwitch(Module& module) {
  IRBuilder<> builder(module.getContext());
  Function* function = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false),
      GlobalValue::InternalLinkage, "hipwright_switch_lane", module);
  function->setCallingConv(CallingConv::PreserveNone);
  function->addFnAttr(Attribute::Naked);
  function->addFnAttr(Attribute::NoInline);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  builder.CreateCall(
      InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), calledSwitch, "", true));
  builder.CreateUnreachable();
  return function;
}

} // namespace

void callCrowdedSwitches(Module& module, TargetMachine& machine) {
  const bool isHuge = any_of(module, [](const Function& function) {
    return static_cast<size_t>(count_if(instructions(function), isSwitch)) > mostOptimised;
  });
  if (isHuge)
    machine.setOptLevel(CodeGenOptLevel::None);
  SmallVector<CallInst*> crowded;
  for (Function& function : module) {
    const size_t before = crowded.size();
    for (Instruction& instruction : instructions(function))
      if (isSwitch(instruction))
        crowded.push_back(cast<CallInst>(&instruction));
    if (crowded.size() - before <= mostInline && !isHuge)
      crowded.resize(before);
  }
  Function* const callee = crowded.empty() ? nullptr : defineSwitch(module);
  for (CallInst* inlined : crowded) {
    CallInst* call = IRBuilder<>(inlined).CreateCall(
        callee, {inlined->getArgOperand(0), inlined->getArgOperand(1)});
    call->setCallingConv(CallingConv::PreserveNone);
    call->setCannotMerge();
    inlined->eraseFromParent();
  }
}

} // namespace hipwright::executor

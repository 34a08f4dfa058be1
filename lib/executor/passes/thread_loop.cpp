#include "executor/passes/thread_loop.h"

#include "executor/passes/passes.h"

#include <llvm/IR/InstIterator.h>

namespace hipwright::executor {

using namespace llvm;
using runtime::Register;

namespace {

constexpr auto indexOf(Register which) {
  return static_cast<unsigned>(which);
}

/// A row of a block is short, so several vectors at a time would seldom be used.
MDNode* oneVectorAtATime(LLVMContext& context) {
  Metadata* once = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  MDNode* loop = MDNode::getDistinct(
      context, {nullptr, MDNode::get(context, {MDString::get(context, "llvm.loop.interleave.count"),
                                               once})});
  loop->replaceOperandWith(0, loop);
  return loop;
}

} // namespace

bool readsKnownRegister(const Instruction& instruction) {
  return calleeName(instruction) == "hipwright_register" &&
         isa<ConstantInt>(instruction.getOperand(0));
}

ThreadLoop::ThreadLoop(Function& entry, unsigned warpSize, bool needsRegisters)
    : entry_(entry), builder_(entry.getContext()) {
  SmallVector<Instruction*> reads;
  for (Instruction& instruction : instructions(entry))
    if (readsKnownRegister(instruction) || isBlockConstant(instruction))
      reads.push_back(&instruction);
  BasicBlock& start = entry.getEntryBlock();
  BasicBlock* const code = start.getSingleSuccessor();
  start.getTerminator()->eraseFromParent();
  builder_.SetInsertPoint(&start);

  Type* word = builder_.getInt32Ty();
  for (unsigned which = indexOf(Register::blockX); which < indexOf(Register::count); ++which)
    registers_[which] = callHook(builder_, "hipwright_register", word, {builder_.getInt32(which)});
  std::array<Value*, 6> range{};
  for (unsigned field = 0; field < range.size(); ++field)
    range[field] = builder_.CreateLoad(
        word, builder_.CreateConstGEP1_32(word, entry.getArg(threadRange), field));
  firstThread = builder_.CreateZExt(numberOf(range), builder_.getInt64Ty());

  nextThread = newBlock();
  IRBuilder<>(nextThread).CreateRetVoid();
  for (unsigned axis = 3; axis-- != 0;)
    openLoop(axis, range[axis], range[3 + axis]);
  nextThread->getTerminator()->setMetadata(LLVMContext::MD_loop,
                                           oneVectorAtATime(entry.getContext()));
  beforeLoop = start.getTerminator();
  rowCounter = registers_[0];
  rowLength = range[3];

  Value* number = numberOf(registers_);
  thread = builder_.CreateZExt(number, builder_.getInt64Ty(), "", true);
  registers_[indexOf(Register::lane)] = builder_.CreateURem(number, builder_.getInt32(warpSize));
  registers_[indexOf(Register::warp)] = builder_.CreateUDiv(number, builder_.getInt32(warpSize));
  if (needsRegisters)
    for (const Register which : {Register::lane, Register::warp})
      callHook(builder_, "hipwright_set_register", nullptr,
               {builder_.getInt32(indexOf(which)), registers_[indexOf(which)]});
  threadStart = builder_.CreateBr(code);
  replaceReads(reads);
}

/// Leaves the builder inside the loop, and `nextThread` at the block that goes round it again.
void ThreadLoop::openLoop(unsigned axis, Value* first, Value* count) {
  Value* const step = entry_.getArg(threadStep);
  Value* const end = builder_.CreateNSWAdd(first, builder_.CreateNSWMul(count, step));
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* header = newBlock();
  BasicBlock* latch = newBlock();
  builder_.CreateBr(header);
  builder_.SetInsertPoint(header);
  PHINode* index = builder_.CreatePHI(first->getType(), 2);
  // For the reports of faults and races.
  callHook(builder_, "hipwright_set_register", nullptr, {builder_.getInt32(axis), index});
  IRBuilder<> again(latch);
  Value* following = again.CreateNSWAdd(index, step);
  again.CreateCondBr(again.CreateICmpNE(following, end), header, nextThread);
  index->addIncoming(first, before);
  index->addIncoming(following, latch);
  registers_[axis] = index;
  nextThread = latch;
}

Value* ThreadLoop::numberOf(ArrayRef<Value*> indices) {
  Value* number = indices[2];
  for (unsigned axis = 2; axis-- != 0;)
    number = builder_.CreateNSWAdd(
        builder_.CreateNSWMul(number, registers_[indexOf(Register::blockSizeX) + axis]),
        indices[axis]);
  return number;
}

void ThreadLoop::replaceReads(ArrayRef<Instruction*> reads) {
  for (Instruction* read : reads) {
    if (!readsKnownRegister(*read)) {
      read->moveBefore(beforeLoop->getIterator());
      continue;
    }
    read->replaceAllUsesWith(registers_.at(cast<ConstantInt>(read->getOperand(0))->getZExtValue()));
    read->eraseFromParent();
  }
}

BasicBlock* ThreadLoop::newBlock() {
  return BasicBlock::Create(entry_.getContext(), "", &entry_);
}

} // namespace hipwright::executor

// Changes to floating-point results that depend on how the code was built.
#include "executor/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace hipwright::executor {

using namespace llvm;

namespace {

Intrinsic::ID intrinsicOf(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// Gives the instruction's users `change(builder)` in its place.
void changeResult(Instruction& instruction, function_ref<Value*(IRBuilderBase&)> change) {
  const SmallVector<Use*> uses(make_pointer_range(instruction.uses()));
  IRBuilder<> builder(instruction.getNextNode());
  Value* changed = change(builder);
  for (Use* use : uses)
    use->set(changed);
}

Value* flushed(IRBuilderBase& builder, Value* number) {
  Type* type = number->getType();
  Value* isTiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, number),
                                        ConstantFP::get(type, 0x1p-126));
  return builder.CreateSelect(isTiny, builder.CreateCopySign(ConstantFP::getZero(type), number),
                              number);
}

bool isArithmetic(const Instruction& instruction) {
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction) ||
         is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::ldexp, Intrinsic::minimumnum,
                       Intrinsic::maximumnum},
                      intrinsicOf(instruction));
}

/// Those that a math library ends in, or that a GPU may approximate. Adding a huge constant is how
/// such a library rounds to an integer.
bool mayBeRoundedOtherwise(const Instruction& instruction) {
  if (intrinsicOf(instruction) == Intrinsic::fma) {
    const auto* addend = dyn_cast<ConstantFP>(instruction.getOperand(2));
    return !addend || ilogb(addend->getValueAPF()) < 22;
  }
  return instruction.getOpcode() == Instruction::FDiv ||
         is_contained({Intrinsic::sqrt, Intrinsic::sin, Intrinsic::cos, Intrinsic::log2,
                       Intrinsic::exp2, Intrinsic::tanh},
                      intrinsicOf(instruction));
}

/// A result that ends in many zeros is taken to be exact, and stays.
Value* nudged(IRBuilderBase& builder, Value* number) {
  IntegerType* word = builder.getIntNTy(number->getType()->getPrimitiveSizeInBits());
  Value* bits = builder.CreateBitCast(number, word);
  Value* chance = builder.CreateMul(builder.CreateTrunc(bits, builder.getInt32Ty()),
                                    builder.getInt32(0x9e37'79b9));
  Value* step = builder.CreateSub(builder.CreateLShr(chance, 31),
                                  builder.CreateAnd(builder.CreateLShr(chance, 30), 1));
  Value* moved = builder.CreateBitCast(builder.CreateAdd(bits, builder.CreateSExt(step, word)),
                                       number->getType());
  Value* isInexact = builder.CreateAnd(builder.CreateIsNotNull(builder.CreateAnd(bits, 0xff)),
                                       builder.CreateFCmpORD(number, number));
  return builder.CreateSelect(isInexact, moved, number);
}

bool isSum(const User* user) {
  const auto* operation = dyn_cast<BinaryOperator>(user);
  return operation && is_contained({Instruction::FAdd, Instruction::FSub}, operation->getOpcode());
}

/// Whether another compiler might give it another last bit.
bool isLooselyRounded(const Value* value, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || depth == deepest)
    return false;
  return mayBeRoundedOtherwise(*instruction) ||
         (isArithmetic(*instruction) && any_of(instruction->operands(), [&](const Value* operand) {
            const auto* product = dyn_cast<BinaryOperator>(operand);
            return (isSum(instruction) && product && product->getOpcode() == Instruction::FMul) ||
                   isLooselyRounded(operand, depth + 1);
          }));
}

/// A last bit seldom decides a conversion to a whole number, so one run may show no such case and
/// the next several. This makes each number that lies that near an edge cross it.
void tipOverEdge(Instruction& conversion) {
  Value* number = conversion.getOperand(0);
  Type* type = number->getType();
  IRBuilder<> builder(&conversion);
  Value* edge = intrinsicOf(conversion) == Intrinsic::roundeven
                    ? builder.CreateFAdd(builder.CreateUnaryIntrinsic(Intrinsic::floor, number),
                                         ConstantFP::get(type, 0.5))
                    : builder.CreateUnaryIntrinsic(Intrinsic::roundeven, number);
  Value* gap = builder.CreateFSub(edge, number);
  Value* lastBits =
      builder.CreateFMul(builder.CreateUnaryIntrinsic(Intrinsic::fabs, number),
                         ConstantFP::get(type, type->isFloatTy() ? 0x1p-22 : 0x1p-51));
  // A large number has so few bits after its point that it is always near an edge.
  Value* isNear = builder.CreateAnd(
      builder.CreateFCmpOLE(builder.CreateUnaryIntrinsic(Intrinsic::fabs, gap), lastBits),
      builder.CreateFCmpOLT(lastBits, ConstantFP::get(type, 0x1p-8)));
  conversion.setOperand(0, builder.CreateSelect(isNear, builder.CreateFAdd(edge, gap), number));
}

bool roundsToWhole(const Instruction& instruction) {
  return is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat, Intrinsic::floor,
                       Intrinsic::ceil, Intrinsic::trunc, Intrinsic::roundeven},
                      intrinsicOf(instruction)) &&
         (instruction.getOperand(0)->getType()->isFloatTy() ||
          instruction.getOperand(0)->getType()->isDoubleTy());
}

/// A math library gives a product to an fma to learn how it was rounded, and counts on that.
bool isLeftUnfusedByChoice(const Use& operand) {
  const Value* value = operand;
  const auto* product = dyn_cast<BinaryOperator>(value);
  const auto mayTakeItsError = [](const User* user) {
    const auto& instruction = cast<Instruction>(*user);
    return instruction.getOpcode() == Instruction::FNeg ||
           intrinsicOf(instruction) == Intrinsic::fma;
  };
  // Nor does nvcc fuse one that it has taken out of a loop.
  return product && product->getOpcode() == Instruction::FMul &&
         (!all_of(product->users(), isSum) ||
          product->getParent() != cast<Instruction>(operand.getUser())->getParent()) &&
         none_of(product->users(), mayTakeItsError);
}

} // namespace

Value* fusedSum(IRBuilderBase& builder, const Instruction& sum, unsigned side) {
  const auto* product = cast<Instruction>(sum.getOperand(side));
  Value* factor = product->getOperand(0);
  Value* addend = sum.getOperand(1 - side);
  if (Value*& negated = side == 0 ? addend : factor; sum.getOpcode() == Instruction::FSub)
    negated = builder.CreateFNeg(negated);
  return builder.CreateFMA(factor, product->getOperand(1), addend);
}

bool flushesSubnormals(const Function& function) {
  return !function.isDeclaration() &&
         function.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
}

void flushSubnormals(Function& function) {
  const auto isFloat = [](const Value* value) {
    return value->getType()->getScalarType()->isFloatTy();
  };
  SmallVector<Instruction*> operations;
  for (Instruction& instruction : instructions(function))
    if (isArithmetic(instruction))
      operations.push_back(&instruction);
  for (Instruction* operation : operations) {
    IRBuilder<> builder(operation);
    for (Use& operand : operation->operands())
      if (const auto* source = dyn_cast<Instruction>(operand);
          isFloat(operand) && !(source && isArithmetic(*source)))
        operand.set(flushed(builder, operand));
  }
  for (Instruction* operation : operations)
    if (isFloat(operation))
      changeResult(*operation, [&](IRBuilderBase& after) { return flushed(after, operation); });
}

void nudgeResults(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (roundsToWhole(instruction) && isLooselyRounded(instruction.getOperand(0)))
        tipOverEdge(instruction);
  if (Function* sample = module.getFunction("hipwright_sample_texture"))
    sample->setName("hipwright_sample_texture_unrounded");
  if (Function* multiply = module.getFunction("hipwright_ptx_multiply"))
    for (User* call : multiply->users())
      cast<CallBase>(call)->setArgOperand(2, IRBuilder<>(module.getContext()).getInt32(1));
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if ((instruction.getType()->isFloatTy() || instruction.getType()->isDoubleTy()) &&
          mayBeRoundedOtherwise(instruction))
        changeResult(instruction,
                     [&](IRBuilderBase& after) { return nudged(after, &instruction); });
}

void fuseSharedProducts(Module& module) {
  SmallVector<std::pair<Instruction*, unsigned>> sums;
  for (Function& function : module)
    for (Instruction& sum : instructions(function))
      if (isSum(&sum))
        if (const Use* product = find_if(sum.operands(), isLeftUnfusedByChoice);
            product != sum.op_end())
          sums.emplace_back(&sum, product->getOperandNo());
  for (const auto& [sum, side] : sums)
    changeResult(*sum, [&](IRBuilderBase& after) { return fusedSum(after, *sum, side); });
}

} // namespace hipwright::executor

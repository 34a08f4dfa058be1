// The stages of compileDeviceCode(), in the order in which they run. Each changes the module.
#pragma once

#include "executor/passes/device_code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class BasicBlock;
class CallBase;
class Function;
class GlobalVariable;
class Instruction;
class IRBuilderBase;
class LLVMContext;
class LoadInst;
class PHINode;
class TargetMachine;
class Type;
class Value;
} // namespace llvm

namespace hipwright::executor {

using FunctionSet = llvm::DenseSet<const llvm::Function*>;

inline constexpr unsigned sharedAddressSpace = 3;

struct PlacedVariable {
  std::string name;
  uint64_t offset;
  uint64_t size;
};

/// As runtime::Stretch.
struct StretchInfo {
  llvm::Function* forward;
  llvm::Function* reverse;
  uint64_t next;
};

struct KernelInfo {
  std::string unit;
  std::string name;
  llvm::Function* function; ///< The kernel, and later its entry, unless it has stretches.
  uint64_t maxThreads;
  std::vector<StretchInfo> stretches;
  bool mayLock = false;
  std::vector<runtime::Parameter> parameters;
  std::vector<PlacedVariable> sharedVariables;
  uint64_t sharedSpan = 0; ///< Of those, with their guard pages.
};

struct VariableInfo {
  std::string unit;
  std::string name;
  llvm::GlobalVariable* variable;
};

/// What the program's tables will say.
struct ProgramInfo {
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
};

// ir_support.cpp

/// Declares the hook by the types of `arguments`. A null `result` is void.
llvm::Value* callHook(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                      llvm::ArrayRef<llvm::Value*> arguments = {});
/// The name of the function that `value` calls directly, or nothing.
llvm::StringRef calleeName(const llvm::Value& value);
void replaceWithUnsupported(llvm::CallBase& call, llvm::StringRef name);
/// The functions that hold a matching instruction, or may call one that does.
FunctionSet functionsReaching(const llvm::Module& module,
                              llvm::function_ref<bool(const llvm::Instruction&)> matches);
/// Whether `instruction` may call one of `functions`.
bool mayCall(const llvm::Instruction& instruction, const FunctionSet& functions);
bool isKernel(const llvm::Function& function);
/// Throws Error if it cannot.
std::unique_ptr<llvm::Module> loadBitcode(const fs::path& path, llvm::LLVMContext& context);

// code_generation.cpp

std::unique_ptr<llvm::TargetMachine> hostMachine();
std::unique_ptr<llvm::TargetMachine> amdMachine(const std::string& architecture);
/// `pipeline` is as for `opt -passes`.
void runPasses(llvm::Module& module, llvm::TargetMachine& machine, llvm::StringRef pipeline);
void runPasses(llvm::Function& function, llvm::StringRef pipeline,
               llvm::TargetMachine* machine = nullptr);
void writeObject(llvm::Module& module, llvm::TargetMachine& machine, const fs::path& object);

// retarget.cpp

/// Removes what is particular to a GPU, and the promises that fibers would break.
void retarget(llvm::Module& module, const llvm::TargetMachine& host);
/// Gives code inlined from `folders` the line of the user's call.
void hideVendorLines(llvm::Module& module, const std::vector<fs::path>& folders);
/// Gives shifts, divisions, conversions and fused multiply-adds a GPU's results.
void lowerArithmetic(llvm::Module& module);

// roundings.cpp

/// An fma for the `fadd` or `fsub` whose operand `side` is an `fmul`.
llvm::Value* fusedSum(llvm::IRBuilderBase& builder, const llvm::Instruction& sum, unsigned side);
/// Whether the function treats subnormal floats as zeros. retarget() forgets that.
bool flushesSubnormals(const llvm::Function& function);
void flushSubnormals(llvm::Function& function);
/// Moves the results of inexact library operations by their last bit, and leaves the weights of
/// texels unrounded.
void nudgeResults(llvm::Module& module);
/// Fuses the products that have other uses than sums, as AMD's compiler does and nvcc does not.
void fuseSharedProducts(llvm::Module& module);

// vendor_floats.cpp

/// A GPU's sine and cosine take turns, as a float, so a large angle loses its last digits. NVIDIA's
/// compiler rounds the turns toward zero, and AMD's to nearest.
void reduceAngles(llvm::Module& module, bool roundsTowardZero);
/// Makes each NaN that arithmetic on floats gives 0x7fffffff, wherever its bits can be seen.
void giveNvidiaNans(llvm::Module& module);
/// Puts hooks in place of the atomic sums, which earlier stages must see as such.
void giveNvidiaAtomicSums(llvm::Module& module);

// lane_switches.cpp

/// Makes calls of the inline switches between lanes, in a function that has very many.
void callCrowdedSwitches(llvm::Module& module, llvm::TargetMachine& machine);

// memory_passes.cpp

/// Lets the runtime lose a plain read-modify-write that races.
void exposeRacingUpdates(llvm::Module& module);
/// Makes an access through a host pointer fault.
void guardHostPointers(llvm::Module& module);
void placeSharedVariables(llvm::Module& module, ProgramInfo& program);
/// PTX adds to the addresses of shared memory as 32-bit numbers, which no loop analysis follows.
void recoverSharedPointers(llvm::Function& function);

// sites.cpp

bool isSite(const llvm::Instruction& instruction);
/// Adds the sites that memory accesses imply, and has each lane keep its path to every site.
void numberSites(llvm::Module& module, ProgramInfo& program, const DeviceOptions& options);

// access_checks.cpp

/// Puts a hook of runtime/device/access_hooks.cpp before each access that may reach device memory,
/// or leave its array.
void checkAccesses(llvm::Module& module);

// stored_kinds.cpp

/// A runtime::Stored in each byte, for each of the first four words of `value`.
uint32_t kindsStoredBy(const llvm::Instruction& store, const llvm::Value& value);

// uniformity.cpp

/// These take parts of a kernel's entry. Each of `stops` is a block that holds just a barrier.
bool readsParameter(const llvm::LoadInst& load);
bool isBlockConstant(const llvm::Instruction& instruction);
/// Whether, in a program with no race, all threads that have not exited come to each together.
bool reachesBarriersTogether(llvm::Function& entry, llvm::ArrayRef<llvm::BasicBlock*> stops);
/// Those that are the same in all threads of a block, even if the program has a race.
llvm::DenseSet<const llvm::Instruction*> uniformValuesOf(llvm::Function& entry);

// row_checks.cpp

/// `counter` is that of a stretch's loop over `count` threads of a row, and goes by `step`. Returns
/// whether there is now a copy of the loop with no checks in it.
bool checkWholeRows(llvm::PHINode& counter, llvm::Value& count, int step);

// stretches.cpp

/// Marks a stretch whose loop over threads is worth giving to the vectoriser.
inline constexpr llvm::StringLiteral vectorisedAttribute = "hipwright-vectorised";
/// Empty if the kernel needs fibers. Otherwise `entry` is of no more use.
std::vector<StretchInfo> splitIntoStretches(llvm::Function& entry, const FunctionSet& reachingSites,
                                            unsigned warpSize, bool needsRegisters);

// kernel_entry.cpp

/// Turns each kernel into the entry or the stretches that runtime::Kernel describes.
void makeKernelEntries(llvm::Module& module, ProgramInfo& program, unsigned warpSize);

// program_table.cpp

void defineProgramTable(llvm::Module& module, const ProgramInfo& program,
                        const DeviceOptions& options, unsigned warpSize);

} // namespace hipwright::executor

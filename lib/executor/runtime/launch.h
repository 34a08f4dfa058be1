// How a program's host half finds and launches its device code. The compiler's start-up code ties
// the host's stand-in for each kernel and variable to the real one, by unit and mangled name.
// All of this may be called from static constructors.
#pragma once

#include "executor/runtime/program.h"
#include "executor/runtime/status.h"

#include <cstddef>

namespace hipwright::runtime {

struct Extent {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
};

struct LaunchShape {
  Extent grid;
  Extent block;
  size_t dynamicSharedBytes = 0;
  void* stream = nullptr; ///< The vendor's handle.
  bool cooperative = false;
};

/// Whether the kernels that this thread now loads and launches are a library's, which the other
/// side does not have. Not even what they write is compared.
void setWorkUnpaired(bool isUnpaired);

/// The one that was loaded last, as by dlopen(). The caller holds the runtime's lock.
const Image* latestImage();

void registerKernel(const void* standIn, const char* unit, const char* name);
/// Returns null if there is no such variable. The host can use its address directly, which is all
/// that a managed variable needs.
const Variable* registerVariable(const void* standIn, const char* unit, const char* name);

const Kernel* kernelFor(const void* standIn);
/// For an address that the kernel `parent` has, from the host or from its own code. It does not
/// take the runtime's lock, which the launch holds.
const Kernel* kernelOnDevice(const void* address, const Kernel& parent);
const Variable* variableFor(const void* standIn);

/// The thread's stack of <<<...>>> configurations.
void pushLaunchShape(const LaunchShape& shape);
Status popLaunchShape(LaunchShape& shape);

/// Runs the kernel to its end, or records it if the stream is being captured. `arguments` points to
/// each argument. Pass the result through finishCall().
Status launchKernel(const void* standIn, const LaunchShape& shape, void** arguments);

/// How many blocks of this size one multiprocessor holds.
uint32_t residentBlocks(const Kernel& kernel, uint64_t threads, uint64_t dynamicSharedBytes);

uint64_t staticSharedBytes(const Kernel& kernel);
/// How much dynamic shared memory a launch may ask for.
uint64_t dynamicSharedLimit(const Kernel& kernel);
Status setDynamicSharedLimit(const Kernel& kernel, uint64_t bytes);

} // namespace hipwright::runtime

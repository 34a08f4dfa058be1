// What the compiled device code tells the runtime about itself. program_table.cpp writes these
// tables, field by field and in this order; every field of theirs is 8 bytes wide.
#pragma once

#include <cstdint>

namespace hipwright::runtime {

enum class Vendor : uint64_t { nvidia, amd };

inline constexpr uint64_t pageBytes = 4096;
/// How deeply the loops and calls around a site may nest.
inline constexpr uint32_t maxPathLength = 32;

constexpr uint64_t roundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

struct Parameter {
  uint64_t offset; ///< In the launch's parameter buffer.
  uint64_t size;
};

/// It ends where a page ends, give or take its alignment, and a guard page follows.
struct SharedVariable {
  const char* name;
  uint64_t offset; ///< From the start of a worker's shared memory.
  uint64_t size;
};

/// A box of thread indices, from the corner that runs first.
struct ThreadRange {
  uint32_t first[3];
  uint32_t count[3];
};

inline constexpr uint64_t noStretch = 255;
inline constexpr uint64_t threadsDiffer = 254;
/// What each thread may keep across a barrier. Every value has an array, indexed by thread, whose
/// odd length keeps the arrays out of each other's cache sets.
inline constexpr uint64_t maxSavedBytes = 8192;
inline constexpr uint64_t savedThreads = 1024 + 16;

/// The code from a kernel's start or a barrier to the next barriers, as a loop over threads.
struct Stretch {
  /// `values` and `locals` are the same memory, of which each reaches its own part. `step` is 1, or
  /// -1 in reverse.
  using Loop = void (*)(const void* parameters, const ThreadRange* threads, void* values,
                        void* locals, int32_t step);

  Loop forward;
  Loop reverse;
  /// Which follows. If that is threadsDiffer, `values` starts with a byte for each thread that
  /// says.
  uint64_t next;
};

struct Kernel {
  const char* unit;
  const char* name; ///< Mangled.
  /// Runs one thread, as a fiber. Null if the only sites are barriers that all threads come to
  /// together, and the kernel has stretches instead.
  void (*entry)(const void* parameters);
  const Stretch* stretches;
  uint64_t mayLock; ///< Its threads may order their plain accesses through atomics or volatiles.
  uint64_t fromLibrary; ///< Of CUB, Thrust or their counterparts, which differ between the sides.
  uint64_t maxThreads;  ///< From __launch_bounds__.
  const Parameter* parameters;
  uint64_t parameterCount;
  const SharedVariable* sharedVariables;
  uint64_t sharedVariableCount;
};

struct Variable {
  const char* unit;
  const char* name; ///< Mangled. Empty for data that the host cannot name, such as a literal.
  void* address;
  uint64_t size;
  uint64_t writable;
};

/// The device code of one source, or of all that one device link took.
struct Image {
  const Kernel* kernels;
  uint64_t kernelCount;
  const Variable* variables;
  uint64_t variableCount;
};

struct Target {
  Vendor vendor;
  const char* architecture;
  uint64_t warpSize;
};

extern "C" const Target hipwright_target;

/// Each image calls this as it is loaded.
extern "C" void hipwright_add_image(const Image* image);

} // namespace hipwright::runtime

// What the compiled device code tells the runtime about itself. program_table.cpp writes these
// tables, field by field and in this order; every field is 8 bytes wide.
#pragma once

#include <cstdint>

namespace hipwright::runtime {

enum class Vendor : uint64_t { Nvidia, Amd };

inline constexpr uint64_t pageBytes = 4096;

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

struct Kernel {
  const char* unit;
  const char* name; ///< Mangled.
  /// Runs one thread if the kernel has sites, and otherwise all the threads of a block.
  void (*entry)(const void* parameters);
  uint64_t hasSites;
  uint64_t maxThreads; ///< From __launch_bounds__.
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

struct Program {
  Vendor vendor;
  const char* architecture;
  uint64_t warpSize;
  uint64_t sharedBytes; ///< The span of all shared variables, with their guard pages.
  const Kernel* kernels;
  uint64_t kernelCount;
  const Variable* variables;
  uint64_t variableCount;
};

extern "C" const Program hipwright_program;

} // namespace hipwright::runtime

// Builds a GPU program into an ordinary executable whose kernels run on the CPU.
//
// Whatever is wrong with the program comes back in the result; only a missing or broken toolchain
// throws Error. run_report.h says how to steer the executable and read what it reports, and
// steps/steps.h has the steps one by one, for a program with a build of its own.
#pragma once

#include "core/system/process.h"
#include "toolkit/installed/toolchain.h"

#include <array>

namespace hipwright::executor {

struct CodeOptions {
  /// Makes the lanes of a warp meet at every memory access. It is 10 to 200 times slower, and runs
  /// code that leans on lockstep without saying so.
  bool lockstep = false;
  /// For CUDA: rounds in other ways that a GPU may, which shows how far the results can move.
  bool otherRoundings = false;
  /// For CUDA: the host's half gets hostCheckFlags.
  bool checksHost = false;
};

inline constexpr std::array hostCheckFlags = {"-fsanitize=address",
                                              "-fsanitize=signed-integer-overflow"};

struct BuildRequest {
  /// `.c` files are C. Every other file may hold device code, except that nvcc keeps its own rule.
  std::vector<fs::path> sources;
  /// In the spelling of the vendor's compiler, with absolute paths. Libraries (-l, -L) go here too;
  /// the vendor's own are dropped. `-fgpu-rdc` or `-rdc=true` lets device code call across files.
  Command flags;
  std::string architecture; ///< gfx90a, gfx1100, sm_80, ...
  /// The libraries that it loads go in a folder beside it.
  fs::path output;
  CodeOptions code;
};

enum class BuildStatus { built, failed, unsupported };

struct BuildResult {
  BuildStatus status = BuildStatus::built;
  std::string log; ///< What the compilers and the linker printed.
  /// What cannot be executed. Most such things build, and stop the program only if it reaches them.
  std::string unsupported;

  bool built() const { return status == BuildStatus::built; }
  /// The log from the first line that reports an error, or all of it.
  std::string_view fromFirstError() const;
  /// Takes the outcome of a later step, and returns whether the build can go on.
  bool absorb(const BuildResult& step) {
    *this = {step.status, log + step.log, step.unsupported};
    return built();
  }
};

// Both are safe to call concurrently.

/// Compiles HIP with Clang and `rocm`'s real headers and math library.
BuildResult buildHipProgram(const BuildRequest& request, const RocmKit& rocm);
/// Compiles CUDA with nvcc, and translates its PTX.
BuildResult buildCudaProgram(const BuildRequest& request, const CudaToolkit& cuda);

} // namespace hipwright::executor

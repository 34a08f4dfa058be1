// The compilers and vendor kits on this machine. Porting needs none of them; building does.
#pragma once

#include "core/process.h"
#include "core/version.h"

namespace hipwright {

struct CudaToolkit {
  fs::path root; ///< Holds include/cuda_runtime.h.
  fs::path nvcc;
  Version version;
};

struct RocmKit {
  fs::path root; ///< Holds include/hip/hip_runtime.h.
  fs::path libraries;
  Version version;
};

/// Looks in CUDA_PATH, CUDA_HOME, beside the nvcc on PATH, in /usr/local/cuda, then in the cache.
std::optional<CudaToolkit> findCuda();

/// Looks in ROCM_PATH, HIP_PATH, beside the hipconfig on PATH, in /opt/rocm and /usr, then in the
/// cache, where the set-up scripts unpack Debian's packages.
std::optional<RocmKit> findRocm();

/// The clang++ of the LLVM release that hipwright links, whose bitcode it can therefore read.
std::optional<fs::path> findClang();

/// 64 for gfx9 and earlier, 32 for gfx10 and later.
int wavefrontSize(std::string_view architecture);

/// What Clang needs to find `rocm` and compile for one architecture, such as gfx90a.
Command hipCompileFlags(const RocmKit& rocm, std::string_view architecture);

/// What Clang needs to link against `rocm`'s HIP runtime.
Command hipLinkFlags(const RocmKit& rocm);

} // namespace hipwright

// What can be told from a name's spelling alone.
#pragma once

#include "source/units/project.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hipwright {

/// Whether the name follows NVIDIA's conventions, as `cudaMalloc` and `CUBLAS_OP_N` do. One that
/// does not, such as `half`, is CUDA's only where CUDA's header for it is included.
bool hasVendorPrefix(std::string_view name);

/// Whether the name is part of the CUDA language: `__global__`, `threadIdx`.
bool isCudaKeyword(std::string_view name);

/// Whether the file could hold CUDA. A unit made only of files that cannot is not parsed.
/// If `counts` is given, it says which tokens to look at.
bool mayHoldCuda(const Project& project, const MappingTable& table, FileId file,
                 llvm::function_ref<bool(size_t)> counts = nullptr);

} // namespace hipwright

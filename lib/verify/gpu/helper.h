// hipwright never loads a vendor's library: a driver can crash, and ROCm brings another LLVM. Small
// C programs do it instead. They travel as source, and are compiled against the user's own headers.
#pragma once

#include "toolkit/installed/toolchain.h"

namespace hipwright::gpu {

enum class HelperForm { program, library };

/// `source` names a file of helpers/. Returns a copy of the compiled file, in `folder`.
/// Throws Error if there is no C compiler, or if it fails.
fs::path compileHelper(const std::string& source, HelperForm form, const CudaToolkit& cuda,
                       const fs::path& folder);
fs::path compileHelper(const std::string& source, HelperForm form, const RocmKit& rocm,
                       const fs::path& folder);

/// `ofKit`, which may be empty, is the last resort. Throws Error if there is none.
fs::path findCCompiler(const fs::path& ofKit);

} // namespace hipwright::gpu

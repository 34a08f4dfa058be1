// From PTX to a module of the form that executor/device_code.h describes.
#pragma once

#include "core/files.h"
#include "ptx/syntax.h"

#include <memory>
#include <set>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace hipwright::nvidia {

struct Translation {
  std::unique_ptr<llvm::Module> module;
  /// The instructions that stop the program if it reaches them, such as "tex.2d.v4.f32.f32".
  std::set<std::string> unsupported;
};

/// A fault in code inlined from below `vendorHeaders` is given the line of the user's call.
/// Throws Error for a declaration that is not valid.
Translation translate(const ptx::Module& source, llvm::LLVMContext& context,
                      const fs::path& vendorHeaders = {});

} // namespace hipwright::nvidia

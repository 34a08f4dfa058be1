// Private to the front end.
#pragma once

#include "project/project.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class CompilerInvocation;
class Preprocessor;
} // namespace clang

namespace hipwright {

class ParsedUnit;

/// Where the built-in headers appear to be.
inline constexpr std::string_view builtinFolder = "/hipwright-builtin";

/// What the parses of all units share.
struct ParserState {
  const Project& project;
  const MappingTable& table;
  fs::path toolkit;
  /// The real file system, under the text that was already read and the built-in headers.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  /// The last part of every name in the table.
  llvm::StringSet<> spellings;
};

enum class Pass { host, device };

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const ParserState& state,
                                                          const Unit& unit, Pass pass);

/// Records what only the preprocessor sees: macros, pasting, quoting and the files entered.
void watchPreprocessor(clang::Preprocessor& preprocessor, ParsedUnit& unit);

/// Records what each name that is spelled like CUDA's resolves to.
void collectNames(ParsedUnit& unit);

} // namespace hipwright

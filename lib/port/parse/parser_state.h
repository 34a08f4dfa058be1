// Private to the front end.
#pragma once

#include "port/parse/parser_files.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringSet.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace hipwright {

class ParsedUnit;

/// What the parses of all units share.
struct ParserState {
  const Project& project;
  const MappingTable& table;
  fs::path toolkit;
  llvm::IntrusiveRefCntPtr<ParserFiles> files;
  /// The last part of every qualified name in the table.
  llvm::StringSet<> memberNames;
};

/// Records what only the preprocessor sees: macros, pasting, quoting and the files entered.
void watchPreprocessor(clang::Preprocessor& preprocessor, ParsedUnit& unit);

/// Records what each name that is spelled like CUDA's resolves to. The same walk lists the
/// project's nodes.
void collectNamesAndNodes(ParsedUnit& unit);

} // namespace hipwright

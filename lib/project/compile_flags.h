// What a compiler's command line says about how to read a file. Nothing else is taken from it, so
// a compile database cannot make the parser load a plugin or write a file.
#pragma once

#include "project/source_set.h"

namespace hipwright {

struct CompileFlags {
  std::vector<fs::path> includeFolders;
  std::vector<fs::path> forcedIncludes;
  /// "-DNAME=VALUE" and "-UNAME", in order.
  std::vector<std::string> definitions;
  std::string standard; ///< "c++17", or empty.
  bool compiledAsCuda = false;

  void append(const CompileFlags& other);
  bool operator==(const CompileFlags&) const = default;
};

/// Reads the arguments of nvcc, GCC or Clang, run in `folder`. Follows options files.
/// Throws Error if one cannot be read.
CompileFlags readCompileFlags(const std::vector<std::string>& arguments, const fs::path& folder);

/// Splits a command line as a POSIX shell would, without expanding anything.
std::vector<std::string> splitCommandLine(std::string_view line);

/// Each file's distinct sets of flags, by its resolved path.
using CompileDatabase = std::map<fs::path, std::vector<CompileFlags>>;

/// Reads compile_commands.json, given its path or its folder. Throws Error if it is malformed.
CompileDatabase readCompileDatabase(const fs::path& path);

} // namespace hipwright

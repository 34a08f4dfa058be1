// Parses a unit with Clang, against built-in CUDA declarations or a real toolkit. The parse is as
// forgiving as it can be made: missing headers are skipped and errors never stop it.
#pragma once

#include "frontend/facts.h"
#include "project/project.h"

#include <functional>
#include <memory>

namespace hipwright {

class ParsedUnit;
struct ParserState;

class Parser {
public:
  /// `toolkit` is the root of a CUDA toolkit, or empty for the built-in declarations.
  Parser(const Project& project, const MappingTable& table, const fs::path& toolkit);
  ~Parser();

  /// `inspect` sees the AST of each pass: the host's, and the device's where that can differ.
  /// Clang may crash on hostile input, so call this in a process that can be lost.
  Facts parse(const Unit& unit, const std::function<void(ParsedUnit&)>& inspect) const;

  /// Clang's errors for the unit, one to a line.
  std::string errorsIn(const Unit& unit) const;

private:
  std::unique_ptr<ParserState> state_;
};

} // namespace hipwright

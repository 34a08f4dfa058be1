// The declarations and statements of a project's own files, with the function around each.
#pragma once

#include <cstdint>

namespace clang {
class Decl;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace hipwright {

class ParsedUnit;

struct Enclosure {
  enum class Side : std::uint8_t { host, device, both };

  const clang::FunctionDecl* function = nullptr;
  Side side = Side::host;
};

/// One of the two pointers is set.
struct ProjectNode {
  clang::Decl* declaration = nullptr;
  clang::Stmt* statement = nullptr;
  /// Its Decl::Kind or StmtClass, so that a node which no rule wants is never fetched.
  unsigned kind = 0;
  Enclosure enclosure;
};

/// What a visitor knows of the place that it has reached.
class ProjectCursor {
public:
  explicit ProjectCursor(ParsedUnit& parsed) : unit(parsed) {}

protected:
  /// The function being visited, if any.
  const clang::FunctionDecl* function() const { return enclosure.function; }
  bool runsOnDevice() const { return enclosure.side != Enclosure::Side::host; }
  bool runsOnHost() const { return enclosure.side != Enclosure::Side::device; }

  ParsedUnit& unit;
  Enclosure enclosure;
};

} // namespace hipwright

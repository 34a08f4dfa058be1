// A unit's AST as rules see it, with the way back from Clang's locations to the project's bytes.
#pragma once

#include "port/parse/ast/project_nodes.h"
#include "port/parse/facts.h"
#include "source/units/project.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <typeindex>

namespace clang {
class ASTContext;
class Decl;
class SourceManager;
} // namespace clang

namespace hipwright {

struct ParserState;

/// Bytes of one of the project's files.
struct Span {
  FileId file = 0;
  unsigned begin = 0;
  unsigned end = 0;

  Location start() const { return {file, begin}; }
};

/// One of Clang's errors or warnings.
struct Complaint {
  unsigned id = 0;
  bool isError = false;
  clang::SourceLocation at;
  std::vector<clang::SourceRange> ranges;
  std::string text;
};

/// Whether the built-in declarations gave it this annotation: "device", "shared".
bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation);

class ParsedUnit {
public:
  ParsedUnit(const ParserState& state, const Unit& unit, Pass pass, Facts& facts)
      : state_(state), unit_(unit), pass_(pass), facts_(facts) {}

  void setSources(const clang::SourceManager& sources) { sources_ = &sources; }
  void setAst(clang::ASTContext& ast) { ast_ = &ast; }
  void setProjectNodes(std::vector<ProjectNode> nodes) { nodes_ = std::move(nodes); }

  clang::ASTContext& ast() const { return *ast_; }
  const clang::SourceManager& sources() const { return *sources_; }
  const MappingTable& table() const;
  const SourceFile& file(FileId id) const;
  /// Whether nvcc compiles the unit as CUDA, and not as plain C or C++.
  bool isCuda() const;
  Pass pass() const { return pass_; }
  Facts& facts() { return facts_; }
  std::vector<Complaint>& complaints() { return complaints_; }

  /// Where the token is spelled, if that is in the project: in a macro's body, if it comes from
  /// one.
  std::optional<Location> spelled(clang::SourceLocation location) const;
  /// Where a file of the project has the token, or the macro use that it comes from.
  std::optional<Location> fileLocation(clang::SourceLocation location) const;
  /// The text that yields exactly these tokens, in a file or in one macro's body.
  std::optional<Span> spelled(clang::SourceRange tokens) const;
  std::string_view text(Span span) const;

  /// Whether the toolkit, or its built-in stand-in, is where this was first declared.
  bool belongsToCuda(const clang::Decl& declaration) const;
  bool belongsToCuda(clang::SourceLocation location) const;
  /// Whether the location, or the use of the macro that it comes from, is in the project.
  bool isInProject(clang::SourceLocation location) const;
  bool isSpelledLikeCuda(std::string_view name) const;

  /// The outermost declarations that the project's own files hold.
  std::span<clang::Decl* const> projectDeclarations();
  /// Those, and all that is inside them, in the order of a ProjectTraversal.
  std::span<const ProjectNode> projectNodes() const { return nodes_; }

  /// The one `Analysis(*this)` that all rules share.
  template <typename Analysis>
  const Analysis& analysis() {
    std::shared_ptr<const void>& made = analyses_[typeid(Analysis)];
    if (!made)
      made = std::make_shared<const Analysis>(*this);
    return *static_cast<const Analysis*>(made.get());
  }

  void propose(Proposal proposal) { facts_.proposals.push_back(std::move(proposal)); }

private:
  struct Origin {
    std::optional<FileId> file;
    bool isCuda = false;
  };
  Origin originOf(clang::SourceLocation fileLocation) const;

  const ParserState& state_;
  const Unit& unit_;
  Pass pass_;
  Facts& facts_;
  const clang::SourceManager* sources_ = nullptr;
  clang::ASTContext* ast_ = nullptr;
  std::vector<Complaint> complaints_;
  std::optional<std::vector<clang::Decl*>> declarations_;
  std::vector<ProjectNode> nodes_;
  std::map<std::type_index, std::shared_ptr<const void>> analyses_;
  mutable llvm::DenseMap<clang::FileID, Origin> origins_;
};

} // namespace hipwright

#include "port/parse/ast/parsed_unit.h"

#include "port/parse/parser_state.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace hipwright {
namespace {

using clang::SourceLocation;

/// Moves the two ends of a token range out of macro expansions until both are spelled in one place.
class RangeLifter {
public:
  RangeLifter(const clang::SourceManager& sources, const clang::LangOptions& language)
      : sources_(sources), language_(language) {}

  std::optional<clang::SourceRange> lift(SourceLocation first, SourceLocation last) const {
    while (first.isMacroID() || last.isMacroID()) {
      SourceLocation firstUse;
      SourceLocation lastUse;
      if (sources_.isMacroArgExpansion(first, &firstUse) &&
          sources_.isMacroArgExpansion(last, &lastUse) && firstUse == lastUse) {
        first = sources_.getImmediateSpellingLoc(first);
        last = sources_.getImmediateSpellingLoc(last);
        continue;
      }
      const std::optional<SourceLocation> outerFirst = startOfUse(first);
      const std::optional<SourceLocation> outerLast = endOfUse(last);
      if (sources_.getFileID(first) == sources_.getFileID(last)) {
        if (!outerFirst || !outerLast)
          break;
        first = *outerFirst;
        last = *outerLast;
      } else if (isInner(first, last)) {
        if (!outerFirst)
          return std::nullopt;
        first = *outerFirst;
      } else {
        if (!outerLast)
          return std::nullopt;
        last = *outerLast;
      }
    }
    return clang::SourceRange(first, last);
  }

private:
  /// An expansion is numbered after the one that it is part of.
  bool isInner(SourceLocation location, SourceLocation other) const {
    return location.isMacroID() &&
           (other.isFileID() || sources_.getFileID(other) < sources_.getFileID(location));
  }

  std::optional<SourceLocation> startOfUse(SourceLocation token) const {
    SourceLocation use;
    if (token.isMacroID() && sources_.isAtStartOfImmediateMacroExpansion(token, &use))
      return use;
    return std::nullopt;
  }

  std::optional<SourceLocation> endOfUse(SourceLocation token) const {
    const unsigned length =
        clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(token), sources_, language_);
    SourceLocation use;
    if (token.isMacroID() && sources_.isAtEndOfImmediateMacroExpansion(
                                 token.getLocWithOffset(static_cast<int>(length)), &use))
      return use;
    return std::nullopt;
  }

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
};

} // namespace

const MappingTable& ParsedUnit::table() const {
  return state_.table;
}

const SourceFile& ParsedUnit::file(FileId id) const {
  return state_.project.sources[id];
}

bool ParsedUnit::isCuda() const {
  return unit_.language == Language::cuda || unit_.language == Language::header;
}

ParsedUnit::Origin ParsedUnit::originOf(SourceLocation fileLocation) const {
  if (fileLocation.isInvalid())
    return {};
  const auto [known, isNew] = origins_.try_emplace(sources_->getFileID(fileLocation));
  const clang::OptionalFileEntryRef entry =
      isNew ? sources_->getFileEntryRefForID(known->first) : std::nullopt;
  if (!entry)
    return known->second;

  const fs::path path = state_.files->look(entry->getName()).realPath;
  if (const SourceFile* source = state_.project.sources.find(path))
    known->second.file = source->id;
  else
    known->second.isCuda = (isWithin(path, builtinFolder) && path.filename() != "pytorch.h") ||
                           path.filename().native().starts_with("__clang_cuda") ||
                           (!state_.toolkit.empty() && isWithin(path, state_.toolkit));
  return known->second;
}

std::optional<Location> ParsedUnit::spelled(SourceLocation location) const {
  const SourceLocation spelling = sources_->getSpellingLoc(location);
  if (const std::optional<FileId> id = originOf(spelling).file)
    return Location{*id, sources_->getFileOffset(spelling)};
  return std::nullopt;
}

std::optional<Location> ParsedUnit::fileLocation(SourceLocation location) const {
  return location.isValid() ? spelled(sources_->getFileLoc(location)) : std::nullopt;
}

std::optional<Span> ParsedUnit::spelled(clang::SourceRange tokens) const {
  if (tokens.isInvalid())
    return std::nullopt;
  const auto lifted =
      RangeLifter(*sources_, ast_->getLangOpts()).lift(tokens.getBegin(), tokens.getEnd());
  const std::optional<Location> first = lifted ? spelled(lifted->getBegin()) : std::nullopt;
  const std::optional<Location> last = lifted ? spelled(lifted->getEnd()) : std::nullopt;
  if (!first || !last || first->file != last->file || first->offset > last->offset)
    return std::nullopt;
  const unsigned length = clang::Lexer::MeasureTokenLength(
      sources_->getSpellingLoc(lifted->getEnd()), *sources_, ast_->getLangOpts());
  return Span{first->file, first->offset, last->offset + length};
}

std::string_view ParsedUnit::text(Span span) const {
  return file(span.file).lexed.source().slice(span.begin, span.end);
}

bool ParsedUnit::belongsToCuda(const clang::Decl& declaration) const {
  return belongsToCuda(declaration.getCanonicalDecl()->getLocation());
}

bool ParsedUnit::belongsToCuda(SourceLocation location) const {
  return originOf(sources_->getExpansionLoc(location)).isCuda;
}

bool ParsedUnit::isInProject(SourceLocation location) const {
  return originOf(sources_->getExpansionLoc(location)).file.has_value();
}

bool ParsedUnit::isSpelledLikeCuda(std::string_view name) const {
  return state_.table.find(name) || state_.memberNames.contains(name);
}

std::span<clang::Decl* const> ParsedUnit::projectDeclarations() {
  if (declarations_)
    return *declarations_;
  declarations_.emplace();
  for (clang::Decl* declaration : ast_->getTranslationUnitDecl()->noload_decls())
    if (!declaration->isFromASTFile() && isInProject(declaration->getLocation()))
      declarations_->push_back(declaration);
  return *declarations_;
}

} // namespace hipwright

// Inline PTX means nothing to AMD's assembler. Each statement stays for NVIDIA, and gets C++ beside
// it for AMD: under an #ifdef where it has lines of its own, and through a macro elsewhere.
#include "core/error.h"
#include "port/rules/includes/implicit_includes.h"
#include "port/rules/inline_ptx/asm_statement.h"
#include "port/rules/inline_ptx/translation/translate.h"
#include "port/rules/rules.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {
namespace {

using inline_ptx::Translation;

/// An operand as the port will spell it, on one line.
std::string portedText(const FileView& view, TokenRange tokens, std::span<const Edit> edits) {
  const ByteRange bytes = view.lexed.bytes(tokens);
  EditSet inside;
  const auto add = [&](Edit edit) {
    if (edit.offset < bytes.begin || edit.end() > bytes.end)
      return;
    edit.offset -= bytes.begin;
    inside.add({std::move(edit)});
  };
  std::ranges::for_each(edits, add);
  for (size_t token = tokens.begin + 1; token < tokens.end; ++token)
    if (view.lexed[token - 1].end < view.lexed[token].offset)
      add(replacement(view.lexed[token - 1].end, view.lexed[token].offset, " "));
  std::string text = applyEdits(view.lexed.spelling(tokens), inside.edits());
  // A macro or its argument may hide an operator, which the asm operand's parentheses held
  // together.
  for (size_t token = tokens.begin; token < tokens.end; ++token)
    if (view.lexed.isMacroParameter(token) ||
        (view.lexed[token].isIdentifier() && view.lexed[token].text.size() > 1 &&
         llvm::none_of(view.lexed[token].text, llvm::isLower)))
      return "(" + text + ")";
  return text;
}

/// Throws Error if there is none.
Translation translationOf(const FileView& view, const AsmTokens& tokens, bool sharesCarry = false,
                          std::span<const Edit> edits = {}) {
  if (!tokens.obstacle.empty()) {
    const std::string instruction = firstInstruction(tokens.forms.front().text);
    throw Error("{} cannot be translated, since {}",
                instruction.empty() ? "this inline PTX"
                                    : "the PTX instruction '" + instruction + "'",
                tokens.obstacle);
  }
  std::vector<inline_ptx::Alternative> alternatives;
  for (const AsmForm& form : tokens.forms) {
    inline_ptx::AsmStatement statement{form.text, {}, tokens.isVolatile, sharesCarry};
    for (size_t index = 0; index < tokens.operands.size(); ++index)
      statement.operands.push_back(
          {form.constraints[index], portedText(view, tokens.operands[index], edits)});
    alternatives.push_back({form.key, std::move(statement), !form.isCompiled});
  }
  return tokens.selector.empty() ? inline_ptx::translate(alternatives.front().statement)
                                 : inline_ptx::translate(tokens.selector, std::move(alternatives));
}

std::optional<Translation> tryTranslation(const FileView& view, const AsmTokens& tokens) {
  try {
    return translationOf(view, tokens);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The files whose macros the file may use, or that may use its own.
MacroExpander::Files filesCompiledWith(const TreeView& tree, const FileView& view) {
  std::vector<const FileView*> files;
  for (const FileId file : relatedFiles(tree, view))
    files.push_back(&tree.files[file]);
  // No unit reaches a header that only a macro names.
  if (files.empty())
    files.push_back(&view);
  return files;
}

std::string adviceOn(llvm::StringRef problem) {
  static constexpr std::pair<std::string_view, std::string_view> routes[] = {
      {"mma", "Multiply the tiles with nvcuda::wmma or a dense mma.sync, which are ported"},
      {"'cp.async.bulk", "Copy with cp.async or cuda::memcpy_async, which are ported"},
      {"matrix", "Load or store each lane's elements of the tile one by one"},
      {"mbarrier", "Wait with __syncthreads(), since copies on AMD are not asynchronous"},
      {"'cp.", "Copy with plain loads and stores, and then call __syncthreads()"},
      {"cluster", "Exchange data between blocks through global memory"},
      {"part of a block", "Have the whole block meet at __syncthreads()"},
      {"'exit'", "Return from the kernel instead"},
      {"'tex", "Call tex1Dfetch(), tex2D() or the like"},
      {"'su", "Call surf2Dread(), surf2Dwrite() or the like"}};
  if (problem.contains("a macro makes"))
    return "Define that macro in the project, or write its strings out, and port again.";
  if (problem.contains("not a constraint and an expression"))
    return "Write each operand out, as in \"r\"(x), and port again.";
  if (problem.contains("directive stands inside"))
    return "Give each branch of the #if a whole asm statement, and port again.";
  if (problem.contains("neither declared in this statement"))
    return "If another asm statement declares it, pass its value through a C++ variable and port "
           "again. Otherwise compute it in C++ under #ifdef __HIP_PLATFORM_AMD__.";
  if (problem.contains("nothing here uses"))
    return "Port it together with the code that uses the macro.";
  std::string_view route = "Write what it computes in C++";
  for (const auto& [word, text] : llvm::reverse(routes))
    if (problem.contains(word) && !problem.contains("'sub"))
      route = text;
  return fmt::format("{}, in a branch for AMD under #ifdef __HIP_PLATFORM_AMD__.", route);
}

bool isAlreadyPorted(const FileView& view, size_t token) {
  return view.lexed.neighbour(token, -2).is("HIPWRIGHT_PTX");
}

class PtxPorter {
public:
  PtxPorter(const TreeView& tree, const FileView& view, Proposals& proposals)
      : tree_(tree), view_(view), file_(view.lexed), proposals_(proposals),
        macros_([&tree, &view] { return filesCompiledWith(tree, view); }) {}

  void portAll() {
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      const std::optional<AsmTokens> tokens = nvidiaAsmAt(view_, token, macros_);
      if (!tokens || isAlreadyPorted(view_, token) || view_.audienceAt(token) != Audience::everyone)
        continue;
      try {
        port(*tokens);
      } catch (const Error& error) {
        proposals_.push_back(report(
            "inline-ptx", view_.locate(token),
            tokens->isUnused || isInUnusedTemplate(token) ? Severity::warning : Severity::error,
            error.what(), adviceOn(error.what())));
      }
    }
  }

private:
  /// One in a header may be for the project's users.
  bool isInUnusedTemplate(size_t token) const {
    size_t at = token;
    while (at > 0 && !file_[at].is("template"))
      --at;
    if (view_.file.language != Language::cuda || !file_[at].is("template"))
      return false;
    while (at < token && !file_[at].is("(") && !file_[at].is("{"))
      ++at;
    const size_t body = closingBracket(file_, at).value_or(token) + 1;
    if (!file_[at].is("(") || !file_[body].is("{") || closingBracket(file_, body) < token ||
        !file_[at - 1].isIdentifier() || file_[at - 2].is("::"))
      return false;
    ptrdiff_t mentions = 0;
    for (const FileView& other : tree_.files)
      mentions += std::ranges::count(other.lexed.tokens(), file_[at - 1].text, &Token::text);
    return mentions == 1;
  }

  void port(const AsmTokens& tokens) {
    const std::vector<Edit> edits = editsWithin(file_.bytes(tokens.range));
    Translation translation = translationOf(view_, tokens, false, edits);
    const bool inheritsCarry = translation.inheritsCarry;
    if (inheritsCarry || (translation.setsCarry && anyStatementInheritsCarry()))
      translation = translationOf(view_, tokens, true, edits);

    const bool hasOwnLines = standsAlone(tokens.range);
    Proposal proposal{"inline-ptx", view_.locate(tokens.range.begin),
                      hasOwnLines ? underIfdef(tokens.range, translation)
                                  : throughMacro(tokens.range, translation)};
    if (!hasOwnLines)
      translation.headers.insert("ptx_statement.h");
    for (const std::string& header : translation.headers) {
      proposals_.push_back(proposal);
      proposals_.back().support = header;
    }
    for (const std::string& caveat : translation.caveats)
      proposals_.push_back(report("ptx-differs", proposal.at, Severity::warning, caveat,
                                  "Check that the code does not depend on it."));
    if (inheritsCarry && !std::exchange(toldOfCarry_, true))
      proposals_.push_back(report(
          "ptx-differs", proposal.at, Severity::note,
          "the carry flag passes between asm statements, so it is kept in 1 KB of shared memory",
          "For speed, put each whole carry chain in one asm statement, and port again."));
  }

  /// What the other rules do to the operands, which the translation repeats.
  std::vector<Edit> editsWithin(ByteRange bytes) const {
    std::vector<Edit> edits;
    for (const Proposals* list : {&std::as_const(proposals_), &view_.facts.proposals})
      for (const Proposal& proposal : *list)
        if (bytes.contains(proposal.at.offset))
          edits.insert(edits.end(), proposal.fix.begin(), proposal.fix.end());
    std::ranges::sort(edits);
    edits.erase(std::ranges::unique(edits).begin(), edits.end());
    return edits;
  }

  bool anyStatementInheritsCarry() {
    if (carryIsInherited_)
      return *carryIsInherited_;
    carryIsInherited_ = false;
    MacroExpander macros([&] {
      MacroExpander::Files files;
      for (const FileView& view : tree_.files)
        files.push_back(&view);
      return files;
    });
    for (const FileView& view : tree_.files)
      for (size_t token = 0; token < view.lexed.tokens().size(); ++token)
        if (const std::optional<AsmTokens> tokens = nvidiaAsmAt(view, token, macros))
          if (const std::optional<Translation> translation = tryTranslation(view, *tokens))
            *carryIsInherited_ |= translation->inheritsCarry;
    return *carryIsInherited_;
  }

  bool standsAlone(TokenRange range) const {
    const SourceText& text = file_.source();
    const Token& first = file_[range.begin];
    const Token& semicolon = file_[range.end];
    if (first.directive >= 0 || !semicolon.is(";") || semicolon.directive >= 0)
      return false;
    const unsigned lineEnd = text.lineEnd(semicolon.end);
    const unsigned lineStart = text.lineStart(first.offset);
    const Token& next = file_[range.end + 1];
    return file_[range.begin - 1].end <= lineStart &&
           (next.text.empty() || next.offset > lineEnd) && lineEnd < text.text().size() &&
           canTakeDirective(lineStart) && canTakeDirective(text.nextLineStart(lineEnd));
  }

  /// Not if a comment or a line splice runs on into the line.
  bool canTakeDirective(unsigned lineStart) const {
    const auto comment = std::ranges::upper_bound(file_.comments(), lineStart, {}, &ByteRange::end);
    return (comment == file_.comments().end() || comment->begin >= lineStart) &&
           !llvm::StringRef(file_.source().slice(0, lineStart)).rtrim().ends_with("\\");
  }

  Fix underIfdef(TokenRange range, const Translation& translation) const {
    const SourceText& text = file_.source();
    const unsigned start = text.lineStart(file_[range.begin].offset);
    const std::string_view indent =
        llvm::StringRef(text.slice(start, file_[range.begin].offset)).take_while(llvm::isSpace);
    std::string lines = "#ifdef __HIP__\n";
    for (const std::string& line : translation.lines)
      lines += fmt::format("{}{}\n", indent, line);
    return {lineInsertion(start, inLineEndingsOf(file_, lines + "#else\n"), 9),
            lineInsertion(text.nextLineStart(file_[range.end].end),
                          inLineEndingsOf(file_, "#endif\n"), -9)};
  }

  Fix throughMacro(TokenRange range, const Translation& translation) const {
    // The macro has braces of its own.
    std::span<const std::string> lines = translation.lines;
    if (lines.size() > 1)
      lines = lines.subspan(1, lines.size() - 2);
    std::string after = ",";
    for (const std::string& line : lines) {
      // Each form that macros give the statement has a line of its own.
      const bool startsForm = line.starts_with("  if (ptxForm ");
      after += startsForm ? inLineEndingsOf(file_, " \\\n    ") : " ";
      after += llvm::StringRef(line).ltrim();
    }
    after = apartFromParameters(std::move(after), range.begin);
    const ByteRange bytes = file_.bytes(range);
    return wrapping(bytes.begin, bytes.end, "HIPWRIGHT_PTX(", after + ")");
  }

  /// In `#define GET(idx)`, hipwright::ptx::idx is written i##dx, which no argument replaces.
  std::string apartFromParameters(std::string text, size_t token) const {
    const Directive* directive = file_.directiveOf(token);
    for (size_t at = directive ? directive->operands().begin + 2 : token;
         at < token && !file_[at].is(")"); ++at) {
      const std::string name = fmt::format("::{}", file_[at].text);
      if (name.size() < 4 || !file_.isMacroParameter(at))
        continue;
      for (size_t found = 0; (found = text.find(name, found)) != std::string::npos; found += 3) {
        const llvm::StringRef before = llvm::StringRef(text).take_front(found);
        const char next = text[found + name.size()];
        if ((before.ends_with("hipwright") || before.ends_with("::ptx")) && !llvm::isAlnum(next) &&
            next != '_')
          text.insert(found + 3, "##");
      }
    }
    return text;
  }

  const TreeView& tree_;
  const FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  MacroExpander macros_;
  std::optional<bool> carryIsInherited_;
  bool toldOfCarry_ = false;
};

} // namespace

bool holdsUnportedPtx(const FileView& view, TokenRange range) {
  MacroExpander macros([&] { return MacroExpander::Files{&view}; });
  for (size_t token = range.begin; token < range.end; ++token)
    if (const std::optional<AsmTokens> tokens = nvidiaAsmAt(view, token, macros))
      if (view.audienceAt(token) != Audience::oneVendor && !tryTranslation(view, *tokens))
        return true;
  return false;
}

void portInlinePtx(const TreeView& tree, FileView& view, Proposals& proposals) {
  PtxPorter(tree, view, proposals).portAll();
}

} // namespace hipwright

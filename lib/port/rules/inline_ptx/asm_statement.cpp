#include "port/rules/inline_ptx/asm_statement.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <variant>

namespace hipwright {
namespace {

std::string contentOf(llvm::StringRef literal) {
  if (literal.consume_front("R\"")) {
    const size_t fence = literal.find('(') + 1;
    return literal.slice(fence, literal.size() - fence - 1).str();
  }
  std::string text;
  for (size_t at = literal.find('"') + 1; at + 1 < literal.size(); ++at) {
    const bool isEscaped = literal[at] == '\\';
    const char letter = literal[at += isEscaped];
    if (isEscaped && llvm::StringRef("ntr").contains(letter))
      text += letter == 'n' ? '\n' : ' ';
    else
      text += letter;
  }
  return text;
}

bool isAsmKeyword(std::string_view word) {
  return word == "asm" || word == "__asm__" || word == "__asm";
}

bool isVolatileKeyword(std::string_view word) {
  return word == "volatile" || word == "__volatile__" || word == "__volatile";
}

class AsmReader {
public:
  AsmReader(const FileView& view, MacroExpander& macros, size_t keyword, size_t open, size_t close)
      : view_(view), file_(view.lexed), macros_(macros), at_(open + 1), close_(close),
        result_{{keyword, close + 1}} {}

  AsmTokens read() {
    for (size_t token = result_.range.begin; token < close_; ++token) {
      if (file_[token].directive != file_[close_].directive)
        result_.obstacle = "a preprocessor directive stands inside it";
      result_.isVolatile |= token < at_ && isVolatileKeyword(file_[token].text);
    }
    readString(takeItem());
    // The third section holds the clobbers.
    for (size_t section = 0; at_ < close_;) {
      if (isColon())
        section += file_[at_++].text.size();
      else if (section > 2 || file_[at_].is(","))
        ++at_;
      else
        readOperand(takeOperand());
    }
    makeForms();
    return std::move(result_);
  }

private:
  /// A literal's content, or the index of a piece that macros make.
  using Part = std::variant<std::string, size_t>;

  bool isColon() const { return file_[at_].is(":") || file_[at_].is("::"); }

  size_t after(size_t token) const {
    return (file_[token].is("(") ? closingBracket(file_, token).value_or(token) : token) + 1;
  }

  TokenRange takeItem() {
    const size_t begin = at_;
    while (at_ < close_ && !isColon() && !file_[at_].is(","))
      at_ = after(at_);
    return {begin, std::min(at_, close_)};
  }

  /// nvcc does not insist on the comma between two.
  TokenRange takeOperand() {
    const TokenRange item = takeItem();
    for (size_t token = item.begin + 1; token < item.end; token = after(token))
      if (file_[token].is("(") && file_[token - 1].kind == TokenKind::string &&
          after(token) < item.end && file_[after(token)].kind == TokenKind::string)
        return {item.begin, at_ = after(token)};
    return item;
  }

  std::string spellingOf(TokenRange range) const {
    std::string text;
    for (size_t token = range.begin; token < range.end; ++token) {
      text += token > range.begin && file_[token - 1].end < file_[token].offset ? " " : "";
      text += file_[token].text;
    }
    return text;
  }

  void readString(TokenRange tokens) {
    std::vector<Part>& parts = strings_.emplace_back();
    for (size_t at = tokens.begin; at < tokens.end;) {
      if (file_[at].kind == TokenKind::string) {
        parts.emplace_back(contentOf(file_[at++].text));
        continue;
      }
      TokenRange piece{at, at};
      while (at < tokens.end && file_[at].kind != TokenKind::string)
        piece.end = at = after(at);
      const auto known = std::ranges::find(pieces_, spellingOf(piece),
                                           [&](TokenRange other) { return spellingOf(other); });
      parts.emplace_back(size_t(known - pieces_.begin()));
      if (known == pieces_.end())
        pieces_.push_back(piece);
    }
  }

  void readOperand(TokenRange tokens) {
    size_t open = tokens.begin;
    while (after(open) < tokens.end)
      open = after(open);
    if (open == tokens.begin || !file_[open].is("(") || tokens.end <= open + 2) {
      result_.obstacle = "an operand is not a constraint and an expression";
      return;
    }
    readString({tokens.begin, open});
    result_.operands.push_back({open + 1, tokens.end - 1});
  }

  void makeForms() {
    std::vector<MacroExpander::Expansion> expansions(1);
    if (!pieces_.empty() && result_.obstacle.empty())
      expansions = macros_.expansionsOf(view_, pieces_);
    if (expansions.empty()) {
      result_.obstacle = "its text comes from the arguments of a macro that nothing here uses";
      result_.isUnused = true;
      expansions.emplace_back();
    }
    for (const MacroExpander::Expansion& expansion : expansions) {
      if (!expansion.isFixed && result_.selector.empty())
        for (const TokenRange piece : pieces_)
          result_.selector += (result_.selector.empty() ? "" : " \"|\" ") + spellingOf(piece);
      addForm(expansion);
    }
  }

  void addForm(const MacroExpander::Expansion& expansion) {
    std::vector<std::string> values(pieces_.size());
    for (size_t piece = 0; piece < expansion.pieces.size(); ++piece) {
      for (const std::string& literal :
           expansion.pieces[piece].value_or(std::vector<std::string>()))
        values[piece] += contentOf(literal);
      const llvm::StringRef value = values[piece];
      if (expansion.pieces[piece] && !value.contains("__LINE__") && !value.contains("__COUNTER__"))
        continue;
      if (!expansion.isCompiled)
        return;
      result_.obstacle = "a macro makes a part of its text, and '" + spellingOf(pieces_[piece]) +
                         "' is not a string that this project's own macros give";
    }
    AsmForm form{.key = llvm::join(values, "|"), .isCompiled = expansion.isCompiled};
    if (const auto same = std::ranges::find(result_.forms, form.key, &AsmForm::key);
        same != result_.forms.end()) {
      same->isCompiled |= form.isCompiled;
      return;
    }
    for (const std::vector<Part>& parts : strings_) {
      std::string& text = &parts == strings_.data() ? form.text : form.constraints.emplace_back();
      for (const Part& part : parts)
        text += std::holds_alternative<size_t>(part) ? values[std::get<size_t>(part)]
                                                     : std::get<std::string>(part);
    }
    result_.forms.push_back(std::move(form));
  }

  const FileView& view_;
  const LexedFile& file_;
  MacroExpander& macros_;
  size_t at_;
  size_t close_;
  /// The text, then each constraint.
  std::vector<std::vector<Part>> strings_;
  std::vector<TokenRange> pieces_;
  AsmTokens result_;
};

bool isBlankOrComment(llvm::StringRef text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*"); text = text.ltrim())
    text = text.drop_front(2).split(text[1] == '/' ? "\n" : "*/").second;
  return text.empty();
}

/// With no instruction, a statement is NVIDIA's for its constraints.
bool isBareButNvidias(const AsmForm& form) {
  const auto isRegister = [](llvm::StringRef constraint) {
    const llvm::StringRef letter = constraint.ltrim("=+&");
    return letter.size() == 1 && llvm::StringRef("hrlfdn0123456789").contains(letter[0]);
  };
  return isBlankOrComment(form.text) && !form.constraints.empty() &&
         std::ranges::all_of(form.constraints, isRegister);
}

bool hasPtxDirective(llvm::StringRef text) {
  static const llvm::Regex directive(
      R"((^|[[:space:];{}])\.(reg|pragma|(shared|global|local|const|param|extern|visible)[[:space:]]*\.[a-z]))");
  return directive.match(text);
}

/// As a hand-made port, or a later edit of ours, may hold it.
bool isAmdAssembly(llvm::StringRef text) {
  static const llvm::Regex instruction(
      R"((^|[[:space:]])(v|s|ds|flat|global|buffer|scratch|image)_[a-z]|^[[:space:]]*[;#])");
  return instruction.match(text);
}

bool isInDeviceCode(const FileView& view, size_t token) {
  return llvm::any_of(view.facts.proposals, [&](const Proposal& proposal) {
    return proposal.at.offset == view.lexed[token].offset && proposal.rule == deviceAssemblyMark;
  });
}

/// It saves looking for a definition at every call of printf.
bool mayStandForAsm(llvm::StringRef name) {
  return name.contains_insensitive("asm") || name.contains_insensitive("ptx") ||
         llvm::none_of(name, llvm::isLower);
}

/// Such as `#define ASM(...) asm volatile(__VA_ARGS__)`, whose uses are the statements.
bool onlyPassesOn(std::span<const std::string_view> words) {
  if (words.empty() || !isAsmKeyword(words[0]))
    return false;
  words = words.subspan(words.size() > 1 && isVolatileKeyword(words[1]) ? 2 : 1);
  const std::string rest = llvm::join(words, "");
  return rest.empty() || rest == "(__VA_ARGS__)";
}

} // namespace

std::string firstInstruction(std::string_view text) {
  // The host's instructions have no dotted suffixes.
  static const llvm::Regex instruction(
      R"((^|[[:space:];{}:])(([a-z][a-z0-9]*\.[a-zA-Z][a-zA-Z0-9_.:]*)|trap|exit|brkpt|pmevent)([][[:space:];%{(!-]|$))");
  llvm::SmallVector<llvm::StringRef> groups;
  return instruction.match(text, &groups) ? groups[2].str() : "";
}

std::optional<AsmTokens> nvidiaAsmAt(const FileView& view, size_t token, MacroExpander& macros) {
  const LexedFile& file = view.lexed;
  const bool isKeyword = isAsmKeyword(file[token].text);
  if (!view.inCudaUnit || !file[token].isIdentifier() || isVolatileKeyword(file[token].text))
    return std::nullopt;
  size_t open = token + 1;
  while (isKeyword ? file.neighbour(open - 1, 1).isIdentifier()
                   : isVolatileKeyword(file[open].text))
    ++open;
  if (!file.neighbour(open - 1, 1).is("("))
    return std::nullopt;
  std::vector<std::vector<std::string_view>> bodies;
  if (!isKeyword) {
    if ((file[open + 1].kind == TokenKind::string || file[open + 1].is("#")) &&
        mayStandForAsm(file[token].text))
      bodies = macros.bodiesOf(file[token].text);
    if (llvm::none_of(bodies, [](const auto& body) { return onlyPassesOn(body); }))
      return std::nullopt;
  }
  const std::optional<size_t> close = closingBracket(file, open);
  if (!close)
    return std::nullopt;
  // The uses of such a macro are the statements.
  if (file[open + 1].is("__VA_ARGS__") && *close == open + 2 &&
      file.neighbour(*close, 1).text.empty() && file[token - 2].is("...") &&
      file[token - 3].is("(") && mayStandForAsm(file[token - 4].text))
    return std::nullopt;
  AsmTokens statement = AsmReader(view, macros, token, open, *close).read();
  statement.isVolatile |=
      llvm::any_of(bodies, [](const auto& body) { return llvm::any_of(body, isVolatileKeyword); });

  const auto isNvidias = [&](const AsmForm& form) {
    if (!firstInstruction(form.text).empty() || hasPtxDirective(form.text) ||
        (statement.obstacle.empty() && isBareButNvidias(form)))
      return true;
    if (isAmdAssembly(form.text))
      return false;
    const bool isHidden = !statement.obstacle.empty();
    if ((isHidden || !isBlankOrComment(form.text)) && isInDeviceCode(view, token))
      return true;
    // Where macros hide the instruction, what is left may still give it away.
    const auto hasOwnLetter = [](const std::string& constraint) {
      return constraint.ends_with('l') || constraint.ends_with('h');
    };
    return isHidden && form.text.find("%%") == std::string::npos &&
           (view.file.path.extension() == ".cu" || view.file.path.extension() == ".cuh" ||
            std::ranges::any_of(form.constraints, hasOwnLetter));
  };
  return std::ranges::any_of(statement.forms, isNvidias) ? std::optional(statement) : std::nullopt;
}

} // namespace hipwright

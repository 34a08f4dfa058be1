#include "rules/asm_statement.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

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

class AsmReader {
public:
  AsmReader(const LexedFile& file, size_t keyword, size_t open, size_t close)
      : file_(file), at_(open + 1), close_(close), result_{{keyword, close + 1}} {}

  AsmTokens read() {
    for (size_t token = result_.range.begin; token < close_; ++token) {
      if (file_[token].directive != file_[close_].directive)
        result_.obstacle = "a preprocessor directive stands inside it";
      result_.isVolatile |= token < at_ && file_[token].text.find("volatile") != std::string::npos;
    }
    for (; at_ < close_ && !isColon(); ++at_)
      readText(at_, 0);
    // The third section holds the clobbers.
    for (size_t section = 0; at_ < close_;) {
      if (isColon())
        section += file_[at_++].text.size();
      else if (section > 2 || file_[at_].is(","))
        ++at_;
      else
        readOperand();
    }
    return std::move(result_);
  }

private:
  bool isColon() const { return file_[at_].is(":") || file_[at_].is("::"); }

  void readText(size_t token, int depth) {
    if (file_[token].kind == TokenKind::string) {
      result_.text += contentOf(file_[token].text);
    } else if (const std::optional<TokenRange> body =
                   depth < 8 ? soleDefinition(token) : std::nullopt) {
      for (size_t part = body->begin; part < body->end; ++part)
        readText(part, depth + 1);
    } else {
      result_.obstacle = "a macro makes a part of its text";
    }
  }

  /// The body of the macro that the token names, if this file defines it once and for all.
  std::optional<TokenRange> soleDefinition(size_t token) const {
    std::vector<TokenRange> definitions;
    for (const Directive& directive : file_.directives())
      if (directive.keyword == "define" && file_[directive.operands().begin].is(file_[token].text))
        definitions.push_back(directive.operands());
    if (definitions.size() != 1 || file_.isConditional(definitions[0].begin) ||
        file_.isMacroParameter(token))
      return std::nullopt;
    return TokenRange{definitions[0].begin + 1, definitions[0].end};
  }

  void readOperand() {
    const std::optional<size_t> end =
        file_[at_ + 1].is("(") ? closingBracket(file_, at_ + 1) : std::nullopt;
    if (file_[at_].kind != TokenKind::string || !end || *end == at_ + 2) {
      result_.obstacle = "an operand is not a constraint and an expression";
      ++at_;
      return;
    }
    result_.operands.push_back({contentOf(file_[at_].text), {at_ + 2, *end}});
    at_ = *end + 1;
  }

  const LexedFile& file_;
  size_t at_;
  size_t close_;
  AsmTokens result_;
};

/// With no instruction, a statement is NVIDIA's for its constraints or its pragma.
bool isBareButNvidias(const AsmTokens& statement) {
  const llvm::StringRef text = llvm::StringRef(statement.text).trim();
  if (text.starts_with(".pragma"))
    return true;
  const auto isRegister = [](const AsmTokens::Operand& operand) {
    const llvm::StringRef letter = llvm::StringRef(operand.constraint).ltrim("=+&");
    return letter.size() == 1 && llvm::StringRef("hrlfdn0123456789").contains(letter[0]);
  };
  const bool isComment = (text.starts_with("//") && !text.contains('\n')) ||
                         (text.starts_with("/*") && text.find("*/") + 2 == text.size());
  return (text.empty() || isComment) && !statement.operands.empty() &&
         std::ranges::all_of(statement.operands, isRegister);
}

} // namespace

std::string firstInstruction(const AsmTokens& statement) {
  // The host's instructions have no dotted suffixes.
  static const llvm::Regex instruction(
      R"((^|[[:space:];{:])(([a-z][a-z0-9]*\.[a-zA-Z][a-zA-Z0-9_.:]*)|trap|exit|brkpt|pmevent)([[:space:];%]|$))");
  llvm::SmallVector<llvm::StringRef> groups;
  return instruction.match(statement.text, &groups) ? groups[2].str() : "";
}

std::optional<AsmTokens> nvidiaAsmAt(const FileView& view, size_t token) {
  const LexedFile& file = view.lexed;
  if (!view.inCudaUnit ||
      (!file[token].is("asm") && !file[token].is("__asm__") && !file[token].is("__asm")))
    return std::nullopt;
  size_t open = token + 1;
  while (file[open].isIdentifier())
    ++open;
  const std::optional<size_t> close =
      file[open].is("(") ? closingBracket(file, open) : std::nullopt;
  if (!close)
    return std::nullopt;
  AsmTokens statement = AsmReader(file, token, open, *close).read();
  const auto isNvidias = [](const AsmTokens::Operand& operand) {
    return operand.constraint.ends_with('l') || operand.constraint.ends_with('h');
  };
  // Where macros hide the instruction, what is left may still give it away.
  const bool hidesPtx =
      !statement.obstacle.empty() &&
      (view.file.path.extension() == ".cu" || view.file.path.extension() == ".cuh" ||
       std::ranges::any_of(statement.operands, isNvidias)) &&
      statement.text.find("%%") == std::string::npos;
  const bool declares = statement.text.find(".reg") != std::string::npos;
  if (!firstInstruction(statement).empty() || declares || hidesPtx || isBareButNvidias(statement))
    return statement;
  return std::nullopt;
}

} // namespace hipwright

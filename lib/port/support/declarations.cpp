#include "port/support/declarations.h"

#include "source/tokens/condition.h"
#include "source/tokens/syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace hipwright {
namespace {

using llvm::StringRef;

MacroState whereverItIsPasted(std::string_view name) {
  if (name == "__cplusplus")
    return {true, std::nullopt};
  return name.starts_with("HIPWRIGHT_SUPPORT_") ? MacroState::undefined() : MacroState();
}

struct Item {
  enum class Kind { declaration, macroCall, opening, branch, closing, include };

  Kind kind = Kind::declaration;
  TokenRange tokens;
  /// Any of these makes it needed. With none, it always is.
  std::set<std::string_view> declared;
  bool isNeeded = false;
};

class Cutter {
public:
  Cutter(std::string text, bool keepsHostCalls)
      : file_(SourceText(std::move(text))), keepsHostCalls_(keepsHostCalls) {
    settleConditions();
    for (size_t at = 0; at < file_.tokens().size();)
      at = isSettled_[at] ? at + 1 : readItem(at);
  }

  std::string keepFor(std::set<std::string> names) && {
    names_ = std::move(names);
    for (const Directive& directive : file_.directives())
      if (directive.isCondition())
        for (size_t at = directive.operands().begin; at < directive.tokens.end; ++at)
          if (file_[at].text.starts_with("HIPWRIGHT_"))
            names_.emplace(file_[at].text);
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (Item& item : items_)
        if (!item.isNeeded && isWanted(item)) {
          hasGrown = item.isNeeded = true;
          for (size_t at = item.tokens.begin; at < item.tokens.end; ++at)
            if (file_[at].isIdentifier())
              names_.emplace(file_[at].text);
        }
    return written();
  }

private:
  /// Marks the directives whose outcome is known, and the branches that are never taken.
  void settleConditions() {
    isSettled_.resize(file_.tokens().size());
    const auto mark = [&](TokenRange range) {
      std::fill(isSettled_.begin() + static_cast<ptrdiff_t>(range.begin),
                isSettled_.begin() + static_cast<ptrdiff_t>(range.end), true);
    };
    for (const Chain& chain : file_.chains()) {
      const Branch& first = file_.branches()[chain.branches.front()];
      if (evaluateCondition(file_, file_.directives()[first.directive], whereverItIsPasted) != true)
        continue;
      mark(file_.directives()[first.directive].tokens);
      const size_t end = file_.branches()[chain.branches.back()].body.end;
      mark({first.body.end, file_.directiveOf(end)->tokens.end});
    }
    for (const Directive& directive : file_.directives())
      if (directive.keyword == "define" &&
          file_[directive.operands().begin].text.starts_with("HIPWRIGHT_SUPPORT_"))
        mark(directive.tokens);
  }

  size_t add(Item::Kind kind, TokenRange tokens, std::set<std::string_view> declared = {}) {
    items_.push_back({kind, tokens, std::move(declared)});
    return tokens.end;
  }

  size_t readDirective(const Directive& directive) {
    const std::string_view keyword = directive.keyword;
    const std::string_view name = file_[directive.operands().begin].text;
    if (keyword == "define")
      macros_.emplace(name, directive.tokens);
    if (keyword == "define" || keyword == "undef")
      return add(Item::Kind::declaration, directive.tokens, {name});
    if (keyword.starts_with("if") || keyword == "endif")
      return add(keyword == "endif" ? Item::Kind::closing : Item::Kind::opening, directive.tokens);
    return add(keyword.starts_with("el") ? Item::Kind::branch : Item::Kind::include,
               directive.tokens);
  }

  size_t readItem(size_t start) {
    if (const Directive* directive = file_.directiveOf(start))
      return readDirective(*directive);
    if (file_[start].is("}"))
      return add(Item::Kind::closing, {start, start + 1});
    size_t at = start + file_[start].is("inline");
    if (file_[at].is("namespace") || (file_[at].is("extern") && file_[at + 2].is("{"))) {
      while (!file_[at].is("{") && !file_[at].is(";"))
        ++at;
      if (file_[at].is("{"))
        return add(Item::Kind::opening, {start, at + 1});
    }
    if (const auto call =
            macros_.contains(file_[start].text) ? callArguments(file_, start) : std::nullopt;
        call && !isPrefix(file_[start].text) && startsLine(call->close + 1))
      return add(Item::Kind::macroCall, {start, call->close + 1});
    const TokenRange tokens = {start, declarationEnd(start)};
    return add(Item::Kind::declaration, tokens, declaredBy(tokens));
  }

  /// Such a macro only opens the declaration that follows its call.
  bool isPrefix(std::string_view macro) const {
    return bodyHas(macro, "template") && !bodyHas(macro, "{") && !bodyHas(macro, ";");
  }

  bool has(TokenRange tokens, std::string_view word) const {
    return std::ranges::count(file_.tokens().subspan(tokens.begin, tokens.size()), word,
                              &Token::text) > 0;
  }

  bool bodyHas(std::string_view macro, std::string_view word) const {
    return llvm::any_of(llvm::make_range(macros_.equal_range(macro)),
                        [&](const auto& entry) { return has(entry.second, word); });
  }

  bool startsLine(size_t token) const {
    const SourceText& text = file_.source();
    return file_[token].text.empty() || file_[token].offset == text.lineStart(file_[token].offset);
  }

  /// The headers are formatted, so a body ends a declaration if the next line is not indented.
  size_t declarationEnd(size_t start) const {
    long depth = 0;
    size_t at = start;
    for (; at < file_.tokens().size(); ++at) {
      const Token& token = file_[at];
      if (token.directive >= 0)
        continue;
      depth += (token.is("{") || token.is("(")) - (token.is("}") || token.is(")"));
      if (depth == 0 && (token.is(";") || (token.is("}") && startsLine(at + 1))))
        return at + 1;
    }
    return at;
  }

  size_t afterAngles(size_t at) const {
    for (long depth = 0; at < file_.tokens().size(); ++at) {
      if (file_[at].is("("))
        at = closingBracket(file_, at).value_or(at);
      else if (file_[at].is("<") || file_[at].is(">") || file_[at].is(">>"))
        depth += file_[at].is("<") ? 1 : -static_cast<long>(file_[at].text.size());
      if (depth <= 0)
        return at + 1;
    }
    return at;
  }

  /// Errs toward more names: all those ahead of the parameters, the body or the initialiser.
  std::set<std::string_view> declaredBy(TokenRange tokens) const {
    if (file_[tokens.begin].is("typedef") && file_[tokens.begin + 1].is("struct"))
      return {file_[tokens.end - 2].text};
    if (file_[tokens.begin].is("enum") || file_[tokens.begin + 1].is("namespace") ||
        file_[tokens.begin].is("typedef"))
      return file_[tokens.begin + 1].is("namespace") ? std::set<std::string_view>()
                                                     : allNames(tokens);
    std::string_view last;
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      const Token& token = file_[at];
      if (token.is("operator"))
        return {};
      if (token.is("<"))
        at = afterAngles(at) - 1;
      else if (token.is("(") && (last.starts_with("__attr") || last == "decltype" ||
                                 last == "alignas" || macros_.contains(last)))
        at = closingBracket(file_, at).value_or(at);
      else if (llvm::is_contained({"(", "{", "=", ";", ":", "["}, token.text) && !last.empty())
        break;
      else if (token.isIdentifier())
        last = token.text;
    }
    return {last};
  }

  std::set<std::string_view> allNames(TokenRange tokens) const {
    std::set<std::string_view> names;
    for (size_t at = tokens.begin; at < tokens.end; ++at)
      if (file_[at].isIdentifier() &&
          !llvm::is_contained({"enum", "typedef", "struct", "class", "unsigned", "signed", "char",
                               "short", "int", "long", "void", "const"},
                              file_[at].text))
        names.insert(file_[at].text);
    return names;
  }

  /// Whether the macro's body declares an operator, or a needed name that it spells in full.
  bool declaresByItself(std::string_view macro, unsigned depth = 0) const {
    for (const auto& [name, body] : llvm::make_range(macros_.equal_range(macro))) {
      long nesting = 0;
      for (size_t at = body.begin + 3; at < body.end; ++at) {
        const Token& token = file_[at];
        nesting += token.is("{") - token.is("}");
        if (nesting != 0 || !token.isIdentifier() || file_.isMacroParameter(at))
          continue;
        if (macros_.contains(token.text) ? depth < 8 && declaresByItself(token.text, depth + 1)
                                         : token.is("operator") || isNeededDeclarator(at))
          return true;
      }
    }
    return false;
  }

  bool isNeededDeclarator(size_t at) const {
    return (file_[at + 1].is("(") || file_[at - 1].is("struct")) && !file_[at - 1].is("##") &&
           !file_[at].is("decltype") && !file_[at].is("sizeof") &&
           names_.contains(std::string(file_[at].text));
  }

  /// A macro may paste any of its arguments into the names that it declares.
  bool mayDeclareNeededName(const Item& call) const {
    const auto arguments = callArguments(file_, call.tokens.begin);
    for (const TokenRange argument : arguments ? arguments->arguments : std::vector<TokenRange>()) {
      const StringRef word = file_[argument.begin].text;
      if (argument.size() == 1 && llvm::any_of(names_, [&](StringRef name) {
            return name.contains(word) &&
                   (name.size() == word.size() || pastes(file_[call.tokens.begin].text));
          }))
        return true;
    }
    return declaresByItself(file_[call.tokens.begin].text);
  }

  bool pastes(std::string_view macro, unsigned depth = 0) const {
    for (const auto& [name, body] : llvm::make_range(macros_.equal_range(macro)))
      for (size_t at = body.begin + 3; at < body.end; ++at)
        if (file_[at].is("##") || (depth < 8 && pastes(file_[at].text, depth + 1)))
          return true;
    return false;
  }

  bool isWanted(const Item& item) const {
    if (!keepsHostCalls_ &&
        (has(item.tokens, "hipError_t") || bodyHas(file_[item.tokens.begin].text, "hipError_t")))
      return false;
    if (item.kind == Item::Kind::macroCall)
      return mayDeclareNeededName(item);
    return item.kind == Item::Kind::declaration &&
           (item.declared.empty() || llvm::any_of(item.declared, [&](std::string_view name) {
              return names_.contains(std::string(name));
            }));
  }

  /// Without comments, and each directive on one line.
  std::string linesOf(TokenRange tokens) const {
    std::string text;
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      const StringRef gap =
          at == tokens.begin ? "" : file_.source().slice(file_[at - 1].end, file_[at].offset);
      const bool isOneDirective =
          file_[at].directive >= 0 && file_[at].directive == file_[at - 1].directive;
      if (gap.contains('\n') && !isOneDirective)
        text += "\n" + std::string(gap.rsplit('\n').second.size(), ' ');
      else if (!gap.empty())
        text += ' ';
      text += file_[at].text;
    }
    return text + '\n';
  }

  /// A namespace or an #if with nothing left in it goes too.
  std::string written() const {
    struct Open {
      size_t start;
      bool holdsSomething;
    };
    std::vector<Open> open = {{0, false}};
    std::string text;
    for (const Item& item : items_) {
      if (item.kind == Item::Kind::opening)
        open.push_back({text.size(), false});
      if (item.isNeeded ||
          (item.kind != Item::Kind::declaration && item.kind != Item::Kind::macroCall))
        text += linesOf(item.tokens);
      open.back().holdsSomething |= item.isNeeded || item.kind == Item::Kind::include;
      if (item.kind != Item::Kind::closing || open.size() == 1)
        continue;
      const Open closed = open.back();
      open.pop_back();
      open.back().holdsSomething |= closed.holdsSomething;
      if (!closed.holdsSomething)
        text.resize(closed.start);
    }
    return open.front().holdsSomething ? text : "";
  }

  LexedFile file_;
  bool keepsHostCalls_;
  std::vector<bool> isSettled_;
  std::multimap<std::string_view, TokenRange> macros_;
  std::vector<Item> items_;
  std::set<std::string> names_;
};

} // namespace

std::set<std::string> namesIn(const std::string& code) {
  const LexedFile file{SourceText(code)};
  std::set<std::string> names;
  for (const Token& token : file.tokens())
    if (token.isIdentifier())
      names.emplace(token.text);
  return names;
}

std::string neededDeclarations(std::string headers, std::set<std::string> names,
                               bool keepsHostCalls) {
  return Cutter(std::move(headers), keepsHostCalls).keepFor(std::move(names));
}

std::vector<std::string> includesForAmd(std::string text) {
  const LexedFile file{SourceText(std::move(text))};
  const auto onAmd = [](std::string_view name) {
    if (name == "__HIP_PLATFORM_AMD__" || name == "__HIP__")
      return MacroState::definedAs(1);
    return name == "__HIP_PLATFORM_NVIDIA__" ? MacroState::undefined() : MacroState();
  };
  std::vector<bool> isReached(file.branches().size());
  for (const Chain& chain : file.chains())
    for (const auto& [branch, isTaken] :
         llvm::zip(chain.branches, reachableBranches(file, chain, onAmd)))
      isReached[branch] = isTaken && (chain.parent < 0 || isReached[chain.parent]);
  std::vector<std::string> names;
  for (const Include& include : file.includes())
    if (const int branch = file[file.directives()[include.directive].tokens.begin].branch;
        branch < 0 || isReached[branch])
      names.emplace_back(include.name);
  return names;
}

} // namespace hipwright

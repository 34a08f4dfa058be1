#include "port/strings/cxx_strings.h"

#include "port/strings/templates.h"
#include "source/tokens/syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace hipwright::strings {
namespace {

using llvm::StringRef;

bool isString(const Token& token) {
  return token.kind == TokenKind::string && token.text.ends_with('"');
}

bool createsProgram(const Token& token) {
  return token.is("nvrtcCreateProgram");
}

class StringFinder {
public:
  StringFinder(const InputTree& tree, const SourceFile& source, FoundKernels& found)
      : tree_(tree), source_(source), file_(source.lexed), found_(found) {}

  /// Adds the names of the variables that hold kernels to `holders`.
  void findKernels(std::set<std::string_view>& holders) {
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      if (!isString(file_[token]) || token < next_ || !mentionsGpuFunction(file_[token].text))
        continue;
      const size_t start = statementStart(token);
      const std::string_view variable = variableSetAt(start);
      Text text = readAssembly(start, variable);
      if (!looksLikeKernel(spelled(text)))
        continue;
      holders.insert(variable.empty() ? file_[token].text : variable);
      found_.kernels.push_back(
          {&host(), file_[token].offset, Compiler::nvrtc, std::move(text), std::nullopt, false});
    }
  }

  void reportUntracedSources(const std::set<std::string_view>& holders) {
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      const auto call = createsProgram(file_[token]) ? callArguments(file_, token) : std::nullopt;
      if (!call || call->arguments.size() < 2)
        continue;
      const TokenRange source = call->arguments[1];
      if (llvm::none_of(file_.tokens().subspan(source.begin, source.size()),
                        [&](const Token& word) { return holders.contains(word.text); }))
        reportUntraced(host(), file_[token].offset, Severity::warning);
    }
  }

private:
  static bool mentionsGpuFunction(StringRef text) {
    return text.contains("__global__") || text.contains("__device__");
  }

  builds::BuildFile& host() {
    return found_.cxxHosts
        .try_emplace(source_.id, source_.path.lexically_relative(tree_.root), file_.source())
        .first->second;
  }

  bool endsStatement(size_t token, size_t other) const {
    return file_[token].text.empty() || file_[token].directive != file_[other].directive ||
           llvm::is_contained({";", "{", "}"}, file_[token].text);
  }

  size_t statementStart(size_t token) const {
    size_t start = token;
    while (start > next_ && !endsStatement(start - 1, token))
      --start;
    // Each element of an array of strings stands alone.
    if (file_[start - 1].is("{") && isString(file_[start]))
      for (start = token; isString(file_[start - 1]);)
        --start;
    return start;
  }

  bool appendsTo(size_t start, std::string_view variable) const {
    return file_[start].is(variable) && (file_[start + 1].is("+=") || file_[start + 1].is("<<"));
  }

  std::string_view variableSetAt(size_t start) const {
    if (file_[start].is("#"))
      return file_[start + 2].text;
    if (builds::isOneOf(file_[start].text, "sprintf snprintf"))
      return file_[start + 2].text;
    for (size_t at = start; !endsStatement(at, start) && !isString(file_[at]); ++at)
      if (file_[at].isIdentifier() && builds::isOneOf(file_[at + 1].text, "= += << ["))
        return file_[at].text;
    // `std::string source("...")`
    for (size_t at = start; !endsStatement(at, start) && !isString(file_[at]); ++at)
      if (file_[at].is("string") && file_[at + 1].isIdentifier())
        return file_[at + 1].text;
    return {};
  }

  Text decoded(const Token& token) {
    const StringRef spelling = file_.source().slice(token.offset, token.end);
    const size_t quote = spelling.find('"');
    const bool isRaw = spelling.take_front(quote).ends_with("R");
    const size_t opening = (isRaw ? spelling.find('(') : quote) + 1;
    const size_t closing = isRaw ? opening - quote : 1;
    const ByteRange content = {static_cast<unsigned>(token.offset + opening),
                               static_cast<unsigned>(token.end - closing)};
    return decode(*found_.origins.add(
                      {{&host(), Literal::Kind::cxx, content, spelling.take_front(opening).str(),
                        spelling.take_back(closing).str(), isRaw, false, token.directive < 0}}),
                  content);
  }

  /// The operands of `+` and `<<`, from `at` to the end of the expression.
  Text readOperands(size_t& at) {
    Text text;
    const size_t first = at;
    while (!endsStatement(at, first) && !file_[at].is(",")) {
      if (isString(file_[at])) {
        llvm::append_range(text, decoded(file_[at++]));
      } else if (file_[at].is("+") || file_[at].is("<<") || file_[at].is(")")) {
        ++at;
      } else {
        const size_t start = at;
        while (!endsStatement(at, first) && !isString(file_[at]) &&
               !builds::isOneOf(file_[at].text, "+ << , )"))
          at = (file_[at].is("(") && !file_[at - 1].is("string")
                    ? closingBracket(file_, at).value_or(at)
                    : at) +
               1;
        const StringRef operand = file_.spelling({start, at});
        if (operand.ends_with("endl"))
          llvm::append_range(text, madeUp("\n"));
        else if (!operand.ends_with("string(") && !operand.starts_with("."))
          llvm::append_range(text, holeFor(host(), file_.bytes({start, at}), found_.origins));
      }
    }
    return text;
  }

  /// What the statement gives, with what its neighbours add to the same variable.
  Text readAssembly(size_t start, std::string_view variable) {
    const auto setsIt = [&](size_t other) { return variableSetAt(other) == variable; };
    while (appendsTo(start, variable) && start > next_ + 1 && file_[start - 1].is(";") &&
           setsIt(statementStart(start - 2)))
      start = statementStart(start - 2);
    Text text;
    size_t at = start;
    do {
      const size_t head = at;
      if (appendsTo(at, variable))
        at += 2;
      else
        while (!endsStatement(at, head) && !(isString(file_[at]) && mayOpenSource(at, head)))
          ++at;
      const StringRef lead = file_.spelling({head, std::max(at, head + 1)});
      const Text part = readOperands(at);
      if (lead.contains("sprintf") || lead.contains("snprintf") || lead.contains("format"))
        llvm::append_range(text, fillIn(part,
                                        lead.contains("::format") && !lead.contains("boost")
                                            ? Form::braces
                                            : Form::percent,
                                        found_.origins));
      else
        llvm::append_range(text, part);
      next_ = at++;
    } while (file_[next_].is(";") && !variable.empty() && appendsTo(at, variable));
    return text;
  }

  /// An earlier argument of the call may be a string too, such as the kernel's name.
  bool mayOpenSource(size_t token, size_t head) const {
    for (size_t at = token; !endsStatement(at, head); ++at) {
      if (file_[at].is(","))
        return false;
      if (isString(file_[at]) && mentionsGpuFunction(file_[at].text))
        return true;
    }
    return true;
  }

  const InputTree& tree_;
  const SourceFile& source_;
  const LexedFile& file_;
  FoundKernels& found_;
  size_t next_ = 0; ///< The first token that no kernel has taken.
};

} // namespace

void findCxxKernels(const InputTree& tree, const Project& project, FoundKernels& found) {
  std::set<FileId> nearNvrtc;
  for (const SourceFile& source : project.sources)
    if (source.ported && builds::contains(source.lexed.source().text(), "nvrtcCreateProgram") &&
        llvm::any_of(source.lexed.tokens(), createsProgram))
      for (const size_t unit : project.unitsReaching[source.id])
        nearNvrtc.insert(project.units[unit].reached.begin(), project.units[unit].reached.end());
  if (nearNvrtc.empty())
    return;
  std::set<std::string_view> holders;
  for (const SourceFile& source : project.sources)
    if (source.ported)
      StringFinder(tree, source, found).findKernels(holders);
  for (const FileId id : nearNvrtc) {
    const SourceFile& source = project.sources[id];
    if (!source.ported)
      continue;
    StringFinder(tree, source, found).reportUntracedSources(holders);
    for (const Token& token : source.lexed.tokens())
      if (isString(token) && token.directive < 0)
        found.noteFileName(StringRef(token.text).trim('"'), source.path);
  }
}

} // namespace hipwright::strings

#include "port/python/builds/nvcc_commands.h"

#include "port/buildfiles/flag_translation.h"
#include "port/buildfiles/other_builds.h"
#include "port/python/builds/vendor_branches.h"
#include "port/python/kernel_options.h"
#include "toolkit/nvcc/switches.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::python {
namespace {

using builds::isOneOf;
using builds::Word;
using llvm::StringRef;

constexpr std::string_view asNvccDoes =
    "-Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow";

const builds::FlagDialect dialect = {"", "To choose others, add --offload-arch=gfx90a or the like.",
                                     [](const Word& word) { return std::string(word.text); }};

/// Splits at the blanks that no quote holds, be that escaped or not.
std::vector<Word> shellWords(const Word& line) {
  std::vector<Word> words;
  char quote = 0;
  for (size_t at = 0, start = 0; at <= line.text.size(); ++at) {
    const char letter = at < line.text.size() ? line.text[at] : ' ';
    if (letter == '"' || letter == '\'')
      quote = quote == letter ? '\0' : (quote ? quote : letter);
    if (!llvm::isSpace(letter) || (quote && at < line.text.size()))
      continue;
    if (at > start)
      words.push_back(line.part(start, at - start));
    start = at + 1;
  }
  return words;
}

size_t placeholdersIn(StringRef text) {
  return text.count('%') + text.count('{');
}

/// As "nvcc" is in PyTorch's extra_compile_args, on ROCm too.
bool isKey(const Node& string) {
  return string.field == "key" || string.field == "subscript" ||
         (string.up().is("comparison_operator")) ||
         isOneOf(string.up().up()["function"]["attribute"].text, "get setdefault pop");
}

/// Several words, and no flag among them.
bool isProse(StringRef text) {
  return text.contains('\n') ||
         (text.trim().contains(' ') && !text.starts_with("-") && !text.contains(" -") &&
          !text.contains(" {") && !text.contains(" %s"));
}

/// One command, or a piece of one: the words of a string, or the strings of a list.
struct Piece {
  std::vector<Word> words;
  std::vector<const Node*> elements; ///< Parallel to the words of a list.
  bool mayNameLibraries = false;
  bool isBareWord = false; ///< Such an "nvcc" is looked for more often than it is run.

  bool startsCommand() const {
    return !words.empty() && !isBareWord && nvcc::isNvcc(words[0].text) &&
           (words.size() > 1 || elements.empty()) &&
           !(words.size() > 1 && isOneOf(words[1].text, "-V --version"));
  }
};

class CommandPorter {
public:
  CommandPorter(Script& script, bool leavesFlagsToTorch)
      : script_(script), file_(script.file()), branches_(script), usesTorch_(leavesFlagsToTorch),
        isSetup_(script.relative().filename() == "setup.py") {}

  void portAll() {
    std::vector<Piece> pieces;
    for (const Node& node : script_.nodes())
      if (Piece piece = pieceAt(node); !piece.words.empty() && branches_.runsOnAmd(node))
        pieces.push_back(std::move(piece));
    const bool runsNvcc = llvm::any_of(pieces, std::mem_fn(&Piece::startsCommand));
    for (const Piece& piece : pieces) {
      if (piece.startsCommand() || (runsNvcc && !usesTorch_ && isOfFlags(piece)))
        port(piece);
      else if (usesTorch_ && isOfFlags(piece))
        checkForTorch(piece);
      else
        report(piece.words, piece.mayNameLibraries && isSetup_ && !usesTorch_);
    }
    for (const Word& line : script_.shellLines())
      portShellLine(line);
    for (const MagicCell& cell : script_.magicCells())
      if (isOneOf(cell.line.text, "%%bash* %%sh*"))
        for (const StringRef line :
             llvm::split(file_.source.slice(cell.body.begin, cell.body.end), '\n'))
          portShellLine(file_.all().part(line));
  }

private:
  Word wordOf(const Node& string) const {
    return Word{0, file_.source.text()}.part(string.children.front()->bytes.end,
                                             contentOf(string).size());
  }

  bool isCandidate(const Node& node) const {
    if (!node.is("string") || isKey(node) || isOnlyText(node) || isProse(contentOf(node)))
      return false;
    for (const Node* outer = &node; outer && outer != &node.statement(); outer = outer->parent)
      if ((usesTorch_ && asksNvccsVersion(*outer)) ||
          (outer->is("call") &&
           isOneOf(script_.importedName((*outer)["function"]), "cupy.* pycuda.*")))
        return false;
    return !isOptionOfKernel(node);
  }

  /// portOptions() has seen to it, through a variable.
  bool isOptionOfKernel(const Node& string) const {
    return (script_.imports("cupy") || script_.imports("pycuda")) &&
           contentOf(string).starts_with("-") && isOneOf(string.up().kind, "list tuple") &&
           !nvcc::isNvcc(contentOf(*string.up().operands().front()));
  }

  Piece pieceAt(const Node& node) const {
    Piece piece;
    const auto isWord = [&](const Node* element) {
      return isCandidate(*element) && !contentOf(*element).contains(' ');
    };
    if (isOneOf(node.kind, "list tuple")) {
      for (const Node* element : node.operands()) {
        piece.elements.push_back(element);
        piece.words.push_back(isWord(element) ? wordOf(*element)
                                              : Word{element->bytes.begin, "$(value)"});
      }
      if (llvm::none_of(piece.elements, isWord))
        return {};
      piece.mayNameLibraries = node.up().text.split('=').first.contains_insensitive("librar");
    } else if (isCandidate(node) && !(isOneOf(node.up().kind, "list tuple") && isWord(&node))) {
      piece.words = shellWords(wordOf(node));
      piece.isBareWord = !contentOf(node).contains(' ');
    }
    return piece;
  }

  static bool isOfFlags(const Piece& piece) {
    return llvm::any_of(piece.words, [](const Word& word) { return word.text.starts_with('-'); }) &&
           !nvcc::isNvcc(piece.words[0].text) && !nvcc::findProgram(piece.words[0].text);
  }

  /// A flag's value may be in the next statement.
  void checkForTorch(const Piece& piece) {
    if (!builds::hasNvccFlag(piece.words))
      return;
    std::vector<Word> words = piece.words;
    if (const auto last = builds::flagAt(words, words.size() - 1); last && !last->row)
      words.pop_back();
    translateFlags(words, {"", "To choose others, set PYTORCH_ROCM_ARCH.", dialect.hostFlagsIn},
                   file_);
  }

  void portShellLine(const Word& line) {
    std::vector<Word> words = shellWords(line);
    for (auto start = words.begin(); start != words.end();) {
      const auto end = std::find_if(
          start, words.end(), [](const Word& word) { return isOneOf(word.text, "&& || ; |"); });
      if (const Piece piece = {{start, end}}; piece.startsCommand())
        port(piece);
      else if (!piece.words.empty() && !piece.words[0].text.starts_with('#'))
        report(piece.words, false);
      start = end == words.end() ? end : end + 1;
    }
  }

  std::vector<builds::WordChange> changesOf(const Piece& piece) {
    // Another program's flags may look like nvcc's.
    std::vector<builds::WordChange> changes(piece.words.size());
    if (piece.startsCommand() || builds::hasNvccFlag(piece.words))
      changes = translateFlags(piece.words, dialect, file_);
    for (const auto& [word, change] : llvm::zip(piece.words, changes)) {
      const nvcc::Library* library =
          word.text.starts_with("-l") ? nvcc::findLibrary(word.text.substr(2)) : nullptr;
      if (std::vector<std::string> switches = nvcc::hipDefinitions(word.text);
          switches.back() != word.text) {
        if (llvm::none_of(piece.words,
                          [&](const Word& other) { return other.text == switches.back(); }))
          change = std::move(switches);
      } else if (library) {
        reportLibrary(*library, word, file_);
        if (library->action != nvcc::Action::report)
          change = library->hip.empty() ? std::vector<std::string>()
                                        : std::vector{fmt::format("-l{}", library->hip)};
      }
    }
    if (piece.startsCommand())
      changes[0] = {"hipcc", std::string(asNvccDoes)};
    return changes;
  }

  /// A template must keep its placeholders, and a command its escaped quotes.
  void keepWhatIsComputed(const Piece& piece, std::vector<builds::WordChange>& changes) {
    for (size_t at = 0; at < changes.size(); ++at) {
      if (!changes[at])
        continue;
      const auto flag = builds::flagAt(piece.words, at);
      const std::span<const Word> words =
          std::span(piece.words).subspan(at, flag ? flag->words : 1);
      const std::string before =
          std::string(words[0].text) + (words.size() > 1 ? std::string(words[1].text) : "");
      const std::string after = llvm::join(*changes[at], " ");
      const bool isWholeElement = !piece.elements.empty() && after.empty();
      if (!isWholeElement &&
          (placeholdersIn(before) != placeholdersIn(after) || StringRef(before).contains("\\'") ||
           StringRef(after).contains("$(value)"))) {
        std::fill_n(changes.begin() + static_cast<ptrdiff_t>(at), words.size(), std::nullopt);
        report(words, false);
      }
      at += words.size() - 1;
    }
  }

  void port(const Piece& piece) {
    std::vector<builds::WordChange> changes = changesOf(piece);
    keepWhatIsComputed(piece, changes);
    if (piece.elements.empty())
      applyChanges(piece.words, changes, " ", file_);
    for (const auto& [element, change] : llvm::zip(piece.elements, changes)) {
      std::vector<std::string> words;
      for (const StringRef flag : change.value_or(std::vector<std::string>()))
        for (const StringRef word : llvm::split(flag, ' '))
          words.push_back(word.str());
      if (change)
        replaceElement(*element, words, file_);
    }
    for (const Word& word : llvm::drop_begin(piece.words))
      if (nvcc::toolkitRootLength(StringRef(word.text).ltrim("-IL")) > 0)
        report({{word}}, false);
  }

  void report(std::span<const Word> given, bool namesLibraries) const {
    std::vector<Word> words;
    for (const Word& whole : given)
      for (const Word& word : builds::commandWords(whole))
        // A script that compiles nothing may name the toolkit's folder for any reason.
        if ((isSetup_ && !usesTorch_) || nvcc::isNvcc(word.text) ||
            nvcc::toolkitRootLength(word.text) == 0)
          words.push_back(word);
    reportCommandWords(words, namesLibraries, "this is for NVIDIA's tools, and was not ported",
                       file_);
  }

  Script& script_;
  builds::BuildFile& file_;
  VendorBranches branches_;
  bool usesTorch_;
  bool isSetup_;
};

} // namespace

bool asksNvccsVersion(const Node& call) {
  const StringRef command = argumentOf(call, 0, "args").text;
  return call.is("call") && call["function"].text.ends_with("check_output") &&
         command.contains("nvcc") && isOneOf(command, "*-V* *--version*");
}

void portNvccCommands(Script& script, bool leavesFlagsToTorch) {
  CommandPorter(script, leavesFlagsToTorch).portAll();
}

} // namespace hipwright::python

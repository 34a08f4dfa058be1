#include "port/python/kernel_options.h"

#include "port/buildfiles/flag_translation.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::python {
namespace {

using llvm::StringRef;

/// As a build file would spell a value that is not known.
constexpr StringRef variable = "$(value)";

constexpr StringRef exchanger = "hipwright_options";
constexpr std::string_view definition = R"(def hipwright_options(options=(), on_amd=None):
    """Added by hipwright: a kernel's options, with Clang's in place of NVIDIA's on AMD."""
    from fnmatch import fnmatchcase

    from cupy.cuda.runtime import is_hip

    if not is_hip:
        return options
    # nvcc lets a kernel read memory as another type, and convert a float that does not fit.
    ported = ["-fno-strict-aliasing", "-fno-strict-float-cast-overflow"]
    for option in options or ():
        matches = [on_amd[pattern] for pattern in on_amd or () if fnmatchcase(option, pattern)]
        ported += matches[0] if matches else [option]
    return tuple(ported))";

/// Clang's own options, which a script for both vendors may hold.
bool isPorted(StringRef option) {
  return builds::isOneOf(option, "-f* -g* -R* -W*") &&
         !builds::isOneOf(option, "-fmad* -ftz* -gencode* -Wno-deprecated-gpu*");
}

/// hipRTC compiles nothing for the host.
std::vector<std::string> forDeviceAlone(const std::vector<std::string>& flags) {
  std::vector<std::string> words;
  for (StringRef flag : flags) {
    flag.consume_front("-Xarch_device ");
    if (!flag.starts_with("-Xarch_host"))
      for (const StringRef word : llvm::split(flag, ' '))
        words.push_back(word.str());
  }
  return words;
}

std::string quotedList(std::span<const std::string> flags, char quote = '"') {
  std::string text;
  for (const std::string& flag : flags) {
    text += (text.empty() ? "" : ", ") + std::string(1, quote);
    for (const char letter : flag)
      text += letter == quote || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    text += quote;
  }
  return text;
}

/// What matches the option under fnmatch, whatever the program puts into it.
std::string patternOf(std::string_view option) {
  std::string pattern;
  for (const char letter : option)
    pattern += letter == '\0'                      ? "*"
               : StringRef("*?[").contains(letter) ? std::string{'[', letter, ']'}
                                                   : std::string{letter};
  return pattern;
}

} // namespace

void replaceElement(const Node& element, std::span<const std::string> flags,
                    builds::BuildFile& file) {
  const std::string text = quotedList(flags, element.text.ends_with("'") ? '\'' : '"');
  const StringRef rest = StringRef(file.source.text()).substr(element.bytes.end);
  StringRef after = rest.ltrim();
  const size_t comma =
      text.empty() && after.consume_front(",") ? rest.size() - after.ltrim(' ').size() : 0;
  file.replace(element.bytes.begin, element.bytes.end + comma, text);
}

void OptionPorter::port(const Node& call, size_t position, bool needsNvccsAssumptions) {
  const Node& options = argumentOf(call, position, "options");
  const std::vector<const Node*> arguments = call["arguments"].operands();
  if (options["function"].text == exchanger || arguments.empty())
    return;
  exchanges_.clear();
  read(options);
  if (exchanges_.empty() && !needsNvccsAssumptions)
    return;
  const auto splat = llvm::find_if(
      arguments, [](const Node* argument) { return argument->kind.ends_with("_splat"); });
  if (!options && splat != arguments.end())
    return reportUntraced(**splat);

  std::vector<std::string> entries;
  entries.reserve(exchanges_.size());
  for (const auto& [pattern, flags] : exchanges_)
    entries.push_back(fmt::format("{}: [{}]", quotedList({&pattern, 1}), quotedList(flags)));
  const std::string table =
      entries.empty() ? "" : fmt::format(", {{{}}}", llvm::join(entries, ", "));
  if (options)
    script_.file().replace(options.bytes.begin, options.bytes.end,
                           fmt::format("{}({}{})", exchanger.str(), options.text.str(), table));
  else
    script_.file().insert(arguments.back()->bytes.end,
                          fmt::format(", options={}()", exchanger.str()));
  defineExchanger();
}

void OptionPorter::read(const Node& options) {
  const Node& bare = options.bare();
  if (!bare || bare.is("none"))
    return;
  if (const auto elements = values_.elementsOf(bare))
    return readList(*elements);
  if (bare.is("binary_operator") || bare.is("conditional_expression")) {
    read(*bare.children.front());
    return read(*bare.children.back());
  }
  if (builds::isOneOf(bare["function"].text, "tuple list"))
    return read(argumentOf(bare, 0, ""));
  const std::vector<Binding> bindings = bare.is("identifier") || bare.is("attribute")
                                            ? script_.bindingsOf(bare)
                                            : std::vector<Binding>();
  bool isKnown = !bindings.empty();
  for (const Binding& binding : bindings) {
    const auto elements = binding.value ? values_.elementsOf(*binding.value) : std::nullopt;
    isKnown &= elements.has_value();
    readList(elements.value_or(std::vector<const Node*>()));
  }
  if (!isKnown)
    reportUntraced(bare);
}

void OptionPorter::readList(const std::vector<const Node*>& elements) {
  std::deque<std::string> texts;
  std::vector<std::string> patterns;
  std::vector<builds::Word> words;
  for (const Node* element : elements)
    for (const strings::Text& value : values_.of(*element)) {
      std::string& text =
          texts.emplace_back(llvm::join(llvm::split(spelled(value), '\0'), variable));
      if (text.starts_with("--") && text.find('=') > text.find(' '))
        text[text.find(' ')] = '=';
      if (!isPorted(text)) {
        patterns.push_back(patternOf(spelled(value)));
        words.push_back({element->bytes.begin + 1, text});
      }
    }
  const builds::FlagDialect dialect = {
      "", "hipRTC compiles for the GPU that is in use.",
      [](const builds::Word& word) { return std::string(word.text); }};
  builds::BuildFile& file = script_.file();
  for (const auto& [word, pattern, change] :
       llvm::zip(words, patterns, translateFlags(words, dialect, file))) {
    if (!change)
      continue;
    if (pattern == "*" ||
        llvm::any_of(*change, [](StringRef flag) { return flag.contains(variable); }))
      file.report("unsupported-flag", Severity::error, word.begin - 1,
                  "this option was not ported, because the program computes its value",
                  change->empty() ? "Leave it out on AMD."
                                  : fmt::format("Write it as {}.", llvm::join(*change, " ")));
    else
      exchanges_[pattern] = forDeviceAlone(*change);
  }
}

void OptionPorter::reportUntraced(const Node& options) {
  script_.file().report("unknown-flag", Severity::warning, options.bytes.begin,
                        "these options could not be traced to their strings, and stay NVIDIA's",
                        "hipRTC takes Clang's options. List them here, and port again.");
}

void OptionPorter::defineExchanger() {
  if (std::exchange(isDefined_, true) || !script_.mentionsOf(exchanger).empty())
    return;
  builds::BuildFile& file = script_.file();
  const std::vector<const Node*> statements = script_.nodes().front().operands();
  // After the docstring and the imports, of which those from __future__ must come first.
  const auto first = llvm::find_if(statements, [&](const Node* statement) {
    return !statement->kind.contains("import") &&
           (statement != statements.front() || !statement->is("expression_statement") ||
            !statement->children.front()->is("string"));
  });
  const unsigned line = std::max(file.source.lineStart((*first)->bytes.begin), file.source.start());
  if (first != statements.begin() && first[-1]->bytes.end <= line)
    file.insert(file.source.lineEnd(first[-1]->bytes.end), fmt::format("\n\n\n{}\n", definition));
  else
    file.insertLines(line, fmt::format("{}\n\n\n", definition));
}

} // namespace hipwright::python

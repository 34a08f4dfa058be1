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

/// Clang's own options, which an earlier port has left.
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

void portList(const std::vector<const Node*>& elements, Script& script, StringValues& values) {
  std::deque<std::string> texts;
  std::vector<const Node*> holders;
  std::vector<builds::Word> words;
  for (const Node* element : elements) {
    std::string& text = texts.emplace_back(
        llvm::join(llvm::split(spelled(values.of(*element).front()), '\0'), variable));
    if (text.starts_with("--") && text.find('=') > text.find(' '))
      text[text.find(' ')] = '=';
    if (!isPorted(text)) {
      holders.push_back(element);
      words.push_back({element->bytes.begin + 1, text});
    }
  }
  const builds::FlagDialect dialect = {
      "", "hipRTC compiles for the GPU that is in use.",
      [](const builds::Word& word) { return std::string(word.text); }};
  builds::BuildFile& file = script.file();
  for (const auto& [element, change] : llvm::zip(holders, translateFlags(words, dialect, file))) {
    if (change && llvm::any_of(*change, [](StringRef flag) { return flag.contains(variable); }))
      file.report("unsupported-flag", Severity::error, element->bytes.begin,
                  "this option was not ported, because the program computes its value",
                  fmt::format("Write it as {}.", llvm::join(*change, " ")));
    else if (change)
      replaceElement(*element, forDeviceAlone(*change), file);
  }
}

} // namespace

void replaceElement(const Node& element, std::span<const std::string> flags,
                    builds::BuildFile& file) {
  const char quote = element.text.ends_with("'") ? '\'' : '"';
  std::string text;
  for (const std::string& flag : flags) {
    text += (text.empty() ? "" : ", ") + std::string(1, quote);
    for (const char letter : flag)
      text += letter == quote || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    text += quote;
  }
  const StringRef rest = StringRef(file.source.text()).substr(element.bytes.end);
  StringRef after = rest.ltrim();
  const size_t comma =
      text.empty() && after.consume_front(",") ? rest.size() - after.ltrim(' ').size() : 0;
  file.replace(element.bytes.begin, element.bytes.end + comma, text);
}

void portOptions(const Node& options, Script& script, StringValues& values) {
  const Node& bare = options.bare();
  if (!bare || bare.is("none"))
    return;
  if (const auto elements = values.elementsOf(bare))
    return portList(*elements, script, values);
  if (bare.is("binary_operator") || bare.is("conditional_expression")) {
    portOptions(*bare.children.front(), script, values);
    return portOptions(*bare.children.back(), script, values);
  }
  if (builds::isOneOf(bare["function"].text, "tuple list"))
    return portOptions(argumentOf(bare, 0, ""), script, values);
  const std::vector<Binding> bindings = bare.is("identifier") || bare.is("attribute")
                                            ? script.bindingsOf(bare)
                                            : std::vector<Binding>();
  bool isKnown = !bindings.empty();
  for (const Binding& binding : bindings) {
    const auto elements = binding.value ? values.elementsOf(*binding.value) : std::nullopt;
    isKnown &= elements.has_value();
    portList(elements.value_or(std::vector<const Node*>()), script, values);
  }
  if (!isKnown)
    script.file().report("unknown-flag", Severity::warning, bare.bytes.begin,
                         "these options could not be traced to their strings, and stay NVIDIA's",
                         "hipRTC takes Clang's options. List them here, and port again.");
}

} // namespace hipwright::python

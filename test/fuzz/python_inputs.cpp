#include "fuzz/parsers.h"
#include "port/python/string_values.h"

namespace hipwright::fuzz {
namespace {

void readStrings(const char* name, std::string_view bytes) {
  const std::optional<SourceText> source = SourceText::decode(std::string(bytes));
  if (!source)
    return;
  python::Script script(name, *source);
  strings::Origins origins;
  python::StringValues values(script, origins);
  const size_t size = script.file().source.text().size();
  for (const python::Node& node : script.nodes()) {
    if (node.field != "right" && !node.is("string") && !node.is("call"))
      continue;
    const python::Texts texts = values.of(node);
    demand(!texts.empty(), "an expression has no text");
    for (const strings::Text& text : texts)
      for (const strings::Letter& letter : text)
        demand(letter.place.begin <= letter.place.end && letter.place.end <= size,
               "a letter lies outside its file");
  }
  script.finish();
}

} // namespace

void feedPython(std::string_view bytes) {
  readStrings("kernels.py", bytes);
}

void feedNotebook(std::string_view bytes) {
  readStrings("kernels.ipynb", bytes);
}

} // namespace hipwright::fuzz

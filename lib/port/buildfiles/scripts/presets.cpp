// CMake's presets. Each variable for CUDA's flags or standard gains HIP's beside it.
#include "port/buildfiles/flag_translation.h"
#include "port/buildfiles/scripts/scripts.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::builds {

using llvm::StringRef;

void portPresets(BuildFile& file) {
  static const llvm::Regex variable(
      R"x("(CMAKE_CUDA_(FLAGS|STANDARD)[A-Z_]*|CUDAFLAGS)"[[:space:]]*:[[:space:]]*)x"
      R"x((\{[^}]*"value"[[:space:]]*:[[:space:]]*)?"((\\.|[^"\\])*)")x");
  const StringRef whole = file.source.text();
  if (whole.contains("\"CMAKE_HIP_") || whole.contains("\"HIPFLAGS\""))
    return;
  llvm::SmallVector<StringRef> parts;
  for (StringRef rest = whole; variable.match(rest, &parts);
       rest = rest.substr(parts[0].end() - rest.begin())) {
    std::vector<Word> words;
    for (const StringRef word : llvm::split(parts[4], ' '))
      if (!word.empty())
        words.push_back(file.all().part(word));
    const FlagDialect dialect = {"", "To choose others, set CMAKE_HIP_ARCHITECTURES.",
                                 [](const Word& word) { return std::string(word.text); }};
    std::vector<std::string> flags;
    for (const auto& [word, change] : llvm::zip(words, translateFlags(words, dialect, file)))
      llvm::append_range(flags, change.value_or(std::vector{std::string(word.text)}));
    const auto [before, after] = parts[1].split("CUDA");
    const unsigned offset = parts[0].begin() - whole.begin();
    const StringRef indent = file.source.slice(file.source.lineStart(offset), offset);
    file.insert(offset,
                fmt::format("\"{}HIP{}\": \"{}\",{}", before.str(), after.str(),
                            llvm::join(flags, " "), isBlank(indent) ? "\n" + indent.str() : " "));
  }
}

} // namespace hipwright::builds

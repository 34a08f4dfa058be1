#include "toolkit/nvcc/switches.h"

#include "toolkit/nvcc/table_rows.h"

#include <llvm/ADT/StringRef.h>

namespace hipwright::nvcc {

static const std::vector<Texts>& switchRows() {
  static const std::vector<Texts> rows = tableRows("switches.tsv", 3);
  return rows;
}

std::vector<std::string_view> switchNames() {
  std::vector<std::string_view> names;
  for (const Texts& row : switchRows())
    if (row[0].find('=') == std::string_view::npos)
      names.push_back(row[0]);
  return names;
}

std::vector<std::string> hipDefinitions(std::string_view word) {
  std::vector<std::string> words = {std::string(word)};
  if (!word.starts_with("-D") && !word.starts_with("-U"))
    return words;
  for (const Texts& row : switchRows()) {
    llvm::StringRef rest = word.substr(2);
    if (!rest.consume_front(row[0]) || !(rest.empty() || rest.starts_with("=")))
      continue;
    if (row[2] != "yes")
      words.clear();
    words.push_back(std::string(word.substr(0, 2)).append(row[1]).append(rest));
  }
  return words;
}

} // namespace hipwright::nvcc

#include "port/support/support_headers.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <vector>

namespace hipwright {

std::span<const EmbeddedFile> supportFiles();

namespace {

/// The words of each list in the opening comment, with the list's title.
std::vector<std::pair<llvm::StringRef, llvm::StringRef>> listedIn(const EmbeddedFile& file) {
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> listed;
  llvm::StringRef list;
  for (llvm::StringRef line : llvm::split(file.bytes, '\n')) {
    if (!line.consume_front("//"))
      break;
    if (!line.starts_with("   "))
      std::tie(list, line) = line.ltrim().split(':');
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line, words);
    for (const llvm::StringRef word : words)
      listed.emplace_back(list, word);
  }
  return listed;
}

void index(const EmbeddedFile& file, std::map<std::string_view, Supplied>& names) {
  for (const auto& [list, word] : listedIn(file)) {
    if (list != "Supplies" && list != "Replaces" && list != "Adapts" && list != "In place of")
      continue;
    const auto [name, equivalent] = word.split('=');
    const llvm::StringRef last = equivalent.empty() ? name.substr(name.rfind(':') + 1) : equivalent;
    names[name] = {file.name,
                   list == "Replaces" ? "hipwright::" + last.ltrim('_').str() : last.str(),
                   list == "Adapts", list == "In place of"};
  }
}

std::optional<std::string> includedHeader(llvm::StringRef line) {
  if (!line.consume_front("#include \""))
    return std::nullopt;
  return line.take_until([](char letter) { return letter == '"'; }).str();
}

void paste(const std::string& header, std::set<std::string>& pasted, std::string& text) {
  if (!pasted.insert(header).second)
    return;
  for (const llvm::StringRef line :
       llvm::split(llvm::StringRef(supportText(header)).rtrim(), '\n')) {
    if (const std::optional<std::string> included = includedHeader(line))
      paste(*included, pasted, text);
    else
      text += line.str() + '\n';
  }
}

} // namespace

std::span<const EmbeddedFile> supportHeaders() {
  static const std::vector<EmbeddedFile> headers = [] {
    std::vector<EmbeddedFile> all;
    for (const EmbeddedFile& file : supportFiles())
      all.push_back({file.name.substr(file.name.find('/') + 1), file.bytes});
    std::ranges::sort(all, {}, &EmbeddedFile::name);
    return all;
  }();
  return headers;
}

const std::map<std::string_view, Supplied>& suppliedNames() {
  static const std::map<std::string_view, Supplied> names = [] {
    std::map<std::string_view, Supplied> all;
    for (const EmbeddedFile& file : supportHeaders())
      index(file, all);
    return all;
  }();
  return names;
}

const std::map<std::string, std::string_view>& suppliedMembers() {
  static const std::map<std::string, std::string_view> members = [] {
    std::map<std::string, std::string_view> all;
    for (const EmbeddedFile& file : supportHeaders())
      for (llvm::StringRef space; const auto& [list, word] : listedIn(file)) {
        if (list == "Members" && word.ends_with("::"))
          space = word;
        else if (list == "Members")
          all.emplace((space + word).str(), file.name);
      }
    return all;
  }();
  return members;
}

bool hasLegacyForm(std::string_view name) {
  static const std::set<std::string_view> names = [] {
    std::set<std::string_view> all;
    for (const EmbeddedFile& file : supportHeaders())
      for (const auto& [list, word] : listedIn(file))
        if (list == "Without a handle")
          all.insert(word);
    return all;
  }();
  return names.contains(name);
}

const Supplied* findSupplied(const Mapping& row) {
  const auto found = suppliedNames().find(row.cuda);
  if (found == suppliedNames().end() || row.isUsers)
    return nullptr;
  const bool replaces = found->second.spelling.starts_with("hipwright::");
  return replaces || row.status != MappingStatus::same ? &found->second : nullptr;
}

std::string_view supportText(std::string_view header) {
  return std::ranges::find(supportHeaders(), header, &EmbeddedFile::name)->bytes;
}

void addWithDependencies(const std::string& header, std::set<std::string>& headers) {
  std::string unused;
  paste(header, headers, unused);
}

std::string pastedSupport(const std::set<std::string>& headers) {
  std::set<std::string> pasted;
  std::string text;
  for (const std::string& header : headers)
    paste(header, pasted, text);
  return text;
}

bool servesHostCompilers(std::string_view header) {
  return supportText(header).find("#if defined(__HIPCC__) || defined(__CUDACC__)\n") ==
         std::string_view::npos;
}

} // namespace hipwright

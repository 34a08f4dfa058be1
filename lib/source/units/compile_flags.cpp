#include "source/units/compile_flags.h"

#include "core/error.h"
#include "core/path_lookup.h"
#include "toolkit/nvcc/flags.h"

#include <llvm/Support/JSON.h>

#include <algorithm>
#include <utility>

namespace hipwright {
namespace {

using nvcc::Reads;

constexpr int deepestOptionsFile = 16;

class FlagReader {
public:
  FlagReader(fs::path folder, bool isNvcc) : folder_(std::move(folder)), isNvcc_(isNvcc) {}

  void read(const std::vector<std::string>& words, int depth) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (words[at].starts_with('@')) {
        apply(Reads::file, words[at].substr(1), depth);
        continue;
      }
      const std::optional<nvcc::Flag> flag = nvcc::readFlag(
          words[at],
          at + 1 < words.size() ? std::optional<std::string_view>(words[at + 1]) : std::nullopt);
      noteCompileOption(words[at], flag);
      if (!flag || !flag->row)
        continue;
      at += flag->words - 1;
      for (const std::string& item : items(flag->value, flag->row->reads))
        apply(flag->row->reads, item, depth);
    }
  }

  CompileFlags flags;

private:
  /// Only those that are known to load and write nothing.
  void noteCompileOption(const std::string& word, const std::optional<nvcc::Flag>& flag) {
    static const nvcc::Texts harmless = nvcc::split(
        "-fgpu-rdc -fopenmp -pthread -fms-extensions -funsigned-char -fsigned-char -march=native "
        "-mavx -mavx2 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c -msse3 -mssse3 "
        "-msse4 "
        "-msse4.1 -msse4.2 -mpopcnt -mbmi -mbmi2 -maes -mpclmul",
        ' ');
    const std::string_view option =
        flag && flag->row && !flag->row->hip.empty() ? flag->row->hip.front() : word;
    if (std::ranges::count(harmless, option) && !std::ranges::count(flags.compileOptions, option))
      flags.compileOptions.emplace_back(option);
  }

  /// nvcc takes lists, in which a comma is kept by a backslash or by double quotes.
  std::vector<std::string> items(std::string_view value, Reads meaning) const {
    if (!isNvcc_ && meaning != Reads::host)
      return {std::string(value)};
    std::vector<std::string> list(1);
    bool quoted = false;
    for (size_t at = 0; at < value.size(); ++at) {
      quoted ^= value[at] == '"';
      if (value.substr(at).starts_with("\\,"))
        list.back() += value[++at];
      else if (value[at] == ',' && !quoted)
        list.emplace_back();
      else
        list.back() += value[at];
    }
    return list;
  }

  void apply(Reads meaning, const std::string& value, int depth) {
    if (value.empty())
      return;
    if (depth > deepestOptionsFile)
      throw Error("the options file '{}' includes itself", value);
    switch (meaning) {
    case Reads::nothing:
      break;
    case Reads::folder:
      flags.includeFolders.push_back((folder_ / value).lexically_normal());
      break;
    case Reads::include:
      // A name that is not in the working folder is looked up like any include.
      flags.forcedIncludes.push_back(isPresent(folder_ / value) ? folder_ / value
                                                                : fs::path(value));
      break;
    case Reads::define:
      flags.definitions.push_back("-D" + value);
      break;
    case Reads::undefine:
      flags.definitions.push_back("-U" + value);
      break;
    case Reads::standard:
      flags.standard = value;
      break;
    case Reads::language:
      flags.compiledAsCuda = value == "cu" || value == "cuda";
      break;
    case Reads::file:
      read(splitCommandLine(readFile(folder_ / value)), depth + 1);
      break;
    case Reads::host:
      read(splitCommandLine(value), depth + 1);
      break;
    }
  }

  fs::path folder_;
  bool isNvcc_;
};

std::vector<std::string> commandOf(const llvm::json::Object& entry) {
  std::vector<std::string> words;
  if (const llvm::json::Array* arguments = entry.getArray("arguments"))
    for (const llvm::json::Value& argument : *arguments)
      words.emplace_back(argument.getAsString().value_or(""));
  else
    words = splitCommandLine(entry.getString("command").value_or(""));
  return words;
}

} // namespace

void CompileFlags::append(const CompileFlags& other) {
  const auto extend = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  extend(includeFolders, other.includeFolders);
  extend(forcedIncludes, other.forcedIncludes);
  extend(definitions, other.definitions);
  extend(compileOptions, other.compileOptions);
  generatedHeaders.insert(other.generatedHeaders.begin(), other.generatedHeaders.end());
  if (!other.standard.empty())
    standard = other.standard;
  compiledAsCuda |= other.compiledAsCuda;
}

std::vector<std::string> splitCommandLine(std::string_view line) {
  // LLVM's tokenizer drops empty words, and takes a backslash for an escape in any quotes.
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool escapes = letter == '\\' && quote != '\'' && at + 1 < line.size() &&
                         (!quote || llvm::StringRef("$`\"\\\n").contains(line[at + 1]));
    if (escapes && line[at + 1] == '\n') {
      ++at;
      continue;
    }
    if (!quote && llvm::StringRef(" \t\r\n").contains(letter)) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true))
      words.emplace_back();
    if (escapes)
      words.back() += line[++at];
    else if (quote ? letter == quote : letter == '"' || letter == '\'')
      quote = quote ? '\0' : letter;
    else
      words.back() += letter;
  }
  return words;
}

CompileFlags readCompileFlags(const std::vector<std::string>& arguments, const fs::path& folder) {
  // The compiler may follow a launcher such as ccache.
  const auto programs = std::span(arguments).first(std::min<size_t>(2, arguments.size()));
  const bool isNvcc = std::ranges::any_of(
      programs, [](const std::string& word) { return fs::path(word).stem() == "nvcc"; });
  FlagReader reader(folder, isNvcc);
  reader.read(arguments, 0);
  return reader.flags;
}

CompileDatabase readCompileDatabase(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? path / "compile_commands.json" : path;
  if (!fs::exists(file))
    throw Error("there is no compile database at '{}'. CMake writes one with "
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON; without -p, none is needed",
                file.string());
  const std::string bytes = readFile(file);
  llvm::StringRef text = bytes;
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(text);
  if (!json)
    throw Error("'{}' is not JSON: {}", file.string(), llvm::toString(json.takeError()));
  if (!json->getAsArray())
    throw Error("'{}' is not a compile database: it must hold a list", file.string());

  CompileDatabase database;
  size_t number = 0;
  for (const llvm::json::Value& value : *json->getAsArray()) {
    ++number;
    const llvm::json::Object* entry = value.getAsObject();
    if (!entry || !entry->getString("file") || commandOf(*entry).empty())
      throw Error("'{}': entry {} needs a \"file\", and a \"command\" or \"arguments\"",
                  file.string(), number);
    const fs::path folder =
        fs::absolute(file).parent_path() / entry->getString("directory").value_or("").str();
    const CompileFlags flags = readCompileFlags(commandOf(*entry), folder);
    std::error_code unreachable;
    const fs::path source =
        fs::weakly_canonical(folder / entry->getString("file")->str(), unreachable);
    if (unreachable)
      continue;
    auto& known = database[source];
    if (!std::ranges::count(known, flags))
      known.push_back(flags);
  }
  return database;
}

} // namespace hipwright

#include "exec/compiler_call.h"

#include "core/path_lookup.h"
#include "source/units/include_resolver.h"
#include "toolkit/nvcc/command_line.h"
#include "verify/build/stand_ins/call.h"
#include "verify/programs/source_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::exec {
namespace {

using llvm::is_contained;
using llvm::StringRef;

/// In GCC's spelling, for the flags that name a file or a folder. Otherwise empty.
std::string_view shortName(std::string_view name) {
  static const std::map<std::string_view, std::string_view> names = {
      {"--include-path", "-I"},
      {"--system-include", "-isystem"},
      {"--pre-include", "-include"},
      {"--output-file", "-o"},
      {"--dependency-output", "-MF"}};
  if (const auto found = names.find(name); found != names.end())
    return found->second;
  return is_contained({"-I", "-isystem", "-iquote", "-idirafter", "-include", "-o", "-MF"}, name)
             ? name
             : "";
}

Command withOptionsFiles(const Command& words) {
  Command all;
  for (const nvcc::Argument& argument : nvcc::readCommandLine(words)) {
    if (!argument.flag || !is_contained({"-optf", "--options-file"}, argument.flag->name)) {
      llvm::append_range(all, argument.words);
      continue;
    }
    for (const StringRef file : llvm::split(argument.flag->value, ','))
      llvm::append_range(all, verify::stand_ins::wordsInFile(file.str()));
  }
  return all;
}

/// nvcc's take lists, and may have an equals sign.
Command inGccsSpelling(const Command& words) {
  Command spelled;
  for (const nvcc::Argument& argument : nvcc::readCommandLine(words)) {
    const std::string name(argument.flag ? shortName(argument.flag->name) : "");
    if (name.empty())
      llvm::append_range(spelled, argument.words);
    else if (name == "-o" || name == "-MF")
      spelled.insert(spelled.end(), {name, std::string(argument.flag->value)});
    else
      for (const StringRef path : llvm::split(nvcc::unquoted(argument.flag->value), ','))
        spelled.insert(spelled.end(), {name, path.str()});
  }
  return spelled;
}

} // namespace

bool isInstalled(const fs::path& path) {
  std::error_code ignored;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), ignored);
  return isToolkitFolder(whole) || isWithin(whole, "/usr/include") || isWithin(whole, "/usr/lib") ||
         (!whole.empty() && isPresent(whole / "hip/hip_runtime_api.h"));
}

CompilerCall::CompilerCall(const Command& given, bool isNvcc) {
  Command words = verify::stand_ins::withResponseFiles(given);
  if (isNvcc)
    words = inGccsSpelling(withOptionsFiles(words));
  for (size_t at = 0; at < words.size(); ++at) {
    const StringRef word = words[at];
    const bool hasNext = at + 1 < words.size();
    if (hasNext && (!shortName(word).empty() || is_contained({"-MT", "-MQ", "-D"}, word))) {
      if (!readPathFlag(word, words[++at]))
        words_.insert(words_.end(), {word.str(), words[at]});
      continue;
    }
    const std::initializer_list<StringRef> joined = {"-I", "-isystem", "-iquote", "-MF", "-o"};
    const auto* const flag = llvm::find_if(joined, [&](StringRef name) {
      return word.starts_with(name) && (!isNvcc || name == "-iquote");
    });
    if (flag != joined.end() && readPathFlag(*flag, word.drop_front(flag->size())))
      continue;
    printsRules_ |= is_contained({"-M", "-MM", "--generate-dependencies"}, word);
    writesRules_ |= is_contained({"-MD", "-MMD"}, word) || word.ends_with("-with-compile");
    if (word.starts_with("-Wp,-MD,") || word.starts_with("-Wp,-MMD,"))
      ruleFile_ = word.rsplit(',').second.str();
    if (!word.starts_with('-') && verify::isSourceFile(word.str()) && isFile(word.str())) {
      paths_.push_back({words_.size(), "", word.str()});
      sources_.emplace_back(word.str());
    }
    words_.push_back(word.str());
  }
}

bool CompilerCall::readPathFlag(std::string_view name, std::string_view value) {
  if (name == "-o" || name == "-MF")
    (name == "-o" ? output_ : ruleFile_) = value;
  if (is_contained({"-o", "-MF", "-MT", "-MQ", "-D"}, name) || value.empty())
    return false;
  words_.emplace_back(name);
  paths_.push_back({words_.size(), std::string(name), value});
  words_.emplace_back(value);
  return true;
}

Command CompilerCall::searchFlags() const {
  Command flags;
  for (const auto& [word, flag, path] : paths_) {
    const bool isForced = flag == "-include";
    if (flag.empty() || isInstalled(path))
      continue;
    const bool isSought = isForced && !isPresent(path);
    flags.insert(flags.end(),
                 {isForced ? flag : "-I",
                  isSought ? path : fs::absolute(path).lexically_relative(fs::current_path())});
  }
  return flags;
}

std::vector<fs::path> CompilerCall::ruleFiles() const {
  if (!ruleFile_.empty())
    return {ruleFile_};
  if (printsRules_ && !output_.empty())
    return {output_};
  std::vector<fs::path> files;
  if (writesRules_ && !output_.empty())
    files.push_back(fs::path(output_).replace_extension(".d"));
  else if (writesRules_)
    for (const fs::path& source : sources_)
      files.push_back(source.filename().replace_extension(".d"));
  return files;
}

bool CompilerCall::namesAbsoluteSource() const {
  return llvm::any_of(sources_, std::mem_fn(&fs::path::is_absolute));
}

Command CompilerCall::withCopies(const std::function<fs::path(const fs::path&)>& copyOf) const {
  Command words = words_;
  for (const auto& [word, flag, path] : paths_) {
    const fs::path copy = copyOf(path);
    if (copy.empty())
      continue;
    words[word] = copy;
    // What only a macro names has no copy.
    if (!flag.empty() && flag != "-include")
      words.insert(words.end(), {flag, path});
  }
  return words;
}

} // namespace hipwright::exec

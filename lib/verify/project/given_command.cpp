#include "verify/project/given_command.h"

#include "core/error.h"
#include "core/system/shell.h"
#include "verify/project/found_runs.h"
#include "verify/run/scratch_copy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {

GivenCommand::GivenCommand(const Command& typed, const fs::path& projectFolder) : words(typed) {
  const fs::path current = fs::current_path();
  const fs::path from = isWithin(current, projectFolder) ? current : projectFolder;
  place = from.lexically_relative(projectFolder);
  for (std::string& word : words) {
    const size_t start = word.starts_with('-') ? word.find('=') + 1 : 0;
    const fs::path given = word.substr(start);
    std::error_code ignored;
    // A word is a path from the project's folder before it is one from here. A bare one that
    // names a folder here is more likely the program or its subcommand.
    const bool isFromHere = !fs::exists(from / given, ignored) && fs::exists(given, ignored) &&
                            (given.has_parent_path() || !fs::is_directory(given, ignored));
    const fs::path path = ((isFromHere ? current : from) / given).lexically_normal();
    // Any other absolute path is the machine's own.
    if (given.empty() || (given.is_absolute() && !isWithin(path, projectFolder)))
      continue;
    if (isFromHere || given.is_absolute())
      word = word.substr(0, start) + path.lexically_relative(from).string();
    const bool isOldBuild = &word == &words.front() && isCompiled(path);
    if (fs::exists(path, ignored) && !isWithin(projectFolder, path) && !isOldBuild &&
        (!isWithin(path, projectFolder) || fs::is_regular_file(path, ignored)))
      files.push_back(path.lexically_relative(projectFolder));
  }
}

std::vector<fs::path> GivenCommand::programs() const {
  if (words.size() < 3 || words[1] != "-c" || !words[0].ends_with("sh"))
    return {words[0]};
  llvm::SmallVector<llvm::StringRef> commands;
  llvm::SplitString(words[2], commands, ";&|()\n");
  std::vector<fs::path> firsts;
  for (llvm::StringRef command : commands) {
    command = command.ltrim();
    command.consume_front("exec ");
    firsts.emplace_back(llvm::getToken(command).first.str());
  }
  std::erase(firsts, fs::path());
  return firsts;
}

ProjectRun GivenCommand::runIn(const BuiltFiles& built) const {
  const fs::path first = words.front(), from = (built.folder / place).lexically_normal();
  std::vector<fs::path> found;
  for (const fs::path& program : built.programs)
    if (program.filename() == first.filename())
      found.push_back(program);
  for (const fs::path& program : std::vector(found))
    if (found.size() > 1 &&
        ("/" + program.native()).ends_with("/" + (place / first).lexically_normal().native()))
      found = {program};
  if (found.size() > 1)
    throw Error("the build makes both '{}' and '{}': give the path of one", found[0].string(),
                found[1].string());

  const Command arguments(words.begin() + 1, words.end());
  const std::string rest = arguments.empty() ? "" : " " + shellWords(arguments);
  const auto call = [&](const fs::path& program) {
    return "exec " + asCommandWord(program) + rest;
  };
  if (!found.empty())
    return {first.filename(),
            commandIn(place, call((built.folder / found[0]).lexically_relative(from))), found};

  const bool isScript = first.is_relative() && fs::is_regular_file(from / first);
  if (!isScript && (!findProgram(first) || (first.has_parent_path() && !fs::exists(from / first))))
    throw Error("there is no '{}' in the project or on PATH, and its build makes only: {}",
                first.string(),
                llvm::join(Command(built.programs.begin(), built.programs.end()), ", "));
  // A script finds the project's programs by their names.
  std::set<std::string> folders;
  for (const fs::path& program : built.programs)
    folders.insert("\"$PWD\"" + shellWord("/" + program.parent_path().string()) + ":");
  const std::string path =
      folders.empty() ? "" : fmt::format("PATH={}\"$PATH\" && ", llvm::join(folders, ""));
  return {first.filename(),
          path + commandIn(place, isScript ? call(first.lexically_normal())
                                           : "exec " + shellWord(first.native()) + rest),
          built.programs};
}

} // namespace hipwright::verify

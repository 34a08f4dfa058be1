// `make -n` tells the commands, which are then run without Make, so that it hides no status.
#include "core/path_lookup.h"
#include "source/units/compile_flags.h"
#include "verify/project/found_runs.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::verify {
namespace {

using llvm::StringRef;
using Line = MakeRecipe::Line;

/// Also splits at the shell's operators, and drops them.
Command wordsOf(std::string text) {
  std::ranges::replace_if(text, [](char c) { return StringRef(";&|()<>").contains(c); }, ' ');
  return splitCommandLine(text);
}

bool isSimple(StringRef text) {
  return text.find_first_of(";&|()<>`\n#") == StringRef::npos;
}

bool onlyTalks(StringRef text) {
  return text.empty() || text.starts_with("#") ||
         (isSimple(text) &&
          llvm::is_contained({"echo", "printf", "true", ":"}, text.split(' ').first));
}

bool names(StringRef text, const llvm::Regex& program) {
  return llvm::any_of(wordsOf(text.str()), [&](const std::string& word) {
    return !word.starts_with('-') && program.match(fs::path(word).filename().native());
  });
}

bool compiles(const Line& line) {
  static const llvm::Regex tool(
      R"(^(.*-)?(nvcc|hipcc|gcc|g\+\+|cc|c\+\+|clang(\+\+)?|mpi(cc|cxx|c\+\+)|gfortran|ar))"
      R"((-[0-9.]+)?$)");
  return names(line.text, tool);
}

struct Rule {
  std::string target;
  fs::path folder;
  std::vector<Line> lines;
  bool isBuiltIn = false;
};

std::vector<Rule> readTrace(const BuiltProject& project, std::string trace) {
  static const llvm::Regex heading("^[^\t]*: (update )?target '(.*)' (due to|does not exist)");
  static const llvm::Regex remark(
      R"(^g?make(\[[0-9]+\])?: ((Entering|Leaving) directory '(.*)')?)");
  static const llvm::Regex make("^g?make$");
  trace = llvm::join(llvm::split(trace, "\\\n"), "");
  std::vector<Rule> rules;
  // What a Makefile prints as it is read belongs to no rule.
  std::vector<Rule> open = {{"", project.choice.builtFolder()}};
  for (const StringRef line : llvm::split(trace, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (heading.match(line, &parts)) {
      open.back().target = parts[2];
      rules.push_back(open.back());
      rules.back().isBuiltIn = line.starts_with("<builtin>:");
    } else if (remark.match(line, &parts)) {
      if (parts[3] == "Entering")
        open.push_back({"", fs::path(parts[4].str()).lexically_relative(project.folder())});
      else if (parts[3] == "Leaving" && open.size() > 1)
        open.pop_back();
      rules.push_back(open.back());
    } else if (!open.back().target.empty() && !onlyTalks(line.trim()) && !names(line, make)) {
      const fs::path& folder = open.back().folder;
      rules.back().lines.push_back({folder, project.withRelativePaths(line.trim().str(), folder)});
    }
  }
  return rules;
}

std::vector<fs::path> programsIn(const Line& line, const BuiltFiles& files) {
  const Command words = wordsOf(line.text);
  std::vector<fs::path> named;
  for (const bool byName : {false, true}) {
    for (const fs::path& program : files.programs)
      if (llvm::any_of(words, [&](const fs::path& word) {
            return byName ? word.filename() == program.filename()
                          : (line.folder / word).lexically_normal() == program;
          }))
        named.push_back(program);
    if (!named.empty())
      break;
  }
  return named;
}

bool runsScript(const Line& line, const BuiltFiles& files) {
  return llvm::any_of(wordsOf(line.text), [&](const fs::path& word) {
    std::error_code ignored;
    return word.is_relative() && fs::is_regular_file(files.folder / line.folder / word, ignored) &&
           (llvm::is_contained({".sh", ".py", ".pl"}, word.extension()) ||
            line.text.starts_with(word.native()));
  });
}

/// The first | that is neither quoted nor half of ||, if only one command comes before it.
size_t findPipe(StringRef text) {
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\')
      ++at;
    else if (quote || letter == '"' || letter == '\'')
      quote = quote == letter ? '\0' : (quote ? quote : letter);
    else if (letter == '|' || letter == ';' || letter == '(' || text.substr(at).starts_with("&&"))
      return letter == '|' && !text.substr(at).starts_with("||") ? at : StringRef::npos;
  }
  return StringRef::npos;
}

/// Keeps a program's output and status from being lost in a pipe or in /dev/null.
std::string visibleCommand(const Line& line, const BuiltFiles& files) {
  static const llvm::Regex discard("[[:space:]]*[12]?>[[:space:]]*/dev/null");
  std::string text = line.text;
  if (programsIn(line, files).empty())
    return commandIn(line.folder, text);
  while (discard.match(text))
    text = discard.sub("", text);
  const size_t pipe = findPipe(text);
  if (pipe != StringRef::npos && !programsIn({line.folder, text.substr(0, pipe)}, files).empty())
    text = fmt::format(
        "{{ {0}>{1}; set -- $?; cat {1}; exec <{1}; rm {1}; [ $1 = 0 ] || exit $1;{2}; }}",
        text.substr(0, pipe), ".piped", StringRef(text).substr(pipe + 1).rtrim("; ").str());
  else if (isSimple(text) && programsIn({line.folder, wordsOf(text).front()}, files).size() == 1)
    text = "exec " + text;
  return commandIn(line.folder, text);
}

/// Each runs another program, and none names a file that another does.
bool areIndependent(const std::vector<Line>& lines, const BuiltFiles& files) {
  std::set<fs::path> seen;
  for (const Line& line : lines) {
    const Command words = wordsOf(line.text);
    if (!isSimple(line.text) || words.empty() || words[0].find('/') == std::string::npos ||
        fs::path(words[0]).is_absolute())
      return false;
    if (const auto programs = programsIn(line, files);
        programs.empty() ? isPresent(files.folder / line.folder / words[0])
                         : !files.usesGpu(programs[0]))
      return false;
    for (const std::string& word : std::set(words.begin(), words.end()))
      if (!word.starts_with('-') && !llvm::isDigit(word[0]) &&
          !seen.insert((line.folder / word).lexically_normal()).second)
        return false;
  }
  return true;
}

} // namespace

MakeRecipe readRecipe(const BuiltProject& project, const std::string& goal) {
  const JobResult trace = project.build.run(commandIn(
      project.choice.builtFolder(), fmt::format("LC_ALL=C MAKEFLAGS= {} -k -n -w --trace {}",
                                                project.choice.make(project.isPort), goal)));
  MakeRecipe recipe = {goal};
  for (const Rule& rule : readTrace(project, trace.out)) {
    if (StringRef(rule.target).contains("clean"))
      continue;
    // Make would link any test.o into a program of that name.
    if (rule.isBuiltIn && rule.target == goal)
      return {goal};
    if (llvm::none_of(rule.lines, compiles)) {
      llvm::append_range(recipe.lines, rule.lines);
    } else if (llvm::any_of(rule.lines, [](const Line& line) {
                 const StringRef text = line.text;
                 return text.starts_with("./") || text.contains("&& ./") || text.contains("; ./");
               })) {
      // One rule that compiles and runs can be neither a build nor a run.
      return {goal};
    } else if (!rule.target.ends_with(".o")) {
      recipe.toBuild[rule.folder].push_back(rule.target);
    }
  }
  return recipe;
}

std::vector<ProjectRun> recipeRuns(const MakeRecipe& recipe, const BuiltFiles& files) {
  std::vector<ProjectRun> runs;
  if (recipe.lines.size() > 1 && areIndependent(recipe.lines, files)) {
    for (const Line& line : recipe.lines)
      if (const auto programs = programsIn(line, files); !programs.empty())
        runs.push_back({programs[0].filename(), visibleCommand(line, files), programs});
    return runs;
  }

  std::set<fs::path> programs;
  Command commands;
  for (const Line& line : recipe.lines) {
    for (const fs::path& program : runsScript(line, files) && programsIn(line, files).empty()
                                       ? files.programs
                                       : programsIn(line, files))
      programs.insert(program);
    const std::string command = visibleCommand(line, files);
    commands.push_back(recipe.lines.size() == 1
                           ? command
                           : "(" + command + (StringRef(command).contains('#') ? "\n)" : ")"));
  }
  if (!programs.empty() ||
      (!files.sharedLibraries.empty() &&
       llvm::any_of(recipe.lines, [&](auto& line) { return runsScript(line, files); })))
    runs.push_back({recipe.goal, llvm::join(commands, " && "), {programs.begin(), programs.end()}});
  return runs;
}

} // namespace hipwright::verify

#include "commands.h"
#include "exec/build_environment.h"
#include "verify/build/stand_ins/stand_ins.h"

int main(int argc, char** argv) {
  using namespace hipwright;
  const std::span words(argv, argc);
  if (words.size() > 1 && words[1] == verify::standInOption)
    return verify::standIn(words.subspan(2));
  if (words.size() > 1 && words[1] == exec::compilerOption)
    return execCompiler(words.subspan(2));
  // What follows `verify ... --` is a command, which the parser would take for more paths.
  std::vector<std::string> command;
  if (const auto mark = std::ranges::find(words, std::string_view("--"));
      mark != words.end() &&
      (words[1] == std::string_view("verify") || words[1] == std::string_view("exec"))) {
    command.assign(mark + 1, words.end());
    argc = static_cast<int>(mark - words.begin());
  }
  return dispatch({portCommand(), checkCommand(), initCommand(), execCommand(command), runCommand(),
                   verifyCommand(command), explainCommand(), doctorCommand()},
                  argc, argv);
}

#include "arguments.h"

#include "core/error.h"
#include "core/version.h"
#include "executor/runtime/modules/format.h"
#include "executor/steps/modules.h"
#include "syntax.h"
#include "verify/build/stand_ins/call.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace hipwright {
namespace {

constexpr const char* firstSteps = R"(Examples:
  hipwright check my-project --format html > estimate.html
  hipwright port my-project -o my-project-hip
  hipwright verify my-project --port my-project-hip

`hipwright COMMAND --help` shows a command's options.)";

OptionSyntax& describe(CommandSyntax& command, const std::string& names,
                       const std::string& placeholder, const std::string& help) {
  OptionSyntax& option = command.options.emplace_back();
  for (const llvm::StringRef name : llvm::split(names, ','))
    option.names.push_back(name.str());
  option.placeholder = placeholder;
  option.help = help;
  return option;
}

OptionSyntax& optionNamed(CommandSyntax& command, const std::string& name) {
  for (OptionSyntax& option : command.options)
    if (llvm::is_contained(option.names, name))
      return option;
  throw std::logic_error(command.name + " declares no " + name);
}

int printAll(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw Error("cannot write the output: {}", std::strerror(errno));
  return exitDone;
}

Subcommand completionCommand(const ProgramSyntax& program) {
  return {"completion", "Print the completion script for a shell", [&](Arguments& arguments) {
            const auto shell = std::make_shared<std::string>();
            arguments.option("SHELL", "", *shell, "bash or zsh");
            arguments.require("SHELL");
            arguments.suggest("SHELL", {"bash", "zsh"});
            arguments.examples("  source <(hipwright completion bash)\n"
                               "  hipwright completion zsh > ~/.zfunc/_hipwright");
            return [&, shell] {
              if (*shell != "bash" && *shell != "zsh")
                throw Error("'{}' is not one of bash and zsh", *shell);
              return printAll(*shell == "bash" ? bashCompletion(program) : zshCompletion(program));
            };
          }};
}

Subcommand manualCommand(const ProgramSyntax& program) {
  return {"manual", "Print the manual page, as roff", [&](Arguments& arguments) {
            arguments.examples("  hipwright manual | man -l -");
            return [&] { return printAll(manualPage(program)); };
          }};
}

/// " Did you mean X?", if one of `names` is a slip of the hand away from `word`.
std::string nearestOf(const std::vector<std::string>& names, llvm::StringRef word) {
  const auto distance = [&](const std::string& name) { return word.edit_distance(name); };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > std::min<size_t>(2, word.size() / 2))
    return "";
  return fmt::format(" Did you mean {}?", *nearest);
}

/// What is wrong with a word that CLI11 had no place for.
std::string unexpected(const std::string& word, const ProgramSyntax& program,
                       const CommandSyntax* command) {
  std::vector<std::string> names;
  if (!command) {
    for (const CommandSyntax& each : program)
      names.push_back(each.name);
    return fmt::format("'{}' is not a command.{}", word, nearestOf(names, word));
  }
  if (!word.starts_with('-'))
    return fmt::format("`{}` did not expect '{}'.", command->name, word);
  for (const OptionSyntax& option : command->options)
    names.insert(names.end(), option.names.begin(), option.names.end());
  const std::string name = word.substr(0, word.find('='));
  return fmt::format("`{}` has no option {}.{}", command->name, name,
                     name.starts_with("--") ? nearestOf(names, name) : "");
}

} // namespace

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  command_.add_flag(names, value, help);
  describe(syntax_, names, "", help);
}

void Arguments::option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help) {
  command_.add_option(names, value, help)->type_name(placeholder);
  describe(syntax_, names, placeholder, help);
}

void Arguments::option(const std::string& names, const std::string& placeholder, unsigned& value,
                       const std::string& help) {
  command_.add_option(names, value, help)->type_name(placeholder);
  describe(syntax_, names, placeholder, help);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::vector<std::string>& values, const std::string& help) {
  CLI::Option* added = command_.add_option(names, values, help)->type_name(placeholder);
  // Otherwise `-I include src` would swallow the path that follows.
  if (names.starts_with('-'))
    added->allow_extra_args(false);
  describe(syntax_, names, placeholder, help).repeats = true;
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::optional<std::string>& value, const std::string& help) {
  const auto take = [&value](const CLI::results_t& words) {
    value = words.empty() ? "" : words.back();
    return true;
  };
  command_.add_option(names, take, help)->type_name("[" + placeholder + "]")->expected(0, 1);
  describe(syntax_, names, placeholder, help).mayOmitValue = true;
}

void Arguments::require(const std::string& name) {
  command_.get_option(name)->required();
  optionNamed(syntax_, name).required = true;
}

void Arguments::suggest(const std::string& name, std::vector<std::string> words) {
  optionNamed(syntax_, name).suggestions = std::move(words);
}

void Arguments::examples(const std::string& text) {
  syntax_.examples = llvm::StringRef(text).rtrim();
  command_.footer("Examples:\n" + syntax_.examples);
}

int dispatch(std::vector<Subcommand> commands, int argc, char** argv) {
  if (argc > 1 && argv[1] == runtime::moduleFlag) {
    // A Python program runs with the stand-ins of its build, and a module's link must be plain.
    unsetenv(verify::stand_ins::variable);
    return executor::serveModuleRequest({argv + 2, argv + argc});
  }
  CLI::App app("Ports CUDA to HIP, and says where the port may not behave as the original.",
               "hipwright");
  app.set_version_flag("--version", fmt::format("hipwright {}", toolVersion()));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  ProgramSyntax program;
  commands.push_back(completionCommand(program));
  commands.push_back(manualCommand(program));
  program.reserve(commands.size());

  std::optional<size_t> chosen;
  std::vector<std::function<int()>> actions; // These own what the options write to.
  for (const Subcommand& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
    parser->preparse_callback([&, index = actions.size()](size_t) { chosen = index; });
    program.push_back({command.name, command.summary});
    Arguments arguments(*parser, program.back());
    actions.push_back(command.declare(arguments));
  }
  app.footer(firstSteps);

  try {
    app.parse(argc, argv);
    if (chosen)
      return actions[*chosen]();
    fmt::print(stderr, "{}", app.help());
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0)
      return app.exit(error);
    std::vector<std::string> extras = app.remaining(true);
    std::erase(extras, "--");
    const CommandSyntax* command = chosen ? &program[*chosen] : nullptr;
    const bool isExtra = dynamic_cast<const CLI::ExtrasError*>(&error) && !extras.empty();
    fmt::print(stderr, "hipwright: error: {}\nRun `hipwright {}--help` for the {}.\n",
               isExtra ? unexpected(extras.front(), program, command) : error.what(),
               command ? command->name + " " : "", command ? "options" : "commands");
  } catch (const std::exception& error) {
    fmt::print(stderr, "hipwright: error: {}\n", error.what());
  }
  return chosen ? commands[*chosen].failureStatus : exitFailed;
}

} // namespace hipwright

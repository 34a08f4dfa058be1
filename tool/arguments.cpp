#include "arguments.h"

#include "core/version.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace hipwright {

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  command_.add_flag(names, value, help);
}

void Arguments::option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help) {
  command_.add_option(names, value, help)->type_name(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder, unsigned& value,
                       const std::string& help) {
  command_.add_option(names, value, help)->type_name(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::vector<std::string>& values, const std::string& help) {
  CLI::Option* added = command_.add_option(names, values, help)->type_name(placeholder);
  // Otherwise `-I include src` would swallow the path that follows.
  if (names.starts_with('-'))
    added->allow_extra_args(false);
}

void Arguments::require(const std::string& name) {
  command_.get_option(name)->required();
}

void Arguments::examples(const std::string& text) {
  command_.footer("Examples:\n" + text);
}

int dispatch(const std::vector<Subcommand>& commands, int argc, char** argv) {
  CLI::App app("Ports CUDA to HIP, and says where the port may not behave as the original.",
               "hipwright");
  app.set_version_flag("--version", fmt::format("hipwright {}", toolVersion()));
  app.require_subcommand(0, 1);

  std::function<int()> action;
  int failureStatus = exitFailed;
  std::vector<std::function<int()>> declared; // Owns what each command's options write to.
  for (const Subcommand& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    Arguments arguments(*parser);
    declared.push_back(command.declare(arguments));
    parser->preparse_callback([&, run = declared.back(), status = command.failureStatus](size_t) {
      action = run;
      failureStatus = status;
    });
  }

  try {
    app.parse(argc, argv);
    if (action)
      return action();
    fmt::print(stderr, "{}", app.help());
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0)
      return app.exit(error);
    fmt::print(stderr, "hipwright: error: {}\nRun with --help for the options.\n", error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "hipwright: error: {}\n", error.what());
  }
  return failureStatus;
}

} // namespace hipwright

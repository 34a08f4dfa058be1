// Commands describe their arguments through this thin layer, so that CLI11, which is slow to
// compile, is included by one file.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hipwright {

/// Names follow CLI11: "-o,--output" is an option, and "PATH" is positional.
class Arguments {
public:
  explicit Arguments(CLI::App& command) : command_(command) {}

  void flag(const std::string& names, bool& value, const std::string& help);
  void option(const std::string& names, const std::string& placeholder, std::string& value,
              const std::string& help);
  void option(const std::string& names, const std::string& placeholder, unsigned& value,
              const std::string& help);
  /// An option that may be repeated, or a positional that takes the remaining words.
  void option(const std::string& names, const std::string& placeholder,
              std::vector<std::string>& values, const std::string& help);
  /// Makes the option or positional of that name mandatory.
  void require(const std::string& name);
  void examples(const std::string& text);

private:
  CLI::App& command_;
};

enum ExitStatus { exitDone = 0, exitFindings = 1, exitFailed = 2 };

struct Subcommand {
  std::string name;
  std::string summary;
  /// Declares the arguments, and returns what runs once they are parsed.
  std::function<std::function<int()>(Arguments&)> declare;
  /// The exit status for wrong arguments and for an Error.
  int failureStatus = exitFailed;
};

/// Parses the command line, runs the chosen command and returns the exit status.
int dispatch(const std::vector<Subcommand>& commands, int argc, char** argv);

} // namespace hipwright

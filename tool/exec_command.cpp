#include "commands.h"
#include "core/error.h"
#include "exec/build_environment.h"
#include "exec/ported_compile.h"
#include "porting_options.h"

#include <memory>

namespace hipwright {
namespace {

/// As with env and timeout, this leaves the usual statuses to the command.
constexpr int execFailedStatus = 125;

std::function<int()> declare(Arguments& arguments, const Command& afterMark) {
  const auto options = std::make_shared<PortingOptions>();
  const auto command = std::make_shared<Command>();
  arguments.option("COMMAND", "", *command, "The build and its arguments, after --");
  arguments.option("--config", "FILE", options->configuration,
                   "Take the settings from FILE, not from the nearest .hipwright.yaml");
  arguments.flag("--no-config", options->noConfiguration, "Read no .hipwright.yaml");
  arguments.examples("  hipwright exec -- make\n"
                     "  HIP_ARCHITECTURES=gfx942 hipwright exec -- scons -j8\n");
  return [=]() -> int {
    command->insert(command->end(), afterMark.begin(), afterMark.end());
    if (command->empty())
      throw Error("name the build's command, as in `hipwright exec -- make`");
    const fs::path configuration = options->configurationFor(".");
    options->requestWith(configuration); // A mistake in it is reported once, and at once.
    exec::runBuild(*command, configuration);
  };
}

} // namespace

Subcommand execCommand(const std::vector<std::string>& command) {
  return {"exec", "Run a CUDA build so that it builds for AMD, with its sources unchanged",
          [command](Arguments& arguments) { return declare(arguments, command); },
          execFailedStatus};
}

int execCompiler(std::span<char* const> words) {
  try {
    if (words.size() < 3)
      throw Error("{} is for the builds that exec runs", exec::compilerOption);
    const exec::CompilerRun run = {
        words[0], words[1] == std::string_view("nvcc"), words[2], {words.begin() + 3, words.end()}};
    const fs::path link = run.tools / exec::configurationLink;
    return exec::compilePorted(
        run, PortingOptions().requestWith(fs::is_symlink(link) ? fs::read_symlink(link) : ""));
  } catch (const std::exception& error) {
    fmt::print(stderr, "hipwright: error: {}\n", error.what());
    return EXIT_FAILURE;
  }
}

} // namespace hipwright

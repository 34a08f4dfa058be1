#include "commands.h"
#include "core/error.h"
#include "engine/port.h"
#include "report/findings.h"
#include "report/port_report.h"
#include "report/progress.h"
#include "table_options.h"

#include <cstring>
#include <memory>

namespace hipwright {
namespace {

struct PortOptions {
  std::vector<std::string> paths;
  std::string output;
  bool inPlace = false;
  bool diff = false;
  bool force = false;
  bool noCache = false;
  std::string buildFolder;
  std::string toolkit;
  std::vector<std::string> includeFolders;
  std::vector<std::string> definitions;
  std::string format = "text";
  std::string warp = "32";
  unsigned jobs = 0;
  TableOptions table;
};

Destination destinationOf(const PortOptions& options) {
  if (!options.output.empty() + options.inPlace + options.diff > 1)
    throw Error("choose one of -o, --in-place and --diff");
  if (!options.output.empty())
    return Destination::folder;
  if (options.inPlace)
    return Destination::inPlace;
  return options.diff ? Destination::diff : Destination::text;
}

PortRequest requestFor(const PortOptions& options) {
  PortRequest request;
  request.paths.assign(options.paths.begin(), options.paths.end());
  request.destination = destinationOf(options);
  request.output = options.output;
  request.force = options.force;
  request.rocm = options.table.version();
  if (options.warp != "32" && options.warp != "native")
    throw Error("--warp: '{}' is not one of 32 and native", options.warp);
  request.nativeWarps = options.warp == "native";
  request.mappingFiles = options.table.files();
  request.compileDatabase = options.buildFolder;
  request.toolkit = options.toolkit;
  request.jobs = options.jobs;
  for (const std::string& folder : options.includeFolders)
    request.compilerArguments.push_back("-I" + folder);
  for (const std::string& definition : options.definitions)
    request.compilerArguments.push_back("-D" + definition);
  return request;
}

PortResult portWithProgress(PortRequest request) {
  ProgressLine progress;
  request.onProgress = [&](size_t done, size_t total, const std::string& path) {
    progress.show(done, total, path);
  };
  return port(request);
}

void emit(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
    throw Error("cannot write the output: {}", std::strerror(errno));
}

int runPort(const PortOptions& options) {
  if (options.format != "text" && options.format != "json")
    throw Error("--format: '{}' is not one of text and json", options.format);
  const PortRequest request = requestFor(options);
  const PortResult result = portWithProgress(request);

  const bool printsCode =
      request.destination == Destination::text || request.destination == Destination::diff;
  std::FILE* stream = printsCode ? stderr : stdout;
  emit(stdout, result.text);
  emit(stream, options.format == "json" ? portReportAsJson(request, result)
                                        : portReportAsText(request, result, wantsColour(stream)));
  if (result.isIncomplete())
    return exitFailed;
  return result.count(Severity::error) > 0 ? exitFindings : exitDone;
}

std::function<int()> declarePort(Arguments& arguments) {
  const auto options = std::make_shared<PortOptions>();
  arguments.option("PATH", "", options->paths, "Source files, or folders of them");
  arguments.require("PATH");
  arguments.option("-o,--output", "DIR", options->output, "Write a ported copy of the tree to DIR");
  arguments.flag("--in-place", options->inPlace, "Replace the sources");
  arguments.flag("--diff", options->diff, "Print the changes as a patch; write nothing");
  arguments.flag("--force", options->force, "With -o, replace files that were edited by hand");
  arguments.option("-p", "BUILD_DIR", options->buildFolder,
                   "Take each file's flags from compile_commands.json there");
  arguments.option("-I", "DIR", options->includeFolders, "Search DIR for includes");
  arguments.option("-D", "NAME[=VALUE]", options->definitions, "Define a macro while parsing");
  arguments.option("--cuda-path", "DIR", options->toolkit,
                   "Parse against this toolkit, not the built-in declarations");
  options->table.declare(arguments);
  arguments.option("--warp", "WIDTH", options->warp,
                   "32 (default) keeps CUDA's warps; native uses the wavefront");
  arguments.option("-j,--jobs", "N", options->jobs, "Parse N files at once (default: all cores)");
  arguments.flag("--no-cache", options->noCache, "Use no stored results (port stores none)");
  arguments.option("--format", "FORMAT", options->format, "The report: text (default) or json");
  arguments.examples("  hipwright port my-project -o my-project-hip\n"
                     "  hipwright port kernel.cu > kernel.hip\n"
                     "  hipwright port src -p build --diff");
  return [options] { return runPort(*options); };
}

} // namespace

Subcommand portCommand() {
  return {"port", "Rewrite CUDA as HIP", declarePort};
}

} // namespace hipwright

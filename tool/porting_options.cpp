#include "porting_options.h"

#include "core/error.h"
#include "core/system/interruption.h"
#include "port/compile/compiler.h"
#include "port/output/own_outputs.h"
#include "port/report/findings.h"
#include "port/report/port_report.h"
#include "port/report/progress.h"
#include "port/request/configuration.h"
#include "port/review/baseline.h"
#include "source/tree/input_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace hipwright {
namespace {

void emit(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
    throw Error("cannot write the output: {}", std::strerror(errno));
}

std::pair<std::string, fs::path> formatAndFile(const std::string& report) {
  const size_t colon = report.find(':');
  if (colon == std::string::npos || colon + 1 == report.size())
    throw Error("--report: '{}' is not FORMAT:FILE, as sarif:hipwright.sarif is", report);
  checkReportFormat(report.substr(0, colon));
  return {report.substr(0, colon), report.substr(colon + 1)};
}

} // namespace

void PortingOptions::declare(Arguments& arguments) {
  arguments.option("--config", "FILE", configuration,
                   "Take the settings from FILE, not from the nearest .hipwright.yaml");
  arguments.flag("--no-config", noConfiguration, "Read no .hipwright.yaml");
  arguments.option("--exclude", "PATTERN", exclusions,
                   "Neither port nor check what matches, as in .gitignore");
  arguments.flag("--no-gitignore", noGitignore, "Take in what .gitignore leaves out");
  arguments.option("-p", "BUILD_DIR", buildFolder,
                   "Take each file's flags from compile_commands.json there");
  arguments.option("-I", "DIR", includeFolders, "Search DIR for includes");
  arguments.option("-D", "NAME[=VALUE]", definitions, "Define a macro while parsing");
  arguments.option("--cuda-path", "DIR", toolkit,
                   "Parse against this toolkit, not the built-in declarations");
  table.declare(arguments);
  arguments.option("--warp", "WIDTH", warp,
                   "32 (default) keeps CUDA's warps; native uses the wavefront");
  arguments.suggest("--warp", {"32", "native"});
  arguments.option("--style", "STYLE", style,
                   "hip (default) renames; compat keeps CUDA's names, and maps them in a header");
  arguments.suggest("--style", {"hip", "compat"});
  arguments.flag("--no-build-files", noBuildFiles, "Leave CMake and Make files alone");
  arguments.flag("--rename", rename, "Give .cu files the ending .hip, in includes and builds too");
  arguments.option("--baseline", "FILE", baseline, "Let the findings listed in FILE through");
  arguments.flag("--no-baseline", noBaseline, "Show the findings that the baseline accepts");
  arguments.option("--fail-on", "LEVEL", failOn,
                   "Exit with 1 from error (default), warning or note up");
  arguments.suggest("--fail-on", {"error", "warning", "note"});
  arguments.flag("--no-compile", noCompile, "Do not compile the port, though ROCm is present");
  arguments.option("--arch", "GFX", architecture, "The GPU to compile it for (default: gfx90a)");
  arguments.suggest("--arch", {"gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"});
  arguments.option("-j,--jobs", "N", jobs, "Work on N files at once (default: all cores)");
  arguments.flag("--no-cache", noCache, "Neither use nor store the results of parses and compiles");
  arguments.option(
      "--format", "FORMAT", format,
      fmt::format("The report, text by default: {}", fmt::join(reportFormats(), ", ")));
  arguments.suggest("--format", reportFormats());
  arguments.option("--report", "FORMAT:FILE", reports, "Also write the report to FILE, in FORMAT");
}

fs::path PortingOptions::configurationFor(const fs::path& path) const {
  if (noConfiguration && !configuration.empty())
    throw Error("choose one of --config and --no-config");
  if (std::ranges::count(paths, "") > 0)
    throw Error("a PATH is empty");
  if (noConfiguration || !configuration.empty())
    return configuration;
  // A path that cannot be resolved is reported when it is read.
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  const std::optional<fs::path> found = error ? std::nullopt : findConfiguration(real);
  return found ? shown(*found) : fs::path();
}

fs::path PortingOptions::shown(const fs::path& path) const {
  const bool wantsAbsolute = !paths.empty() && fs::path(paths.back()).is_absolute();
  return wantsAbsolute || path.empty() ? path : path.lexically_proximate(fs::current_path());
}

PortRequest PortingOptions::requestWith(const fs::path& file) const {
  checkReportFormat(format);
  for (const std::string& further : reports)
    formatAndFile(further);
  if (noBaseline && !baseline.empty())
    throw Error("choose one of --baseline and --no-baseline");

  PortRequest request = file.empty() ? PortRequest() : readConfiguration(file);
  for (fs::path& path : request.input.paths)
    path = shown(path);
  request.input.mirror = shown(request.input.mirror);
  if (const fs::path usual = request.input.projectFolder / usualBaselineName;
      request.review.baseline.empty() && fs::exists(usual))
    request.review.baseline = fs::absolute(usual);
  request.review.baseline = baseline.empty() ? shown(request.review.baseline) : fs::path(baseline);
  request.review.useBaseline = !noBaseline;

  request.input.typedExclusions = exclusions;
  request.input.respectGitignore &= !noGitignore;
  if (!buildFolder.empty())
    request.parse.compileDatabase = buildFolder;
  for (const std::string& folder : includeFolders)
    request.parse.compilerArguments.push_back("-I" + folder);
  for (const std::string& definition : definitions)
    request.parse.compilerArguments.push_back("-D" + definition);
  request.parse.toolkit = toolkit;
  if (!table.rocm.empty())
    request.rewrite.rocm = table.version();
  request.rewrite.mappingFiles.insert(request.rewrite.mappingFiles.end(), table.mappings.begin(),
                                      table.mappings.end());
  if (!warp.empty())
    request.rewrite.nativeWarps = parseWarp(warp);
  request.rewrite.buildFiles &= !noBuildFiles;
  if (!style.empty())
    request.rewrite.isCompat = parseStyle(style);
  request.rewrite.rename |= rename;
  if (!failOn.empty())
    request.review.failOn = parseSeverity(failOn);
  request.work.jobs = jobs;
  request.work.useCache = !noCache;
  const char* const compiling = std::getenv("HIPWRIGHT_COMPILE");
  request.compile.isWanted = !noCompile && (!compiling || std::string_view(compiling) != "0");
  if (!architecture.empty())
    request.compile.architecture = compile::parseArchitecture(architecture);
  return request;
}

void PortingOptions::checkReportFiles(const PortRequest& request,
                                      std::span<const fs::path> sourcesRead) const {
  std::set<fs::path> named = {request.review.writeBaseline ? resolvedPath(request.review.baseline)
                                                           : fs::path()};
  for (const std::string& further : reports) {
    const fs::path path = formatAndFile(further).second;
    checkOwnOutput("--report", path, request, sourcesRead);
    if (!isWithin(path, "/dev") && !named.insert(resolvedPath(path)).second)
      throw Error("--report: '{}' is named for two things; give each its own file", path.string());
  }
}

int PortingOptions::report(const PortRequest& request, const PortResult& result) const {
  const bool printsCode = request.output.destination == Destination::text ||
                          request.output.destination == Destination::diff;
  std::FILE* stream = printsCode ? stderr : stdout;
  emit(stdout, result.text);
  emit(stream, renderReport(format, request, result, wantsColour(stream)));
  checkReportFiles(request, result.sourcesRead);
  for (const std::string& further : reports) {
    const auto [name, path] = formatAndFile(further);
    writeOwnOutput(path, renderReport(name, request, result, false));
  }
  if (result.isIncomplete())
    return exitFailed;
  return result.reaches(request.review.failOn) ? exitFindings : exitDone;
}

void writeOwnOutput(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  if (!fs::exists(path, ignored) || fs::is_regular_file(fs::symlink_status(path, ignored)))
    return writeFile(path, text);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "w"),
                                                               std::fclose);
  if (!stream)
    throw Error("cannot write '{}': {}", path.string(), std::strerror(errno));
  emit(stream.get(), text);
}

PortResult portWithProgress(PortRequest request) {
  explainInterruptions();
  ProgressLine progress;
  request.work.onParsed = [&](size_t done, size_t total, const std::string& path) {
    progress.show(done, total, path);
  };
  request.work.onCompiled = [&](size_t done, size_t total, const std::string& path) {
    progress.showBar("Compiling", done, total, path);
  };
  request.work.onWait = [](const fs::path& folder) {
    fmt::print(stderr, "hipwright: waiting for another run that is using '{}'\n",
               printable(folder.native()));
  };
  return port(request);
}

} // namespace hipwright

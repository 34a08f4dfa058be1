#include "verify/run/execution.h"

#include "verify/build/own_build.h"
#include "verify/run/scratch_copy.h"
#include "verify/run/written_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

/// Writes the paths of `folder`, and of those above it up to `root`, as they are seen from it.
void makePathsRelative(std::string& text, fs::path folder, const fs::path& root) {
  for (std::string up; folder.has_relative_path() && isWithin(folder, root);
       folder = folder.parent_path(), up += "../") {
    replaceAll(text, folder / "", up);
    // A longer name that starts with the folder's is another's.
    for (const char* end : {"\n", " ", "\"", "'", ")", ":"})
      replaceAll(text, folder.native() + end, up + "." + end);
  }
}

class Run {
public:
  Run(const Runnable& runnable, std::vector<std::string> environment, fs::path scratch)
      : runnable_(runnable), build_(runnable.build), job_(jobFor(runnable)),
        scratch_(std::move(scratch)),
        root_(build_.tree ? build_.tree->root() : scratch_ / "files") {
    std::ranges::move(environment, std::back_inserter(job_.environment));
    fs::create_directories(scratch_ / "files");
  }

  Execution perform() && {
    if (build_.tree) {
      execution_.folder = scratch_ / "files";
      const auto run = [&] {
        job_.folder = workFolderFor(runnable_, root_);
        execution_.process = supervise(job_);
      };
      build_.tree->lend(run, [&](const std::vector<fs::path>& written) { collect(written); });
    } else {
      execution_.folder = job_.folder = workFolderFor(runnable_, root_);
      const FolderState before(root_);
      execution_.process = supervise(job_);
      collect(before.changes().written);
    }
    writeFile(scratch_ / "stdout", execution_.process.out);
    writeFile(scratch_ / "stderr", execution_.process.err);
    hideOwnPaths(execution_.process.out);
    hideOwnPaths(execution_.process.err);
    return std::move(execution_);
  }

private:
  /// So that __FILE__ and the current folder print the same on both sides.
  void hideOwnPaths(std::string& text) const {
    makePathsRelative(text, job_.folder, root_);
    if (!build_.tree)
      makePathsRelative(text, build_.codeFolder, build_.codeRoot);
  }

  void collect(const std::vector<fs::path>& written) {
    for (const fs::path& file : written) {
      fs::path name;
      for (const fs::path& part : (root_ / file).lexically_relative(job_.folder))
        name /= part == ".." ? "(parent)" : part;
      const fs::path copy = execution_.folder / name;
      if (copy != root_ / file)
        copyFile(root_ / file, copy);
      if (std::string text = readFile(copy); text.find('\0') == std::string::npos) {
        const size_t size = text.size();
        hideOwnPaths(text);
        if (text.size() != size)
          writeFile(copy, text);
      }
      execution_.written.push_back(std::move(name));
    }
    std::ranges::sort(execution_.written);
    execution_.listsWritten = true;
  }

  const Runnable& runnable_;
  const Build& build_;
  Job job_;
  fs::path scratch_;
  fs::path root_; ///< Holds the folder that it runs in.
  Execution execution_;
};

} // namespace

Job jobFor(const Runnable& runnable) {
  const auto& [program, target, build] = runnable;
  const Settings& settings = program.settings;
  // The name is the same on both sides, since programs print it.
  Job job{.executable = build.executable,
          .arguments = {"./" + fs::path(program.name).stem().string()},
          .environment = build.environment,
          .limits = settings.limits};
  if (build.executable.empty()) {
    const std::string command = llvm::StringRef(commandFor(settings.run, target)).trim().str();
    job.executable = "/bin/sh";
    job.arguments = {"sh", "-c", settings.arguments.empty() ? command : command + " \"$@\"", "sh"};
  }
  // A build with no run path leaves its libraries for the user to point at.
  if (!build.libraryFolders.empty()) {
    const char* const others = std::getenv("LD_LIBRARY_PATH");
    Command folders(build.libraryFolders.begin(), build.libraryFolders.end());
    if (others && *others)
      folders.emplace_back(others);
    job.environment.push_back("LD_LIBRARY_PATH=" + llvm::join(folders, ":"));
  }
  llvm::append_range(job.arguments, settings.arguments);
  if (!settings.input.empty())
    job.input = program.folder / settings.input;
  return job;
}

fs::path workFolderFor(const Runnable& runnable, const fs::path& scratch) {
  if (!runnable.build.executable.empty())
    return makeScratchCopy(runnable.program, scratch);
  clearOutputs(runnable.program, runnable.build.codeFolder);
  return runnable.build.codeFolder;
}

std::vector<std::string> gpuEnvironment(const Target& target, const Kits& kits, gpu::ProbeMode mode,
                                        const fs::path& log, const fs::path& probeFolder) {
  const bool isNvidia = target.vendor == Vendor::nvidia;
  auto environment = gpu::probeEnvironment(isNvidia ? gpu::compileProbe(*kits.cuda, probeFolder)
                                                    : gpu::compileProbe(*kits.rocm, probeFolder),
                                           mode, log);
  if (target.device)
    environment.push_back(gpu::isolateDevice(target.vendor, *target.device));
  return environment;
}

Execution executeOnCpu(const Runnable& runnable, std::vector<std::string> environment,
                       const fs::path& scratch) {
  return Run(runnable, std::move(environment), scratch).perform();
}

Execution executeOnGpu(const Runnable& runnable, const Kits& kits, gpu::ProbeMode mode,
                       const fs::path& scratch) {
  const fs::path log = probeLogIn(scratch);
  // `scratch` has the program's name in it, and LD_PRELOAD cannot hold every name.
  const TemporaryFolder probeFolder;
  Execution execution =
      Run(runnable, gpuEnvironment(runnable.target, kits, mode, log, probeFolder.path()), scratch)
          .perform();
  execution.probe = gpu::readProbeLog(log);
  return execution;
}

void replaceAll(std::string& text, const std::string& from, const std::string& to) {
  if (from.empty())
    return;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

} // namespace hipwright::verify

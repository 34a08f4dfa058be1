#include "core/text/excerpt.h"
#include "fuzz/parsers.h"
#include "port/buildfiles/build_plan.h"
#include "port/buildfiles/built_sources.h"

#include <algorithm>

namespace hipwright::fuzz {
namespace {

/// A small project, whose one build file is replaced by each input.
class SmallProject {
public:
  explicit SmallProject(const char* buildFile) : buildFile_(folder_ / buildFile) {
    writeFile(buildFile_, "");
    writeFile(folder_ / "main.cu", "#include \"kernel.cuh\"\n");
    writeFile(folder_ / "kernel.cuh", "__global__ void kernel();\n");
    writeFile(folder_ / "host.cpp", "#include <cuda_runtime.h>\n");
    tree_ = scanInputs({folder_.path()}, {});
    project_.emplace(loadProject(tree_, table_, {}));
  }

  void port(std::string_view bytes) const {
    writeFile(buildFile_, bytes);
    for (const auto& [source, choices] : readBuiltSources(tree_).compiled)
      demand(!choices.empty(), "a compiled source has no flags");
    const BuildPlan plan = planBuild(tree_, *project_, table_, {.rename = bytes.size() % 2 == 0});
    for (const auto& [path, file] : plan.files) {
      size_t done = 0;
      for (const Edit& edit : file.edits) {
        demand(edit.offset >= done && edit.end() >= edit.offset, "edits overlap");
        done = edit.end();
      }
      demand(done <= file.source.text().size(), "an edit lies past the end");
    }
    for (const Finding& finding : plan.findings)
      demand(finding.column <= bytesBeforeExcerpt(finding) + finding.sourceLine.size() + 2,
             "a finding lies past its line");
  }

private:
  TemporaryFolder folder_;
  fs::path buildFile_;
  MappingTable table_{oldestRocm};
  InputTree tree_;
  std::optional<Project> project_;
};

} // namespace

void feedNvcc(std::string_view bytes) {
  static const TemporaryFolder folder;
  // With no slash, an options file can only be the one that is written here.
  std::string line(bytes);
  std::ranges::replace(line, '/', '_');
  writeFile(folder / "flags.rsp", line.substr(line.rfind('\n') + 1));
  const std::vector<std::string> words = splitCommandLine(line);

  std::string quoted;
  for (const std::string& word : words) {
    quoted += " '";
    for (const char letter : word)
      quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    quoted += '\'';
  }
  demand(splitCommandLine(quoted) == words, "quoted words came back changed");

  for (const std::string& definition : readCompileFlags(words, folder.path()).definitions)
    demand(definition.starts_with("-D") || definition.starts_with("-U"),
           "another flag got through");
}

void feedMake(std::string_view bytes) {
  static const SmallProject project("Makefile");
  project.port(bytes);
}

void feedCmake(std::string_view bytes) {
  static const SmallProject project("CMakeLists.txt");
  project.port(bytes);
}

void feedMeson(std::string_view bytes) {
  static const SmallProject project("meson.build");
  project.port(bytes);
}

void feedShell(std::string_view bytes) {
  static const SmallProject project("build.sh");
  project.port(bytes);
}

void feedPresets(std::string_view bytes) {
  static const SmallProject project("CMakePresets.json");
  project.port(bytes);
}

} // namespace hipwright::fuzz

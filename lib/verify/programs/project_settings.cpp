#include "verify/programs/project_settings.h"

#include "port/buildfiles/built_sources.h"
#include "port/request/selection.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

/// One command line serves all of a program's sources.
class FlagWriter {
public:
  FlagWriter(const Program& program, const fs::path& root) : program_(program), root_(root) {}

  void add(const Unit& unit) {
    for (const fs::path& folder :
         llvm::concat<const fs::path>(unit.flags.includeFolders, unit.inferredFolders))
      addOnce({"-I" + spelled(folder)});
    for (const fs::path& header : unit.flags.forcedIncludes)
      addOnce({"-include", spelled(header)});
    for (const llvm::StringRef definition : unit.flags.definitions)
      addOnce({definition.contains('"') ? definition.str()
                                        : llvm::join(llvm::split(definition, ','), "\\,")});
    // Both compilers read older code as C++17, and today's libraries need that.
    if (const llvm::StringRef standard = unit.flags.standard; standard.contains("++2"))
      addOnce({"-std=c" + standard.substr(standard.find('+')).str()});
    if (llvm::is_contained(unit.flags.compileOptions, "-fgpu-rdc"))
      addOnce({"-rdc=true"});
  }

  Command flags;

private:
  /// A relative path leads into the port on that side.
  std::string spelled(const fs::path& path) const {
    return isWithin(path, root_) ? path.lexically_relative(program_.folder) : path;
  }

  void addOnce(const Command& words) {
    if (seen_.insert(words).second)
      llvm::append_range(flags, words);
  }

  const Program& program_;
  const fs::path& root_;
  std::set<Command> seen_;
};

bool hasBuildFile(const fs::path& folder) {
  return fs::exists(folder / "CMakeLists.txt") || fs::exists(folder / "Makefile");
}

} // namespace

void joinProject(Program& program, PortRequest request) {
  request.rewrite.rename = false;
  request.review.noCuda = false;
  request.compile.isWanted = false;
  program.mappingFiles = request.rewrite.mappingFiles;
  bool isBuilt = hasBuildFile(program.folder);
  if (!request.input.configuration.empty()) {
    request.input.focus.emplace();
    for (const fs::path& source : program.settings.sources)
      request.input.focus->push_back(resolvedPath(program.folder / source));
    const auto holdsProgram = [&](const fs::path& path) {
      return isWithin(program.folder, resolvedPath(path));
    };
    if (llvm::none_of(request.input.paths, holdsProgram))
      request.input.paths.push_back(program.folder);

    InputTree tree = listInputs(request);
    tree.focus.emplace(request.input.focus->begin(), request.input.focus->end());
    ProjectOptions options = {
        readCompileFlags(request.parse.projectArguments, request.input.projectFolder)};
    if (!request.parse.compileDatabase.empty())
      options.database = readCompileDatabase(request.parse.compileDatabase);
    options.focus = *request.input.focus;
    options.built = readBuiltSources(tree);
    FlagWriter writer(program, tree.root);
    const Project project = loadProject(
        tree, MappingTable(request.rewrite.rocm, request.rewrite.mappingFiles), options);
    for (const Unit& unit : project.units)
      if (tree.focus->contains(project.sources[unit.file].path)) {
        writer.add(unit);
        isBuilt |= unit.flagSource == FlagSource::buildFiles;
      }
    // An excluded source is no unit.
    writer.add({.flags = options.flags});
    program.projectFlags = std::move(writer.flags);
    program.projectRoot = tree.root;
  }
  // A ported build gives device code these, and a bare hipcc does not.
  if (isBuilt && request.rewrite.buildFiles)
    program.projectHipFlags = {"-Xarch_device", "-fno-strict-aliasing", "-Xarch_device",
                               "-fno-strict-float-cast-overflow"};
  program.porting = std::make_shared<const PortRequest>(std::move(request));
}

} // namespace hipwright::verify

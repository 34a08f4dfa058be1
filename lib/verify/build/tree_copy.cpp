#include "verify/build/tree_copy.h"

#include "core/error.h"
#include "port/buildfiles/vendors/both_vendors.h"
#include "toolkit/installed/compiler_call.h"
#include "verify/project/outside_files.h"
#include "verify/run/scratch_copy.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

/// By their paths from the program's folder.
using Copies = std::map<fs::path, fs::path>;

Copies filesOf(const Subject& subject, const Target& target) {
  const Program& original = subject.program;
  const Program side = target.isOfOriginal() ? original : subject.portAsProgram();
  Copies copies;
  for (const fs::path& file : filesToCopy(side))
    copies[file.lexically_relative(side.folder)] = file;
  if (target.isOfOriginal())
    return copies;
  if (usesOriginalsBuild(original.settings, target))
    for (const fs::path& file : filesToCopy(original))
      if (const fs::path name = file.lexically_relative(original.folder);
          isBuildFile(file) &&
          !(copies.contains(name) && builds::servesBothVendors(readFile(copies.at(name)))))
        copies[name] = file;
  // A port that the user made may lack the data.
  std::set<fs::path> data = namedFiles(original);
  data.merge(findOutsideFiles(original).data);
  for (const fs::path& file : data)
    if (!isCode(file) && !isCompiled(file))
      copies.try_emplace(file.lexically_relative(original.folder), file);
  return copies;
}

/// nvcc gives its shell the real path of each source. The folders on the way to `copy` get plain
/// names, and keep their own as links.
fs::path withPlainFolders(const fs::path& root, const fs::path& copy) {
  if (!isPlainPath(root.native()))
    throw Error("a program's own build cannot run in '{}', which a shell would expand: give --keep "
                "a folder with a plain name",
                root.string());
  fs::path folder = root;
  for (const fs::path& name : copy.lexically_relative(root)) {
    const fs::path plain = plainName(name.native());
    if (plain != name) {
      fs::rename(folder / name, folder / plain);
      writeSymlink(folder / name, plain);
    }
    folder /= plain;
  }
  return folder;
}

/// A build may count on an empty folder for its objects, or on a link to a folder.
void copyFolders(const fs::path& from, const fs::path& to) {
  for (fs::recursive_directory_iterator entry(from, fs::directory_options::skip_permission_denied),
       end;
       entry != end; ++entry) {
    std::error_code ignored;
    const fs::path& path = entry->path();
    const fs::path copy = to / path.lexically_relative(from);
    if (!entry->is_directory(ignored))
      continue;
    if (path.filename().native().starts_with('.') || fs::exists(path / "CMakeCache.txt", ignored))
      entry.disable_recursion_pending();
    else if (!entry->is_symlink())
      fs::create_directory(copy, ignored);
    else if (const fs::path goal = fs::canonical(path); isWithin(goal, from))
      fs::create_directory_symlink(goal.lexically_relative(path.parent_path()), copy, ignored);
  }
}

} // namespace

fs::path copyForBuild(const Subject& subject, const Target& target, const fs::path& root) {
  const Copies copies = filesOf(subject, target);
  // A build may put what it makes above the project's folder.
  ptrdiff_t levels = 2;
  for (const fs::path& relative : llvm::make_first_range(copies))
    levels = std::max(levels, std::ranges::count(relative, fs::path("..")));
  fs::path names, above = subject.program.folder;
  for (; levels >= 0; --levels, above = above.parent_path()) {
    const fs::path name = above.has_filename() ? above.filename() : "top";
    names = names.empty() ? name : name / names;
  }

  const fs::path folder = root / names;
  fs::remove_all(root);
  fs::create_directories(folder);
  // Whatever an earlier build made of the code, such as PTX, must look out of date.
  const auto past = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const auto& [relative, file] : copies) {
    const fs::path copy = (folder / relative).lexically_normal();
    copyFile(file, copy);
    fs::last_write_time(copy, past + std::chrono::seconds(isCode(file) ? 2 : 0));
  }
  copyFolders(subject.program.folder, folder);
  clearOutputs(subject.program, folder);
  return withPlainFolders(root, folder);
}

} // namespace hipwright::verify

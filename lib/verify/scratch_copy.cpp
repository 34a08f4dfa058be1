#include "verify/scratch_copy.h"

namespace hipwright::verify {
namespace {

std::set<fs::path> filesToCopy(const Program& program) {
  std::set<fs::path> files;
  const auto add = [&](const fs::path& relative, bool mayBeFolder) {
    const fs::path path = (program.folder / relative).lexically_normal();
    std::error_code absent;
    if (relative.is_absolute())
      return;
    if (fs::is_regular_file(path, absent))
      files.insert(path);
    else if (mayBeFolder && fs::is_directory(path, absent))
      for (const fs::path& file : listFiles(path))
        files.insert(path / file);
  };

  if (program.ownsFolder)
    add(".", true);
  for (const fs::path& file : program.settings.files)
    add(file, true);
  for (const std::string& argument : program.settings.arguments)
    add(argument.substr(argument.find('=') + 1), false);
  return files;
}

} // namespace

fs::path makeScratchCopy(const Program& program, const fs::path& scratch) {
  const std::set<fs::path> files = filesToCopy(program);
  // One level more than is needed keeps a write to ../name inside this run's own scratch folder.
  const fs::path base = commonFolder(program.folder, files).parent_path();
  for (const fs::path& file : files)
    copyFile(file, scratch / file.lexically_relative(base));

  const fs::path copy = scratch / program.folder.lexically_relative(base);
  fs::create_directories(copy);
  for (const OutputFile& output : program.settings.outputs) {
    // One left by an earlier run would pass for this run's.
    fs::remove(copy / output.path);
    fs::create_directories((copy / output.path).parent_path());
  }
  return copy;
}

} // namespace hipwright::verify

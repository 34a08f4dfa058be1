#include "verify/porting.h"

#include "engine/port.h"

namespace hipwright::verify {

Port portProgram(const Program& program, const Kits& kits, const fs::path& scratch) {
  // Porting a copy takes in the headers outside the program's folder, and leaves out its data.
  const SourceTree original = program.scan();
  const fs::path base = commonFolder(program.folder, original.files);
  const fs::path copy = fs::weakly_canonical(scratch) / "original";
  for (const fs::path& file : original.files)
    copyFile(file, copy / file.lexically_relative(base));
  const auto folderIn = [&](const fs::path& tree) {
    return program.folder == base ? tree : tree / program.folder.lexically_relative(base);
  };

  const Settings& settings = program.settings;
  PortRequest request;
  request.paths = {copy};
  request.mappingFiles = program.mappingFiles;
  request.output = scratch / "port";
  request.rocm = std::max(kits.rocm->version, oldestRocm);
  request.compilerArguments = scanSources(folderIn(copy), settings.sources, settings.flags).flags;
  PortResult result = port(request);
  for (Finding& finding : result.findings)
    if (isWithin(finding.path, copy))
      finding.path =
          (program.shownFolder / fs::path(finding.path).lexically_relative(folderIn(copy)))
              .lexically_normal();

  Port ported = {scanSources(folderIn(request.output), settings.sources, settings.portFlags()),
                 std::move(result.findings)};
  // The program's own libraries are not copied.
  for (const std::string& flag : original.flags)
    if (flag.starts_with("-L"))
      ported.tree.flags.push_back(flag);
  return ported;
}

} // namespace hipwright::verify

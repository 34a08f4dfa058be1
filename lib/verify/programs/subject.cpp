#include "verify/programs/subject.h"

#include "core/error.h"
#include "port/port.h"
#include "port/support/nvidia/generated_headers.h"
#include "source/tree/input_tree.h"
#include "source/tree/source_set.h"
#include "verify/project/outside_files.h"
#include "verify/run/execution.h"
#include "verify/run/scratch_copy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace hipwright::verify {
namespace {

fs::path folderIn(const fs::path& tree, const fs::path& base, const Program& program) {
  return program.folder == base ? tree : tree / program.folder.lexically_relative(base);
}

/// With no project around it. Porting a copy takes in the headers outside the program's folder, and
/// leaves out its data.
void portCopy(Subject& subject, const std::set<fs::path>& files, const fs::path& base,
              PortRequest request, const fs::path& copy) {
  const Program& program = subject.program;
  for (const fs::path& file : files)
    copyFile(file, copy / file.lexically_relative(base));
  const fs::path folder = folderIn(copy, base, program);
  request.input.paths = {copy};
  request.work.useCache &= program.settings.hasOwnBuild();
  request.review.baseline.clear();
  request.input.respectGitignore = false; // The scratch folder may well be ignored.
  if (!program.settings.hasOwnBuild() || !program.flags().empty())
    request.parse.compilerArguments =
        scanSources(folder, program.settings.sources, program.flags()).flags;
  subject.findings = port(request).findings;
  for (Finding& finding : subject.findings) {
    if (isWithin(finding.path, copy))
      finding.path = (program.shownFolder / fs::path(finding.path).lexically_relative(folder))
                         .lexically_normal();
    for (std::string* text : {&finding.message, &finding.advice})
      replaceAll(*text, folder / "", program.shownFolder / "");
  }
}

void portInProject(Subject& subject, const std::set<fs::path>& files, PortRequest request) {
  const Program& program = subject.program;
  request.input.focus.emplace();
  for (const fs::path& file : files) {
    request.input.focus->push_back(resolvedPath(file));
    if (llvm::none_of(request.input.paths,
                      [&](const fs::path& path) { return isWithin(file, resolvedPath(path)); }))
      request.input.paths.push_back(file);
  }
  request.parse.compilerArguments =
      scanSources(program.folder, program.settings.sources, program.settings.flags).flags;
  subject.findings = port(request).findings;
}

void portHere(Subject& subject, const PortOrder& order) {
  const Program& program = subject.program;
  const std::set<fs::path> all =
      program.settings.hasOwnBuild() ? filesToCopy(program) : program.scan().files;
  std::set<fs::path> files = all;
  if (program.settings.hasOwnBuild())
    for (const fs::path& file : findOutsideFiles(program).data)
      files.erase(file);
  const bool isAlone = program.projectRoot.empty();
  const fs::path base = commonFolder(isAlone ? program.folder : program.projectRoot, all);
  const fs::path output = order.scratch / "port";
  PortRequest request = program.porting ? *program.porting : PortRequest{.rewrite = {order.rocm}};
  request.rewrite.mappingFiles = program.mappingFiles;
  request.output.folder = output;
  request.rewrite.buildFiles &= program.settings.hasOwnBuild();
  if (isAlone)
    portCopy(subject, files, base, std::move(request),
             fs::weakly_canonical(order.scratch) / "original");
  else
    portInProject(subject, files, std::move(request));
  // Data, and what the project excludes, is copied as it is.
  for (const fs::path& file : all)
    if (const fs::path copy = output / file.lexically_relative(base);
        !fs::exists(fs::symlink_status(copy)))
      copyFile(file, copy);
  subject.portFolder = folderIn(output, base, program);
  subject.portSources = program.settings.sources;
  subject.isVouchedFor = llvm::none_of(
      subject.findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

void adoptPort(Subject& subject, const fs::path& given) {
  const SourceTree tree = findPort(subject.program, given);
  subject.portFolder = tree.folder;
  for (const fs::path& source : tree.sources)
    subject.portSources.push_back(source.lexically_relative(tree.folder));
}

std::vector<MovedLines::Pair> counterpartsOf(const Subject& subject) {
  const Program& program = subject.program;
  std::vector<MovedLines::Pair> pairs;
  for (const fs::path& file :
       program.settings.hasOwnBuild() ? filesToCopy(program) : program.scan().files)
    if (languageOf(file))
      pairs.push_back({file, subject.portFolder / file.lexically_relative(program.folder)});
  return pairs;
}

hip_on_nvidia::Vocabulary vocabularyOf(const SourceTree& tree) {
  hip_on_nvidia::Vocabulary vocabulary{.headers = tree.outsideHeaders};
  for (const fs::path& file : tree.files)
    vocabulary.addNamesOf(readFile(file));
  return vocabulary;
}

void generateHeaders(Subject& subject, const PortOrder& order) {
  const Program& program = subject.program;
  const SourceTree port = subject.codeFor({.vendor = Vendor::nvidia, .isPortOnNvidia = true});
  subject.generatedHeaders = order.scratch / "hip-on-nvidia";
  for (const auto& [name, text] : hip_on_nvidia::generateHeaders(
           MappingTable(program.porting ? program.porting->rewrite.rocm : order.rocm,
                        program.mappingFiles),
           vocabularyOf(port), vocabularyOf(program.scan())))
    writeFile(subject.generatedHeaders / name, text);
}

/// The port's own flags are Clang's, and nvcc shares only the preprocessor's.
Command preprocessorFlags(const Command& flags) {
  Command kept;
  for (size_t index = 0; index < flags.size(); ++index) {
    const llvm::StringRef flag = flags[index];
    if (llvm::is_contained({"-D", "-U", "-I", "-isystem", "-include"}, flag) &&
        index + 1 < flags.size())
      kept.insert(kept.end(), {flag.str(), flags[++index]});
    else if (llvm::is_contained({"-D", "-U", "-I"}, flag.take_front(2)))
      kept.push_back(flag.str());
  }
  return kept;
}

} // namespace

SourceTree Subject::codeFor(const Target& target) const {
  SourceTree original = program.scan();
  if (target.isOfOriginal())
    return original;
  Settings settings = program.settings;
  settings.flags = program.flags();
  llvm::append_range(settings.hipFlags, program.projectHipFlags);
  if (target.isPortOnNvidia)
    settings.hipFlags = preprocessorFlags(settings.hipFlags);
  SourceTree port = scanSources(portFolder, portSources, settings.portFlags());
  // The program's own libraries are not copied.
  for (const std::string& flag : original.flags)
    if (flag.starts_with("-L"))
      port.flags.push_back(flag);
  return port;
}

Program Subject::portAsProgram() const {
  Program port = program;
  port.folder = portFolder;
  port.settings.sources = portSources;
  return port;
}

Subject withPort(const Program& program, const PortOrder& order) {
  Subject subject = {program};
  try {
    if (order.given.empty())
      portHere(subject, order);
    else
      adoptPort(subject, order.given);
    subject.program.settings.text.movedLines =
        std::make_shared<const MovedLines>(counterpartsOf(subject));
    if (order.forNvidia)
      generateHeaders(subject, order);
  } catch (const Error& error) {
    subject.portFolder.clear();
    subject.whyNoPort = error.what();
  }
  return subject;
}

} // namespace hipwright::verify

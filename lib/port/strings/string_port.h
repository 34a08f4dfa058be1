// Ports kernels that are held in strings with the rules that port any source, and edits the
// strings. Support code goes into them too, since no folder of headers is at hand as they compile.
#pragma once

#include "port/buildfiles/build_plan.h"
#include "port/plan/plan.h"
#include "port/request/request.h"
#include "port/strings/kernel_string.h"

namespace hipwright::strings {

struct FoundKernels {
  fs::path root;
  Origins origins;
  std::vector<KernelString> kernels;
  std::map<FileId, builds::BuildFile> cxxHosts;
  /// The names of sources that a program may read and compile as it runs, each with the program.
  std::set<std::pair<fs::path, fs::path>> fileNames;

  /// Returns whether `text` names a source.
  bool noteFileName(std::string_view text, const fs::path& program);
};

/// Those that `found` names or that its kernels include, and all that these include.
std::set<FileId> filesCompiledAtRunTime(const Project& project, const FoundKernels& found);

/// For a call whose source cannot be followed back to its strings.
void reportUntraced(builds::BuildFile& file, unsigned offset, Severity severity);

struct StringPortOrder {
  const InputTree& tree;
  const MappingTable& table;
  const PortRequest& request;
  const Project& project;
  const Plan& plan;
  const PlanOptions& options;
  bool holdsKernels = false; ///< In strings.
};

/// Edits and findings go to each kernel's file. Those of C++ files are then added to `build`, with
/// the support code of the files that are compiled at run time.
void portKernelStrings(const StringPortOrder& order, FoundKernels& found, BuildPlan& build);

} // namespace hipwright::strings

#include "executor/build.h"

#include "core/error.h"
#include "executor/amd/hip_unit.h"
#include "executor/nvidia/nvcc_flags.h"
#include "executor/runtime_library.h"
#include "executor/steps/link_flags.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace hipwright::executor {
namespace {

BuildResult buildProgram(const BuildRequest& request, const CpuTarget& target,
                         const Command& linkFlags) {
  const TemporaryFolder work;
  BuildResult result;
  std::vector<fs::path> objects;
  for (const fs::path& source : request.sources) {
    const UnitRequest unit = {source, request.flags, work / fmt::format("{}.o", objects.size())};
    objects.push_back(unit.object);
    if (!result.absorb(target.isAmd() && source.extension() == ".c" ? compileC(unit, target.rocm())
                                                                    : compileUnit(unit, target)))
      return result;
  }
  if (!result.absorb(linkDeviceCode(objects, target, work / "linked.o")))
    return result;

  Command command = {requiredClang(), "-fuse-ld=lld",   "-pie", "-pthread", "-o",
                     request.output,  work / "linked.o"};
  command.insert(command.end(), objects.begin(), objects.end());
  const Command libraries = sortFlags(linkFlags).link;
  llvm::append_range(command, libraries);
  llvm::append_range(objects, linkerInputs(libraries));
  const fs::path folder = fs::absolute(request.output).parent_path() / "runtime";
  for (const std::string& word : vendorLinkWords({objects, folder}, target))
    command.insert(command.end(), {"-Xlinker", word});
  const ProcessResult linked = runProcess(command);
  result.absorb({linked.status == 0 ? BuildStatus::built : BuildStatus::failed, linked.err});
  return result;
}

} // namespace

std::string_view BuildResult::fromFirstError() const {
  // As compilers, linkers, CMake and Make say it. The bare word is in many a harmless line.
  static const llvm::Regex report(
      R"(^.*(([Ee]rror|fatal)( [A-Za-z0-9#-]+)? *:|^(CMake )?Error |undefined (ref|sym)|\*\*\* [^*]))",
      llvm::Regex::Newline);
  static const llvm::Regex placed(R"(^.*[0-9]\)?: (fatal )?error)", llvm::Regex::Newline);
  llvm::SmallVector<llvm::StringRef> found;
  if (!report.match(log, &found))
    return log;
  // Python's exception says only that a compiler failed, whose output may come after it.
  if (llvm::SmallVector<llvm::StringRef> cause;
      found[0].ends_with("Error:") && placed.match(log, &cause))
    found = cause;
  return std::string_view(log).substr(found[0].data() - log.data());
}

BuildResult buildHipProgram(const BuildRequest& request, const RocmKit& rocm) {
  return buildProgram(request, {rocm, request.architecture, request.code}, request.flags);
}

BuildResult buildCudaProgram(const BuildRequest& request, const CudaToolkit& cuda) {
  if (!request.architecture.starts_with("sm_"))
    throw Error("'{}' is no NVIDIA architecture, such as sm_80", request.architecture);
  return buildProgram(request, {cuda, request.architecture, request.code},
                      nvidia::sortNvccFlags(request.flags).link);
}

} // namespace hipwright::executor

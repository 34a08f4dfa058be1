#include "verify/project/database_build.h"

#include "core/path_lookup.h"
#include "core/system/shell.h"
#include "source/units/compile_flags.h"
#include "source/units/include_resolver.h"
#include "toolkit/nvcc/vendor_libraries.h"
#include "verify/build/build_flags.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

/// Both compilers spell these alike. A relative path leads into the side's own copy.
Command preprocessorFlags(const CompileFlags& flags, const fs::path& folder) {
  const auto spelled = [&](const fs::path& path) {
    const bool isNear = isWithin(path, folder.parent_path()) && !isToolkitFolder(path);
    return (isNear ? path.lexically_relative(folder) : path).string();
  };
  Command words;
  for (const fs::path& path : flags.includeFolders)
    if (!isToolkitFolder(path))
      words.push_back("-I" + spelled(path));
  for (const fs::path& path : flags.forcedIncludes)
    words.insert(words.end(),
                 {"-include", isPresent(path) ? spelled(path) : path.filename().string()});
  llvm::append_range(words, flags.definitions);
  return words;
}

Command compileCommand(const fs::path& source, const CompileFlags& flags, const fs::path& folder,
                       bool isPort) {
  const bool isC = source.extension() == ".c";
  const bool hasKernels = flags.compiledAsCuda || source.extension() == ".cu";
  Command words = {isPort ? "hipcc" : "nvcc", "-O3"};
  if (hasKernels && isPort)
    words.insert(words.end(), {"-x", "hip", "-Xarch_device", "-fno-strict-aliasing",
                               "-Xarch_device", "-fno-strict-float-cast-overflow"});
  else if (hasKernels)
    words.insert(words.end(), {"-x", "cu", "--extended-lambda", "--expt-relaxed-constexpr"});
  else if (isPort)
    words.insert(words.end(), {"-x", isC ? "c" : "c++"});
  // Both compilers read older code as C++17, and today's libraries need that.
  if (const StringRef standard = flags.standard; standard.contains("++2"))
    words.push_back("-std=c" + standard.substr(standard.find('+')).str());
  for (const std::string& option : flags.compileOptions)
    words.push_back(isPort ? option
                           : (option == "-fgpu-rdc" ? "-rdc=true" : "-Xcompiler=" + option));
  for (const StringRef word : preprocessorFlags(flags, folder))
    words.push_back(!isPort && word.starts_with("-D") && !word.contains('"')
                        ? llvm::join(llvm::split(word, ','), "\\,")
                        : word.str());
  return joined({words, {"-c", "./" + source.string()}});
}

std::string rule(const std::string& target, const Command& needs, const Command& command,
                 bool isPort) {
  const std::string text = shellWords(joined({command, {"-o", target}}));
  return fmt::format("{}: {}\n\t{}{}\n", target, llvm::join(needs, " "),
                     llvm::join(llvm::split(text, '$'), "$$"), isPort ? "" : " -arch=$(GPU_ARCH)");
}

} // namespace

std::string buildFromDatabase(const Program& program, const fs::path& database,
                              const fs::path& output, bool isPort) {
  std::string rules;
  Command shared, linkFlags, includeFlags;
  std::vector<fs::path> sources;
  std::map<std::string, std::string> mains;
  for (const auto& [path, variants] : readCompileDatabase(program.folder / database)) {
    const fs::path source = path.lexically_relative(program.folder);
    if (!llvm::is_contained(program.settings.sources, source))
      continue;
    const std::string object = output / fmt::format("{}.o", sources.size());
    sources.push_back(source);
    rules +=
        rule(object, {}, compileCommand(source, variants.front(), program.folder, isPort), isPort);
    llvm::append_range(includeFlags, preprocessorFlags(variants.front(), program.folder));
    for (const std::string& option : variants.front().compileOptions)
      if (option == "-fopenmp" || (isPort && option == "-fgpu-rdc"))
        linkFlags.push_back(isPort ? option : "-Xcompiler=" + option);
    if (!definesMain(path)) {
      shared.push_back(object);
      continue;
    }
    std::string name = source.stem();
    std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
    mains[mains.contains(name) ? fmt::format("{}-{}", name, sources.size()) : name] = object;
  }

  const SourceTree tree = scanSources(program.folder, sources, includeFlags);
  for (const std::string& flag : libraryFlags(tree, Vendor::nvidia))
    for (const nvcc::VendorLibrary& library : nvcc::vendorLibraries())
      if (nvcc::matchesAny(library.cudaNames, flag.substr(2)) && !library.hipName.empty())
        linkFlags.push_back(isPort ? "-l" + std::string(library.hipName) : flag);
  Command all = shared;
  for (const auto& [name, object] : mains) {
    const Command objects = joined({{object}, shared});
    rules += rule(all.emplace_back(output / name), objects,
                  joined({{isPort ? "hipcc" : "nvcc"}, objects, linkFlags}), isPort);
  }
  return fmt::format("mkdir -p {} && make -k -j$JOBS -f - <<'END'\nall: {}\n{}END\n",
                     shellWord(output.native()), llvm::join(all, " "), rules);
}

} // namespace hipwright::verify

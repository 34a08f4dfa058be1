#include "verify/build/build_flags.h"

#include "toolkit/nvcc/command_line.h"
#include "toolkit/nvcc/switches.h"
#include "toolkit/nvcc/toolkit.h"
#include "toolkit/nvcc/vendor_libraries.h"
#include "verify/gpu/resources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using llvm::StringRef;
using nvcc::Action;
using nvcc::itemsOf;

/// A flag of the table may be two words, and a value with a space in it is one.
Command clangWords(const nvcc::Flag& flag, std::string_view value) {
  Command words;
  for (const auto& [form, filled] : llvm::zip_equal(flag.row->hip, flag.hipFlags(value))) {
    const auto [name, rest] = StringRef(filled).split(' ');
    llvm::append_range(words, StringRef(form).contains(' ') ? Command{name.str(), rest.str()}
                                                            : Command{filled});
  }
  return words;
}

Command linkFlagsForClang(StringRef names) {
  Command flags;
  for (const std::string& name : itemsOf(names)) {
    const nvcc::Library* library = nvcc::findLibrary(name);
    if (!library || library->action == Action::report)
      flags.push_back("-l" + name);
    else if (!library->hip.empty() && library->hip != "amdhip64")
      flags.push_back("-l" + std::string(library->hip));
  }
  return flags;
}

Command hostFlagsForClang(StringRef list) {
  Command flags;
  for (const std::string& word : itemsOf(list)) {
    const auto flag = nvcc::readCommandLine({&word, 1}).front().flag;
    llvm::append_range(flags, flag && flag->row->action == Action::hostOnly
                                  ? clangWords(*flag, flag->value)
                                  : Command{word});
  }
  return flags;
}

Command forClang(const nvcc::Flag& flag, nvcc::Role role, const Command& words) {
  const nvcc::FlagRow& row = *flag.row;
  // nvcc takes no host compiler's flag bare, so that one is from `hip-flags`, and is Clang's.
  if (row.action == Action::report || row.action == Action::hostOnly)
    return words;
  if (row.action == Action::host)
    return hostFlagsForClang(flag.value);
  if (role == nvcc::Role::library)
    return linkFlagsForClang(flag.value);
  if (row.reads == nvcc::Reads::define || row.reads == nvcc::Reads::undefine)
    return nvcc::hipDefinitions(
        llvm::join(llvm::split(flag.hipFlags(flag.value).front(), "\\,"), ","));
  Command flags;
  if (role == nvcc::Role::linker)
    for (const std::string& item : itemsOf(flag.value))
      llvm::append_range(flags, clangWords(flag, item));
  else if (row.reads != nvcc::Reads::language)
    flags = clangWords(flag, flag.value);
  // The builder chooses the steps and their files.
  std::erase_if(flags,
                [](const std::string& word) { return word == "-c" || word == "-save-temps"; });
  return flags;
}

/// hipcc links with it, and GCC's before 13 cannot convert to bfloat16.
bool hasCompilerRuntime() {
  static const bool isThere = [] {
    const std::optional<fs::path> clang = findClang();
    if (!clang)
      return false;
    const ProcessResult answer =
        runProcess({*clang, "--rtlib=compiler-rt", "-print-libgcc-file-name"});
    return fs::exists(llvm::StringRef(answer.out).trim().str());
  }();
  return isThere;
}

} // namespace

Command compilerFlags(const SourceTree& tree, Vendor vendor) {
  Command result;
  // What nvcc and hipcc do to device code when they are not told.
  if (llvm::none_of(tree.flags, [](const std::string& flag) { return flag.starts_with("-O"); }))
    result.emplace_back("-O3");
  for (const auto& [own, flag, role] : nvcc::readCommandLine(tree.flags)) {
    const Command words(own.begin(), own.end());
    if (!flag || flag->row->action != Action::architecture)
      llvm::append_range(result,
                         flag && vendor == Vendor::amd ? forClang(*flag, role, words) : words);
  }
  return result;
}

Command libraryFlags(const SourceTree& tree, Vendor vendor) {
  const bool isNvidia = vendor == Vendor::nvidia;
  Command flags;
  for (const nvcc::VendorLibrary& library : nvcc::vendorLibraries())
    if (tree.includes(isNvidia ? library.cudaHeaders : library.hipHeaders))
      flags.push_back("-l" + std::string(isNvidia ? library.cudaNames.front() : library.hipName));
  // nvcc links the runtime by itself, but not the driver.
  if (isNvidia && tree.includes("^cuda\\.h"))
    flags.emplace_back("-lcuda");
  return flags;
}

Command cudaLibraryFlagsOfPort(const SourceTree& tree) {
  // HIP's runtime header holds the driver's functions too.
  Command flags = {"-lcuda"};
  for (const nvcc::VendorLibrary& library : nvcc::vendorLibraries())
    if (!library.cudaHeaders.empty() &&
        (tree.includes(library.hipHeaders) || tree.includes(library.cudaHeaders)))
      flags.push_back("-l" + std::string(library.cudaNames.front()));
  return flags;
}

Command nvccFlagsFor(const Target& target, const CudaToolkit& cuda) {
  Command flags = gpu::resourceFlags(Vendor::nvidia);
  // The stubs stand in for the driver's library on a machine with no GPU.
  flags.insert(flags.end(),
               {"-L" + cuda.libraries().string(), "-L" + (cuda.libraries() / "stubs").string()});
  // The probe cannot get between a program and a static runtime.
  if (target.mode == Mode::gpu)
    return joined({flags, {"-cudart=shared"}, runPathFlags(cuda.libraries())});
  return flags;
}

Command amdCompilerFor(const Target& target, const Kits& kits) {
  const RocmKit& rocm = *kits.rocm;
  Command flags = hipCompileFlags(rocm, target.architecture);
  // The executor reads the bitcode of no other Clang.
  if (target.mode == Mode::cpu)
    return joined({{*kits.clang, "-Wno-unused-command-line-argument"},
                   flags,
                   kits.deviceLibraries.value_or(Command())});
  // ROCm's own compiler defines what its headers read.
  if (!rocm.compiler.empty())
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-D__AMDGCN"); });
  else
    llvm::append_range(flags, kits.deviceLibraries.value_or(Command()));
  // One list of flags serves the compiler and the linker, and each ignores the other's.
  return joined(
      {{rocm.compiler.empty() ? *kits.clang : rocm.compiler, "-Wno-unused-command-line-argument"},
       flags,
       gpu::resourceFlags(Vendor::amd)});
}

Command amdLinkFlags(const RocmKit& rocm) {
  Command flags = hipLinkFlags(rocm);
  // ROCm's own compiler knows its linker.
  if (!rocm.compiler.empty())
    std::erase(flags, "-fuse-ld=lld");
  else if (hasCompilerRuntime())
    llvm::append_range(flags, Command{"--rtlib=compiler-rt", "-unwindlib=libgcc"});
  return joined({flags, runPathFlags(rocm.libraries)});
}

Command joined(std::initializer_list<Command> parts) {
  Command command;
  for (const Command& part : parts)
    llvm::append_range(command, part);
  return command;
}

} // namespace hipwright::verify

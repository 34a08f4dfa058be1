#include "port/buildfiles/make/make_port.h"

#include "port/buildfiles/flag_translation.h"
#include "port/buildfiles/vendors/both_vendors.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::builds {
namespace {

struct Definition {
  std::string_view use;
  std::string lines;
};

/// One that is used by another comes first.
std::vector<Definition> definitions(const std::string& architectureVariable) {
  const std::string chosen =
      architectureVariable.empty() ? "" : fmt::format(" $(filter gfx%,{})", architectureVariable);
  return {
      {hip::compiler, "HIPCC ?= hipcc\n"},
      {hip::compilerPath, "HIPCC_PATH := $(or $(shell command -v $(HIPCC)),$(HIPCC))\n"},
      {hip::root, "ROCM_PATH ?= $(firstword $(wildcard /opt/rocm) /usr)\n"},
      {hip::architectures,
       "# Such as gfx90a gfx1100. With none, hipcc builds for the GPUs in this machine.\n"
       "HIP_ARCHITECTURES ?=" +
           chosen +
           "\n"
           "# nvcc lets device code read memory as another type, and convert a float that does not "
           "fit.\n"
           "HIP_ARCH_FLAGS = $(addprefix --offload-arch=,$(HIP_ARCHITECTURES)) -Xarch_device "
           "-fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow\n"},
      {hip::includes, "HIP_INCLUDE_FLAGS = -I$(ROCM_PATH)/include -D__HIP_PLATFORM_AMD__\n"},
      {hip::cFlags,
       "# Clang refuses old C that GCC only warns of.\n"
       "HIP_C_FLAGS = -Wno-error=implicit-function-declaration -Wno-error=implicit-int \\\n"
       "  -Wno-error=int-conversion -Wno-error=incompatible-pointer-types "
       "-Wno-error=return-type\n"},
      {"$(call hip_host_flags,",
       "# Keeps the host's floating-point flags away from device code, as nvcc does.\n"
       "hip_comma := ,\n"
       "hip_host_only := " +
           llvm::join(hostOnlyFlags("%"), " ") +
           "\n"
           "hip_host_flags = $(foreach flag,$(patsubst -Ofast,-O3 -ffast-math,"
           "$(subst $(hip_comma), ,$1)),\\\n"
           "  $(if $(filter $(hip_host_only),$(flag)),-Xarch_host) $(flag))\n"},
      {"$(call hip_inputs,",
       "# Gives each input its language; hipcc would read all that follow a source as source.\n"
       "# It also leaves the GPUs out unless the last -x that it knows is hip.\n"
       "hip_inputs = $(foreach input,$1,$(if $(filter -%,$(input)),,-x hip --language=$(or \\\n"
       "  $(if $(filter .cu .hip,$(suffix $(input))),hip),$(if $(filter %.c,$(input)),c),\\\n"
       "  $(if $(filter %.cpp %.cc %.cxx,$(input)),c++),none)) $(input))\n"},
  };
}

/// Whether this file makes nvcc the value of one of Make's own variables.
bool setsToNvcc(const Makefile& makefile, const MakeScope& scope, std::string_view variable) {
  const auto setsIt = [&](const MakeStatement& statement) {
    return statement.kind == MakeStatement::Kind::assignment && statement.name.text == variable;
  };
  return llvm::any_of(makefile.statements, setsIt) &&
         llvm::any_of(scope.values.words(fmt::format("$({})", variable)), nvcc::isNvcc);
}

/// For those that use nvcc, and that no rule of the project replaces.
std::string builtInRules(const Makefile& makefile, const MakeScope& scope) {
  const auto hasCommand = [&](auto&& isIt) { return llvm::any_of(scope.commands, isIt); };
  const auto compiles = [&](std::string_view sources) {
    return hasCommand([&](const CompilerCommand& command) { return command.has(sources); });
  };
  std::string lines;
  if (setsToNvcc(makefile, scope, "CXX") && !compiles("*.cpp *.cc"))
    lines += "COMPILE.cc = $(CXX) -x c++ $(HIP_INCLUDE_FLAGS) $(CXXFLAGS) $(CPPFLAGS) "
             "$(TARGET_ARCH) -c\n";
  if (setsToNvcc(makefile, scope, "CC") && !compiles("*.c"))
    lines += "COMPILE.c = $(CC) -x c $(HIP_INCLUDE_FLAGS) $(HIP_C_FLAGS) $(CFLAGS) $(CPPFLAGS) "
             "$(TARGET_ARCH) -std=gnu17 -c\n";
  const bool isRelocatable = hasCommand(
      [](const CompilerCommand& command) { return command.has("-dc --device-c -rdc*"); });
  if (setsToNvcc(makefile, scope, "CC") && isRelocatable &&
      !hasCommand(std::mem_fn(&CompilerCommand::links)))
    lines += "LINK.o = $(CC) -fgpu-rdc $(HIP_ARCH_FLAGS) $(LDFLAGS) $(TARGET_ARCH)\n";
  return lines.empty()
             ? ""
             : "# For Make's built-in rules, whose inputs hipcc would take for HIP.\n" + lines;
}

void addDefinitions(const Makefile& makefile, const MakeScope& scope,
                    const std::string& architectureVariable) {
  BuildFile& file = *makefile.file;
  const std::string used = file.takeAddedText();
  std::string preamble = builtInRules(makefile, scope);
  const std::vector<Definition> all = definitions(architectureVariable);
  for (const Definition& definition : llvm::reverse(all))
    if (contains(used + preamble, definition.use))
      preamble.insert(0, definition.lines);
  if (!preamble.empty())
    file.insertLines(makePreambleOffset(file.source),
                     "# HIP, added by hipwright.\n" + preamble + "\n");
}

} // namespace

bool leavesCompilerToUser(const Makefile& makefile) {
  const MakeScope scope(makefile);
  const auto compilesCuda = [](const CompilerCommand& command) { return command.has("*.cu"); };
  return llvm::none_of(scope.commands, std::mem_fn(&CompilerCommand::mayBeNvcc)) &&
         !contains(llvm::StringRef(makefile.file->source.text()).lower(), "hip") &&
         llvm::any_of(scope.commands, [&](const CompilerCommand& command) {
           return command.makefile == &makefile && compilesCuda(command) &&
                  command.words.front().text.starts_with('$');
         });
}

void portMakefile(const Makefile& makefile) {
  const MakeScope scope(makefile);
  if (!scope.concernsCuda)
    return;
  portMakeCommands(makefile, scope);
  addDefinitions(makefile, scope, portMakeWords(makefile, scope));
}

} // namespace hipwright::builds

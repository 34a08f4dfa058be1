// Sources and device links are the executor's. The real nvcc then drives the host's link, or makes
// the archive, since it knows best what its flags mean for those.
#include "core/error.h"
#include "core/path_lookup.h"
#include "executor/nvidia/nvcc_flags.h"
#include "executor/steps/link_flags.h"
#include "toolkit/nvcc/command_line.h"
#include "verify/build/build_flags.h"
#include "verify/build/stand_ins/call.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hipwright::verify::stand_ins {
namespace {

enum class Step { link, compile, deviceLink, archive, module, other };

std::optional<Step> stepOf(llvm::StringRef flag) {
  return llvm::StringSwitch<std::optional<Step>>(flag)
      .Cases({"-link", "--link"}, Step::link)
      .Cases({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w"}, Step::compile)
      .Cases({"-dlink", "--device-link"}, Step::deviceLink)
      .Cases({"-lib", "--lib"}, Step::archive)
      .Cases({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin"}, Step::module)
      .Cases({"-E", "--preprocess", "-M", "--generate-dependencies", "-MM",
              "--generate-nonsystem-dependencies", "-cuda", "--cuda", "-optix-ir", "--optix-ir",
              "-ltoir", "--ltoir", "-dryrun", "--dryrun", "-V", "--version", "-h", "--help"},
             Step::other)
      .Default(std::nullopt);
}

Command withOptionsFiles(const Command& words, unsigned depth = 0) {
  constexpr unsigned deepest = 16;
  Command all;
  for (const auto& [own, flag, role] : nvcc::readCommandLine(words)) {
    if (!flag || flag->row->reads != nvcc::Reads::file || depth == deepest) {
      llvm::append_range(all, own);
      continue;
    }
    for (const llvm::StringRef file : llvm::split(flag->value, ','))
      llvm::append_range(all, withOptionsFiles(wordsInFile(file.str()), depth + 1));
  }
  return all;
}

struct NvccCall {
  explicit NvccCall(const Command& words) {
    for (const nvcc::Argument& argument : nvcc::readCommandLine(words))
      read(argument);
  }

  bool isSource(const fs::path& input) const {
    return llvm::is_contained({".cu", ".c", ".cc", ".cpp", ".cxx"}, input.extension()) ||
           (!language.empty() && !executor::isLinkerInput(input.native()));
  }

  fs::path outputFor(const fs::path& source, const std::string& extension) const {
    return output.empty() ? outputFolder / source.filename().replace_extension(extension) : output;
  }

  Step step = Step::link;
  Command withoutRule; ///< All the words but those for `rule`.
  Command withoutGpus; ///< All the words but those that choose one.
  Command flags;       ///< Less the step, the language and the files too.
  Command language;
  Command inputs;
  fs::path output;
  fs::path outputFolder;
  std::string moduleEnding;
  DependencyRule rule;
  bool linksDeviceCode = true;

private:
  void read(const nvcc::Argument& argument) {
    const auto& [words, flag, role] = argument;
    const std::string_view name = flag ? flag->name : std::string_view(words[0]);
    const std::string_view value = flag ? flag->value : "";
    if (!DependencyRule().read(name, value))
      llvm::append_range(withoutRule, words);
    if (flag && flag->row->action == nvcc::Action::architecture)
      return;
    llvm::append_range(withoutGpus, words);
    if (const auto asked = stepOf(name)) {
      // With -dlink, a compile or an archive is still a device link.
      if (step != Step::other && (step != Step::deviceLink || asked == Step::other))
        step = *asked;
      if (asked == Step::module)
        moduleEnding = llvm::StringRef(name).ltrim('-');
      if (role == nvcc::Role::rdc)
        flags.emplace_back("-rdc=true");
    } else if (name == "-o" || name == "--output-file") {
      output = value;
    } else if (name == "-odir" || name == "--output-directory") {
      outputFolder = value;
    } else if (name == "-nodlink" || name == "--no-device-link") {
      linksDeviceCode = false;
    } else if (name == "-x" || name == "--x") {
      language = {"-x", std::string(value)};
    } else if (!name.starts_with('-')) {
      inputs.push_back(words[0]);
    } else if (!rule.read(name, value)) {
      llvm::append_range(flags, words);
    }
  }
};

Command without(Command flags, std::initializer_list<std::string_view> unwanted) {
  std::erase_if(flags, [&](const std::string& flag) { return llvm::is_contained(unwanted, flag); });
  return flags;
}

/// With no device code left, these flags would only get in the way.
Command hostLinkFlags(const Command& flags) {
  Command kept = {"-nodlink"};
  for (const auto& [words, flag, role] : nvcc::readCommandLine(flags))
    if (role != nvcc::Role::replaced && role != nvcc::Role::rdc)
      llvm::append_range(kept, words);
  return kept;
}

void compileAsAsked(const Call& call, const NvccCall& nvcc) {
  if (nvcc.step != Step::compile || nvcc.inputs.size() != 1)
    call.passOn(call.words());
  const fs::path object = nvcc.outputFor(nvcc.inputs[0], ".o");
  const executor::CompiledUnit unit = executor::runCompilerOnce(
      executor::Compiler::nvcc, joined({{call.tool()}, nvcc.withoutRule}), nvcc.inputs[0], object);
  call.check(unit.result);
  nvcc.rule.write(object, unit.filesRead);
}

} // namespace

void standInForNvcc(const Call& call) {
  const executor::CpuTarget& target = call.setup().target;
  const NvccCall nvcc(withOptionsFiles(call.words()));
  if (call.setup().isForGpu)
    return compileAsAsked(call, nvcc);
  if (llvm::none_of(nvcc.inputs, [](const std::string& input) { return isPresent(input); }))
    call.passOn(nvcc.withoutGpus);
  if (target.isAmd())
    call.check({executor::BuildStatus::failed,
                fmt::format("error: the port's build still gives {} to nvcc\n", nvcc.inputs[0])});

  // This toolkit may have dropped the GPUs that the project names.
  const Command realWords = joined({nvcc.withoutGpus, {"-arch=" + target.architecture}});
  const Command compileFlags =
      joined({without(nvcc.flags, {"-shared", "--shared", "-run", "--run"}), nvcc.language});
  if (nvcc.step == Step::other)
    call.passOn(realWords);
  if (nvcc.step == Step::module)
    return call.compileModule(
        {nvcc.inputs[0], compileFlags, nvcc.outputFor(nvcc.inputs[0], nvcc.moduleEnding)});
  if (nvcc.step == Step::compile && !nvcc.output.empty() &&
      llvm::count_if(nvcc.inputs, [&](const auto& input) { return nvcc.isSource(input); }) > 1)
    throw Error("nvcc cannot compile several sources into the one file '{}'", nvcc.output.string());

  Command objects = nvcc.inputs;
  for (auto&& [index, input] : llvm::enumerate(objects)) {
    if (!nvcc.isSource(input))
      continue;
    const bool isKept = nvcc.step == Step::compile;
    const fs::path object =
        isKept ? nvcc.outputFor(input, ".o") : call.intermediate(fmt::format("{}.o", index));
    call.compile({input, compileFlags, object}, isKept ? nvcc.rule : DependencyRule());
    input = object;
  }
  if (nvcc.step == Step::compile)
    return;

  const Command linked = joined({objects, nvidia::sortNvccFlags(nvcc.flags).link});
  if (nvcc.step == Step::deviceLink)
    return call.linkDeviceCode(linked, nvcc.outputFor("a_dlink", ".o"));
  if (nvcc.step == Step::link && nvcc.linksDeviceCode)
    call.linkDeviceCode(linked, *objects.insert(objects.begin(), call.intermediate("device.o")));
  const bool isArchive = nvcc.step == Step::archive;
  call.passOn(joined({objects,
                      hostLinkFlags(nvcc.flags),
                      isArchive ? Command{"-lib"} : Command(),
                      {"-o", nvcc.outputFor("a", isArchive ? ".a" : ".out")}}),
              true);
}

} // namespace hipwright::verify::stand_ins

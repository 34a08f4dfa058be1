// Clang's HIP sources and device links are the executor's. Host code is the real compiler's.
#include "core/error.h"
#include "executor/steps/link_flags.h"
#include "verify/build/build_flags.h"
#include "verify/build/stand_ins/call.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hipwright::verify::stand_ins {
namespace {

using llvm::StringRef;

bool takesValue(StringRef flag) {
  return flag.starts_with("-X") ||
         llvm::is_contained({"-o",         "-x",       "--language",  "-I",      "-D",
                             "-U",         "-L",       "-l",          "-B",      "-T",
                             "-e",         "-u",       "-z",          "-MF",     "-MT",
                             "-MQ",        "-include", "-imacros",    "-iquote", "-isystem",
                             "-idirafter", "-rpath",   "-isysroot",   "-mllvm",  "--sysroot",
                             "-target",    "--param",  "-include-pch"},
                            flag);
}

bool startsWithAny(StringRef word, std::initializer_list<StringRef> starts) {
  return llvm::any_of(starts, [&](StringRef start) { return word.starts_with(start); });
}

/// A flag with its value, or an input.
struct Argument {
  Command words;
  bool isInput = false;
  std::string language; ///< An input's. Empty for the linker's.
  /// By -x. Otherwise the compiler's name has a say: c++ takes a .c file for C++.
  bool isLanguageGiven = false;
};

std::string languageOf(const fs::path& input) {
  return llvm::StringSwitch<const char*>(input.extension().native())
      .Case(".hip", "hip")
      .Case(".cu", "cuda")
      .Case(".c", "c")
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, "c++")
      .Default("");
}

struct CompilerCall {
  explicit CompilerCall(const Command& words) {
    for (size_t at = 0; at < words.size(); ++at) {
      const StringRef word = words[at];
      if (takesValue(word) && at + 1 < words.size()) {
        ++at;
        read({word.str(), words[at]}, word, words[at]);
      } else if (startsWithAny(word, {"-MF", "-MT", "-MQ"})) {
        read({word.str()}, word.take_front(3), word.drop_front(3));
      } else if (startsWithAny(word, {"-o", "-x"})) {
        read({word.str()}, word.take_front(2), word.drop_front(2));
      } else {
        read({word.str()}, word.split('=').first, word.split('=').second);
      }
    }
  }

  bool has(std::initializer_list<StringRef> names) const {
    return llvm::any_of(arguments, [&](const Argument& argument) {
      return llvm::is_contained(names, argument.words[0]);
    });
  }

  std::vector<Argument> inputs() const {
    std::vector<Argument> found;
    std::ranges::copy_if(arguments, std::back_inserter(found), &Argument::isInput);
    return found;
  }

  fs::path objectFor(const Argument& source) const {
    return output.empty() ? fs::path(source.words[0]).filename().replace_extension(".o") : output;
  }

  std::vector<Argument> arguments; ///< Less the output, the languages and the dependency flags.
  Command flags;                   ///< Less the inputs too.
  fs::path output;
  DependencyRule rule;

private:
  void read(Command words, StringRef name, StringRef value) {
    if (name == "-o") {
      output = value.str();
    } else if (name == "-x" || name == "--language") {
      language_ = value == "none" ? "" : value;
    } else if (!words[0].starts_with('-') || words[0] == "-") {
      arguments.push_back(
          {words, true, language_.empty() ? languageOf(words[0]) : language_, !language_.empty()});
    } else if (!rule.read(name, value)) {
      llvm::append_range(flags, words);
      arguments.push_back({std::move(words)});
    }
  }

  std::string language_;
};

bool choosesGpu(StringRef flag) {
  return startsWithAny(flag, {"--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="});
}

void compileAsAsked(const Call& call, const CompilerCall& compiler, const Argument& source,
                    bool isClang) {
  if (llvm::any_of(compiler.flags, [](StringRef flag) { return flag.starts_with("-Wp,-M"); }))
    call.passOn(call.words());
  const fs::path object = compiler.objectFor(source);
  // On the CPU, faults in host code are reported by their lines too.
  Command words =
      joined({{call.tool()}, call.setup().isForGpu ? Command() : Command{"-g1"}, compiler.flags});
  if (call.setup().target.code.checksHost && !isClang)
    llvm::append_range(words, executor::hostCheckFlags);
  if (source.isLanguageGiven)
    words.insert(words.end(), {"-x", source.language});
  words.insert(words.end(), {source.words[0], "-o", object});
  const executor::CompiledUnit unit =
      executor::runCompilerOnce(isClang ? executor::Compiler::clang : executor::Compiler::gcc,
                                words, source.words[0], object);
  call.check(unit.result);
  compiler.rule.write(object, unit.filesRead);
}

Command hipFlags(const Call& call, const CompilerCall& compiler) {
  Command flags = compiler.flags;
  std::erase_if(flags, [](StringRef flag) {
    return flag == "-c" || choosesGpu(flag) || startsWithAny(flag, {"-save-temps", "--save-temps"});
  });
  const Command& libraries = call.setup().deviceLibraries;
  return std::ranges::search(flags, libraries).empty() ? joined({flags, libraries}) : flags;
}

void link(const Call& call, const CompilerCall& compiler) {
  Command words = {"-Wno-unused-command-line-argument"};
  for (const auto& [index, argument] : llvm::enumerate(compiler.arguments)) {
    const std::string& first = argument.words[0];
    if (argument.language == "hip") {
      words.push_back(call.intermediate(fmt::format("{}.o", index)));
      call.compile({first, hipFlags(call, compiler), words.back()}, {});
    } else if (argument.isLanguageGiven) {
      words.insert(words.end(), {"-x", argument.language, first, "-x", "none"});
    } else if (first != "--hip-link" && first != "-fgpu-rdc" && !choosesGpu(first)) {
      llvm::append_range(words, argument.words);
    }
  }
  if (compiler.has({"-fgpu-rdc"})) {
    call.linkDeviceCode(words, call.intermediate("device.o"));
    words.insert(words.begin(), call.intermediate("device.o"));
  }
  call.passOn(joined({words, {"-o", compiler.output.empty() ? "a.out" : compiler.output}}), true);
}

} // namespace

void standInForCompiler(const Call& call, bool isClang) {
  const CompilerCall compiler(withResponseFiles(call.words()));
  const std::vector<Argument> inputs = compiler.inputs();
  if (inputs.empty() || compiler.output.native().starts_with("/dev/") ||
      compiler.has({"-E", "-S", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-###", "-"}))
    call.passOn(call.words());
  if (call.setup().isForGpu) {
    if (!compiler.has({"-c"}) || inputs.size() != 1 || compiler.output.empty() ||
        !llvm::is_contained({"c", "c++", "hip"}, inputs[0].language))
      call.passOn(call.words());
    return compileAsAsked(call, compiler, inputs[0], isClang);
  }
  const auto hasLanguage = [&](const char* language) {
    return isClang && std::ranges::count(inputs, language, &Argument::language) > 0;
  };
  const bool isAmd = call.setup().target.isAmd();
  if (hasLanguage("cuda") && !isAmd)
    call.check({executor::BuildStatus::unsupported, "", "CUDA that is compiled by Clang"});
  if (hasLanguage(isAmd ? "cuda" : "hip"))
    call.check({executor::BuildStatus::failed,
                fmt::format("error: the build has Clang compile {} for the other vendor's GPUs\n",
                            inputs[0].words[0])});

  if (hasLanguage("hip") && compiler.has({"--cuda-device-only", "--offload-device-only"}))
    return call.compileModule({inputs[0].words[0], hipFlags(call, compiler), compiler.output});
  if (!compiler.has({"-c"})) {
    if (hasLanguage("hip") || (isAmd && compiler.has({"--hip-link", "-fgpu-rdc"})))
      link(call, compiler);
    call.passOn(call.words(), true);
  }
  if (!hasLanguage("hip") && llvm::any_of(inputs, [](const Argument& input) {
        return input.language != "c" && input.language != "c++";
      }))
    call.passOn(call.words());
  for (const Argument& input : inputs)
    if (input.language == "hip")
      call.compile({input.words[0], hipFlags(call, compiler), compiler.objectFor(input)},
                   compiler.rule);
    else if (!input.language.empty())
      compileAsAsked(call, compiler, input, isClang);
}

} // namespace hipwright::verify::stand_ins

#include "port/buildfiles/cmake/cmake_port.h"
#include "port/buildfiles/flag_translation.h"
#include "port/parse/builtin/builtin_headers.h"
#include "toolkit/nvcc/switches.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hipwright::builds {
namespace {

/// Those of the CUDA language and of FindCUDAToolkit.
std::string portedVariable(llvm::StringRef name) {
  if (isOneOf(name, "CMAKE_CUDA_FLAGS* CMAKE_CUDA_STANDARD CMAKE_CUDA_STANDARD_REQUIRED "
                    "CMAKE_CUDA_EXTENSIONS "
                    "CMAKE_CUDA_COMPILER CMAKE_CUDA_COMPILER_LAUNCHER CMAKE_CUDA_COMPILER_LOADED "
                    "CMAKE_CUDA_COMPILER_WORKS CMAKE_CUDA_VISIBILITY_PRESET CMAKE_CUDA_IMPLICIT_* "
                    "CMAKE_CUDA_COMPILE_FEATURES"))
    return "CMAKE_HIP" + name.substr(10).str();
  if (llvm::StringRef part = name; part.consume_front("CUDAToolkit_VERSION"))
    return "HIPWRIGHT_CUDA_VERSION" + part.str();
  return llvm::StringSwitch<std::string>(name)
      .Case("CMAKE_CUDA_COMPILER_VERSION", "HIPWRIGHT_CUDA_VERSION")
      .Case("CMAKE_CUDA_COMPILER_ID", "HIPWRIGHT_CUDA_COMPILER_ID")
      .Case("CMAKE_CUDA_SEPARABLE_COMPILATION", "HIPWRIGHT_SEPARABLE_COMPILATION")
      .Case("CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES", "HIPWRIGHT_ROCM_INCLUDE_DIR")
      .Case("CUDAToolkit_FOUND", "hip_FOUND")
      .Cases({"CUDAToolkit_INCLUDE_DIRS", "CUDAToolkit_INCLUDE_DIR"}, "hip_INCLUDE_DIRS")
      .Case("CUDAToolkit_LIBRARY_DIR", "hip_LIB_INSTALL_DIR")
      .Case("CUDAToolkit_BIN_DIR", "hip_BIN_INSTALL_DIR")
      .Case("CUDAToolkit_NVCC_EXECUTABLE", "CMAKE_HIP_COMPILER")
      .Cases({"CUDAToolkit_ROOT", "CUDAToolkit_ROOT_DIR", "CUDAToolkit_TARGET_DIR",
              "CUDAToolkit_LIBRARY_ROOT", "CMAKE_CUDA_COMPILER_TOOLKIT_ROOT"},
             "HIPWRIGHT_ROCM_ROOT")
      .Case("Thrust_FOUND", "rocthrust_FOUND")
      .Case("CUB_FOUND", "hipcub_FOUND")
      .Default("");
}

std::string portedFindCudaVariable(llvm::StringRef name) {
  if (llvm::StringRef part = name; part.consume_front("CUDA_NVCC_FLAGS"))
    return "HIPWRIGHT_HIP_FLAGS" + part.str();
  if (isOneOf(name, "CUDA_VERSION CUDA_VERSION_MAJOR CUDA_VERSION_MINOR"))
    return "HIPWRIGHT_" + name.str();
  return llvm::StringSwitch<std::string>(name)
      .Case("CUDA_VERSION_STRING", "HIPWRIGHT_CUDA_VERSION")
      .Case("CUDA_FOUND", "hip_FOUND")
      .Cases({"CUDA_INCLUDE_DIRS", "CUDA_TOOLKIT_INCLUDE"}, "hip_INCLUDE_DIRS")
      .Cases({"CUDA_TOOLKIT_ROOT_DIR", "CUDA_TOOLKIT_TARGET_DIR"}, "HIPWRIGHT_ROCM_ROOT")
      .Case("CUDA_NVCC_EXECUTABLE", "CMAKE_HIP_COMPILER")
      .Case("CUDA_SEPARABLE_COMPILATION", "HIPWRIGHT_SEPARABLE_COMPILATION")
      .Case("CUDA_PROPAGATE_HOST_FLAGS", "HIPWRIGHT_PROPAGATE_HOST_FLAGS")
      .Default("");
}

std::string portedVariable(const CMakeProject& project, std::string_view name) {
  std::string ported = portedVariable(name);
  if (ported.empty() && project.usesFindCuda())
    ported = portedFindCudaVariable(name);
  // These come from the project's own FindNCCL or FindCUDNN, which the port no longer calls.
  if (ported.empty() && !project.sets(name))
    ported = llvm::StringSwitch<std::string>(name)
                 .Case("NCCL_FOUND", "rccl_FOUND")
                 .Case("CUDNN_FOUND", "miopen_FOUND")
                 .Cases({"NCCL_INCLUDE_DIRS", "NCCL_INCLUDE_DIR", "CUDNN_INCLUDE_DIRS",
                         "CUDNN_INCLUDE_DIR"},
                        "HIPWRIGHT_ROCM_INCLUDE_DIR")
                 .Default("");
  return ported;
}

/// The library that a variable such as CUDA_cublas_LIBRARY holds.
const nvcc::Library* libraryInVariable(const CMakeProject& project, llvm::StringRef name) {
  const std::string whole = name.str();
  if (!name.consume_back("_LIBRARIES") && !name.consume_back("_LIBRARY"))
    return nullptr;
  const bool isFindCudas = name.consume_front("CUDA_") || name == "CUDA";
  if (isFindCudas ? !project.usesFindCuda()
                  : (name != "NCCL" && name != "CUDNN") || project.sets(whole))
    return nullptr;
  const nvcc::Library* library = nvcc::findLibrary(name);
  return library ? library : nvcc::findLibrary(name.lower());
}

class NamePorter {
public:
  explicit NamePorter(CommandPort& port) : port_(port), command_(port.command), file_(port.file) {}

  void port() {
    const std::optional<CMakeAssignment> assignment = assignmentOf(command_);
    // Projects have helpers of their own, such as register_link_library().
    const bool takesLibraries =
        (contains(command_.name, "link") && contains(command_.name, "lib")) ||
        (assignment && port_.project.holdsLibraries(command_[assignment->variable]));
    std::set<std::string> linked;
    std::vector<Word> words;
    std::vector<WordChange> changes;
    for (size_t at = 0; at < command_.arguments.size(); ++at) {
      const CMakeArgument& argument = command_.arguments[at];
      words.push_back(argument.whole);
      changes.emplace_back();
      if (argument.isBracket())
        continue;
      const bool isLibrary =
          takesLibraries && (at > 0 || (!assignment && !isOneOf(command_.name, "target_*")));
      // The runtime and the driver are one target in HIP.
      if (llvm::is_contained({"PRIVATE", "PUBLIC", "INTERFACE"}, command_[at]))
        linked.clear();
      else if (isLibrary && isRepeat(argument.inside.text, linked))
        changes.back().emplace();
      if (changes.back())
        continue;
      portWholeName(at);
      portSwitches(at);
      portText(argument.inside, isLibrary);
    }
    applyChanges(words, changes, "", file_);
  }

private:
  bool isRepeat(llvm::StringRef item, std::set<std::string>& linked) const {
    const nvcc::Library* library = item.consume_front("CUDA::") ? nvcc::findLibrary(item) : nullptr;
    return library && !library->target.empty() && !linked.emplace(library->target).second;
  }

  void replaceVariable(const Word& name) {
    const std::string ported = portedVariable(port_.project, name.text);
    if (ported.empty())
      return;
    file_.replace(name, ported);
    if (ported.starts_with("HIPWRIGHT_CUDA_VERSION"))
      reportVersion(name);
  }

  void reportVersion(const Word& place) {
    file_.report("toolkit-version", Severity::note, place.begin,
                 "tests of CUDA's version now read HIPWRIGHT_CUDA_VERSION, which is " +
                     assumedRelease.text(),
                 "To take other branches, set it: cmake -DHIPWRIGHT_CUDA_VERSION=11.8.");
  }

  /// The toolkit's macros that a build defines, such as __CUDA_NO_HALF_OPERATORS__.
  void portSwitches(size_t at) {
    const CMakeArgument& argument = command_.arguments[at];
    const bool takesBareNames = contains(command_.name, "definitions") ||
                                contains(command_.name, "_propert") ||
                                (assignmentOf(command_) && at >= assignmentOf(command_)->begin);
    llvm::SmallVector<llvm::StringRef> items;
    llvm::SplitString(argument.inside.text, items, " \t\r\n;:>,\"");
    for (const llvm::StringRef item : items) {
      const bool isBare = !item.starts_with("-");
      std::vector<std::string> equivalents =
          nvcc::hipDefinitions((isBare ? "-D" : "") + item.str());
      for (std::string& equivalent : equivalents)
        equivalent.erase(0, isBare ? 2 : 0);
      if (equivalents.back() == item || (isBare && !takesBareNames) || command_.name == "message" ||
          contains(command_.whole.text, equivalents.back()) ||
          !switches_.insert(equivalents.back()).second)
        continue;
      const bool isText =
          isOneOf(
              command_.whole.text,
              "*COMPILE_FLAGS* *SHELL:* *CMAKE_CUDA_FLAGS* *CMAKE_CXX_FLAGS* *CMAKE_C_FLAGS*") ||
          command_.name == "string";
      const bool isAlone = item.size() == argument.whole.text.size();
      const bool isLine =
          argument.isQuoted() ? isText || contains(argument.inside.text, " ") : isAlone;
      // A property's value, and a text, must stay one argument.
      if (isAlone && (isText || command_.name.ends_with("_properties")))
        file_.replace(argument.whole, '"' + llvm::join(equivalents, isText ? " " : ";") + '"');
      else
        file_.replace(argument.inside.part(item), llvm::join(equivalents, isLine ? " " : ";"));
    }
  }

  /// A variable, a property, a feature or the language, standing alone as an argument.
  void portWholeName(size_t at) {
    const Word& word = command_.arguments[at].inside;
    const bool isCondition = isOneOf(command_.name, "if elseif while");
    if (isOneOf(word.text, "cuda_std_*")) {
      file_.replace(word.part(0, 4), "hip");
    } else if (isCondition && command_[at + 1] == "MATCHES" &&
               isOneOf(word.text, "CMAKE_CUDA_COMPILER ${CMAKE_CUDA_COMPILER}")) {
      // The branch for nvcc holds the ported flags.
      file_.replace(command_.arguments[at].whole, "HIPWRIGHT_CUDA_COMPILER");
    } else if (const size_t cache = word.text.find("CACHE{"); cache != std::string_view::npos) {
      replaceVariable(word.part(cache + 6, word.text.find('}', cache) - cache - 6));
    } else if (word.text == "CUDA" && command_[at + 1] == "IN_LIST") {
      file_.replace(word, "HIP");
    } else if (word.text.starts_with("CMAKE_CUDA_") && command_.name != "message") {
      replaceVariable(word);
    } else if (contains(command_.name, "_propert")) {
      if (word.text == "CUDA_SEPARABLE_COMPILATION")
        file_.replace(word, "HIPWRIGHT_SEPARABLE_COMPILATION");
      else if (isOneOf(
                   word.text,
                   "CUDA_STANDARD CUDA_STANDARD_REQUIRED CUDA_EXTENSIONS CUDA_VISIBILITY_PRESET "
                   "CUDA_COMPILER_LAUNCHER"))
        file_.replace(word.part(0, 4), "HIP");
    } else if (isCondition ||
               isOneOf(command_.name, "set unset list string option foreach endif else "
                                      "mark_as_advanced separate_arguments")) {
      replaceVariable(word);
      const nvcc::Library* library = libraryInVariable(port_.project, word.text);
      if (isCondition && library && !library->target.empty() && !port_.project.sets(word.text) &&
          (at == 0 || command_[at - 1] != "DEFINED")) {
        port_.packages.insert(library->package);
        file_.replace(command_.arguments[at].whole, fmt::format("TARGET {}", library->target));
      }
    }
  }

  void portText(const Word& text, bool takesLibraries) {
    portExpressions(text);
    // Names and paths end at these, in lists and in generator expressions.
    for (size_t at = 0; at < text.text.size();) {
      size_t end = at;
      while (end < text.text.size() && !contains(" \t\r\n;<>,\"", text.text.substr(end, 1)) &&
             (text.text[end] != ':' || contains(text.text.substr(end - (end > at), 3), "::")))
        ++end;
      portItem(text.part(at, end - at), takesLibraries);
      at = end + 1;
    }
    for (const Word& name : cmakeVariables(text)) {
      const nvcc::Library* library = libraryInVariable(port_.project, name.text);
      if (!library || command_.name == "message" || file_.source.text()[name.end()] != '}') {
        replaceVariable(name);
      } else if (const std::string target = targetOf(*library, name); !target.empty()) {
        // What the project added to the variable is still there.
        if (port_.project.sets(name.text))
          file_.insert(name.end() + 1, ";" + target);
        else
          file_.replace(name.begin - 2, name.end() + 1, target);
      }
    }
  }

  void portExpressions(const Word& text) {
    for (size_t at = text.text.find("$<"); at != std::string_view::npos;
         at = text.text.find("$<", at + 2)) {
      const llvm::StringRef rest = text.text.substr(at + 2);
      if (!rest.starts_with("COMPILE_LANG") && !rest.starts_with("LINK_LANG") &&
          !rest.starts_with("CUDA_"))
        continue;
      const auto expression = leadingExpression(text.part(at, 200));
      if (!expression)
        continue;
      const llvm::StringRef head = expression->head.text;
      const llvm::StringRef body = expression->body.text;
      // The flags behind a test for nvcc are ported, so the test must still hold.
      if (head.ends_with("_AND_ID") && body.starts_with("CUDA,"))
        file_.replace(expression->whole, body.contains("NVIDIA")
                                             ? fmt::format("$<{}UAGE:HIP>", head.drop_back(7).str())
                                             : "$<BOOL:0>");
      else if (head == "CUDA_COMPILER_ID")
        file_.replace(expression->whole, body.empty()              ? "NVIDIA"
                                         : body.contains("NVIDIA") ? "$<BOOL:1>"
                                                                   : "$<BOOL:0>");
      else if (head == "CUDA_COMPILER_VERSION" && body.empty())
        file_.replace(expression->whole, "${HIPWRIGHT_CUDA_VERSION}");
      else if (head.ends_with("LANGUAGE") && body.empty() &&
               rest.substr(head.size()).starts_with(">,CUDA>"))
        file_.replace(expression->whole.end() + 1, expression->whole.end() + 5, "HIP");
      else if (head.ends_with("LANGUAGE"))
        for (const std::string_view language : nvcc::split(body, ','))
          if (language == "CUDA")
            file_.replace(text.part(language), "HIP");
    }
  }

  /// Empty if ROCm has no such library.
  std::string targetOf(const nvcc::Library& library, const Word& place) {
    if (library.action == nvcc::Action::report) {
      reportLibrary(library, place, file_);
      return "";
    }
    if (library.package.empty())
      return "${HIPWRIGHT_ROCTX_LIBRARY}";
    port_.packages.insert(library.package);
    return std::string(library.target);
  }

  /// What FindCUDAToolkit links along with CUDA::NAME, and ROCm's package does not.
  std::vector<std::string_view> broughtAlongBy(llvm::StringRef name) const {
    name.consume_back("_static");
    std::vector<std::string_view> others;
    if (name == "cusolver")
      others = {"cublas", "cusparse"};
    if (file_.needs.usesBlasLt && isOneOf(name, "cusolver cublas"))
      others.emplace_back("cublasLt");
    return others;
  }

  void portLibrary(std::string_view name, const Word& item) {
    const nvcc::Library* library = nvcc::findLibrary(name);
    std::string targets = library ? targetOf(*library, item) : "";
    if (targets.empty())
      return;
    if (item.text.starts_with("CUDA::"))
      for (const std::string_view other : broughtAlongBy(name))
        if (!contains(file_.source.text(), fmt::format("CUDA::{}", other)))
          targets += ";" + targetOf(*nvcc::findLibrary(other), item);
    file_.replace(item, targets);
  }

  void portItem(const Word& item, bool takesLibraries) {
    llvm::StringRef text = item.text;
    if (command_.name == "message" || command_.name == "add_library")
      return;
    if (text == "CUDA::toolkit") {
      portLibrary("cudart", item);
    } else if (text == "CUDA::OpenCL") {
      port_.packages.insert("OpenCL");
      file_.replace(item, "OpenCL::OpenCL");
    } else if (text.consume_front("CUDA::")) {
      if (!nvcc::findLibrary(text) && !port_.project.hasTarget(item.text))
        file_.report("unsupported-library", Severity::error, item.begin,
                     fmt::format("'{}' is not a target that hipwright knows", item.text),
                     "Write the ROCm target that takes its place, and find its package.");
      portLibrary(text, item);
    } else if (isOneOf(text, "CUB::CUB CCCL::CUB CCCL::Thrust Thrust::Thrust CCCL::CCCL")) {
      port_.packages.insert(text.ends_with("CUB") ? "hipcub" : "rocthrust");
      file_.replace(item, text.ends_with("CUB") ? "hip::hipcub" : "roc::rocthrust");
    } else if (isOneOf(text.lower(), "nccl::nccl cudnn::cudnn") && !port_.project.hasTarget(text)) {
      portLibrary(text.split(':').first.lower(), item);
    } else if (takesLibraries && !port_.project.hasTarget(text) && !text.contains('/')) {
      text.consume_front("-l");
      portLibrary(text, item);
    } else if (text.starts_with("-l") && nvcc::findLibrary(text.substr(2))) {
      const nvcc::Library& library = *nvcc::findLibrary(text.substr(2));
      reportLibrary(library, item, file_);
      if (library.action != nvcc::Action::report)
        file_.replace(item,
                      library.hip.empty()
                          ? ""
                          : fmt::format("-L${{HIPWRIGHT_ROCM_LIBRARY_DIR}} -l{}", library.hip));
    } else {
      portPath(item.part(text.starts_with("-I") || text.starts_with("-L") ? 2 : 0));
    }
  }

  size_t rootLength(llvm::StringRef path) const {
    llvm::StringRef name = path.split('}').first;
    const size_t length = name.size() + 1;
    if (length > path.size())
      return nvcc::toolkitRootLength(path);
    if (name.consume_front("$ENV{"))
      return nvcc::isRootVariable(name) ? length : 0;
    if (name.consume_front("${"))
      return portedVariable(port_.project, name) == "HIPWRIGHT_ROCM_ROOT" ? length : 0;
    return nvcc::toolkitRootLength(path);
  }

  void portPath(const Word& path) {
    const size_t root = rootLength(path.text);
    if (root == 0 || command_.name == "execute_process")
      return;
    llvm::StringRef leaf = path.text.substr(path.text.rfind('/') + 1);
    if (leaf.contains('.') && leaf.consume_front("lib") && nvcc::findLibrary(leaf.split('.').first))
      return portLibrary(leaf.split('.').first, path);
    const std::optional<std::string> below = nvcc::rocmPlace(path.text.substr(root));
    if (nvcc::isNvcc(path.text))
      file_.replace(path, "${HIPWRIGHT_ROCM_ROOT}/bin/hipcc");
    else if (!below)
      reportToolkitPath(path, file_);
    else
      file_.replace(path, below == "/lib" ? "${HIPWRIGHT_ROCM_LIBRARY_DIR}"
                                          : "${HIPWRIGHT_ROCM_ROOT}" + *below);
  }

  CommandPort& port_;
  const CMakeCommand& command_;
  BuildFile& file_;
  std::set<std::string> switches_;
};

} // namespace

std::string withPortedVariables(const CommandPort& port, std::string_view text) {
  std::vector<Edit> edits;
  for (const Word& name : cmakeVariables({0, text}))
    if (std::string ported = portedVariable(port.project, name.text); !ported.empty())
      edits.push_back(replacement(name.begin, name.end(), std::move(ported)));
  return applyEdits(text, edits);
}

void portCMakeNames(CommandPort& port) {
  NamePorter(port).port();
}

} // namespace hipwright::builds

#include "port/python/builds/torch_builds.h"

#include "port/python/builds/nvcc_commands.h"
#include "port/python/builds/vendor_branches.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::python {
namespace {

using builds::isOneOf;
using llvm::StringRef;

constexpr StringRef theirModule = "torch.utils.cpp_extension.";
constexpr std::string_view gpuBuilders = "CUDAExtension load load_inline";

/// "CUDAExtension" for an expression that means that member of cpp_extension.
std::string memberOf(StringRef importedName) {
  return importedName.consume_front(theirModule) ? importedName.str() : "";
}

class BuildPorter {
public:
  explicit BuildPorter(Script& script) : script_(script), file_(script.file()), branches_(script) {}

  void portAll() {
    if (script_.imports("hipwright_torch"))
      return;
    shadowImports();
    for (const Node& node : script_.nodes()) {
      if (node.is("attribute") && isReplaced(memberOf(script_.importedName(node))) &&
          node.field != "left") {
        importBefore(node);
        file_.replace(node["object"].bytes.begin, node["object"].bytes.end, "hipwright_torch");
      } else if ((node.is("attribute") || node.is("call")) && !isOnlyText(node) &&
                 branches_.runsOnAmd(node)) {
        answerForCuda(node);
      }
    }
  }

private:
  bool isReplaced(const std::string& member) const {
    return isOneOf(member, gpuBuilders) || member == "CppExtension" ||
           (member == "CUDA_HOME" && !branches_.knowsHip());
  }

  /// pip does not put the project's folder on the path, and a notebook has no __file__.
  std::string pathLine() const {
    std::string way = script_.isNotebook() ? "" : "/../";
    for (long depth = std::ranges::distance(script_.relative()); depth > 1; --depth)
      way += "../";
    return fmt::format(R"(__import__("site").addsitedir({}"{}{}"))",
                       script_.isNotebook() ? "" : "__file__ + ", way, supportFolderName);
  }

  void shadowImports() {
    std::map<unsigned, std::pair<const Node*, std::vector<std::string>>> byStatement;
    for (const auto& [name, node] : script_.imports()) {
      const Node& statement = node->statement();
      const bool takesAll = name + "." == theirModule && node->field == "module_name";
      if (!takesAll && !isReplaced(memberOf(name)))
        continue;
      auto& [place, names] = byStatement[statement.bytes.begin];
      place = &statement;
      names.push_back(takesAll ? "CUDAExtension, CppExtension, load, load_inline"
                               : (node->up().is("aliased_import") ? node->up() : *node).text.str());
    }
    for (const auto& [statement, names] : llvm::make_second_range(byStatement))
      script_.insertAfter(*statement, fmt::format("{}\nfrom hipwright_torch import {}", pathLine(),
                                                  llvm::join(names, ", ")));
  }

  void importBefore(const Node& use) {
    const Node& statement = use.statement();
    if (llvm::any_of(importers_,
                     [&](const Node* earlier) { return earlier->up().holds(statement); }))
      return;
    importers_.push_back(&statement);
    script_.insertBefore(statement, pathLine() + "\nimport hipwright_torch");
  }

  /// The port takes the branches of one release of CUDA, and so must its build.
  void answerForCuda(const Node& node) {
    if (node.text == "torch.version.cuda" && !branches_.knowsHip()) {
      importBefore(node);
      file_.replace(node.bytes.begin, node.bytes.end, "hipwright_torch.CUDA_VERSION");
    } else if (asksNvccsVersion(node)) {
      importBefore(node);
      file_.replace(node["function"].bytes.begin, node["function"].bytes.end,
                    "hipwright_torch.ask_nvcc");
    } else if (node["function"].text.ends_with("cuda.get_device_capability")) {
      file_.report(
          "compute-capability", Severity::warning, node.bytes.begin,
          "on AMD this gives the gfx number, such as (9, 0)",
          "Flags that name NVIDIA's GPUs are dropped there. For any other use, take (8, 0), "
          "whose branches the kernels take.");
    } else if (const Node& link = argumentOf(node, onlyByKeyword, "dlink");
               link && !link.is("false")) {
      file_.report("device-link", Severity::error, link.bytes.begin,
                   "PyTorch links device code with nvcc alone",
                   "Put the device functions in headers, and drop dlink and -rdc.");
    }
  }

  Script& script_;
  builds::BuildFile& file_;
  VendorBranches branches_;
  std::vector<const Node*> importers_;
};

} // namespace

bool buildsWithTorch(const Script& script) {
  const auto isForGpu = [](StringRef name) { return isOneOf(memberOf(name), gpuBuilders); };
  return builds::contains(script.nodes().front().text, "cpp_extension") &&
         llvm::any_of(script.nodes(), [&](const Node& node) {
           return (node.is("attribute") || node.is("identifier")) &&
                  isForGpu(script.importedName(node));
         });
}

void portTorchBuild(Script& script) {
  BuildPorter(script).portAll();
}

} // namespace hipwright::python

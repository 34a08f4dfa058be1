#include "port/python/other_libraries.h"

#include "port/python/shipped_files.h"
#include "toolkit/nvcc/toolkit.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::python {
namespace {

using builds::isOneOf;
using llvm::StringRef;
constexpr const char* rule = "unported-python";

/// What our package offers, read from its own source, by PyCUDA's names: "pycuda.driver.In".
struct Offer {
  std::set<std::string, std::less<>> names = {"pycuda"};
  /// The modules and classes, all of whose members are among the names.
  std::set<std::string, std::less<>> listed = {"pycuda"};

  Offer() {
    for (const EmbeddedFile& file : shippedPythonFiles())
      if (StringRef name = file.name; name.consume_front(pycudaOnCupy))
        addMembers(name == "/__init__.py" ? "pycuda"
                                          : "pycuda." + name.drop_front().drop_back(3).str(),
                   SyntaxTree(file.bytes).nodes().front());
  }

  void addMembers(const std::string& owner, const Node& block) {
    names.insert(owner);
    listed.insert(owner);
    for (const Node* statement : block.children) {
      const Node& definition =
          statement->is("decorated_definition") ? (*statement)["definition"] : *statement;
      if (definition.is("class_definition"))
        addMembers(owner + "." + definition["name"].text.str(), definition["body"]);
      for (const Node* name : {&definition["name"], &(*definition.children.front())["left"]})
        names.insert(owner + "." + name->text.str());
      for (const Node* imported : definition.is("import_from_statement")
                                      ? definition.operands()
                                      : std::vector<const Node*>())
        names.insert(
            owner + "." +
            (imported->is("aliased_import") ? (*imported)["alias"] : *imported).text.str());
    }
  }

  /// The first part of the name that is missing, with all before it. Empty if none is.
  StringRef lacking(StringRef name) const {
    for (size_t end = 0; end != StringRef::npos;) {
      const StringRef owner = name.take_front(end);
      end = name.find('.', end + 1);
      if (!names.contains(name.take_front(end)))
        return listed.contains(owner) ? name.take_front(end) : "";
    }
    return {};
  }
};

/// Those of PyCUDA's objects that ours lack.
constexpr std::string_view missingMethods =
    "get_texref get_surfref bind_to_texref* param_set* prepared_timed_call prepared_async_launch "
    "launch_grid* set_block_shape ipc_handle enable_peer_access as_buffer";

class PycudaPorter {
public:
  explicit PycudaPorter(Script& script) : script_(script), file_(script.file()) {}

  void portAll() {
    for (const auto& [name, node] : script_.imports())
      check(name, *node);
    for (const Node& node : script_.nodes()) {
      if (node.is("identifier") && node.text == "pycuda" && namesPackage(node))
        file_.replace(node.bytes.begin, node.bytes.end, pycudaOnCupy);
      if (!node.is("attribute") || node.up().is("attribute"))
        continue;
      check(script_.importedName(node), node);
      if (const Node& method = node["attribute"];
          node.field == "function" && isOneOf(method.text, missingMethods))
        reportMissing(method.text, method);
    }
  }

private:
  bool namesPackage(const Node& name) const {
    if (!name.up().is("dotted_name"))
      return !isOneOf(name.field, "attribute name") && script_.importedName(name) == "pycuda";
    const Node& statement = name.statement();
    return name.up().children.front() == &name &&
           (statement.is("import_statement") || &statement["module_name"] == name.parent);
  }

  void check(StringRef name, const Node& place) {
    static const Offer offer;
    if (name.split('.').first != "pycuda")
      return;
    if (const StringRef lacking = offer.lacking(name); !lacking.empty())
      reportMissing(lacking, place);
    else if (name.starts_with("pycuda.curandom.rand") && reported_.insert("rand").second)
      file_.report(
          rule, Severity::warning, place.bytes.begin,
          "the port draws other random numbers here than PyCUDA does",
          "For the same numbers on both sides, draw them with NumPy and pass them to to_gpu().");
  }

  void reportMissing(StringRef name, const Node& place) {
    if (reported_.insert(name.str()).second)
      file_.report(rule, Severity::error, place.bytes.begin,
                   fmt::format("{} has no counterpart of '{}'", pycudaOnCupy.str(), name.str()),
                   "Use CuPy for it. A GPUArray keeps its CuPy array in _array.");
  }

  Script& script_;
  builds::BuildFile& file_;
  std::set<std::string> reported_;
};

/// Without a seed, no program can count on the numbers.
void reportSeeds(Script& script) {
  for (const Node& node : script.nodes())
    if (node.is("call") && !node["arguments"].operands().empty() &&
        isOneOf(script.importedName(node["function"]),
                "cupy.random.seed cupy.random.RandomState cupy.random.default_rng"))
      script.file().report(rule, Severity::warning, node.bytes.begin,
                           "from this seed CuPy may draw other numbers on AMD",
                           "For the same numbers on both sides, draw them with NumPy and pass them "
                           "to cupy.asarray().");
}

bool isInTree(const InputTree& tree, const fs::path& relative) {
  return std::ranges::binary_search(tree.entries, relative, {}, &TreeEntry::relative);
}

} // namespace

void portPycuda(Script& script, const InputTree& tree, BuildPlan& build) {
  PycudaPorter(script).portAll();
  fs::path folder = script.relative().parent_path();
  while (!folder.empty() && isInTree(tree, folder / "__init__.py"))
    folder = folder.parent_path();
  for (const EmbeddedFile& file : shippedPythonFiles())
    if (StringRef(file.name).starts_with(pycudaOnCupy))
      build.newFiles.try_emplace(folder / file.name, file.bytes);
}

void reportNvidiaLibraries(Script& script, const InputTree& tree) {
  static constexpr std::pair<std::string_view, std::string_view> libraries[] = {
      {"numba.cuda numba.cuda.* numba_cuda*", "AMD's numba-hip has the same interface."},
      {"cuda.bindings* cuda.core* cuda.cuda* cuda.nvrtc*",
       "AMD's hip-python has most of its calls."},
      {"pynvml* nvidia_smi*", "AMD's amdsmi has such queries."},
      {"skcuda*", "CuPy has BLAS, FFTs and solvers for ROCm."},
      {"cupy.cuda.cudnn* cupy.cuda.cutensor* cupyx.cutensor* cupyx.cudnn* cupy.cuda.nvtx*",
       "CuPy for ROCm is built without it."},
      {"tensorrt*", "MIGraphX runs networks on AMD's GPUs."}};
  const auto isOwnPackage = [&](StringRef name) {
    return isInTree(tree, fs::path(name.split('.').first.str()) / "__init__.py");
  };
  std::set<std::string_view> reported;
  for (const auto& [name, node] : script.imports())
    for (const auto& [patterns, advice] : libraries)
      if (isOneOf(name, patterns) && !isOwnPackage(name) && reported.insert(patterns).second)
        script.file().report(rule, Severity::warning, node->bytes.begin,
                             fmt::format("'{}' works only with NVIDIA's GPUs", name), advice);
  reportSeeds(script);
  if (!script.imports("ctypes") && !script.imports("cffi"))
    return;
  for (const Node& node : script.nodes())
    if (StringRef name = contentOf(node); name.consume_front("lib") && name.contains(".so") &&
                                          nvcc::findLibrary(name.split('.').first)) {
      script.file().report(
          rule, Severity::error, node.bytes.begin,
          fmt::format("this loads NVIDIA's lib{} by its name, and calls it directly",
                      name.split('.').first.str()),
          "Call the same routines through CuPy.");
      return;
    }
}

} // namespace hipwright::python

#include "port/python/python_port.h"

#include "core/error.h"
#include "port/python/builds/nvcc_commands.h"
#include "port/python/builds/torch_builds.h"
#include "port/python/kernel_calls.h"
#include "port/python/other_libraries.h"
#include "port/support/support_headers.h"
#include "source/tree/limits.h"
#include "toolkit/nvcc/table_rows.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::python {
namespace {

/// Far fewer than say "cuda", which any script for PyTorch does.
bool mayNeedPort(llvm::StringRef text) {
  static const nvcc::Texts signs = nvcc::split(
      "cupy pycuda cpp_extension __global__ __device__ nvcc nvidia- numba pynvml tensorrt skcuda "
      "cuda.bindings libcu use_fast_math -gencode =sm_ ptxas -lineinfo --expt- -lcu CUDAHOME "
      "CUDA_HOME cudart",
      ' ');
  return llvm::any_of(signs, [&](std::string_view sign) { return text.contains(sign); }) ||
         text.contains("from cuda ");
}

/// Ours, an environment's, or a copy that Jupyter keeps.
bool isNoSource(const fs::path& relative) {
  return llvm::any_of(relative, [](const fs::path& part) {
    return part == supportFolderName || part == pycudaOnCupy.str() || part == "site-packages" ||
           part == ".ipynb_checkpoints";
  });
}

} // namespace

bool isPython(const fs::path& path) {
  return path.extension() == ".py" || path.extension() == ".ipynb";
}

PythonPort::PythonPort(const InputTree& tree, const PortRequest& request,
                       strings::FoundKernels& found)
    : tree_(tree) {
  // A check of some sources need not know what compiles them.
  if (request.output.destination == Destination::none && tree.focus &&
      llvm::none_of(*tree.focus, isPython))
    return;
  for (const TreeEntry& entry : tree.entries)
    if (entry.type == fs::file_type::regular && isPython(entry.relative) &&
        !isNoSource(entry.relative))
      read(entry);
  std::optional<strings::Compiler> usual;
  for (const Script& script : scripts_)
    if (const auto compiler = compilerOf(script))
      usual = std::min(usual.value_or(*compiler), *compiler);
  for (Script& script : scripts_)
    findKernels(script, usual, found);
}

void PythonPort::read(const TreeEntry& entry) {
  const fs::path path = tree_.root / entry.relative;
  std::optional<SourceText> text;
  try {
    // Most of a large notebook is its pictures.
    if (entry.size <= (path.extension() == ".ipynb" ? 8 : 1) * maxSourceBytes)
      text = SourceText::decode(readFile(path));
    else
      findings_.push_back({"source-limit", Severity::warning, tree_.shown(path), 0, 0,
                           "this file is too large to be read for CUDA, so it was copied unchanged",
                           "Move its data to a file of its own, or exclude it."});
  } catch (const Error&) {
    return; // Copying it reports the failure.
  }
  if (text && mayNeedPort(text->text()))
    scripts_.emplace_back(entry.relative, std::move(*text));
}

void PythonPort::finish(const strings::StringPortOrder& order, bool hasOwnBackEnd,
                        BuildPlan& build) {
  const bool portsBuilds =
      order.request.rewrite.buildFiles &&
      (!hasOwnBackEnd ||
       llvm::any_of(order.plan.files, [](const FilePlan& file) { return !file.edits.empty(); }));
  const bool holdsCuda =
      order.holdsKernels || llvm::any_of(order.project.sources, [](const SourceFile& file) {
        return file.language == Language::cuda;
      });
  const bool usesTorch = portsBuilds && holdsCuda && llvm::any_of(scripts_, buildsWithTorch);
  const bool isPycudaItself = fs::exists(tree_.root / "pycuda/driver.py");
  for (Script& script : scripts_) {
    if (script.imports("pycuda") && !(isPycudaItself && *script.relative().begin() == "pycuda"))
      portPycuda(script, tree_, build);
    reportNvidiaLibraries(script, tree_);
    if (usesTorch && builds::contains(script.file().source.text(), "cpp_extension"))
      portTorchBuild(script);
    if (portsBuilds)
      portNvccCommands(script, usesTorch || buildsWithTorch(script));

    const builds::BuildFile& file = script.finish();
    if (std::vector<Edit> edits = file.edits(); !edits.empty())
      build.files.emplace(file.relative, PlannedBuildFile{file.source, std::move(edits)});
    for (const Finding& finding : file.findings())
      build.findings.emplace_back(finding).path = tree_.shown(tree_.root / file.relative);
  }
  if (usesTorch)
    supportTorchBuilds(order.project, order.plan, build);
  llvm::append_range(build.findings, findings_);
}

} // namespace hipwright::python

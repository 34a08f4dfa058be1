#include "verify/python/python_site.h"

#include "core/embedded_file.h"
#include "core/error.h"
#include "executor/runtime_library.h"
#include "executor/steps/object_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace hipwright {
std::span<const EmbeddedFile> pythonSiteFiles();
}

namespace hipwright::verify {
namespace {

std::string before(const std::vector<std::string>& folders, const char* variable) {
  const char* const others = std::getenv(variable);
  return fmt::format("{}={}{}{}", variable, llvm::join(folders, ":"), others ? ":" : "",
                     others ? others : "");
}

/// PyCUDA is linked to NVIDIA's driver, and needs all of its functions to be there.
fs::path linkDriver(const executor::CpuTarget& target, const fs::path& runtime,
                    const fs::path& folder) {
  executor::Symbols driver;
  driver.addThoseOf(target.cuda().libraries() / "stubs/libcuda.so");
  std::string calls;
  for (const std::string& name : driver.defined)
    if (name.starts_with("cu"))
      calls += fmt::format(".globl {}\n", name);
  const fs::path library = folder / "libcuda.so.1";
  Command command = {executor::requiredClang(), "-fuse-ld=lld", "-shared", "-o", library,
                     "-Wl,-soname,libcuda.so.1"};
  for (const std::string& word :
       executor::vendorLinkWords({{executor::assembledOnce(calls, runtime)}, runtime}, target))
    command.insert(command.end(), {"-Xlinker", word});
  if (const ProcessResult linked = runProcess(command); linked.status != 0)
    throw Error("cannot link the executor's driver:\n{}", linked.err);
  return library;
}

/// PyTorch wants hipcc, the headers and the libraries below one folder.
fs::path rocmHome(const BuildOrder& order, const RocmKit& rocm, const fs::path& folder) {
  writeSymlink(folder / "bin/hipcc", order.folder / "bin/hipcc");
  writeSymlink(folder / "include", rocm.root / "include");
  writeSymlink(folder / "lib", rocm.libraries);
  return folder;
}

} // namespace

std::vector<std::string> setUpPython(const BuildOrder& order, const Kits& kits,
                                     const PythonUse& use, const fs::path& tree,
                                     const fs::path& runtime) {
  const fs::path site = order.folder / "python";
  fs::remove_all(site);
  for (const EmbeddedFile& file : pythonSiteFiles())
    writeFile(site / file.name, file.bytes);

  fs::create_directory(site / "pycuda-cache");

  const executor::CpuTarget target = cpuTargetOf(order, kits);
  const bool isAmd = target.isAmd(), isOnCpu = order.target.mode == Mode::cpu;
  llvm::json::Object facts{
      {"is_amd", isAmd},
      {"architecture", std::string(target.architecture)},
      {"release", (isAmd ? target.rocm().version : target.cuda().version).text()},
      {"headers", ((isAmd ? target.rocm().root : target.cuda().root) / "include").string()},
      {"has_gpu", order.target.mode == Mode::gpu}};
  if (isOnCpu) {
    facts["runtime"] = executor::sharedLibrary("python", target, runtime)->string();
    if (use.compilesStrings)
      facts["compiler"] = executor::sharedLibrary("nvrtc", target, runtime)->string();
    if (use.compilesStrings && !isAmd)
      facts["driver"] = linkDriver(target, runtime, site).string();
  }
  writeFile(site / "target.json", llvm::formatv("{0}", llvm::json::Value(std::move(facts))).str());

  std::vector<std::string> path = {site, tree, tree / "src"};
  if (isOnCpu)
    path.insert(path.begin(), site / "cpu");
  const std::string& gpu = target.architecture;
  return {
      before(path, "PYTHONPATH"), before({site / "libraries"}, "LIBRARY_PATH"),
      // The runtime's threads keep their state where only a linked library finds room.
      before({"glibc.rtld.optional_static_tls=262144"}, "GLIBC_TUNABLES"), "PYTHONHASHSEED=0",
      "PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1",
      "PYCUDA_CACHE_DIR=" + (site / "pycuda-cache").string(),
      "TORCH_EXTENSIONS_DIR=" + (site / "extensions").string(),
      fmt::format("MAX_JOBS={}", order.jobs),
      isAmd ? "PYTORCH_ROCM_ARCH=" + gpu
            : fmt::format("TORCH_CUDA_ARCH_LIST={}.{}", gpu.substr(3, gpu.size() - 4), gpu.back()),
      isAmd ? "ROCM_HOME=" + rocmHome(order, target.rocm(), site / "rocm").string()
            : "CUDA_HOME=" + target.cuda().nvcc.parent_path().parent_path().string()};
}

} // namespace hipwright::verify

#include "toolkit/installed/toolchain.h"

#include "core/path_lookup.h"

#include <fmt/core.h>

#include <cstdlib>

namespace hipwright {
namespace {

int definedNumber(const std::string& header, std::string_view macro) {
  const std::string definition = fmt::format("#define {} ", macro);
  const size_t at = header.find(definition);
  if (at == std::string::npos)
    return 0;
  return static_cast<int>(std::strtol(header.c_str() + at + definition.size(), nullptr, 10));
}

/// The folders that `variables` name, then the one whose bin holds `program`, then `usual`.
std::vector<fs::path> candidateRoots(std::initializer_list<const char*> variables,
                                     const std::string& program,
                                     std::initializer_list<fs::path> usual) {
  std::vector<fs::path> roots;
  for (const char* variable : variables)
    if (const char* value = std::getenv(variable); value && *value)
      roots.emplace_back(value);
  // A relative folder on PATH could lead to a program of the tree that is being ported.
  if (const auto path = findProgram(program); path && path->is_absolute())
    roots.push_back(fs::weakly_canonical(*path).parent_path().parent_path());
  roots.insert(roots.end(), usual);
  return roots;
}

fs::path compilerIn(const fs::path& rocm) {
  // hipcc comes last: it passes its arguments through a shell again, and it may choose nvcc.
  for (const char* name : {"bin/amdclang++", "llvm/bin/amdclang++", "lib/llvm/bin/amdclang++",
                           "llvm/bin/clang++", "lib/llvm/bin/clang++", "bin/hipcc"})
    if (isPresent(rocm / name))
      return rocm / name;
  return {};
}

} // namespace

fs::path CudaToolkit::libraries() const {
  for (const char* folder : {"lib64", "lib/x86_64-linux-gnu"})
    if (isPresent(root / folder / "libcudart.so"))
      return root / folder;
  return root / "lib";
}

std::optional<CudaToolkit> findCuda() {
  for (const fs::path& prefix : candidateRoots({"CUDA_PATH", "CUDA_HOME"}, "nvcc",
                                               {"/usr/local/cuda", cacheFolder() / "cuda"})) {
    // Conda keeps the headers under targets/ alone.
    for (const fs::path& root : {prefix, prefix / "targets/x86_64-linux"}) {
      const fs::path header = root / "include/cuda_runtime_api.h";
      if (!isPresent(header) || !isPresent(prefix / "bin/nvcc"))
        continue;
      const int number = definedNumber(readFile(header), "CUDART_VERSION");
      return CudaToolkit{root, prefix / "bin/nvcc", {number / 1000, number % 1000 / 10}};
    }
  }
  return std::nullopt;
}

std::vector<std::pair<fs::path, Version>> findHipHeaders() {
  std::vector<std::pair<fs::path, Version>> found;
  for (const fs::path& root : candidateRoots({"ROCM_PATH", "HIP_PATH"}, "hipconfig",
                                             {"/opt/rocm", "/usr", cacheFolder() / "rocm"})) {
    const fs::path header = root / "include/hip/hip_version.h";
    if (!isPresent(header))
      continue;
    const std::string text = readFile(header);
    found.emplace_back(root, Version{definedNumber(text, "HIP_VERSION_MAJOR"),
                                     definedNumber(text, "HIP_VERSION_MINOR")});
  }
  return found;
}

std::optional<RocmKit> findRocm() {
  for (const auto& [root, version] : findHipHeaders()) {
    // Debian 12's own HIP 5.2 is older than any release that ports are made for.
    if (version.major < 6)
      continue;
    const fs::path multiarch = root / "lib/x86_64-linux-gnu";
    return RocmKit{root, isPresent(multiarch) ? multiarch : root / "lib", version,
                   compilerIn(root)};
  }
  return std::nullopt;
}

std::optional<fs::path> findClang() {
  if (fs::path linked = fs::path(HIPWRIGHT_LLVM_BIN) / "clang++"; isPresent(linked))
    return linked;
  if (auto path = findProgram("clang++-22"); path && path->is_absolute())
    return path;
  const fs::path unpacked = cacheFolder() / "clang/bin/clang++-22";
  return isPresent(unpacked) ? std::optional(unpacked) : std::nullopt;
}

int wavefrontSize(std::string_view architecture) {
  return architecture.starts_with("gfx1") ? 32 : 64;
}

Command hipCompileFlags(const RocmKit& rocm, std::string_view architecture) {
  Command flags = {"--rocm-path=" + rocm.root.string(),
                   fmt::format("--offload-arch={}", architecture)};
  // Naming /usr/include would put it ahead of the C++ library, whose #include_next needs it after.
  if (rocm.root != "/usr")
    flags.insert(flags.end(), {"-isystem", rocm.root / "include"});
  // ROCm 6 headers read this macro, which Clang 22 no longer defines.
  if (rocm.version.major < 7)
    flags.push_back(fmt::format("-D__AMDGCN_WAVEFRONT_SIZE={}", wavefrontSize(architecture)));
  return flags;
}

Command hipLinkFlags(const RocmKit& rocm) {
  // Unpacked libraries need others that are not there, and a newer C library than Debian 12's.
  return {"-fuse-ld=lld", "-L" + rocm.libraries.string(), "-Wl,--allow-shlib-undefined",
          "-lamdhip64"};
}

Command runPathFlags(const fs::path& folder) {
  return {"-Xlinker", "--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", folder};
}

} // namespace hipwright

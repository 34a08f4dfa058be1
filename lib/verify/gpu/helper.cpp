#include "verify/gpu/helper.h"

#include "core/cache/compile_cache.h"
#include "core/error.h"

namespace hipwright {
std::span<const EmbeddedFile> gpuHelperFiles();
}

namespace hipwright::gpu {
namespace {

fs::path compile(const std::string& source, HelperForm form, const fs::path& kit, Version version,
                 Command flags, const fs::path& folder, const fs::path& compilerOfKit = {}) {
  if (kit != "/usr")
    flags.insert(flags.end(), {"-isystem", kit / "include"});
  if (form == HelperForm::library)
    flags.insert(flags.end(), {"-shared", "-fPIC"});
  flags.insert(flags.end(), {"-O1", "-w", "-pthread", "-ldl"});

  return CompileCache::shared().compileInto(
      folder, {.description = fmt::format("{} against the headers in {}", source, kit.string()),
               .findCompiler = [&] { return findCCompiler(compilerOfKit); },
               .files = {gpuHelperFiles().begin(), gpuHelperFiles().end()},
               .source = source,
               .language = "c",
               .flags = std::move(flags),
               .versions = version.text(),
               .extension = form == HelperForm::library ? ".so" : ""});
}

} // namespace

fs::path findCCompiler(const fs::path& ofKit) {
  for (const char* name : {"cc", "gcc", "clang"})
    if (const auto path = findProgram(name))
      return *path;
  if (const auto clang = findClang())
    return *clang;
  if (ofKit.empty())
    throw Error("there is no C compiler (cc, gcc or clang) on PATH");
  return ofKit;
}

fs::path compileHelper(const std::string& source, HelperForm form, const CudaToolkit& cuda,
                       const fs::path& folder) {
  return compile(source, form, cuda.root, cuda.version, {}, folder);
}

fs::path compileHelper(const std::string& source, HelperForm form, const RocmKit& rocm,
                       const fs::path& folder) {
  Command flags = runPathFlags(rocm.libraries);
  flags.emplace_back("-D__HIP_PLATFORM_AMD__");
  return compile(source, form, rocm.root, rocm.version, flags, folder, rocm.compiler);
}

} // namespace hipwright::gpu

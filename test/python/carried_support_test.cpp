#include "port/support/carried_support.h"
#include "port/support/declarations.h"
#include "port/support/support_headers.h"
#include "python/python.h"

#include <llvm/ADT/StringExtras.h>

using namespace hipwright;
using namespace hipwright::test;

namespace {

CarriedSupport supportFor(const std::string& header, const std::string& code) {
  CarriedNeeds needs{{header}};
  needs.addCode(code);
  return carriedSupport(needs);
}

} // namespace

TEST_CASE("the support code for kernels compiles under hipRTC, whole and in parts") {
  const PythonShell shell;
  size_t carried = 0;
  std::set<std::string> lacking;
  for (const char* group :
       {"arithmetic", "language", "matrices", "memory", "ptx", "small_floats", "textures", "warps"})
    for (const fs::path& path :
         fs::directory_iterator(sourcePath("lib/port/support/headers") / group)) {
      const std::string header = path.filename();
      // These are for the host, or for an extension, which has the standard library.
      if (llvm::is_contained({"soft_arrays.h", "texture_objects.h", "pytorch_warps.h"}, header))
        continue;
      const std::set<std::string> names = namesIn(readFile(path));
      std::string few;
      for (const auto& [index, name] : llvm::enumerate(names))
        few += index % 7 == 3 ? name + " " : "";
      for (const auto& [part, code] : {std::pair("all", llvm::join(names, " ")), {"few", few}}) {
        const CarriedSupport support = supportFor(header, code);
        if (support.lacking.empty())
          shell.write(fmt::format("{}-{}.cu", header, part), support.text + "\n");
        else
          lacking.insert(support.lacking);
        carried += support.lacking.empty() && !support.text.empty();
      }
    }
  CHECK(lacking == std::set<std::string>{"hip/hip_fp8.h"});
  CHECK(carried > 100);
  shell.compileKernels("*.cu");
}

TEST_CASE("a kernel carries only the support code that it uses") {
  const std::string text = supportFor("warp.h", "hipwright::shfl_down_sync").text;
  CHECK(text.find("shfl_down_sync") != std::string::npos);
  CHECK(text.find("match_any_sync") == std::string::npos);
  CHECK(findCarriedSupport("int a;\n" + text + "int b;\n").size() == 1);
}

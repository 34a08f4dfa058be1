// Kernels in Python's strings, in notebooks and in C++'s strings.
#include "python/python.h"
#include "support/porting.h"

#include <catch2/generators/catch_generators.hpp>
#include <llvm/ADT/StringExtras.h>

using namespace hipwright;
using namespace hipwright::test;

namespace {

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

/// A CuPy that writes each kernel's source and options to files.
void writeRecorder(const PythonShell& shell, bool isAmd = true) {
  shell.write("cupy/__init__.py", R"(
def RawKernel(code, name, options=()):
    open(name + ".cu", "w").write(code)
    open(name + ".options", "w").write(" ".join(options))
)");
  shell.write("cupy/cuda/runtime.py", isAmd ? "is_hip = True\n" : "is_hip = False\n");
}

} // namespace

TEST_CASE("a kernel comes out of its ported string whole, however that is quoted and filled in") {
  const Ported ported = portText(R"python(import string
import cupy

TYPE, MASK = "float", 1
cupy.RawKernel('__global__ void k(float* x) { *x = __shfl_xor_sync(~0u, *x, 1); printf("%d\\n", 1); }', "single")
cupy.RawKernel(r"""
__global__ void k(float* x) { *x = __shfl_xor_sync(~0u, *x, 1); printf("%d\n", 1); }
""", "raw")
cupy.RawKernel(f"__global__ void k({TYPE}* x) {{ *x = __shfl_xor_sync(~0u, *x, {MASK}); }}", "f")
cupy.RawKernel("__global__ void k(%s* x) { *x = __shfl_xor_sync(~0u, *x, 5 %% 4); }" % TYPE, "percent")
cupy.RawKernel("__global__ void k({t}* x) {{ *x = __shfl_xor_sync(~0u, *x, 1); }}".format(t=TYPE), "format")
template = string.Template('''__global__ void k($t* x) { *x = __shfl_xor_sync(~0u, *x, 1); }''')
cupy.RawKernel(template.substitute(t=TYPE), "template")
head = "__global__ void k(" + TYPE + "* x) {"
cupy.RawKernel(head + "*x = __shfl_"
               "xor_sync(~0u, *x, 1); }", "joined")
)python",
                                 "main.py");
  CHECK(ported.outline().empty());
  const PythonShell shell;
  writeFiles(shell.work(), ported.files);
  writeRecorder(shell);
  shell.expect(0, "python main.py");
  for (const char* name : {"single", "raw", "f", "percent", "format", "template", "joined"}) {
    const std::string kernel = readFile(shell.work() / fmt::format("{}.cu", name));
    INFO(name << ":\n" << kernel);
    CHECK(has(kernel, "*x = hipwright::shfl_xor_sync(~0u, *x, "));
  }
  CHECK(has(readFile(shell.work() / "single.cu"), R"(printf("%d\n", 1);)"));
  shell.compileKernels("*.cu");
}

TEST_CASE("a kernel that needs nothing keeps its bytes") {
  const std::string text =
      "import cupy\nk = cupy.RawKernel('__global__ void k(int* x) { *x = 1; }', 'k')\n";
  const Ported ported = portText(text, "main.py");
  CHECK(ported.files.at("main.py") == text);
  CHECK(ported.findings.empty());
}

TEST_CASE("no rewrite takes a type that the program chooses for one that was tried") {
  const Ported ported = portText(R"(import cupy
halve = cupy.ElementwiseKernel("T x", "T y", "y = x * 0.5", "halve")
whole = cupy.ElementwiseKernel("T x", "int32 y", "y = x * 0.5", "whole")
)",
                                 "main.py");
  CHECK(has(ported.files.at("main.py"), R"("y = x * 0.5", "halve", options=)"));
  CHECK(has(ported.files.at("main.py"),
            R"py("y = hipwright::saturated<int>(x * 0.5)", "whole", preamble=)py"));
  CHECK(ported.outline() == "2:note:unported-kernel");
}

TEST_CASE("an include in a preamble with no line break of its own is hidden from hipRTC") {
  const Ported ported = portText(R"py(from pycuda.elementwise import ElementwiseKernel
k = ElementwiseKernel("float* x", "x[i] = sqrt(x[i])", preamble="#include <math.h>")
)py",
                                 "main.py");
  CHECK(ported.outline().empty());
  CHECK(has(ported.files.at("main.py"), R"("#ifndef __HIPCC_RTC__\n#include <math.h>\n\
#endif\n")"));
}

TEST_CASE("a kernel's options are Clang's on AMD, and stay as they are on NVIDIA") {
  const Ported ported = portText(R"('''Docs.'''
from __future__ import annotations
import sys
GIVEN = ("--fmad=false", "-DN=3", f"-arch=sm_{len(sys.argv)}")
def make():
    from cupy import RawKernel
    RawKernel("__global__ void k() {}", "given", GIVEN)
    RawKernel("__global__ void k(int* n, float x) { *n = x; }", "converts",)
make()
)",
                                 "main.py");
  CHECK(portText(ported.files.at("main.py"), "main.py").files == ported.files);
  const bool isAmd = GENERATE(true, false);
  const PythonShell shell;
  writeFiles(shell.work(), ported.files);
  writeRecorder(shell, isAmd);
  shell.expect(0, "python main.py");
  const std::string assumed = "-fno-strict-aliasing -fno-strict-float-cast-overflow";
  CHECK(readFile(shell.work() / "given.options") ==
        (isAmd ? assumed + " -ffp-contract=off -DN=3" : "--fmad=false -DN=3 -arch=sm_1"));
  CHECK(readFile(shell.work() / "converts.options") == (isAmd ? assumed : ""));
}

TEST_CASE("findings point into the Python file, where they can be suppressed") {
  const std::string start = "import cupy\nk = cupy.RawKernel('''\n__global__ void k() {\n";
  const std::string statement = "  asm(\"bar.sync 1, 64;\");\n}''', 'k')\n";
  const Ported ported = portText(start + statement, "main.py");
  REQUIRE(ported.outline() == "4:error:inline-ptx");
  CHECK(ported.findings[0].column == 3);
  CHECK(portText(start + "  // hipwright: ignore[inline-ptx]\n" + statement, "main.py")
            .findings.empty());
}

TEST_CASE("what cannot be read gets a finding") {
  CHECK(portText("import cupy\nk = cupy.RawKernel(make(), 'k')\n", "main.py").outline() ==
        "2:warning:unported-kernel");
  CHECK(portText("import cupy\nk = cupy.RawKernel(f'__global__ void k() {{ {make()} }}', 'k')\n",
                 "main.py")
            .outline() == "2:warning:unported-kernel");
  CHECK(portText("code = '__global__ void k() { __syncwarp(); }'\n", "main.py").outline() ==
        "1:error:unported-kernel");
  CHECK(
      portText(
          "'''A __global__ void f() {} in a docstring.'''\nimport cupy  # __global__ void g() {}\n",
          "main.py")
          .findings.empty());
}

TEST_CASE("a script gives the same port however it was saved") {
  const std::string clean =
      "import cupy\n# caf\xc3\xa9\nk = cupy.RawKernel('''\n__global__ void k(int* x) {\n"
      "  *x = __ballot_sync(~0u, 1);\n}''', 'k')\n";
  const auto withBreaks = [](const std::string& text, const char* lineBreak) {
    return llvm::join(llvm::split(text, '\n'), lineBreak);
  };
  const std::string port = portText(clean, "main.py").files.at("main.py");
  REQUIRE(has(port, "hipwright::ballot_sync"));
  const char* const lineBreak = GENERATE("\n", "\r\n", "\r");
  const std::string mark = GENERATE("", "\xef\xbb\xbf");
  CHECK(portText(mark + withBreaks(clean, lineBreak), "main.py").files.at("main.py") ==
        mark + withBreaks(port, lineBreak));
}

TEST_CASE("bad Python is copied unchanged, with a finding") {
  const auto [name, text] = GENERATE(table<const char*, const char*>(
      {{"a.py", "import cupy\nk = cupy.RawKernel('__global__ void k() { __syncwarp(); }'\n"},
       {"a.ipynb", R"({"cells": [{"source": ["import cupy")"}}));
  const Ported ported = portText(text, name);
  CHECK(ported.files.at(name) == text);
  REQUIRE(ported.findings.size() == 1);
  CHECK(ported.findings[0].rule == "python-syntax");
}

TEST_CASE("a notebook's code is ported, and its prose and outputs stay") {
  const Ported ported = portText(R"json({"cells": [
 {"cell_type": "markdown", "source": ["__global__ void f() { __syncwarp(); }"]},
 {"source": ["import cupy\n", "%time s = 1\n", "cupy.RawKernel(\"\"\"\n",
   "__global__ void f() { __syncwarp(); }\"\"\", 'cell')"],
  "outputs": [{"text": ["__global__ void f() { __syncwarp(); }"]}], "cell_type": "code"},
 {"cell_type": "code", "source": "%%writefile a.cu\nint main() { cudaDeviceSynchronize(); }"},
 {"cell_type": "code", "source": ["!nvcc --fmad=false a.cu -o a"]}]}
)json",
                                 "a.ipynb");
  CHECK(ported.outline().empty());
  const PythonShell shell;
  writeFiles(shell.work(), ported.files);
  writeRecorder(shell);
  shell.write("read.py", R"(import json
prose, kernel, file, command = json.load(open("a.ipynb"))["cells"]
exec("".join(kernel["source"]).replace("%time", "pass #"))
print(*prose["source"], *kernel["outputs"][0]["text"], "".join(file["source"]), *command["source"], sep="\n")
)");
  CHECK(shell.expect(0, "python read.py").text == R"(__global__ void f() { __syncwarp(); }
__global__ void f() { __syncwarp(); }
%%writefile a.cu
#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif
int main() { (void)hipDeviceSynchronize(); }
!hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -Xarch_device -ffp-contract=off a.cu -o a
)");
  CHECK(has(readFile(shell.work() / "cell.cu"), "hipwright::syncwarp()"));
  shell.compileKernels("cell.cu");
}

TEST_CASE("a file that is compiled at run time carries its support code") {
  const Ported ported = portFiles(
      {{"main.py", "import cupy\nk = cupy.RawKernel(open('k.cu').read(), 'k')\n"},
       {"k.cu",
        "#include <cuda_fp16.h>\n#include <stdint.h>\n"
        "__global__ void k(half* x, uint32_t* y) { *y = __ballot_sync(~0u, *x > half(1)); }\n"}});
  CHECK(ported.outline() == "2:note:unported-kernel");
  const PythonShell shell;
  shell.write("k.cu", ported.files.at("k.cu"));
  shell.compileKernels("k.cu");
}

TEST_CASE("check, a baseline and the mirror cover Python") {
  const Shell shell;
  const std::string start = "import cupy\nk = cupy.RawKernel('__global__ void k() { ";
  shell.write("src/a.py", start + "__syncwarp(); }', 'k')\n");
  shell.expect(0, "hipwright port src -o out && hipwright check src --against out");
  shell.write("src/a.py", start + R"(asm("bar.sync 1, 64;"); }', 'k'))" + "\n");
  checkSays(shell.expect(1, "hipwright check src --against out"), "a.py");
  checkSays(shell.expect(1, "hipwright check src/a.py"), "src/a.py:2:43: error:");
  shell.expect(0, "hipwright check src --write-baseline known.json");
  shell.expect(0, "hipwright check src --baseline known.json");
}

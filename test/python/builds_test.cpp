// Build scripts: PyTorch's, and those that run nvcc themselves.
#include "python/python.h"
#include "support/porting.h"

using namespace hipwright;
using namespace hipwright::test;

namespace {

constexpr const char* kernel = "__global__ void k(int* x) { *x = __ballot_sync(~0u, 1); }\n";

/// Just enough of PyTorch to show what a build script gives it.
void addTorch(const PythonShell& shell, const char* hip) {
  shell.write("torch/__init__.py", "from . import version\n");
  shell.write("torch/version.py", fmt::format("hip = {}\ncuda = None if hip else '12.4'\n", hip));
  shell.write("torch/utils/__init__.py", "");
  shell.write("torch/utils/cpp_extension.py", R"(import torch
CUDA_HOME, ROCM_HOME = (None, "/rocm") if torch.version.hip else ("/cuda", None)
def CUDAExtension(name, sources, extra_compile_args, libraries, **_):
    print(*(flag for flag in extra_compile_args["nvcc"] if "nvidia" not in flag.lower()), "|", *libraries)
CppExtension = load = load_inline = None
)");
}

} // namespace

TEST_CASE("an extension's build gives each vendor's PyTorch its own flags") {
  const Ported ported = portFiles({{"k.cu", kernel}, {"setup.py", R"(import torch
from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
flags = ["-O3", "--expt-relaxed-constexpr", "-lineinfo", "-Xcompiler", "-fopenmp"]
for gpu in (70, 80):
    flags += ["-gencode", f"arch=compute_{gpu},code=sm_{gpu}"]
if CUDA_HOME is not None and int(torch.version.cuda.split(".")[0]) >= 12:
    CUDAExtension("e", ["k.cu"], extra_compile_args={"nvcc": flags}, libraries=["cublas"])
)"}});
  for (const Finding& finding : ported.findings)
    CHECK(finding.severity == Severity::note);
  const PythonShell shell;
  writeFiles(shell.work(), ported.files);
  addTorch(shell, "'6.4.0'");
  CHECK(shell.expect(0, "python setup.py").text ==
        "-Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -O3 "
        "-Xarch_device -gline-tables-only -fopenmp | "
        "hipblas\n");
  addTorch(shell, "None");
  CHECK(shell.expect(0, "python setup.py").text ==
        "-O3 --expt-relaxed-constexpr -lineinfo -Xcompiler -fopenmp -gencode "
        "arch=compute_70,code=sm_70 -gencode arch=compute_80,code=sm_80 -include | cublas\n");
}

TEST_CASE("port and check never run a setup.py") {
  const Shell shell;
  shell.write("src/k.cu", kernel);
  shell.write("src/setup.py",
              fmt::format("open('{}/ran', 'w')\nfrom torch.utils.cpp_extension import "
                          "CUDAExtension\nCUDAExtension('e', ['k.cu'])\n",
                          shell.work().string()));
  shell.expect(
      0,
      "hipwright port src -o out && hipwright check src && grep -q hipwright_torch out/setup.py");
  CHECK(!fs::exists(shell.work() / "ran"));
}

TEST_CASE("a script's keys, messages and branches for NVIDIA are no findings") {
  const Ported ported = portFiles({{"k.cu", kernel}, {"setup.py", R"python(import torch
from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
flags = {"nvcc": []}
if torch.version.hip is None:
    flags["nvcc"] += ["--no-such-flag", "-lineinfo"]
    run([CUDA_HOME + "/bin/nvcc", "-V"])
if CUDA_HOME is None and not torch.version.hip:
    raise RuntimeError("nvcc was not found: set CUDA_HOME, or run nvcc -V")
CUDAExtension("e", ["k.cu"], extra_compile_args=flags)
)python"}});
  CHECK(ported.outline().empty());
}

TEST_CASE("rules that need types see a kernel behind AT_DISPATCH, with no PyTorch installed") {
  const Ported ported = portText(R"(#include <torch/extension.h>
template <typename scalar_t>
__global__ void k(torch::PackedTensorAccessor32<scalar_t, 1> in, int* out) { *out = in[0]; }
void run(torch::Tensor in, torch::Tensor out) {
  AT_DISPATCH_FLOATING_TYPES(in.scalar_type(), "k", [&] {
    k<scalar_t><<<1, 1>>>(in.packed_accessor32<scalar_t, 1>(), out.data_ptr<int>());
  });
}
)");
  CHECK(ported.body().find("*out = hipwright::saturated<decltype(*out)>(in[0]);") !=
        std::string::npos);
  CHECK(ported.outline().empty());
}

TEST_CASE("a script's own calls of nvcc become calls of hipcc") {
  const Ported ported = portText(R"(import os, subprocess
subprocess.run(["nvcc", "--fmad=false", "op.cu", "-lcublas"])
os.system("nvcc -DGOOGLE_CUDA=1 -c op.cu")
subprocess.run(["nvidia-smi", "-L"])
note = "nvcc is slow"
)",
                                 "build.py");
  CHECK(ported.files.at("build.py") == R"(import os, subprocess
subprocess.run(["hipcc", "-Xarch_device", "-fno-strict-aliasing", "-Xarch_device", "-fno-strict-float-cast-overflow", "-Xarch_device", "-ffp-contract=off", "op.cu", "-lhipblas"])
os.system("hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -DTENSORFLOW_USE_ROCM=1 -c op.cu")
subprocess.run(["nvidia-smi", "-L"])
note = "nvcc is slow"
)");
  CHECK(ported.outline() == "4:error:unported-build");
}

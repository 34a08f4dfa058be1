// `verify` on Python programs, on the CPU.
#include "python/python.h"

#include <catch2/generators/catch_generators.hpp>

using namespace hipwright;
using namespace hipwright::test;

namespace {

void copySample(const PythonShell& shell, const std::string& name) {
  shell.expect(0, fmt::format(R"(cp -r "$SOURCE/samples/python/{}" sample)", name));
}

} // namespace

TEST_CASE("the scripts among the samples match, and plain renaming gets them wrong") {
  const std::string name = GENERATE("cupy", "pycuda");
  const PythonShell shell;
  copySample(shell, name);
  checkSays(shell.verify(0, "sample -- python main.py"), "1 program: 1 match.");
  // Only what AMD's compiler refuses is changed.
  shell.expect(0, R"(hipwright port sample -o renamed
    sed -E 's/pycuda/hipwright_pycuda/; s/_sync\(0xffffffff, /(/; s/"--fmad=false",//' sample/main.py >renamed/main.py)");
  checkSays(shell.verify(1, "sample --port renamed -- python main.py"),
            "device memory first parts");
}

TEST_CASE(
    "the extension among the samples passes its tests, and so does its port with either PyTorch") {
  const PythonShell shell;
  copySample(shell, "extension");
  // PyTorch's optimizers and opcheck do this.
  shell.expect(0, "echo 'import torch._dynamo' >>sample/test_row_sums.py");
  // This leads to a header of PyTorch's that is renamed in place.
  shell.expect(0, "echo '#include <ATen/cuda/Atomic.cuh>' >>sample/row_sums/kernels.cu");
  // PyTorch declares this overload for CUDA's device code alone.
  shell.expect(0,
               R"(printf '%s\n' '__device__ void read(const at::Half* p) {' '#ifdef __CUDA_ARCH__' \
    '__ldg(p);' '#endif' '}' >>sample/row_sums/kernels.cu)");
  // PyTorch's headers bring this in, and HIP lacks it.
  shell.expect(
      0, "echo '__device__ __nv_bfloat162 two(__nv_bfloat16 x) { return make_bfloat162(x, x); }' "
         ">>sample/row_sums/kernels.cu");
  const Transcript verified = shell.verify(0, "sample --port-on-nvidia generated");
  checkSays(verified, "1 program: 1 match.");
  checkSays(verified, "memory was compared after 6 of 6 launches");
}

TEST_CASE("plain renaming gets the kernel of the extension wrong") {
  const PythonShell shell;
  copySample(shell, "extension");
  // The kernel alone, since PyTorch's headers take a minute.
  shell.write("main.txt", R"(
int main() {
  float host[4 * 64], *matrix, *sums;
  for (float& value : host) value = 1;
  cudaMalloc(&matrix, sizeof host);
  cudaMallocManaged(&sums, 4 * sizeof(float));
  cudaMemcpy(matrix, host, sizeof host, cudaMemcpyHostToDevice);
  sumRows<<<1, 128>>>(matrix, sums, 4, 64);
  cudaDeviceSynchronize();
  return sums[0] == 64 ? 0 : 1;
}
)");
  shell.expect(0, R"(mkdir kernel renamed
    sed -n '/^template/,/^}/p' sample/row_sums/kernels.cu | cat - main.txt >kernel/main.cu
    sed -E '1i #include <hip/hip_runtime.h>
      s/cuda/hip/g; s/_sync\(0xffffffff, /(/' kernel/main.cu >renamed/main.cu)");
  checkSays(shell.verify(1, "kernel --port renamed"), "device memory first parts");
}

TEST_CASE("what a port's PyCUDA gives is what the real one gives") {
  const PythonShell shell;
  shell.expect(0, R"(mkdir arrays; cp "$SOURCE/test/python/programs/arrays.py" arrays)");
  checkSays(shell.verify(0, "arrays -- python arrays.py"), "1 program: 1 match.");
}

TEST_CASE("CuPy's generated kernels give what NumPy does") {
  const PythonShell shell;
  shell.expect(0, R"(mkdir generated; cp "$SOURCE/test/python/programs/generated.py" generated)");
  checkSays(shell.verify(0, "generated -- python generated.py"), "1 program: 1 match.");
}

TEST_CASE("a part of CuPy that does not run is named, and a script needs its command") {
  const PythonShell shell;
  shell.write("p/main.py", "import cupy\ncupy.cuda.Graph()\n");
  checkSays(shell.verify(2, "p -- python main.py"), "unsupported: cupy.cuda.Graph");
  checkSays(shell.verify(2, "p"), "-- python3 main.py");
  checkSays(shell.verify(2, "p/main.py"), "-- python3 main.py");
}

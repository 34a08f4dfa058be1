// One ported tree is built by its usual command for each vendor, with the other's kit out of reach.
// The programs are linked, not run.
#include "support/shell.h"
#include "workshop.h"

#include <catch2/generators/catch_generators.hpp>
#include <fmt/core.h>

using namespace hipwright;
using namespace hipwright::test;

namespace {

struct Build {
  std::string name;
  std::map<std::string, std::string> files;
  std::string command; ///< It leaves `app`.
};

const Build builds[] = {
    {"Make",
     {{"Makefile", "NVCC ?= nvcc\nFLAGS = -O2 -arch=sm_80 --use_fast_math -DSCALE=2 -Iinclude\n"
                   "app: total.cu main.cpp\n\t$(NVCC) $(FLAGS) $^ -o $@\n"}},
     "make"},
    {"Make's built-in rules",
     {{"Makefile", "CC = nvcc\nCXX = nvcc\nCPPFLAGS = -Iinclude -DSCALE=2\n"
                   "main: main.o total.o\ntotal.o: total.cu\n"
                   "\t$(CC) -arch=sm_80 --use_fast_math $(CPPFLAGS) -c $<\n"}},
     "make && mv main app"},
    {"make CC=nvcc",
     {{"Makefile", "app: total.cu main.cpp\n\t$(CC) $(CFLAGS) -DSCALE=2 -Iinclude $^ -o $@\n"}},
     "make CC=nvcc CFLAGS='-arch=sm_80 --use_fast_math'"},
    {"CMake and its presets",
     {{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(p CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(app main.cpp total.cu)
target_include_directories(app PRIVATE include)
target_link_libraries(app PRIVATE CUDA::cudart)
)"},
      {"CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "fast",
  "binaryDir": "out", "generator": "Ninja", "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": "80",
  "CMAKE_CUDA_FLAGS": "--use_fast_math -DSCALE=2"}}]}
)"}},
     "cmake --preset fast ${HIP_ARCHITECTURES:+-DCMAKE_HIP_ARCHITECTURES=gfx90a} && cmake --build "
     "out && mv out/app ."},
    {"a shell script",
     {{"build.sh",
       "#!/bin/sh\nset -e\nnvcc -gencode arch=compute_80,code=sm_80 --use_fast_math \\\n"
       "  -Xcompiler -Wall,-O2 -DSCALE=2 -Iinclude total.cu main.cpp -o app -lcudart\n"}},
     "sh build.sh"},
    {"Autotools",
     {{"configure.ac", "AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CXX\n"
                       "AC_PATH_PROG([NVCC], [nvcc])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"},
      {"Makefile.am",
       "bin_PROGRAMS = app\napp_SOURCES = main.cpp total.cu\n"
       "AM_CPPFLAGS = -I$(srcdir)/include -I$(CUDA_HOME)/include\n"
       "app_LDADD = -L$(CUDA_HOME)/lib -L$(CUDA_HOME)/lib64 -lcudart\n.cu.o:\n"
       "\t$(NVCC) -arch=sm_80 --use_fast_math -DSCALE=2 $(AM_CPPFLAGS) -c $< -o $@\n"}},
     "autoreconf -i && ./configure && make"},
    {"Meson",
     {{"meson.build", R"(project('p', 'cpp', 'cuda')
executable('app', 'main.cpp', 'total.cu', include_directories: 'include',
  dependencies: dependency('cuda'), cuda_args: ['-arch=sm_80', '--use_fast_math', '-DSCALE=2'])
)"}},
     "meson setup --buildtype=release out && meson compile -C out && mv out/app ."}};

/// The kernels' machine code, which nvcc stores as it is.
std::string nvidiaCodeIn(const fs::path& folder) {
  const char* const script = R"sh(objcopy -O binary -j .nv_fatbin app app.fat
    grep -obUaP '\x7fELF' app.fat | while IFS=: read -r at _; do
      tail -c +$((at + 1)) app.fat >cubin; readelf -x .text._Z6reducePKfPf cubin
    done)sh";
  const ProcessResult section = runProcess({"env", "-C", folder, "LC_ALL=C", "bash", "-c", script});
  return section.out;
}

std::string buildForNvidia(const fs::path& folder, const std::string& command) {
  const CudaToolkit cuda = requireCuda();
  const std::string root = cuda.root;
  const ProcessResult result =
      runProcess({"env", "-i", "-C", folder, "HOME=" + folder.string(), "CUDA_HOME=" + root,
                  "CUDA_PATH=" + root, "NVCC_APPEND_FLAGS=--no-compress",
                  "LIBRARY_PATH=" + cuda.libraries().string(),
                  fmt::format("PATH={}:/usr/bin:/bin", cuda.nvcc.parent_path().string()), "bash",
                  "-ec", command});
  INFO(folder << "\n" << result.out << result.err);
  REQUIRE(result.status == 0);
  return nvidiaCodeIn(folder);
}

} // namespace

TEST_CASE("a port builds for both vendors, and NVIDIA's machine code is the original's") {
  const Build& build = builds[GENERATE(0, 1, 2, 3, 4, 5, 6)];
  INFO(build.name);
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  fs::copy(sourcePath("test/port/buildfiles/programs/two-vendors"), original,
           fs::copy_options::recursive);
  for (const auto& [name, text] : build.files)
    writeFile(original / name, text);
  // The styles differ in their headers alone, which the first and the fourth find in the two ways.
  const bool isCompat =
      &build == &builds[0] || &build == &builds[3] ? GENERATE(false, true) : false;
  shop.port(original, {"--style", isCompat ? "compat" : "hip"});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);

  shop.script("unset HIP_PLATFORM; export XDG_CACHE_HOME=$PWD/cache; " + build.command);
  Workshop::checkDeviceCode(shop.sources / "app");
  const std::string code = buildForNvidia(original, build.command);
  CHECK(code.size() > 1000);
  CHECK(buildForNvidia(forNvidia, build.command) == code);
}

TEST_CASE("HIP_PLATFORM chooses NVIDIA where ROCm is there too") {
  const Workshop shop;
  shop.port("samples/edge-detector");
  const std::string start =
      fmt::format("PATH=$PATH:{} HIP_PLATFORM=", requireCuda().nvcc.parent_path().string());
  const std::string forNvidia = shop.script(start + "nvidia make -n");
  CHECK(holds(forNvidia, "nvcc"));
  CHECK_FALSE(holds(forNvidia, "hipcc"));
  CHECK(holds(shop.script(start + " make -n"), "hipcc"));
}

TEST_CASE("a C project with cuRAND and a cuda.h of its own builds for both vendors") {
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  writeFile(original / "src/cuda.h", "#include \"cuda_runtime.h\"\n#include \"curand.h\"\n"
                                     "void check(cudaError_t status, curandGenerator_t from);\n");
  writeFile(original / "src/a.c", R"(int plain;
#ifdef GPU
#include "cuda_runtime.h"
#include "cuda.h"
void make(curandGenerator_t* one) { curandCreateGenerator(one, CURAND_RNG_PSEUDO_DEFAULT); }
#endif
)");
  writeFile(original / "Makefile",
            "CUDA_HOME ?= /usr/local/cuda\n"
            "a.o: src/a.c\n\tgcc -DGPU -Isrc -I$(CUDA_HOME)/include -c src/a.c\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);
  shop.script("make");
  buildForNvidia(forNvidia, "make");
  CHECK(fs::exists(shop.sources / "a.o"));
  CHECK(fs::exists(forNvidia / "a.o"));
  // Its build without a GPU needs neither kit.
  CHECK(
      runProcess({"env", "-u", "CPATH", "gcc", "-fsyntax-only", shop.sources / "src/a.c"}).status ==
      0);
}

TEST_CASE("a test for a library's header is true on both vendors only once it is included") {
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  writeFile(original / "a.cu", R"(#include <cuda_runtime.h>
#if defined(CUBLAS_API_H_) || defined CURAND_H_ || defined(_CUFFT_H_)
#error too soon
#endif
#ifdef CUSPARSEAPI
#error never
#endif
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>
#ifndef CUBLAS_API_H_
#error missed
#endif
#ifndef CUSPARSEAPI
#error missed
#endif
#if !defined(_CUFFT_H_) || defined(CURAND_H_)
#error wrong
#endif
)");
  writeFile(original / "older.cu", "#include <cublas.h>\n");
  writeFile(original / "Makefile", "a.o: a.cu\n\tnvcc -c a.cu\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);
  shop.script("make");
  for (const fs::path& folder : {original, forNvidia})
    buildForNvidia(folder, "make");
  CHECK(fs::exists(shop.sources / "a.o"));
}

TEST_CASE("a project with both of cuBLAS's interfaces builds for both vendors") {
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  writeFile(original / "older.cu", R"(#include <cublas.h>
#define BLAS(name) cublasS##name
float older(float* x, const float* from) {
  cublasStatus status = cublasSetVector(8, sizeof(float), from, 1, x, 1);
  cublasSscal(8, 2, x, 1);
  return status == cublasGetError() ? BLAS(nrm2)(8, x, 1) : 0;
}
)");
  writeFile(original / "newer.cu", R"(#include <cublas_v2.h>
void newer(cublasHandle_t handle, float factor, float* x) {
  cublasSscal(handle, 8, &factor, x, 1);
  cublasSaxpy(handle, 8, &factor, x, 1, x + 8, 1);
}
)");
  writeFile(original / "Makefile", "all:\n\tnvcc -c older.cu newer.cu\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);
  shop.script("make && $1 check --no-compile .");
  buildForNvidia(forNvidia, "make");
  for (const fs::path& folder : {shop.sources, forNvidia})
    CHECK(fs::exists(folder / "older.o"));
}

TEST_CASE("on NVIDIA a kernel keeps its hints, and gains nothing from another unit's Thrust") {
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  writeFile(original / "hinted.cu", R"(struct Table { float at[8]; };
int cuda, cub;
__device__ __inline_hint__ float pick(const float* at) { return at[threadIdx.x]; }
__global__ void __maxnreg__(40) look(const __grid_constant__ Table table, float* out) {
  *out = pick(table.at);
}
void clear(float* out) { cudaMemset(out, 0, 4); }
)");
  writeFile(original / "filled.cu", R"(#include <thrust/execution_policy.h>
#include <thrust/fill.h>
void fill(int* at) { thrust::fill(thrust::cuda::par, at, at + 8, 1); }
)");
  writeFile(original / "Makefile", "all:\n\tnvcc -arch=sm_80 -c hinted.cu filled.cu\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);
  shop.script("make");
  for (const fs::path& folder : {original, forNvidia})
    buildForNvidia(folder, "NVCC_PREPEND_FLAGS=--keep make");
  CHECK(readFile(original / "hinted.ptx").find(".maxnreg 40") != std::string::npos);
  CHECK(readFile(forNvidia / "hinted.ptx") == readFile(original / "hinted.ptx"));
}

TEST_CASE(
    "units whose header includes each vendor's runtime, and that call CUDA's, build for both") {
  const Workshop shop;
  const fs::path original = shop.folder / "original", forNvidia = shop.folder / "nvidia";
  writeFile(original / "gpu.h", R"(#if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
)");
  writeFile(original / "device.cu", R"(#include "gpu.h"
__global__ void clear(float* at) { *at = 0; }
int finish() { return cudaDeviceSynchronize(); }
)");
  writeFile(original / "host.cpp", "#include \"gpu.h\"\nint drop() { return cudaFree(0); }\n");
  writeFile(original / "Makefile", "all:\n\tnvcc -c device.cu\n\tnvcc -c host.cpp\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  fs::copy(shop.sources, forNvidia, fs::copy_options::recursive);
  shop.script("make");
  buildForNvidia(forNvidia, "make");
  for (const fs::path& folder : {shop.sources, forNvidia})
    CHECK(fs::exists(folder / "host.o"));
}

TEST_CASE("a call that the runtime and the driver share takes no argument, or a null one") {
  const Workshop shop;
  const fs::path original = shop.folder / "original";
  writeFile(original / "a.cu", R"(#include <cuda.h>
void wait(cudaEvent_t event) {
  cuCtxSynchronize();
  cudaDeviceSynchronize();
  cuStreamSynchronize(NULL);
  cudaStreamSynchronize(0);
  cuEventRecord(event, 0);
  cudaEventRecord(event, NULL);
  cudaEventRecord(event);
}
)");
  writeFile(original / "Makefile", "a.o: a.cu\n\tnvcc -std=c++17 -c a.cu\n");
  shop.port(original, {});
  buildForNvidia(shop.sources, "make");
  CHECK(fs::exists(shop.sources / "a.o"));
}

TEST_CASE("beside a program of the runtime's, one of the driver's links to the driver alone") {
  const Workshop shop;
  const fs::path original = shop.folder / "original";
  writeFile(original / "runtime.cpp", R"(#include <cuda_runtime.h>
int main() {
  int mode;
  cudaFree(0);
  cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0);
  return cudaDeviceSynchronize();
}
)");
  writeFile(original / "driver.cpp", R"(#include <cuda.h>
int read(CUdevice_attribute which) {
  int value;
  cuDeviceGetAttribute(&value, which, 0);
  return value;
}
int main() {
  CUcontext context;
#if CUDA_VERSION >= 13000
  cuCtxCreate(&context, nullptr, 0, 0);
#else
  cuCtxCreate(&context, 0, 0);
#endif
  CUresult status = cuMemcpyHtoD(0, "", 1);
  cuMemFree(0);
  cuCtxSynchronize();
  return read(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) + read(CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
}
)");
  writeFile(original / "Makefile", "all:\n\tnvcc runtime.cpp -o runtime\n"
                                   "\tnvcc -cudart none driver.cpp -o driver -lcuda\n");
  shop.port(original, {"--style", GENERATE("hip", "compat")});
  for (const fs::path& folder : {original, shop.sources})
    buildForNvidia(folder, "LIBRARY_PATH+=:$LIBRARY_PATH/stubs make");
  CHECK(fs::exists(shop.sources / "driver"));
}

TEST_CASE("static device variables link in relocatable code, though kernels use them first") {
  const Workshop shop;
  const fs::path original = shop.folder / "original";
  writeFile(original / "a.cu", R"(static __constant__ int from[4], more;
namespace {
__device__ struct { int x; } to;
}
static __global__ void copy() { to.x = from[1] + more; }
int main() {
  int host[4] = {};
  cudaMemcpyToSymbol(from, host, sizeof from);
  cudaMemcpyToSymbol(more, host, sizeof more);
  copy<<<1, 1>>>();
  return cudaMemcpyFromSymbol(host, to, sizeof to);
}
)");
  writeFile(original / "Makefile", "app: a.cu\n\tnvcc -rdc=true a.cu -o app\n");
  shop.port(original, {});
  shop.script("make");
  CHECK(fs::exists(shop.sources / "app"));
}

TEST_CASE("GCC compiles a host file that uses bfloat16, and rounds as CUDA's header does") {
  const Shell shell;
  shell.write("in/a.cpp", R"(#include <cuda_bf16.h>
#include <cstdio>
#include <initializer_list>
int main() {
  for (double x : {1.00390625, 1.01171875, 1.00390625 + 1e-12, -3.4e38, 1e39, 1e-40}) {
    __nv_bfloat16 a = __double2bfloat16(x), b = __float2bfloat16(static_cast<float>(x));
    __nv_bfloat162 pair(a, b);
    std::printf("%a %a %a\n", __bfloat162float(a), __high2float(pair), float(a * b + a));
  }
}
)");
  shell.expect(0, fmt::format(R"sh(hipwright port in -o out
    g++ -w -I '{}/include' in/a.cpp -o original; g++ -w -I '{}/include' out/a.cpp -o port
    diff <(./original) <(./port))sh",
                              requireCuda().root.string(), requireRocm().root.string()));
}

TEST_CASE("in the compat style, check fails until the header has a name that came into use") {
  const Shell shell;
  shell.write("p/a.cu", "int main() {\n  cudaFree(0);\n}\n");
  shell.expect(0, R"sh(export HIPWRIGHT_COMPILE=0; hipwright port p --in-place --style compat
    hipwright check p; grep -q '^  cudaFree(0);' p/a.cu
    test "$(grep -c '^#define cuda' p/hipwright-support/compat.h)" = 1
    sed -i s/cudaFree.0./cudaDeviceReset\(\)/ p/a.cu)sh");
  checkSays(shell.expect(1, "hipwright check p --no-compile"), "does not map 'cudaDeviceReset'");
  shell.expect(0, R"sh(export HIPWRIGHT_COMPILE=0; hipwright port p --in-place; hipwright check p
    test "$(grep '^#define cuda' p/hipwright-support/compat.h)" = '#define cudaDeviceReset hipDeviceReset')sh");
}

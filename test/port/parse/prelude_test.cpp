// Each unit is parsed with preludes and without. The facts and the errors must be the same, and the
// test says which prelude may be used, so that it cannot pass by using none.
#include "core/cache/archive.h"
#include "port/parse/parser.h"
#include "port/rules/passes.h"
#include "support/environment.h"
#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <sstream>

using namespace hipwright;
using test::Files;

namespace {

const MappingTable& table() {
  static const MappingTable built(oldestRocm);
  return built;
}

Project load(const fs::path& folder, const std::vector<std::string>& arguments = {}) {
  ProjectOptions options;
  options.flags = readCompileFlags(arguments, folder);
  return loadProject(scanInputs({folder}, {}), table(), options);
}

/// Those in the system's headers are not repeated when they are precompiled, and no rule reads
/// them.
std::string ownErrors(const Parser& parser, const Unit& unit, const fs::path& folder) {
  std::istringstream errors(parser.errorsIn(unit));
  std::string own;
  for (std::string line; std::getline(errors, line);)
    if (line.starts_with(folder.native()))
      own += line + '\n';
  return own;
}

/// What the first unit's parse started from.
std::string preludeFor(const Files& files, const std::vector<std::string>& arguments = {}) {
  const TemporaryFolder folder;
  test::writeFiles(folder.path(), files);
  const Project project = load(folder.path(), arguments);
  const Unit& unit = project.units.front();
  const Parser quick(project, table(), {});
  const Parser plain(project, table(), {}, {.usePreludes = false});
  const bool isSame =
      pack(quick.parse(unit, runAstPasses)) == pack(plain.parse(unit, runAstPasses));
  CHECK(isSame);
  const ParseCounts counts = quick.counts();
  CHECK(ownErrors(quick, unit, folder.path()) == ownErrors(plain, unit, folder.path()));
  return counts.plain ? "none" : counts.narrow ? "narrow" : "wide";
}

std::string preludeFor(const char* text, const std::vector<std::string>& arguments = {}) {
  return preludeFor(Files{{"main.cu", text}}, arguments);
}

} // namespace

TEST_CASE("ordinary units start from the wide prelude") {
  const char* const text = R"(
#define N 100
#define BLOCK_SIZE 32
#include <algorithm>
#include <chrono>
#include <cuda_runtime.h>
#include <iostream>
#include <sys/time.h>
#include <vector>
using namespace std;
template <class T> T twice(T x) { return max(x * 2, x + x); }
int main() {
  vector<float> values(N);
  int read = 0, map = twice(1);
  sort(values.begin(), values.end());
  cudaMemset(values.data(), map, read);
  cout << chrono::steady_clock::now().time_since_epoch().count() << missing(1) << endl;
})";
  CHECK(preludeFor(text, {"-DSIZE=4"}) == "wide");
  CHECK(preludeFor(Files{{"main.cpp", text}}) == "wide");
}

TEST_CASE("a name that a wrapped Thrust lacks is not taken for the standard library's") {
  const char* const text = "namespace own { void f(); }\n#include <thrust/copy.h>\n"
                           "void g() { own::thrust::adjacent_difference(1); }";
  CHECK(preludeFor(text, {"-DTHRUST_CUB_WRAPPED_NAMESPACE=own"}) == "wide");
  CHECK(preludeFor("namespace own { using namespace std; }\n"
                   "void g() { own::adjacent_difference(cudaFree(0)); }") == "narrow");
}

TEST_CASE("a standard header that the unit does not include changes nothing") {
  const char* const text = GENERATE(
      // The unit's own names clash with the header's.
      "int pipe; void f() { cudaSetDevice(pipe); }",
      "using namespace std; int cout; void f() { cudaSetDevice(cout); }",
      "enum { R_OK = 7 }; void f() { cudaSetDevice(R_OK); }",
      "extern \"C\" unsigned sleep(unsigned); void f() { cudaSetDevice(sleep(1)); }",
      // The header's overload would fit better.
      "float* usleep(double); void f() { cudaFree(usleep(1u)); }",
      // The unit asks whether it is there.
      "#ifndef FLT_MAX\nint cudaFree;\n#endif\nint f() { return cudaFree; }",
      "#if defined(_GLIBCXX_VECTOR)\nvoid f() { cudaFree(0); }\n#endif",
      // A missing header would have declared the name.
      "#include <absent.h>\nvoid f() { cudaSetDevice(access); }",
      "void f() { std::vector<int> v; cudaFree(v.data()); }",
      // It is included later, or somewhere else.
      "float* usleep(double); void f() { cudaFree(usleep(1u)); }\n#include <unistd.h>",
      "namespace os {\n#include <unistd.h>\n}\nvoid f() { cudaSetDevice(os::getpid()); }");
  CAPTURE(text);
  CHECK(preludeFor(text) == "narrow");
}

TEST_CASE("a toolkit header that the unit does not include changes nothing") {
  CHECK(preludeFor("#include <cuda.h>\nvoid f(CUdeviceptr p) { cuMemFree(p); }") == "wide");
  CHECK(preludeFor("typedef int CUresult; CUresult f() { return cudaFree(0); }") == "narrow");
  CHECK(preludeFor("#ifdef CUDA_VERSION\nvoid f() { cudaFree(0); }\n#endif") == "narrow");
  CHECK(preludeFor("void f(CUdeviceptr p) { cuMemFree(p); }") == "narrow");
  const char* const host = GENERATE("struct float2 { float x, y; }; float2 cudaOwn;",
                                    "int cudaFree(bool); int f(int* p) { return cudaFree(p); }",
                                    "void f(void* p) { cudaFree(p); }");
  CAPTURE(host);
  CHECK(preludeFor(Files{{"main.cpp", host}}) == "none");
}

TEST_CASE("an unknown member of CUDA's namespaces is not taken for the standard one") {
  CHECK(preludeFor("#include <thrust/random.h>\nthrust::default_random_engine engine;") == "wide");
  CHECK(preludeFor("#include <thrust/random.h>\nthrust::random::minstd_rand engine;") == "wide");
  CHECK(preludeFor("std::default_random_engine engine;") == "narrow");
}

TEST_CASE("a project's own cuda.h is read, and keeps the wide prelude") {
  const Files files{{"inc/cuda.h", "int cudaOwn;\n"},
                    {"main.cu", "#include <cuda.h>\nint f() { return cudaSetDevice(cudaOwn); }\n"}};
  CHECK(preludeFor(files, {"-Iinc"}) == "wide");
}

TEST_CASE("the prelude's instances do not stand in for a header or a specialization") {
  CHECK(preludeFor("void f() { std::vector<float> v; cudaFree(v.data()); }") == "narrow");
  CHECK(preludeFor("#include <vector>\n"
                   "template <> struct std::vector<int> { void cudaFree(); };\n"
                   "void f(std::vector<int> v) { v.cudaFree(); }") == "narrow");
}

TEST_CASE("a macro that is defined ahead of an include reaches the header") {
  CHECK(preludeFor("#define getpid cudaOwn\n#include <unistd.h>\nint f() { return cudaOwn(); }") ==
        "narrow");
  CHECK(preludeFor(Files{{"main.cpp", "#define _FILE_OFFSET_BITS 64\n#include <stdio.h>\n"}}) ==
        "none");
  CHECK(preludeFor("#include <unistd.h>\n#define getpid cudaGetLastError\nint p = getpid();") ==
        "wide");
  CHECK(preludeFor("#define NDEBUG\n#include <cassert>\nvoid f() { assert(cudaFree(0)); }") ==
        "wide");
}

TEST_CASE("definitions and the standard reach the precompiled headers") {
  CHECK(preludeFor("void f() { assert(cudaFree(0)); }", {"-DNDEBUG"}) == "wide");
  CHECK(preludeFor("void f() { assert(cudaFree(0)); }", {"-DNDEBUG", "-UNDEBUG"}) == "wide");
  CHECK(preludeFor("#include <string>\nint f(std::string s) { return cudaFree(0) + "
                   "s.starts_with('a'); }",
                   {"-std=c++20"}) == "wide");
}

TEST_CASE("a project's header that is named like a standard one is read") {
  const Files files{{"inc/vector", "int cudaFree;\n"},
                    {"main.cu", "#include <vector>\nint f() { return cudaFree; }\n"}};
  CHECK(preludeFor(files, {"-Iinc"}) == "narrow");
  CHECK(preludeFor(files) == "wide");
  const Files implicit{{"inc/time.h", "#include_next <time.h>\n#define OWN cudaFree\n"},
                       {"main.cu", "int f() { return OWN(0); }\n"}};
  CHECK(preludeFor(implicit, {"-Iinc"}) == "none");
}

TEST_CASE("a project's headers do not stand in for the parts of the built-in ones") {
  const Files files{{"common.h", "#error\n"}, {"release.h", "#error\n"}, {"main.cu", ""}};
  CHECK(preludeFor(files, {"-I.", "-I/usr/include"}) == "wide");
}

TEST_CASE("the cases and the samples parse the same with preludes and without") {
  const Project project = load(test::sourcePath(GENERATE("test/cases", "samples")));
  const Parser quick(project, table(), {});
  const Parser plain(project, table(), {}, {.usePreludes = false});
  for (const Unit& unit : project.units) {
    CAPTURE(project.sources[unit.file].path);
    const bool isSame =
        pack(quick.parse(unit, runAstPasses)) == pack(plain.parse(unit, runAstPasses));
    CHECK(isSame);
  }
  CHECK(quick.counts().wide > project.units.size() * 3 / 4);
}

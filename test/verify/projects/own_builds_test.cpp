#include "../report_reader.h"
#include "executor/build.h"
#include "support/porting.h"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <llvm/ADT/StringExtras.h>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr const char* bothSides = "--on=cpu:sm_80,cpu:gfx90a";

class Copy {
public:
  explicit Copy(const std::string& name) {
    requireCuda();
    requireRocm();
    fs::copy(sourcePath("test/verify/projects/programs/" + name), *this / "",
             fs::copy_options::recursive);
  }

  fs::path operator/(const fs::path& relative) const { return top_ / "tree" / relative; }
  fs::path beside(const fs::path& name) const { return top_ / name; }

  std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> files;
    for (const fs::path& path : fs::recursive_directory_iterator(*this / ""))
      files[path] = fs::is_regular_file(path) ? readFile(path) : "";
    return files;
  }

private:
  TemporaryFolder top_;
};

void edit(const fs::path& file, const std::string& from, const std::string& to) {
  const std::string text = readFile(file);
  REQUIRE(text.find(from) != std::string::npos);
  writeFile(file, llvm::join(llvm::split(text, from), to));
}

/// The port's, by each row's name.
Verdicts portVerdicts(const Verified& verified) {
  Verdicts found;
  for (size_t row = 0; row < verified.programs().size(); ++row)
    found[verified.program(row).getString("name")->str()] =
        verified.verdicts(row).at("port cpu:gfx90a");
  return found;
}

/// Puts a gcc on PATH that notes each source that it, or nvcc through it, is given.
class CompilerLog {
public:
  CompilerLog() {
    writeFile(folder_ / "gcc",
              fmt::format("#!/bin/sh\necho \"$@\" >>{}/log\nexec {} \"$@\"\n",
                          folder_.path().string(), findProgram("gcc")->string()),
              fs::perms::owner_all);
  }

  std::string variable() const {
    return fmt::format("PATH={}:{}", folder_.path().string(), std::getenv("PATH"));
  }

  /// Those of `names` that were compiled since the last call.
  Command take(const Command& names) const {
    const std::string log = fs::exists(folder_ / "log") ? readFile(folder_ / "log") : "";
    fs::remove(folder_ / "log");
    Command found;
    std::ranges::copy_if(names, std::back_inserter(found), [&](const std::string& name) {
      return log.find(name + " ") != std::string::npos;
    });
    return found;
  }

private:
  TemporaryFolder folder_;
};

} // namespace

TEST_CASE("a Make project is verified by its own build, and only what changed is compiled again") {
  const Copy copy("made");
  const CompilerLog log;
  const Command sources = {"fill.cu", "sum.cu", "main.c"};
  const fs::path project = copy / "solver", kept = copy.beside("kept");
  const auto verify = [&](Command words) {
    fs::remove_all(kept);
    words.insert(words.begin(), {project, bothSides, "--keep", kept});
    return Verified(words, {log.variable(), "CC=gcc"});
  };
  const auto printed = [&](const char* target) {
    return readFile(kept / "solver" / target / "run-2/stdout");
  };

  const auto before = copy.contents();
  const Verified first = verify({"--save", copy.beside("saved.yaml")});
  INFO(first.text());
  CHECK(portVerdicts(first) == Verdicts{{"solver", "match"}});
  CHECK_THAT(first.process.err, ContainsSubstring("make GPU=1"));
  CHECK(copy.contents() == before);
  CHECK(log.take(sources) == sources);
  // The second run finds neither the first one's total nor the data that it spoiled.
  for (const char* target : {"cpu-sm_80", "cpu-gfx90a"})
    CHECK(printed(target) == "total 30\ndone\ndone\ntotal 1305\ndone\n");
  CHECK(readFile(kept / "solver/cpu-gfx90a/run-2/files/total.txt") == "30\n1305\n");

  const Verified given = verify({"--", "solver", "../data/count.txt"});
  INFO(given.text());
  CHECK(portVerdicts(given) == Verdicts{{"solver", "match"}});
  CHECK(printed("cpu-gfx90a") == "total 30\ndone\n");
  CHECK(log.take(sources).empty());

  CHECK_THAT(verify({"--save", copy.beside("saved.yaml")}).process.err,
             ContainsSubstring("never replaces"));
  fs::copy(copy.beside("saved.yaml"), project / "verify.yaml");
  edit(copy / "common/scale.h", "3 *", "2 *");
  const Verified saved = verify({});
  INFO(saved.text());
  CHECK(portVerdicts(saved) == Verdicts{{"solver", "match"}});
  CHECK(log.take(sources) == Command{"fill.cu"});
  for (const char* target : {"cpu-sm_80", "cpu-gfx90a"})
    CHECK(printed(target) == "total 20\ndone\ndone\ntotal 380\ndone\n");

  // A new header that hides the one that was read.
  writeFile(project / "scale.h", "__device__ inline int scaled(int value) { return value; }\n");
  verify({});
  for (const char* target : {"cpu-sm_80", "cpu-gfx90a"})
    CHECK(printed(target) == "total 10\ndone\ndone\ntotal 45\ndone\n");
}

TEST_CASE("a function that a project lacks is a link error, whatever its name") {
  const Copy copy("made");
  edit(copy / "solver/fill.cu", "cudaLikeFill", "otherName");
  const Verified verified({copy / "solver", bothSides, "--", "solver"});
  INFO(verified.text());
  CHECK(verified.process.status != 0);
  for (const auto& [side, verdict] : verified.verdicts())
    CHECK(verdict == "build-failed");
  CHECK_THAT(verified.process.out, ContainsSubstring("undefined reference to `cudaLikeFill'"));
}

TEST_CASE("an original may call a name that its toolkit has dropped") {
  requireCuda();
  const TemporaryFolder folder;
  writeFile(folder / "main.c", "int cudaThreadSynchronize(void);\n"
                               "int main(void) { return 7 + cudaThreadSynchronize(); }\n");
  CHECK(runHipwright({"run", folder.path(), "--on", "cpu:sm_80"}).status == 7);
}

TEST_CASE("a project's rows come back from another machine, and from a record") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  const std::string program = "__global__ void set(int* p) { *p = 1; }\n"
                              "int main() { int* p; cudaMalloc(&p, 4); set<<<1, 1>>>(p); }\n";
  writeFiles(top / "project", {{"Makefile", "all: one two\n%: %.cu\n\tnvcc $< -o $@\n"},
                               {"one.cu", program},
                               {"two.cu", program}});
  writeFile(top / "bin/ssh",
            "#!/bin/sh\nwhile [ \"$1\" != -- ]; do shift; done\nshift 2\n"
            "exec sh -c \"$*\"\n",
            fs::perms::owner_all);
  const Verified sent(
      {top / "project", "--on", "cpu:sm_80,cpu:gfx90a@ssh:mock", "--record", top / "record"},
      {fmt::format("PATH={}:{}", (top / "bin").string(), std::getenv("PATH"))});
  const Verified recorded({"--compare", top / "record"});
  for (const Verified* verified : {&sent, &recorded}) {
    INFO(verified->text());
    REQUIRE(verified->programs().size() == 2);
    for (const size_t row : {0, 1})
      CHECK(verified->check(1, row).getString("verdict") == "match");
  }
}

TEST_CASE("a project with its own HIP back end has its port built by that") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  std::string forHip, forCuda;
  for (const char* name : {"Malloc", "Free", "Memset", "Memcpy", "DeviceSynchronize", "Error_t"}) {
    forHip += fmt::format("#define gpu{0} hip{0}\n", name);
    forCuda += fmt::format("#define gpu{0} cuda{0}\n", name);
  }
  writeFiles(top / "project",
             {{"src/makefile", "app: main.cu\n\tnvcc $< -o $@\n"},
              {"src/makefile.hip", "app: main.cu\n\thipcc -DUSE_HIP $< -o $@\n"},
              {"src/gpu.h", "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n" + forHip + "#else\n" +
                                forCuda + "#endif\n"},
              {"src/main.cu", "#include \"gpu.h\"\n__global__ void set(int* p) { *p = 1; }\n"
                              "int main() { int* p; gpuMalloc(&p, 4); set<<<1, 1>>>(p); }\n"}});
  const Verified verified({top / "project", bothSides, "--", "app"});
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "match"}});
  CHECK_THAT(verified.process.err, ContainsSubstring("make -f makefile.hip"));
}

TEST_CASE("a C source that nvcc is given stays C on both sides") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  writeFiles(
      top / "project",
      {{"Makefile", "app: main.o size.o\n\tnvcc $^ -o $@\nmain.o: main.cu\n\tnvcc -c $<\n"
                    "size.o: size.c\n\tnvcc -std=c++17 -c $<\n"},
       {"size.c", "int size(void) { int new = sizeof 'a'; return new; }\n"},
       {"main.cu", "extern \"C\" int size();\n__global__ void set(int* p, int n) { *p = n; }\n"
                   "int main() { int* p; cudaMalloc(&p, 4); set<<<1, 1>>>(p, size()); }\n"}});
  const Verified verified({top / "project", bothSides, "--", "app"});
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "match"}});
}

TEST_CASE("a command's bare words are not taken for folders that happen to be here") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  writeFiles(top.path(), {{"test/notes.txt", ""},
                          {"solve/Makefile", "solve: main.cu\n\tnvcc $< -o $@\n"},
                          {"solve/main.cu",
                           "#include <cstring>\n__global__ void set(int* p) { *p = 1; }\n"
                           "int main(int, char** words) { int* p; cudaMalloc(&p, 4);\n"
                           "  set<<<1, 1>>>(p); return strcmp(words[1], \"test\") != 0; }\n"}});
  const ProcessResult result =
      runHipwrightWith({"-C", top.path()}, {"verify", "solve", bothSides, "--", "solve", "test"});
  INFO(result.out << result.err);
  CHECK(result.status == 0);
}

TEST_CASE("a failed build is quoted from its first real error") {
  const std::string chatter = "-- Check CUDA error after every kernel: OFF\n*********\n";
  for (const char* error :
       {"a.cu(3): error: no such name\n", "a.cu(3): error #20011-D: host call\n",
        "nvcc fatal   : Unknown option\n", "CMake Error at CMakeLists.txt:3 (add):\n",
        "a.o: undefined reference to `f'\n", "make: *** No rule to make target 'x'.\n",
        "Error copying file \"a.h\"\n"}) {
    const executor::BuildResult build = {executor::BuildStatus::failed, chatter + error};
    CHECK(build.fromFirstError() == error);
  }
  const std::string exception = "RuntimeError: Error compiling\n", cause = "a.hip:3:1: error: no\n";
  executor::BuildResult build = {executor::BuildStatus::failed, chatter + exception};
  CHECK(build.fromFirstError() == exception);
  build.log += cause;
  CHECK(build.fromFirstError() == cause);
}

TEST_CASE("a CMake project whose port traces ranges links") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  writeFiles(top / "project",
             {{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(app CXX CUDA)\n"
                                 "add_executable(app main.cu)\n"},
              {"main.cu", "#include <nvtx3/nvToolsExt.h>\n__global__ void set(int* p) { *p = 1; }\n"
                          "int main() { int* p; cudaMalloc(&p, 4); nvtxRangePushA(\"set\");\n"
                          "  set<<<1, 1>>>(p); nvtxRangePop(); }\n"}});
  const Verified verified({top / "project", bothSides, "--", "app"});
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "match"}});
}

TEST_CASE("a step that the executor cannot take is unsupported, and no failed build") {
  const Copy copy("made");
  writeFile(copy / "solver/Makefile",
            fmt::format("solver: fill.cu\n\t{} -c $<\n", findClang()->string()));
  const Verified verified({copy / "solver", bothSides, "--", "solver"});
  INFO(verified.text());
  CHECK(verified.check(0).getString("verdict") == "unsupported");
}

TEST_CASE("a header that is read through a precompiled one is not taken for unchanged") {
  requireCuda();
  const TemporaryFolder folder;
  writeFiles(folder.path(),
             {{"main.c", "#include \"value.h\"\nint main() { return VALUE; }\n"},
              {"verify.yaml", "version: 1\nrun: ./a.out\n"
                              "build: gcc value.h && gcc -c main.c && gcc main.o\n"}});
  for (const int value : {3, 4}) {
    writeFile(folder / "value.h", fmt::format("#define VALUE {}\n", value));
    CHECK(runHipwright({"run", folder.path(), "--on", "cpu:sm_80"}).status == value);
  }
}

TEST_CASE("each CTest test is a row, and a program that the port lacks fails only its own") {
  const Copy copy("configured");
  const Verified verified({copy / "", bothSides, "--keep", copy.beside("kept")});
  INFO(verified.text());
  CHECK(verified.process.status == 0);
  CHECK(portVerdicts(verified) == Verdicts{{"reads a file", "match"}, {"refuses", "match"}});
  CHECK(readFile(copy.beside("kept/tree/runs/refuses/cpu-gfx90a/run-1/stdout")) ==
        "$(false) 'x\nexit status 4\n");

  fs::rename(copy.beside("kept/tree/port"), copy.beside("port"));
  fs::remove_all(copy.beside("kept"));
  edit(copy.beside("port/CMakeLists.txt"), "ITEMS first second", "ITEMS first");
  edit(copy.beside("port/src/square.cu"), "value * value", "value + value");
  const Verified wrong(
      {copy / "", bothSides, "--keep", copy.beside("kept"), "--port", copy.beside("port")});
  INFO(wrong.text());
  CHECK(wrong.process.status == 1);
  CHECK(portVerdicts(wrong) == Verdicts{{"reads a file", "mismatch"}, {"refuses", "build-failed"}});
}

TEST_CASE("a folder of projects: a library, a stale Makefile, a database and a broken program") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  const std::string kernel = "__global__ void set(int* p) { *p = VALUE; }\n";
  const std::string program =
      kernel + "int main() { int* p; cudaMalloc(&p, 4); set<<<1, 1>>>(p); }\n";
  writeFiles(
      top.path(),
      {{"library/src/makefile", "libset.a: set.cu\n\tnvcc -DVALUE=1 -lib $< -o $@\n"},
       {"library/src/set.cu", kernel},
       {"stale/Makefile", "app: gone.cu\n\tnvcc $< -o $@\n"},
       {"stale/main.cu", "#define VALUE 2\n" + program},
       {"listed/compile_commands.json",
        R"([{"directory": ".", "file": "app.cpp", "command": "nvcc -x cu -DVALUE=3 -c app.cpp"}])"},
       {"listed/app.cpp", program},
       {"partial/Makefile", "all: bad good\ntest: all\n\t./bad\n\t./good\n"
                            "%: %.cu\n\tnvcc -DVALUE=4 $< -o $@\n"},
       {"partial/good.cu", program},
       {"partial/bad.cu", "int main() { return undeclared; }\n"}});
  const Verified verified({top.path(), bothSides});
  INFO(verified.text());
  std::map<std::string, std::string> verdicts;
  for (const llvm::json::Value& row : verified.programs())
    verdicts[row.getAsObject()->getString("name")->str()] =
        *row.getAsObject()->getString("verdict");
  CHECK(verdicts == Verdicts{{"library", "built-not-run"},
                             {"listed", "match"},
                             {"partial/good", "match"},
                             {"partial/(build)", "build-failed"},
                             {"stale", "match"}});
}

TEST_CASE("a direct build compiles a source again only if it has changed") {
  requireCuda();
  const TemporaryFolder folder;
  const CompilerLog log;
  writeFiles(folder.path(), {{"value.h", "#define VALUE 1\n"}, {"main.cu", R"(#include <cstdio>
#ifdef __CUDA_ARCH__
#include "value.h"
#else
#define VALUE 0
#endif
__global__ void show() { printf("%d\n", VALUE); }
int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }
)"}});
  const auto run = [&](const char* target) {
    return runHipwrightWith({log.variable()}, {"run", folder.path(), "--on", target}).out;
  };
  CHECK(run("cpu:sm_80") == "1\n");
  CHECK(log.take({"main.cu"}).size() == 1);
  CHECK(run("cpu:sm_80") == "1\n");
  CHECK(log.take({"main.cu"}).empty());

  requireRocm();
  CHECK(run("cpu:gfx90a") == "1\n");
  writeFile(folder / "value.h", "#define VALUE 2\n");
  CHECK(run("cpu:sm_80") == "2\n");
  CHECK(run("cpu:gfx90a") == "2\n");
}

TEST_CASE("a project's real build is incremental too, and its port builds for NVIDIA") {
  const Copy copy("made");
  const CompilerLog log;
  edit(copy / "solver/Makefile", "sm_35", "sm_80");
  for (const size_t compiled : {2, 0}) {
    const Verified verified(
        {copy / "solver", "--on", "build:sm_80,build:gfx90a", "--port-on-nvidia", "generated"},
        {log.variable()});
    INFO(verified.text());
    CHECK(verified.verdicts() == Verdicts{{"original build:sm_80", "built-not-run"},
                                          {"port build:sm_80", "built-not-run"},
                                          {"port build:gfx90a", "built-not-run"}});
    CHECK(log.take({"fill.cu", "sum.cu"}).size() == compiled);
    for (const size_t column : {0, 1, 2})
      CHECK(verified.check(column).getArray("resources")->size() == 1);
  }
}

namespace {

const std::string marksMemory = R"(#include <cstdio>
#include <cstdlib>
#include <cstring>
__global__ void mark(int* p, int value) { *p = value; }
)";

Verified verifyMain(const TemporaryFolder& top, const std::string& text, Files more = {}) {
  requireCuda();
  requireRocm();
  more.try_emplace("Makefile", "app: main.cu\n\tnvcc -O3 $< -o $@\n");
  more["main.cu"] = marksMemory + text;
  writeFiles(top / "project", more);
  return Verified({top / "project", bothSides});
}

} // namespace

TEST_CASE("a test.cu is no `make test`, and a log's line numbers may move with the port") {
  const TemporaryFolder top;
  const Verified verified = verifyMain(
      top, R"(#define LOG(text) printf("%s:%d: %s\n", __FILE__, __LINE__, text)
int main() {
  int* p;
  cudaMalloc(&p, 4);
  mark<<<1, 1>>>(p, 1);
  LOG(
      "done");
})",
      {{"test.cu", "void check() {}\n"},
       {"Makefile",
        "app: main.o test.o\n\tnvcc $^ -o $@\n%.o: %.cu\n\tnvcc -c $<\nrun: app\n\t./app\n"}});
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "match"}});
  CHECK_THAT(verified.text(), ContainsSubstring("has moved the source lines"));
}

TEST_CASE("a program that enables peer access finds two devices") {
  const TemporaryFolder top;
  const Verified verified = verifyMain(top, R"(int main() {
  int count, *p;
  cudaGetDeviceCount(&count);
  if (count != 2 || cudaDeviceEnablePeerAccess(1, 0) != cudaSuccess) return 2;
  cudaSetDevice(1);
  cudaMalloc(&p, 4);
  cudaSetDevice(0);
  mark<<<1, 1>>>(p, 1);
})");
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "match"}});
}

TEST_CASE("a mismatch names the undefined behaviour of the original's host code") {
  const TemporaryFolder top;
  const Verified verified = verifyMain(top, R"(int main(int count, char**) {
  int *p, *few = (int*)calloc(count, 4), more[4];
  memcpy(more, few, 8 * count);
  cudaMalloc(&p, 4);
  mark<<<1, 1>>>(p, more[1] + __VERSION__[0]);
})");
  INFO(verified.text());
  CHECK(portVerdicts(verified) == Verdicts{{"project", "mismatch"}});
  CHECK_THAT(
      verified.text(),
      ContainsSubstring("main.cu:7: undefined behaviour in host code: heap-buffer-overflow"));
}

TEST_CASE("a printed compute capability is left out, but not what is computed from it") {
  requireCuda();
  requireRocm();
  const TemporaryFolder top;
  const std::string original = marksMemory + R"(int main() {
  cudaDeviceProp device;
  int* p;
  cudaGetDeviceProperties(&device, 0);
  cudaMalloc(&p, 4);
  mark<<<1, 1>>>(p, 1);
  printf("capability %d.%d, answer %d\n", device.major, device.minor, 42);
})";
  writeFile(top / "original/main.cu", original);
  std::string port =
      "#include <hip/hip_runtime.h>\n" + llvm::join(llvm::split(original, "cuda"), "hip");
  writeFile(top / "port/main.cu", port);
  edit(top / "port/main.cu", "hipDeviceProp", "hipDeviceProp_t");
  const auto verdict = [&] {
    return portVerdicts(Verified({top / "original", bothSides, "--port", top / "port"}))
        .at("original");
  };
  CHECK(verdict() == "match");
  edit(top / "port/main.cu", "42", "43");
  CHECK(verdict() == "mismatch");
}

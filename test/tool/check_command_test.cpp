#include "project.h"

using namespace hipwright;
using namespace hipwright::test;

TEST_CASE_METHOD(ScratchProject, "check writes nothing, and fails as it is told to") {
  write({{"good/a.c", portable},
         {"bad/a.c", portable + unportable},
         {"doubtful/a.c", "int i; // hipwright: ignore[unsupported-name]\n"}});
  const Files before = readFiles(top);
  CHECK(outline({"check", "good"}) == "0");
  CHECK(outline({"check", "good", "bad"}) == "1 bad/a.c:2:unsupported-name");
  CHECK(outline({"check", "doubtful"}) == "0 doubtful/a.c:1:unused-suppression");
  CHECK(outline({"check", "doubtful", "--fail-on", "warning"}).starts_with("1"));
  CHECK(outline({"check", "good/a.c", "absent.cu"}) == "2 absent.cu:file-access");
  CHECK(outline({"check", "--exclude", "bad", "--exclude", "./doubtful/a.c"}) == "0");
  CHECK(readFiles(top) == before);
}

TEST_CASE_METHOD(ScratchProject, "a file alone gets the findings that the whole tree gives it") {
  // Only its includers say that one name is the project's own, and what the other is pasted to.
  write({{"include/lib/a.h", "int a = cuptiFinalize();\nint b = cuptiGetLastError();\n"},
         {"src/own.h", "int cuptiFinalize(void);\n"},
         {"src/a.c", "#include \"own.h\"\n#include <lib/a.h>\nint c = cuGetExportTable(0, 0);\n"},
         {"README", "cuptiFinalize"}});
  const std::string header = "1 include/lib/a.h:2:unsupported-name";
  const std::string source = " src/a.c:3:unsupported-name";
  for (const std::string sign : {"none", "git", "configuration"}) {
    INFO(sign);
    if (sign == "git")
      commit();
    if (sign == "configuration")
      write({{".hipwright.yaml", "paths: [src, include]\n"}});
    workingFolder = top;
    CHECK(outline({"check"}) == header + source);
    CHECK(outline({"check", "include/lib/a.h"}) == header);
    CHECK(outline({"check", "src/a.c", "README"}) == "1" + source);
    CHECK(outline({"check", "README"}) == "0");
    workingFolder = top / "include/lib";
    CHECK(outline({"check", "a.h"}) == "1 a.h:2:unsupported-name");
  }
}

TEST_CASE_METHOD(ScratchProject, "a file alone is compared with its own place in the port") {
  write({{"src/a.c", portable}, {"src/sub/a.c", portable}, {"README", ""}});
  CHECK(outline({"port", "src", "-o", "hip"}) == "0");
  write({{"src/a.c", "int changed;\n"}, {"src/sub/new.c", portable}});
  CHECK(outline({"check", "src/sub/a.c", "hip/sub/a.c", "README", "--against", "hip"}) == "0");
  CHECK(outline({"check", "src/sub/new.c", "--against", "hip"}) == "1 hip/sub/new.c:stale-port");
}

TEST_CASE_METHOD(ScratchProject, "a stale port fails the check, and shows its difference") {
  write({{"src/a.c", portable + "int a;\nint b;\n"}});
  CHECK(outline({"check", "src", "--against", "hip"}) == "1 hip:stale-port");
  CHECK(outline({"port", "src", "-o", "hip"}) == "0");
  write({{"hip/a.c", "hipError_t status;\nint a;\nint mine;\n"}});
  CHECK(outline({"check", "src", "--against", "hip/"}) == "0");
  write({{"src/a.c", "cudaStream_t s;\nint a;\nint b;\n"}, {"src/new.c", "int n;\n"}});
  const Files before = readFiles(top);
  CHECK(outline({"check", "src", "--against", "hip"}) ==
        "1 hip/a.c:stale-port hip/new.c:stale-port");
  CHECK(holds(run({"check", "src", "--against", "hip"}).out, "+hipStream_t s;"));
  CHECK(readFiles(top) == before);
}

TEST_CASE_METHOD(ScratchProject,
                 "a committed mirror works in a clone, and through a merge of branches") {
  const auto source = [](const std::string& first, const std::string& last) {
    return Files{{"src/a.c", first + "\n\n" + portable + "\nint middle;\n\n" + last + "\n"}};
  };
  write(source("int a;", "int z;"));
  write({{".hipwright.yaml", "paths: src\noutput: hip\n"}});
  CHECK(outline({"port", "--fail-on-change"}) == "1");
  CHECK(outline({"port", "--fail-on-change"}) == "0");
  write({{"hip/a.c", "int a;\n\nhipError_t status;\n\nint mine;\n\nint z;\n"}});
  commit();
  git({"clone", ".", folder / "clone"});
  top = workingFolder = folder / "clone";
  CHECK(outline({"check"}) == "0");

  git({"checkout", "-b", "other"});
  write(source("long a;", "int z;"));
  CHECK(outline({"check"}) == "1 hip/a.c:stale-port");
  run({"port"});
  commit();
  git({"checkout", "main"});
  write(source("int a;", "long z;"));
  run({"port"});
  commit();
  CHECK(holds(tryGit({"merge", "other"}).out, "conflict in hip/.hipwright-state.json"));
  CHECK(outline({"port"}) == "0 hip/a.c:edited-output");
  CHECK(readFile(top / "hip/a.c") == "long a;\n\nhipError_t status;\n\nint mine;\n\nlong z;\n");
  CHECK_FALSE(holds(readFile(top / "hip/.hipwright-state.json"), "<<<"));
  CHECK(outline({"check"}) == "0");
}

TEST_CASE_METHOD(ScratchProject, "since a revision, only changed files and their includers count") {
  write({{"a.h", unportable},
         {"b.h", "#include \"a.h\"\n" + unportable},
         {"c.c", "#include \"b.h\"\n#include \"d.h\"\n" + unportable},
         {"d.h", unportable},
         {"e.c", "#include \"gone.h\"\n" + unportable},
         {"gone.h", ""},
         {"\xC3\xA9 f.c", unportable}});
  commit();
  CHECK(outline({"check", "--since", "HEAD"}) == "0");
  write({{"a.h", "\n" + unportable}, {"new.c", unportable}});
  CHECK(outline({"check", ".", "--since", "HEAD"}) ==
        "1 a.h:2:unsupported-name b.h:2:unsupported-name c.c:3:unsupported-name "
        "new.c:1:unsupported-name");
  commit();
  CHECK(outline({"check", "c.c", "d.h", "--since", "HEAD~"}) == "1 c.c:3:unsupported-name");
  fs::remove(top / "gone.h");
  CHECK(outline({"check", "--since", "main"}) == "1 e.c:2:unsupported-name");
  CHECK(holds(run({"check", "--since", "nowhere"}).err, "git knows no commit 'nowhere'"));
  CHECK(run({"check", "--since=--output=x"}).status == 2);
}

TEST_CASE_METHOD(ScratchProject, "nothing that the tree or its git settings name is run") {
  const fs::path trace = folder / "ran";
  const std::string program = top / "program";
  const std::string script = "#!/bin/sh\necho ran >" + trace.string() + "\n";
  write({{"a.c", portable},
         {".gitattributes", "* filter=f diff=d\n"},
         {"Makefile", "X := $(shell " + program + ")\n"},
         {"CMakeLists.txt", "execute_process(COMMAND " + program + ")\n"},
         {"compile_commands.json",
          R"([{"directory": ".", "file": "a.c", "command": "./program -c a.c"}])"}});
  writeFile(program, script, fs::perms::owner_all);
  commit();
  for (const char* key :
       {"core.fsmonitor", "core.pager", "filter.f.clean", "diff.d.textconv", "diff.external"})
    git({"config", key, program});
  writeFile(top / ".git/hooks/post-index-change", script, fs::perms::owner_all);
  write({{"a.c", unportable}});
  CHECK(holds(outline({"check", "--since", "HEAD", "-p", "."}), "a.c:1:unsupported-name"));
  CHECK(run({"check", "--since", ":a.c"}).status == 2);
  CHECK(run({"port", ".", "-o", folder / "out", "-p", "."}).status == 1);
  CHECK_FALSE(fs::exists(trace));
  // The settings are real: git's own way of asking runs the program.
  tryGit({"diff", "HEAD"});
  CHECK(fs::exists(trace));
}

TEST_CASE_METHOD(ScratchProject, "a port leaves out what git would") {
  Files files = {{".gitignore",
                  "*.o\n/top\nbuild/\n!keep.o\ndoc/**/*.pdf\ngen/**\n!gen/kept\n\\#hash\n"
                  "trailing  \r\n[a-c]?.tmp\n**/deep/x\ndata/\n# comment\nsrc/*.log\n"},
                 {"src/.gitignore", "!b.o\n/local\n"}};
  for (const char* name :
       {"a.o",           "keep.o",       "src/a.o",   "src/b.o",       "top",
        "src/top",       "build/keep.o", "src/build", "doc/a.pdf",     "doc/x/y/a.pdf",
        "a.pdf",         "gen/a",        "gen/kept",  "#hash",         "trailing",
        "b1.tmp",        "d1.tmp",       "deep/x",    "src/deep/x",    "data/tracked",
        "data/other",    "# comment",    "src/a.log", "src/sub/a.log", "src/local",
        "src/sub/local", "private"})
    files[name] = "text";
  write(files);
  git({"init"});
  write({{".git/info/exclude", "private\n"}});
  git({"add", "-f", "data/tracked", "src/a.o", "keep.o"});
  for (const std::string version : {"2", "4"})
    for (const std::string part : {".", "src"}) {
      git({"update-index", "--index-version", version});
      const fs::path out = folder / (version + part + "out");
      CHECK(outline({"port", part, "-o", out}) == "0");
      std::istringstream listed(git({"-C", part, "ls-files", "-co", "--exclude-standard"}));
      Files expected;
      for (std::string name; std::getline(listed, name);)
        expected[name] = readFile(top / part / name);
      CHECK(readFiles(out) == expected);
    }
}

TEST_CASE_METHOD(
    ScratchProject,
    "what .gitignore leaves out is checked if it is named, and is not lost in silence") {
  write({{".gitignore", "build/\n"},
         {"build/a.c", unportable},
         {"build/made.h", ""},
         {"a.c", "#include \"build/made.h\"\n"}});
  CHECK(outline({"check"}) == "0");
  for (const char* argument : {"--no-gitignore", "build", "build/a.c"})
    CHECK(outline({"check", argument}) == "1 build/a.c:1:unsupported-name");
  CHECK(outline({"port", ".", "-o", "../out"}) == "0 .:left-out build/made.h:left-out");
}

TEST_CASE_METHOD(ScratchProject, "a baseline is written and used from the command line") {
  write({{"src/a.c", unportable}});
  CHECK(holds(run({"check", "src", "--baseline", "old.yaml"}).err, "--write-baseline"));
  CHECK(outline({"check", "src", "--write-baseline", "old.yaml"}) == "0");
  CHECK(outline({"check", "src", "--baseline", "old.yaml"}) == "0");
  CHECK(outline({"check", "src"}) == "1 src/a.c:1:unsupported-name");
  CHECK(outline({"check", "--write-baseline", "src"}) == "0");
  CHECK(readFile(top / ".hipwright-baseline.yaml") == readFile(top / "old.yaml"));
  write({{"src/a.c", "int t = cuptiGetLastError();\n" + unportable}});
  CHECK(outline({"check", "src/a.c"}) == "1 src/a.c:1:unsupported-name");
  CHECK(outline({"port", "src", "-o", "hip"}) == "1 src/a.c:1:unsupported-name");
  CHECK(holds(outline({"check", "src", "--no-baseline"}), "src/a.c:2:"));
}

TEST_CASE_METHOD(ScratchProject, "a HIP tree fails on raw CUDA and on 32 lanes") {
  const std::string clean = R"(#include <hip/hip_runtime.h>
#ifdef __HIP_PLATFORM_NVIDIA__
#include <cupti.h>
cudaStream_t theirs;
#endif
__global__ void sum(float* p) {
  for (int step = warpSize / 2; step > 0; step /= 2)
    *p += __shfl_down(*p, step);
}
void run(float* p) { hipMalloc(&p, 32); hipGetLastError(); sum<<<1, 64>>>(p); }
)";
  const std::string added = R"(#include <cublas_v2.h>
void a(float* p) { cudaFree(p); }
void b() { cuptiFinalize(); }
void c() { cudaDeviceReset(); } // hipwright: ignore[raw-cuda]
__global__ void d(int* p) {
  int lane = threadIdx.x % 32;
  unsigned votes = __ballot(lane);
  *p = __shfl_sync(0xffffffff, *p, 0);
#ifdef __CUDA_ARCH__
  asm("mov.u32 %0, %%clock;" : "=r"(*p));
#endif
}
)";
  write({{"old/a.hip", clean}, {"old/b.cpp", clean}});
  CHECK(outline({"check", "old", "--no-cuda", "--fail-on", "note"}) == "0");
  for (const std::string name : {"a.hip", "b.cpp"}) {
    write({{name, clean + added}});
    std::string expected = "1";
    for (const char* finding :
         {"11:raw-cuda", "12:raw-cuda", "13:raw-cuda", "16:assumes-32-lanes", "17:assumes-32-lanes",
          "18:assumes-32-lanes", "19:raw-cuda", "20:raw-cuda"})
      expected += " " + name + ":" + finding;
    CHECK(outline({"check", name, "--no-cuda"}) == expected);
  }
}

TEST_CASE_METHOD(ScratchProject, "a port has no raw CUDA, and its 32 lanes are right") {
  write({{"cuda/a.cu", R"(#include <cub/cub.cuh>
__global__ void k(int* p) {
  const int lane = threadIdx.x % 32;
  unsigned votes = __ballot_sync(0xffffffff, lane < warpSize);
#if __CUDA_ARCH__ >= 610
  *p = __dp4a(*p, __shfl_down_sync(0xffffffff, *p, 16), __ldcg(p));
#endif
  __shared__ cub::WarpReduce<int>::TempStorage storage;
  *p = cub::WarpReduce<int>(storage).Sum(votes);
  __syncwarp();
}
void run(int* p) { cudaMalloc(&p, 4); k<<<1, 32>>>(p); }
)"}});
  CHECK(run({"port", "cuda", "-o", "hip"}).status == 0);
  CHECK(outline({"check", "hip", "--no-cuda"}) == "0");
  CHECK(run({"check", "cuda", "--no-cuda"}).status == 1);
}

TEST_CASE_METHOD(ScratchProject, "a few files fail for what they cause in the files they include") {
  const std::string include = "#include \"d.cuh\"\n";
  write(
      {{"d.cuh", "template <class T> __device__ T swapIn(T* p, T v) { return atomicExch(p, v); }\n"
                 "int old = cuptiFinalize();\n"
                 "#ifdef USE_CUPTI\nint optional = cuptiGetLastError();\n#endif\n"},
       {"a.cu", include + "__global__ void k(int* p) { swapIn(p, 1); }\n"}});
  run({"check", "--write-baseline"});
  commit();
  const auto expect = [&](const std::string& finding) {
    CHECK(holds(outline({"check"}), finding));
    CHECK(outline({"check", "--since", "HEAD"}) == "1 " + finding);
    CHECK(outline({"check", "b.cu"}) == "1 " + finding);
  };
  write({{"b.cu", include + "struct __align__(16) P { long a, b; };\n"
                            "__global__ void j(P* p) { swapIn(p, P{1, 2}); }\n"}});
  const std::string whole = outline({"check"});
  REQUIRE(whole.starts_with("1 d.cuh:1:"));
  expect(whole.substr(2));
  write({{"b.cu", "#define USE_CUPTI\n" + include}});
  expect("d.cuh:4:unsupported-name");
}

TEST_CASE_METHOD(ScratchProject,
                 "a header's new finding is told from its old one by the revision") {
  const std::string own = "int cuptiFinalize(void);\n";
  const std::string include = "#include \"h.h\"\n";
  write({{"h.h", "int a = cuptiFinalize();\nint old = cuptiGetLastError();\n"},
         {"a.c", own + include}});
  commit();
  write({{"a.c", own + include + portable}});
  CHECK(outline({"check", "--since", "HEAD"}) == "0");
  CHECK(outline({"check", "a.c"}) == "0");
  const std::string found = "1 h.h:1:unsupported-name";
  write({{"a.c", include}});
  CHECK(outline({"check", "--since", "HEAD"}) == found);
  CHECK(outline({"check", "a.c"}) == found);
  write({{"a.c", own}});
  CHECK(outline({"check", "--since", "HEAD"}) == found);
  fs::remove(top / "a.c");
  CHECK(outline({"check", "--since", "HEAD"}) == found);
}

TEST_CASE_METHOD(ScratchProject, "settings that are added, changed or deleted bear on every file") {
  write({{"a.c", unportable}, {"b.c", portable}});
  const std::string found = "1 a.c:1:unsupported-name";
  const auto change = [&](const std::string& name, const std::string& before,
                          const std::string& after) {
    INFO(name << ": " << after);
    if (!before.empty())
      write({{name, before}});
    write({{"b.c", readFile(top / "b.c") + "\n"}});
    commit();
    CHECK(outline({"check", "--since", "HEAD"}) == "0");
    fs::remove(top / name);
    if (!after.empty())
      write({{name, after}});
    CHECK(outline({"check", "--since", "HEAD"}) == found);
    if (!after.empty())
      CHECK(outline({"check", name}) == found);
    fs::remove(top / name);
  };
  change(".hipwright.yaml", "", "fail-on: warning\n");
  change(".hipwright.yaml", "exclude: [a.c]\n", "");
  run({"check", "--write-baseline", "accepted"});
  const std::string accepted = readFile(top / "accepted");
  change(".hipwright-baseline.yaml", accepted, "");
  change(".hipwright-baseline.yaml", accepted, "version: 1\nfindings: {}\n");
}

TEST_CASE_METHOD(ScratchProject,
                 "a hand fix in the mirror clears its finding, and CUDA there is one") {
  const auto text = [](const std::string& first, const std::string& second) {
    return "void f(void) {\n" + first + "\n\n" + second + "\n}\n";
  };
  write({{"src/a.c", text("cuptiFinalize();", "cuptiGetLastError();")},
         {".hipwright.yaml", "paths: src\noutput: hip\n"}});
  const std::string first = " src/a.c:2:unsupported-name";
  const std::string second = " src/a.c:4:unsupported-name";
  CHECK(outline({"port"}) == "1" + first + second);
  write({{"hip/a.c", text("(void)cuptiFinalize();", "cuptiGetLastError(); // Later.")}});
  CHECK(outline({"check"}) == "1" + first + second);
  write({{"hip/a.c", text("// cuptiFinalize();", "cuptiGetLastError();")}});
  CHECK(outline({"check"}) == "1" + second);
  write({{"hip/a.c", text("", "#ifdef __HIP_PLATFORM_NVIDIA__\ncuptiGetLastError();\n#endif")}});
  CHECK(holds(run({"check"}).out, "2 findings fixed by hand"));
  CHECK(outline({"check", "src/a.c"}) == "0");
  CHECK(outline({"port"}) == "0 hip/a.c:edited-output");

  write({{"hip/a.c", text("", "cudaFree(0);")}});
  CHECK(outline({"check"}) == "1 hip/a.c:4:raw-cuda");
  CHECK_FALSE(holds(run({"check"}).out, "is up to date"));
}

TEST_CASE_METHOD(ScratchProject, "a warning is settled by another call, and not by CUDA's own") {
  const auto text = [](const std::string& call) { return "void f(int* v) {\n" + call + "\n}\n"; };
  write({{"src/a.c", text("cudaDriverGetVersion(v);")},
         {".hipwright.yaml", "paths: src\noutput: hip\n"}});
  const std::string warning = " src/a.c:2:behaviour-differs";
  CHECK(outline({"port"}) == "0" + warning);
  for (const auto& [call, expected] : std::map<std::string, std::string>{
           {"hipDriverGetVersion(v + 1);", "0" + warning},
           {"*v = 12040;", "0"},
           {"hipDriverGetVersion(v); // hipwright: ignore[behaviour-differs]", "0"},
           {"cudaDriverGetVersion(v + 1);", "1 hip/a.c:2:raw-cuda" + warning}}) {
    write({{"hip/a.c", text(call)}});
    CHECK(outline({"check"}) == expected);
  }
}

TEST_CASE_METHOD(ScratchProject,
                 "equal findings are told once, and none carries a long line whole") {
  std::string line = "/* \xC3\xA9 */ void f(void) {";
  for (int call = 0; call < 2000; ++call)
    line += " cuptiFinalize();";
  write({{"a.c", line + " }\n"}});
  CHECK(outline({"check"}) == "1 a.c:1:unsupported-name");
  CHECK(holds(run({"check"}).out, "The same in 1999 more places"));
  CHECK(run({"check", "--format", "json"}).out.size() < 2000 * 2000);
  // The last call starts 16 bytes from the end, and one character before it has two bytes.
  CHECK(holds(run({"check", "--format", "github"}).out,
              ",col=" + std::to_string(line.size() - 16) + ","));
  CHECK(outline({"check", "--write-baseline"}) == "0");
  CHECK(outline({"check"}) == "0");
}

TEST_CASE_METHOD(ScratchProject, "a name that a macro pastes together is raw CUDA too") {
  write({{"a.hip", "#include <hip/hip_runtime.h>\n#define API(name) cuda##name\n"
                   "void f(void* data) { (void)API(Free)(data); }\n"}});
  CHECK(outline({"check", "a.hip", "--no-cuda"}) == "1 a.hip:2:raw-cuda");
}

TEST_CASE_METHOD(ScratchProject, "a header's other includers are parsed, up to a limit") {
  const auto user = [](const std::string& header, const std::string& type) {
    return "#include \"" + header +
           "\"\n"
           "__device__ float3 operator*(float3 v, float s) { return {v.x * s, v.y * s, v.z * s}; "
           "}\n"
           "__device__ void scale(" +
           type + "& v, double s) { SCALE(v); }\n";
  };
  const std::string macro = "#define SCALE(v) v = v * s\n";
  write({{"common.cuh", macro},
         {"rare.cuh", macro},
         {"mine.cu", user("common.cuh", "float3")},
         {"other.cu", user("common.cuh", "double")},
         {"left.cu", user("rare.cuh", "float3")},
         {"right.cu", user("rare.cuh", "double")}});
  for (int more = 1; more < 50; ++more)
    write({{"more" + std::to_string(more) + ".cu", "#include \"common.cuh\"\n"}});
  CHECK(outline({"check", "--no-compile", "mine.cu"}) == "0 common.cuh:1:conflicting-uses");
  // Units that each read a megabyte may not be so many.
  write({{"common.cuh", macro + std::string(1 << 20, '\n')}});
  CHECK(outline({"check", "--no-compile", "mine.cu"}) == "0 common.cuh:not-analysed");
  write({{"common.cuh", macro}, {"more50.cu", "#include \"common.cuh\"\n"}});
  CHECK(outline({"check", "--no-compile", "mine.cu"}) == "0 common.cuh:not-analysed");
  CHECK(outline({"check", "--no-compile", "mine.cu", "left.cu"}) ==
        "0 common.cuh:not-analysed rare.cuh:1:conflicting-uses");
}

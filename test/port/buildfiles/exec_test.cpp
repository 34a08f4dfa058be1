// Builds for CUDA are run under `hipwright exec`, with real hipcc. The programs are linked, not
// run.
#include "workshop.h"

using namespace hipwright;
using namespace hipwright::test;

namespace {

class Project : public Workshop {
public:
  Project() {
    fs::copy(sourcePath("test/port/buildfiles/programs/two-vendors"), sources,
             fs::copy_options::recursive);
  }

  /// `hipwright` is a function in it, and its status is printed last.
  std::string exec(const std::string& text) const {
    return script("exec 2>&1; program=$1; hipwright() { XDG_CACHE_HOME=$PWD/../cache \"$program\" "
                  "\"$@\"; }\n(" +
                  text + ") || echo \"status $?\"");
  }
};

} // namespace

TEST_CASE("exec builds for AMD, changes no source, and leaves Make able to tell what is stale") {
  const Project project;
  writeFile(project.sources / "Makefile", R"(CUDA = /no/such/cuda
app: main.o total.o
	$(CXX) $^ -L$(CUDA)/lib64 -lcudart -o $@
main.o: main.cpp
	$(CXX) -MMD -MP -Iinclude -I$(CUDA)/include -c $<
total.o: total.cu
	$(CUDA)/bin/nvcc -MMD -MP -arch=sm_80 --include-path=include,. -DSCALE=2 -c $< -o $@
-include *.d
)");
  const std::string said = project.exec("hipwright exec -- make -s && echo built");
  INFO(said);
  REQUIRE(said == "built\n");
  Workshop::checkDeviceCode(project.sources / "app");
  for (const char* file : {"main.cpp", "total.cu", "include/total.h"})
    CHECK(readFile(project.sources / file) ==
          readFile(sourcePath("test/port/buildfiles/programs/two-vendors") / file));
  CHECK(holds(readFile(project.sources / "app"), std::string_view("\0total.cu\0", 10)));
  CHECK(project.exec("make -q").empty());
  CHECK(project.exec("touch -d tomorrow include/total.h; make -sn | wc -l").ends_with("3\n"));
}

TEST_CASE("exec's nvcc works in an empty environment, and on links to the sources") {
  const Project project;
  const std::string said = project.exec(R"sh(mkdir box; cd box; ln -s ../total.cu ../include .
    hipwright exec -- bash -c 'env -i PATH="$PATH" nvcc -Iinclude -DSCALE=1 -c total.cu')sh");
  CHECK(said.empty());
  Workshop::checkDeviceCode(project.sources / "box/total.o");
}

TEST_CASE("exec ports a header that a macro names, and stops at an error finding") {
  const Project project;
  writeFile(project.sources / "a.cu", "#define PART <part.cuh>\n#include PART\n");
  writeFile(project.sources / "include/part.cuh", "void f() { cuptiFinalize(); cudaFree(0); }\n");
  const std::string said = project.exec("hipwright exec -- nvcc -Iinclude -c a.cu");
  INFO(said);
  CHECK(said.starts_with("include/part.cuh:1:12: error: 'cuptiFinalize'"));
  CHECK(said.ends_with("status 1\n"));
}

TEST_CASE("exec gives the command's status, and its own for a mistake") {
  const Project project;
  CHECK(project.exec("hipwright exec -- sh -c 'exit 7'") == "status 7\n");
  CHECK(project.exec("hipwright exec").ends_with("status 125\n"));
  CHECK(holds(project.exec("HIPCC=absent hipwright exec -- true"), "no such program"));
}

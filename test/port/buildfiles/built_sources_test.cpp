// The expected flags are those of `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` and `make -n`.
#include "port/buildfiles/built_sources.h"
#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;

namespace {

/// Each source's flags as a line, with paths from the top of the tree.
struct Built {
  explicit Built(const test::Files& files) {
    const TemporaryFolder folder;
    test::writeFiles(folder.path(), files);
    const BuiltSources built = readBuiltSources(scanInputs({folder.path()}, {}));
    const auto relative = [&](const fs::path& path) {
      return path.lexically_relative(folder.path()).string();
    };
    for (const auto& [path, choices] : built.compiled)
      for (const CompileFlags& flags : choices) {
        std::string& line = lines[relative(path)];
        line += flags.compiledAsCuda ? "[cu]" : "[]";
        for (const fs::path& include : flags.includeFolders)
          line += " -I" + relative(include);
        for (const fs::path& header : flags.forcedIncludes)
          line += " -include " + relative(header);
        for (const auto* words : {&flags.definitions, &flags.compileOptions})
          for (const std::string& word : *words)
            line += " " + word;
        line += flags.standard.empty() ? "" : " " + flags.standard;
        generated.insert(flags.generatedHeaders.begin(), flags.generatedHeaders.end());
      }
    for (const auto& [path, flags] : built.leftOut)
      lines[relative(path)] = "left out";
    CHECK(test::readFiles(folder.path()) == files);
  }

  test::Files lines;
  std::map<fs::path, std::string> generated;
};

} // namespace

TEST_CASE("CMake's targets give their sources flags") {
  const Built built(
      {{"CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.18)
project(p VERSION 1.2 LANGUAGES CXX CUDA)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
include(Helpers)
option(P_FAST "" ON)
option(P_SLOW "" OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -Xcompiler -DHOST,-fopenmp -DNDEBUG")
configure_file(config.h.in made/config.h)
add_library(base INTERFACE)
add_library(p::base ALIAS base)
target_include_directories(base INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include> ${CMAKE_BINARY_DIR}/made)
target_compile_options(base INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -DON_GPU>)
execute_process(COMMAND touch ran OUTPUT_VARIABLE revision)
if(WIN32 OR (P_SLOW AND NOT P_FAST))
  add_definitions(-DWRONG)
elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 11.2)
  add_compile_definitions(MAJOR=${PROJECT_VERSION_MAJOR} REVISION=${revision})
endif()
add_subdirectory(src)
)cmake"},
       {"cmake/Helpers.cmake", R"cmake(function(add_program name)
  cmake_parse_arguments(arg "" SIZE SOURCES ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  string(TOUPPER ${name} upper)
  math(EXPR twice "${arg_SIZE} * 2")
  target_compile_definitions(${name} PRIVATE ${upper}=${twice})
  target_link_libraries(${name} PRIVATE p::base)
endfunction()
)cmake"},
       {"src/CMakeLists.txt", R"cmake(file(GLOB kernels *.cu)
list(FILTER kernels EXCLUDE REGEX "old")
foreach(kernel IN LISTS kernels)
  get_filename_component(name ${kernel} NAME_WE)
  add_program(${name} SIZE 4 SOURCES ${kernel} host.cpp device.cpp)
endforeach()
set_source_files_properties(device.cpp PROPERTIES LANGUAGE CUDA COMPILE_DEFINITIONS OWN)
)cmake"},
       {"config.h.in",
        "#cmakedefine P_FAST\n#cmakedefine01 P_SLOW\n#define V \"@PROJECT_VERSION@\""},
       {"include/p.h", ""},
       {"src/a.cu", ""},
       {"src/old.cu", ""},
       {"src/host.cpp", ""},
       {"src/device.cpp", ""}});
  CHECK(built.lines.at("src/a.cu") ==
        "[cu] -Iinclude -DMAJOR=1 -DA=8 -DHOST -DON_GPU -fopenmp -DNDEBUG gnu++20");
  CHECK(built.lines.at("src/host.cpp") == "[] -Iinclude -DMAJOR=1 -DA=8");
  CHECK(built.lines.at("src/device.cpp") ==
        "[cu] -Iinclude -DMAJOR=1 -DA=8 -DHOST -DON_GPU -DOWN -fopenmp -DNDEBUG gnu++20");
  CHECK(built.lines.at("src/old.cu") == "left out");
  CHECK(built.generated.at("config.h") == "#define P_FAST\n#define P_SLOW 0\n#define V \"1.2\"\n");
}

TEST_CASE("FindCUDA's commands, and an option for CUDA that is off, give flags too") {
  const Built built(
      {{"CMakeLists.txt", "\xEF\xBB\xBFproject(p)\r\noption(USE_CUDA \"\" OFF)\r\nif(USE_CUDA)\r\n"
                          "find_package(CUDA)\r\nset(CUDA_SEPARABLE_COMPILATION ON)\r\n"
                          "list(APPEND CUDA_NVCC_FLAGS \"-std=c++14;-DA\")\r\n"
                          "CUDA_ADD_LIBRARY(k k.cu OPTIONS -DB)\r\nendif()\r\n"
                          "include_directories(. ${CUDA_INCLUDE_DIRS})\r\n"},
       {"k.cu", ""}});
  CHECK(built.lines.at("k.cu") == "[cu] -I. -DA -DB -fgpu-rdc c++14");
}

TEST_CASE("Make's rules give their sources flags") {
  const Built built(
      {{"app/Makefile", R"make(include ../common.mk
SIZE ?= 8
SOURCES := $(filter-out old.cu,$(wildcard *.cu)) shared.cu
vpath %.cu ../lib
ifeq ($(DEBUG),yes)
  FLAGS += -DWRONG
else ifneq ($(shell uname),Darwin)
  FLAGS += -DSIZE=$(SIZE) \
     -DNAME='"a b"' -DWHEN=$(shell touch ran) # A comment.
endif
app: $(patsubst %.cu,out/%.o,$(SOURCES)) host.o special.o
	$(NVCC) $^ -o $@
debug: FLAGS += -DWRONG
debug: app
out/main.o: FLAGS += -DMAIN
out/%.o: %.cu
	@mkdir -p out && $(NVCC) $(FLAGS) -dc $< -o $@
define rule
$(1).o: $(1).cpp
	$$(NVCC) -x cu -include $(2) -c $$<
endef
$(eval $(call rule,special,first.h))
export CXXFLAGS = -DFROM_ABOVE
tools:
	$(MAKE) -C tools LEVEL=2
)make"},
       {"common.mk",
        "NVCC = /usr/local/cuda/bin/nvcc\nFLAGS = -std=c++17 -I../lib -I$(CUDA_HOME)/include\n"},
       {"app/tools/Makefile", "LEVEL = 1\nall: ; g++ $(CXXFLAGS) -DLEVEL=$(LEVEL) *.cpp\n"},
       {"app/main.cu", ""},
       {"app/old.cu", ""},
       {"app/host.cpp", ""},
       {"app/special.cpp", ""},
       {"app/first.h", ""},
       {"app/tools/t.cpp", ""},
       {"lib/shared.cu", ""},
       {"loose.cu", ""}});
  CHECK(built.lines ==
        test::Files{{"app/main.cu", "[] -Ilib -DSIZE=8 -DNAME=\"a b\" -DMAIN -fgpu-rdc c++17"},
                    {"lib/shared.cu", "[] -Ilib -DSIZE=8 -DNAME=\"a b\" -fgpu-rdc c++17"},
                    {"app/host.cpp", "[] -DFROM_ABOVE"},
                    {"app/special.cpp", "[cu] -include app/first.h"},
                    {"app/tools/t.cpp", "[] -DFROM_ABOVE -DLEVEL=2"},
                    {"app/old.cu", "left out"}});
}

TEST_CASE("a switch for CUDA is on, and a build with no CUDA leaves nothing out") {
  CHECK(Built({{"Makefile", "GPU=0\nifeq ($(GPU), 1)\nF = -DGPU\nendif\na: ; nvcc $(F) a.cu\n"},
               {"a.cu", ""}})
            .lines.at("a.cu") == "[] -DGPU");
  const std::string start = "set(KIND OFF CACHE STRING \"\")\n";
  const std::string targets =
      "add_library(b b.c)\nif(KIND STREQUAL CUDA)\nadd_library(a a.cu)\nendif()\n";
  const auto sources = [](const std::string& text) {
    return Built({{"CMakeLists.txt", text}, {"a.cu", ""}, {"b.c", ""}}).lines;
  };
  CHECK(sources(start + "set_property(CACHE KIND PROPERTY STRINGS OFF CUDA)\n" + targets)
            .at("a.cu") == "[cu]");
  CHECK(!sources(start + targets).contains("a.cu"));
}

TEST_CASE("a build that never ends gives no flags") {
  for (const char* text : {"function(f)\nf()\nendfunction()\nf()\n",
                           "set(a x)\nforeach(i RANGE 99)\nset(a ${a}${a})\nendforeach()\n",
                           "include(CMakeLists.txt)\n"})
    CHECK(Built({{"CMakeLists.txt", std::string("add_library(a a.cu)\n") + text}, {"a.cu", ""}})
              .lines.empty());
  for (const char* text : {"A = $(A)\n", "include Makefile\n"})
    CHECK(Built({{"Makefile", std::string("a: ; nvcc $(A) a.cu\n") + text}, {"a.cu", ""}})
              .lines.empty());
}

TEST_CASE("a branch that the build's definitions turn off is ported with its types") {
  const std::string source = "#ifndef FAST\nvoid f(float x) { float4 v{x}; }\n#endif\n";
  const std::string alone = test::portText(source).files.at("main.cu");
  CHECK(alone.find("v{x}") == std::string::npos);
  CHECK(test::portFiles({{"main.cu", source}, {"Makefile", "a: ; nvcc -DFAST main.cu\n"}})
            .files.at("main.cu") == alone);
}

TEST_CASE("what another Makefile compiles only for a goal that is never asked of it is left out") {
  const std::string inner = "all: a.o\ncheck: b.o\nold: c.o\nclean: ; rm *.o\n"
                            "%.o: %.c ; $(CC) -x cu -c $<\n";
  const auto lines = [&](const std::string& recipes) {
    return Built({{"Makefile", "main: ; nvcc main.cu\n" + recipes},
                  {"main.cu", ""},
                  {"sub/Makefile", "CC = nvcc\n" + inner},
                  {"sub/a.c", ""},
                  {"sub/b.c", ""},
                  {"sub/c.c", ""}})
        .lines;
  };
  CHECK(lines("lib: ; cd sub; make clean; make -j 4 all\ncheck: ; $(MAKE) -C sub $@\n") ==
        test::Files{
            {"main.cu", "[]"}, {"sub/a.c", "[cu]"}, {"sub/b.c", "[cu]"}, {"sub/c.c", "left out"}});
  // With none of its goals asked for, it is a build of its own.
  CHECK(lines("clean: ; $(MAKE) -C sub clean\n").at("sub/c.c") == "[cu]");
}

TEST_CASE("a path in a build's flags that cannot be looked up is like one that is absent") {
  const auto port = [](const std::string& flag) {
    return test::portFiles({{"Makefile", "a: a.cu\n\tnvcc " + flag + " a.cu\n"},
                            {"a.cu", "void wait() { cudaDeviceSynchronize(); }\n"}});
  };
  for (const std::string flag : {"-I", "-include ", "-include /"}) {
    CAPTURE(flag);
    const test::Ported absent = port(flag + "absent");
    const test::Ported tooLong = port(flag + std::string(300, 'p'));
    CHECK(tooLong.files.at("a.cu") == absent.files.at("a.cu"));
    CHECK(tooLong.outline() == absent.outline());
  }
}

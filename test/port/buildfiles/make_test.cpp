#include "core/system/process.h"
#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <fmt/core.h>

using namespace hipwright;
using test::portFiles;
using test::portText;

namespace {

/// Without the definitions that the port adds.
std::string body(std::string text) {
  if (const size_t start = text.find("# HIP, added"); start != std::string::npos)
    text.erase(start, text.find("\n\n", start) + 2 - start);
  return text;
}

std::string ported(const std::string& makefile) {
  return body(portText(makefile, "Makefile").files.at("Makefile"));
}

/// The port of `flags`, as the value of a variable that nvcc is given.
std::string portedFlags(const std::string& flags) {
  const std::string text = ported("F = " + flags + "\na:\n\tnvcc $(F)\n");
  return text.substr(4, text.find("\na:") - 4);
}

/// What real Make would run for AMD.
std::string commands(const test::Files& files, const Command& arguments = {}) {
  const TemporaryFolder folder;
  test::writeFiles(folder.path(), portFiles(files).files);
  Command command = {"env",  "-u",  "ROCM_PATH", "HIP_PLATFORM=amd",
                     "make", "-sn", "-C",        folder.path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ProcessResult result = runProcess(command);
  CHECK(result.err.empty());
  std::string text;
  for (const char letter : result.out)
    if (letter != ' ' || !text.ends_with(' '))
      text += letter;
  return text;
}

} // namespace

TEST_CASE("the compiler and the GPUs can be chosen on Make's command line") {
  const test::Files files = {{"a.cu", ""},
                             {"Makefile", "CC = nvcc\nARCH = sm_60\nFLAGS := -arch=$(ARCH)\n"
                                          "a: a.cu\n\t$(CC) $(FLAGS) $< -o $@\n"}};
  CHECK(commands(files) == "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device "
                           "-fno-strict-float-cast-overflow a.cu -o a\n");
  CHECK(commands(files, {"ARCH=gfx942"}) ==
        "hipcc --offload-arch=gfx942 -Xarch_device -fno-strict-aliasing -Xarch_device "
        "-fno-strict-float-cast-overflow a.cu -o a\n");
  CHECK(commands(files, {"HIPCC=/x/cc", "HIP_ARCHITECTURES=gfx90a gfx1100"}) ==
        "/x/cc --offload-arch=gfx90a --offload-arch=gfx1100 -Xarch_device -fno-strict-aliasing "
        "-Xarch_device -fno-strict-float-cast-overflow "
        "a.cu -o a\n");
}

TEST_CASE("nvcc's flags are respelled, and those that Clang reads keep their bytes") {
  const std::string same =
      "-O3 -I a -Ib -D X=1 -DS='\"a,b\"' -std=c++17 -Xlinker -rpath=x -m64 -Werror -o x";
  CHECK(portedFlags(same) == same);
  CHECK(portedFlags("--std c++17 -O 2 -Ia,b --define-macro=A -isystem=c --machine 64") ==
        "-std=c++17 -O2 -Ia -Ib -DA -isystem c -m64");
  CHECK(portedFlags("-Xlinker -rpath,/x --linker-options=-s -include a.cuh -include b.h") ==
        "-Xlinker -rpath -Xlinker /x -Xlinker -s --include=a.cuh -include b.h");
  CHECK(portedFlags("-x cu -rdc=true --fmad=false -G") ==
        "-x hip -fgpu-rdc -Xarch_device -ffp-contract=off -g");
  CHECK(portedFlags("-t4 -O2 -Werror all-warnings -Xptxas -O3 \\\n  -maxrregcount 32 -g") ==
        "-O2 -g");
  CHECK(portedFlags(
            "-gencode arch=compute_70,code=sm_70 \\\n -gencode=arch=compute_80,code=\\\"sm_80,"
            "compute_80\\\" # old") == "$(HIP_ARCH_FLAGS) # old");
  CHECK(portedFlags("$(if $(D),-G -src-in-ptx,-O3)") == "$(if $(D),-g,-O3)");
}

TEST_CASE("the host's flags stay with the host") {
  CHECK(portedFlags(
            "-Xcompiler -Wall,-fPIC --compiler-options '-Ofast -g' -Xcompiler=\"-ffast-math\"") ==
        "-Wall -fPIC -O3 -Xarch_host -ffast-math -g -Xarch_host -ffast-math");
  CHECK(portedFlags("-Xcompiler -Wl\\\\,-s") == "-Wl,-s");
  CHECK(commands({{"Makefile",
                   "C = -Ofast,-Wall -ffp-contract=off\na:\n\tnvcc -Xcompiler \"$(C)\" a.cu\n"}}) ==
        "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow "
        "-O3 -Xarch_host -ffast-math -Wall -Xarch_host "
        "-ffp-contract=off a.cu\n");
  const test::Ported shared =
      portText("C = -ffast-math\na:\n\tnvcc $(C) a.cu\n\tgcc $(C) b.c\n", "Makefile");
  CHECK(shared.outline() == "1:warning:changed-flag");
  CHECK(body(shared.files.at("Makefile")).starts_with("C = -ffast-math\n"));
}

TEST_CASE("each flag that is not translated has a finding") {
  CHECK(
      portText("a:\n\tnvcc -maxrregcount=8 \\\n -Xptxas -dlcm=cg \\\n -run \\\n --novel \\\n "
               "-rdc=$(R) a.cu\n",
               "Makefile")
          .outline() ==
      "2:note:dropped-flag 3:warning:changed-flag 4:error:unsupported-flag 5:warning:unknown-flag "
      "6:error:unsupported-flag");
}

TEST_CASE("toolkit paths and libraries become ROCm's") {
  CHECK(
      ported("T = /opt/cuda-12.4\nI = -I$(T)/include -I${CUDA_HOME}/include/ -I/usr/include/x\n"
             "L = -L$(T)/targets/x86_64-linux/lib/stubs -Wl,-rpath,$(T)/lib64 -lcuda -lcudart \\\n"
             "  -lculibos -lcufft -lcurl $(T)/lib64/libcublas_static.a\n"
             "N := $(shell which nvcc) $(T)/bin/nvcc\n") ==
      "T = $(ROCM_PATH)\nI = $(HIP_INCLUDE_FLAGS) $(HIP_INCLUDE_FLAGS) -I/usr/include/x\n"
      "L = -L$(ROCM_PATH)/lib -Wl,-rpath,$(ROCM_PATH)/lib -lamdhip64 -lhipfft -lcurl "
      "$(ROCM_PATH)/lib/libhipblas.so\nN := $(shell which $(HIPCC)) $(HIPCC)\n");
  CHECK(ported(
            "R ?= cudart\nN = m nccl\nD = cublas\nL = -l$(R) $(N:%=-l%) $(addprefix -l,cufft)\n") ==
        "R ?= amdhip64\nN = m rccl\nD = cublas\nL = -l$(R) $(N:%=-l%) $(addprefix -l,hipfft)\n");
  const std::string own = "CUDA_DIR = src/cuda\nI = -I$(CUDA_DIR)/include\n";
  CHECK(ported(own) == own);
  CHECK(portText("L = -lcupti\nI = -I/usr/local/cuda/samples/common/inc\n", "Makefile").outline() ==
        "1:error:unsupported-library 2:warning:toolkit-path");
}

TEST_CASE("a test that nvcc's file exists finds hipcc's") {
  CHECK(commands(
            {{"Makefile", "N = /usr/local/cuda/bin/nvcc\nx:\n\techo $(notdir $(wildcard $(N)))\n"}},
            {"HIPCC=make"}) == "echo make\n");
}

TEST_CASE("inputs keep the language that nvcc gives them") {
  const test::Files sources = {{"a.cu", ""}, {"b.cpp", ""}, {"c.c", ""}, {"d.o", ""}};
  const auto run = [&](const std::string& makefile) {
    test::Files files = sources;
    files["Makefile"] = makefile;
    return commands(files);
  };
  CHECK(run("x: a.cu b.cpp c.c d.o\n\tnvcc $^ -o $@\n") ==
        "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -x "
        "hip --language=hip a.cu -x hip --language=c++ "
        "b.cpp -x hip --language=c c.c "
        "-x hip --language=none d.o -o x\n");
  CHECK(run("x:\n\tnvcc a.cu b.cpp d.o\n") ==
        "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -x "
        "hip "
        "a.cu -x hip --language=c++ b.cpp -x none d.o\n");
  CHECK(run("O = b.o\nifdef A\nO = e.o\nendif\n$(O): b.cpp\n\tnvcc -c $< -o $@\n") ==
        "hipcc -c -x c++ b.cpp -o b.o\n");
  CHECK(run("CXX = nvcc\nROCM_PATH = /r\nx: b.o\n") ==
        "hipcc -x c++ -I/r/include -D__HIP_PLATFORM_AMD__ -c -o b.o b.cpp\n");
  CHECK(run("x:\n\tnvcc c.c -x cu\n") == "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device "
                                         "-fno-strict-float-cast-overflow -x hip c.c -x hip\n");
  CHECK(run(".SUFFIXES: .c .o\nx: c.o\n.c.o:\n\tnvcc -std=c++17 -c $<\n")
            .ends_with("-c c.c -std=gnu17\n"));
  CHECK(portText("x:\n\tnvcc -std=c++17 a.cu c.c\n", "Makefile").outline() ==
        "2:error:build-command");
}

TEST_CASE("a link gets what its objects were compiled with") {
  CHECK(ported("x: a.o\n\tnvcc a.o -o x -lgomp\na.o: a.cu\n\tnvcc -dc -Xcompiler -fopenmp $<\n") ==
        "x: a.o\n\t$(HIPCC) $(HIP_ARCH_FLAGS) -fgpu-rdc -fopenmp a.o -o x -lgomp\n"
        "a.o: a.cu\n\t$(HIPCC) $(HIP_ARCH_FLAGS) -fgpu-rdc -c -fopenmp $<\n");
  CHECK(ported("x: a.o\n\tg++ a.o -lcudart\na.o: a.cu\n\tnvcc -c $<\n") ==
        "x: a.o\n\tg++ -L$(ROCM_PATH)/lib a.o -lamdhip64\n"
        "a.o: a.cu\n\t$(HIPCC) $(HIP_ARCH_FLAGS) -fPIC -c $<\n");
  CHECK(
      commands({{"a.cu", "#include <nvtx3/nvToolsExt.h>\n"}, {"Makefile", "x:\n\tnvcc a.cu\n"}}) ==
      "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow a.cu "
      "-lroctx64\n");
}

TEST_CASE("host code that includes the toolkit finds HIP's headers") {
  CHECK(commands({{"b.c", "#include <cuda_runtime_api.h>\n"},
                  {"Makefile", "x:\n\tgcc -c b.c\n\tnvcc a.cu\n"}},
                 {"ROCM_PATH=/r"}) ==
        "gcc -I/r/include -D__HIP_PLATFORM_AMD__ -c b.c\nhipcc "
        "-Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow a.cu\n");
}

TEST_CASE("fragments of any name are ported with the Makefiles that include them") {
  CHECK(commands({{"config/settings", "GPUCC := nvcc\nOPTS = -G\n"},
                  {"Makefile",
                   "TOP = .\ninclude $(TOP)/config/settings\nx:\n\t$(GPUCC) $(OPTS) a.cu\n"}},
                 {"HIP_ARCHITECTURES=gfx90a"}) ==
        "hipcc --offload-arch=gfx90a -Xarch_device -fno-strict-aliasing -Xarch_device "
        "-fno-strict-float-cast-overflow -g a.cu\n");
}

TEST_CASE("a Makefile that is handed nvcc by its caller is known by its flags") {
  CHECK(commands({{"Makefile", "F = --x cu\nx:\n\t$(CC) $(F) -c a.c\n"}},
                 {"CC=hipcc", "HIP_ARCHITECTURES=gfx90a"}) ==
        "hipcc --offload-arch=gfx90a -Xarch_device -fno-strict-aliasing -Xarch_device "
        "-fno-strict-float-cast-overflow -x hip -c a.c\n");
}

TEST_CASE("templates, conditions and one-line rules are ported") {
  CHECK(commands({{"Makefile",
                   "C = nvcc\nifeq ($(C),nvcc)\nF = -G\nendif\n"
                   "define rule\n$(1):\n\t$$(C) $$(F) -lineinfo -t 2 a.cu\nendef\n"
                   "all: x y\n$(eval $(call rule,x))\ny: ; @cd . && nvcc -G b.cu 2>&1 >log\n"}}) ==
        "hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow -g "
        "-Xarch_device -gline-tables-only a.cu\ncd . "
        "&& hipcc -Xarch_device -fno-strict-aliasing -Xarch_device -fno-strict-float-cast-overflow "
        "-g b.cu 2>&1 >log\n");
}

TEST_CASE("probes and NVIDIA's programs are reported, and not run") {
  CHECK(portText(
            "V := $(shell nvcc --version | grep release)\nA != nvidia-smi -L\n"
            "p:\n\tncu ./a\n\t@echo run nvcc -G or ncu\nL = `pkg-config --libs cudart-12.4 zlib`\n",
            "Makefile")
            .outline() == "1:warning:build-probe 2:warning:build-probe 4:warning:toolkit-program "
                          "6:warning:build-probe");
}

TEST_CASE("a Makefile keeps its bytes outside the edits") {
  const std::string plain =
      "# For cuda.\nCC = gcc\nF = -G -arch x86_64 -t 2\na:\n\t$(CC) $(F) a.c # nvcc\n";
  CHECK(portText(plain, "Makefile").files.at("Makefile") == plain);
  CHECK(portText(
            "\xEF\xBB\xBF# Caf\xE9\r\n\r\n# The compiler\r\nC =  nvcc\r\nF = -ccbin x \\\r\n  -g",
            "rules.mk")
            .files.at("rules.mk") ==
        "\xEF\xBB\xBF# Caf\xE9\r\n\r\n# HIP, added by hipwright.\r\nHIPCC ?= hipcc\r\n\r\n"
        "# The compiler\r\nC =  $(HIPCC)\r\nF = -g");
  PortRequest request;
  request.rewrite.buildFiles = false;
  CHECK(portText("C = nvcc\n", "Makefile", request).files.at("Makefile") == "C = nvcc\n");
}

TEST_CASE("a Makefile cannot make the port loop or overflow") {
  std::string doubling = "V0 = nvcc a.cu\nS = $(S) $(S)\ninclude Makefile\n";
  for (int level = 1; level < 64; ++level)
    doubling += fmt::format("V{0} = $(V{1}) $(V{1})\n", level, level - 1);
  std::string deep;
  for (int level = 0; level < 5000; ++level)
    deep += "$(strip ";
  CHECK(ported(doubling + "a:\n\t$(V30) $(V63) $(S) " + deep + "\n")
            .starts_with("V0 = $(HIPCC) a.cu\n"));
  for (const char* text :
       {"$", "a = $(", "a:\n\t$$(", "\\", "a = '", ":", "=", "a: b: ;", "define", "ifeq ("})
    CHECK(ported(std::string("# cuda\n") + text) == std::string("# cuda\n") + text);
}

TEST_CASE("the standard is raised only for Thrust and CUB") {
  const auto built = [](const std::string& header) {
    return commands(
        {{"a.cu", "#include <" + header + ">\n"}, {"Makefile", "x:\n\tnvcc -std=c++11 a.cu\n"}});
  };
  CHECK(built("cub/cub.cuh").ends_with(" -std=c++17 a.cu\n"));
  CHECK(built("cuda_fp16.h").ends_with(" -std=c++11 a.cu\n"));
  for (const auto& [launcher, standard] : {std::pair{"__global__", "17"}, {"static", "11"}})
    CHECK(commands(
              {{"a.cu", fmt::format("__global__ void k() {{}}\n{} void f() {{ k<<<1, 1>>>(); }}\n",
                                    launcher)},
               {"Makefile", "x:\n\tnvcc -std=c++11 a.cu\n"}})
              .ends_with(fmt::format(" -std=c++{} a.cu\n", standard)));
}

#include "core/error.h"
#include "source/units/compile_flags.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;

using Texts = std::vector<std::string>;

TEST_CASE("nvcc's spellings and lists are read") {
  const CompileFlags flags = readCompileFlags(
      splitCommandLine(
          "ccache /cuda/bin/nvcc -forward-unknown-to-host-compiler -x cu -Ia,b "
          "--include-path=c -isystem=/d -DA=1,B '-DPAIR=1\\,2' --define-macro C -U D "
          "-Xcompiler=-Wall,-DE -Xptxas -Dno --std c++20 -gencode arch=compute_80,code=sm_80"),
      "/w");
  CHECK(flags.includeFolders == std::vector<fs::path>{"/w/a", "/w/b", "/w/c", "/d"});
  CHECK(flags.definitions == Texts{"-DA=1", "-DB", "-DPAIR=1,2", "-DC", "-UD", "-DE"});
  CHECK(flags.standard == "c++20");
  CHECK(flags.compiledAsCuda);
}

TEST_CASE("a command line is split as a shell splits it") {
  CHECK(splitCommandLine(R"(a '' 'b\c' "\n\"" d\ e)") == Texts{"a", "", "b\\c", "\\n\"", "d e"});
}

TEST_CASE("another compiler's commas are not lists, and nothing else is taken") {
  const CompileFlags flags = readCompileFlags(
      splitCommandLine(
          "clang++ -DPAIR=1,2 -Xclang -load -fplugin=x.so -stdlib=libc++ -include-pch p"),
      "/w");
  CHECK(flags == CompileFlags{{}, {}, {"-DPAIR=1,2"}});
}

TEST_CASE("a database keeps each distinct way to compile a file") {
  const TemporaryFolder folder;
  writeFile(folder / "compile_commands.json", "\xEF\xBB\xBF"
                                              R"([
    {"directory": ".", "file": "a.cu", "arguments": ["nvcc", "-DONE", "-arch=sm_70"]},
    {"directory": ".", "file": "a.cu", "command": "nvcc -DONE -arch=sm_80"},
    {"directory": ".", "file": "a.cu", "command": "nvcc -DTWO"}])");
  CHECK(readCompileDatabase(folder.path()).at(folder / "a.cu").size() == 2);
}

TEST_CASE("a database that cannot be used is an error") {
  const TemporaryFolder folder;
  CHECK_THROWS_AS(readCompileDatabase(folder.path()), Error);
  writeFile(folder / "loop.rsp", "@loop.rsp");
  for (const char* text : {"[", "{}", "[{}]", R"([{"file": "a", "command": "nvcc -optf absent"}])",
                           R"([{"file": "a", "command": "cc @loop.rsp"}])"}) {
    writeFile(folder / "compile_commands.json", text);
    CHECK_THROWS_AS(readCompileDatabase(folder.path()), Error);
  }
}

TEST_CASE("an entry whose file cannot be looked up does not spoil a database") {
  const TemporaryFolder folder;
  fs::create_symlink("loop", folder / "loop");
  writeFile(folder / "compile_commands.json", R"([
    {"directory": "loop", "file": "b.cu", "command": "nvcc -DONE"},
    {"directory": ".", "file": "a.cu", "command": "nvcc -include loop"}])");
  const CompileDatabase database = readCompileDatabase(folder.path());
  CHECK(database.size() == 1);
  CHECK(database.at(folder / "a.cu").at(0).forcedIncludes == std::vector<fs::path>{"loop"});
}

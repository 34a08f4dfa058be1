// Ports are built for gfx90a by real CMake, Make and hipcc. They are linked, not run.
#include "workshop.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

using namespace hipwright;
using test::holds;
using test::Workshop;

namespace {

void replaceIn(const fs::path& file, std::string_view from, std::string_view to) {
  std::string text = readFile(file);
  writeFile(file, text.replace(text.find(from), from.size(), to));
}

} // namespace

TEST_CASE("the build-files case builds with CMake and with Make") {
  const Workshop shop;
  shop.port("test/cases/build-files");
  shop.cmake("tabulate", "Unix Makefiles");
  shop.make("tabulate");
}

TEST_CASE("the multi-file sample builds with CMake and with Make") {
  const Workshop shop;
  shop.port("samples/edge-detector");
  shop.cmake("edge-detector");
  shop.make("edge-detector");
}

TEST_CASE("a renamed project with FindCUDA and a glob builds") {
  const Workshop shop;
  shop.port("test/port/buildfiles/programs/find-cuda", {"--rename"});
  CHECK(fs::exists(shop.sources / "kernels/scale.hip"));
  shop.cmake("norms");
}

TEST_CASE("a project with its own tests for nvcc, and with Thrust beside C++, builds") {
  const Workshop shop;
  shop.port("test/port/buildfiles/programs/own-tests");
  shop.cmake("own");
}

TEST_CASE("separate compilation beside C and C++ builds with CMake") {
  const Workshop shop;
  shop.port("test/port/buildfiles/programs/separable");
  shop.cmake("squares");
  Workshop::checkDeviceCode(shop.build / "square.fatbin");
}

TEST_CASE("renamed separate compilation beside C and C++ builds with Make") {
  const Workshop shop;
  shop.port("test/port/buildfiles/programs/separable", {"--rename"});
  shop.make("squares");
  shop.make("direct");
  shop.make("mixed");
}

TEST_CASE("hipwright_port() ports at build time, and again only after a change") {
  const std::string generator = GENERATE("Ninja", "Unix Makefiles");
  INFO(generator);
  const Workshop shop;
  shop.run({"cmake", "--install", PACKAGE_BUILD_FOLDER, "--prefix", shop.folder / "installed"});
  writeSymlink(shop.folder / "installed/bin/hipwright", test::hipwrightProgram());
  fs::copy(test::sourcePath("test/port/buildfiles/programs/at-build-time"), shop.sources,
           fs::copy_options::recursive);
  shop.cmake("fill", generator);
  const Command build = {"cmake", "--build", shop.build, "-j", "1"};
  const std::string idle = shop.run(build);
  CHECK_FALSE(holds(idle, "Porting"));
  CHECK_FALSE(holds(idle, "Building"));

  replaceIn(shop.sources / "src/main.cpp", "16", "32");
  const std::string afterSource = shop.run(build);
  CHECK(holds(afterSource, "main.cpp.o"));
  CHECK_FALSE(holds(afterSource, "kernel.cu.o"));

  replaceIn(shop.sources / "include/fill.h", "first", "second");
  shop.run(build);
  CHECK(holds(readFile(shop.build / "fill"), "second greeting"));

  // An error finding stops this build and the next.
  replaceIn(shop.sources / "src/kernel.cu", "cudaDeviceSynchronize", "cudaNoSuchFunction");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const ProcessResult result = shop.attempt(build);
    CHECK(result.status != 0);
    CHECK(holds(result.out + result.err, "[unknown-name]"));
  }
}

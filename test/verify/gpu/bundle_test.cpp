// Bundles are run with mock drivers and runtimes.
#include "support/mock_gpus.h"
#include "support/shell.h"

#include <fmt/core.h>

using namespace hipwright;
using namespace hipwright::test;

namespace {

/// Starts a command with the toolkits, the mocks, and nothing of hipwright's.
std::string elsewhere(const MockGpus& mocks) {
  return fmt::format(
      "env -i PATH=/usr/bin:/bin HOME=\"$SCRATCH/home\" CUDA_PATH='{}' ROCM_PATH='{}' '{}' ",
      requireCuda().root.string(), requireRocm().root.string(), mocks.variable());
}

} // namespace

TEST_CASE("a bundle runs in a clean folder with an empty cache, and its records compare") {
  const MockGpus mocks;
  const Shell shell;
  shell.expect(0, R"sh(cp -r "$SOURCE/test/verify/gpu/programs/fills" .
    hipwright verify fills --bundle b.tar --repeats 2
    mkdir 'far away'; tar -xf b.tar -C 'far away'; mv fills kept)sh");
  const std::string run = "cd 'far away'; " + elsewhere(mocks) + "hipwright-bundle/run ";
  checkSays(shell.expect(0, run + "--on nvidia"), "match");
  shell.expect(0, run + "--on amd --record amd.record");

  const std::string records = " --compare 'far away'/{hipwright,amd}.record";
  checkSays(shell.expect(0, "hipwright verify" + records), "1 program: 1 match");
  checkSays(shell.expect(0, "hipwright verify kept --format json" + records),
            R"("launchesCompared": 3)");
  checkSays(shell.expect(2, "echo >>kept/main.cu; hipwright verify kept" + records),
            "main.cu differs");
  checkSays(shell.expect(2, "truncate -s -9 'far away'/amd.record; hipwright verify" + records),
            "cut short");

  checkSays(shell.expect(2, "cd 'far away'; env -i PATH=/usr/bin:/bin HOME=. hipwright-bundle/run"),
            "has no GPU");
  shell.expect(0, "find 'far away' -name main.cu -path '*/port/*' -exec truncate -s 9 {} +");
  checkSays(shell.expect(2, run), "this bundle is damaged");
}

TEST_CASE("a bundle holds a project's own build") {
  const MockGpus mocks;
  const Shell shell;
  shell.write("p/Makefile", "app: main.cu\n\tnvcc -O2 $< -o $@\n");
  shell.expect(0, R"sh(cp "$SOURCE/test/verify/gpu/programs/fills/main.cu" p
    hipwright verify p --bundle b.tar --repeats 0; tar -xf b.tar; rm -r p)sh");
  checkSays(shell.expect(0, elsewhere(mocks) + "hipwright-bundle/run"), "1 program: 1 match");
}

TEST_CASE("a bundle must have the name of an archive, and no targets") {
  const Shell shell;
  shell.write("a.cu", "int main() {}\n");
  checkSays(shell.expect(2, "hipwright verify a.cu --bundle a.cu"), "the name of an archive");
  checkSays(shell.expect(2, "hipwright verify a.cu --bundle a.tar --on amd"), "runs nothing here");
}

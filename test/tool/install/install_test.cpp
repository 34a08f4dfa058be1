#include "support/mock_gpus.h"
#include "support/shell.h"

#include <unistd.h>

using namespace hipwright;
using namespace hipwright::test;

namespace {

const std::string build = "build='" HIPWRIGHT_BUILD_DIR "'\n";

/// Ports and verifies the sample that is installed below `prefix`.
void checkWorks(const Shell& shell, const std::string& prefix) {
  requireRocm();
  const std::string start = "prefix='" + prefix + R"sh('
    sample=$prefix/share/doc/hipwright/samples/warp-reduction
    test -s "$prefix/share/man/man1/hipwright.1"
    test -s "$prefix/share/bash-completion/completions/hipwright"
    test -s "$prefix/share/zsh/site-functions/_hipwright"
    "$prefix/bin/hipwright-setup" --help
  )sh";
  checkSays(shell.expect(0, start + R"sh(
    "$prefix/bin/hipwright" port "$sample" -o ported
    "$prefix/bin/hipwright" verify "$sample" --port ported --on cpu:gfx90a)sh"),
            "match");
}

void checkWheelAndCondaPackage(const Shell& shell) {
  shell.expect(0, R"sh("$SOURCE/tool/packaging/wheel" packages/hipwright-*.tar.gz packages
    PATH=/usr/bin:$PATH python3 -m venv venv; venv/bin/pip install --no-index packages/*.whl)sh");
  checkWorks(shell, "venv");
  requireProgram("micromamba");
  shell.expect(0, "HIPWRIGHT_TARBALL=$(echo $PWD/packages/hipwright-*.tar.gz) '" +
                      requireProgram("rattler-build").string() + R"sh(' build --quiet \
      --recipe "$SOURCE/tool/packaging/conda" --output-dir conda --package-format conda:1 -c conda-forge
    MAMBA_ROOT_PREFIX=$PWD/mamba HOME=$PWD micromamba create -qy -p "$PWD/environment" \
      --override-channels -c "file://$PWD/conda" hipwright)sh");
  checkWorks(shell, "environment");
}

/// The mocks run one kernel, so one program stands for all, beside one that must fall short.
void checkHardwareBundle(const Shell& shell) {
  const MockGpus mocks;
  shell.expect(0, R"sh("$SOURCE/test/verify/hardware/pack" packages/hipwright-*.tar.gz hardware.tar
    tar -xf hardware.tar)sh");
  const std::string run = "env -i PATH=/usr/bin:/bin HOME=$PWD/home CUDA_PATH='" +
                          requireCuda().nvcc.parent_path().parent_path().string() + "' '" +
                          mocks.variable() + "' hipwright-hardware/run results.tar.gz ";
  checkSays(shell.expect(0, run + "fills"), "cases: status 0");
  checkSays(
      shell.expect(0, "tar -xzf results.tar.gz; hipwright verify --compare results/cases.record"),
      "1 program: 1 match");
  checkSays(shell.expect(1, run + "integers"), "integers: status");
}

} // namespace

TEST_CASE("an installed tree works after it is moved") {
  const Shell shell;
  shell.expect(0, build + R"sh(cmake --install "$build" --prefix "$PWD/first"; mv first 'moved here'
    hipwright port "$SOURCE/samples" -o built
    'moved here/bin/hipwright' port "$SOURCE/samples" -o installed --no-cache
    diff -r built installed)sh");
}

TEST_CASE("the packages work, and the tarball needs nothing else on the machine") {
  requireProgram("dpkg-deb");
  const Shell shell;
  shell.expect(0, build + R"sh(cpack --config "$build/CPackConfig.cmake" -B packages
    mkdir -p root/opt/h; tar -xzf packages/hipwright-*.tar.gz -C root/opt/h --strip-components=1
    dpkg-deb -x packages/hipwright_*.deb deb
    test -z "$(dpkg-deb -f packages/hipwright_*.deb Depends)"
    diff -r root/opt/h deb/usr)sh");
  checkWorks(shell, "deb/usr");
  checkWorks(shell, "root/opt/h");
  checkWheelAndCondaPackage(shell);
  checkHardwareBundle(shell);
  // An error is an exception, and the static link changes how those find their tables.
  checkSays(shell.expect(2, "deb/usr/bin/hipwright check . --rocm 1.0"), "give 6.4");

  // The root holds the tarball and a source, and no library, header, compiler, home or /tmp.
  shell.write("root/in/a.cu", "#include <stddef.h>\n#include <vector>\n"
                              "struct Mine { void cudaFree(size_t); };\n"
                              "__device__ int count;\n"
                              "void f(Mine mine, void* p) {\n"
                              "  mine.cudaFree(offsetof(int2, y));\n"
                              "  cudaFree(p);\n"
                              "  cudaMemcpyToSymbol(count, p, 4);\n"
                              "  cuptiFinalize();\n"
                              "}\n");
  shell.expect(0, "mkdir -p root/proc/self; ln -s /opt/h/bin/hipwright root/proc/self/exe");
  const std::string chroot = geteuid() == 0 ? "chroot" : "unshare -r chroot";
  const std::string inside = "PATH=$PATH:/usr/sbin; env -u HOME -u HIPWRIGHT_CACHE_DIR " + chroot;
  if (shell.run(inside + " / true").status != 0)
    SKIP("this user cannot change root");

  const Transcript checked = shell.expect(1, inside + " root /opt/h/bin/hipwright check in");
  checkSays(checked, "in/a.cu:9:3: error: 'cuptiFinalize'");
  checkSays(checked, "[no-standard-headers]");
  const Transcript ported = shell.expect(1, inside + " root /opt/h/bin/hipwright port in/a.cu");
  checkSays(ported, "mine.cudaFree(");
  checkSays(ported, "(void)hipFree(p);");
  checkSays(ported, "HIP_SYMBOL(count)");
}

TEST_CASE("a program that is installed from a clone works with the clone gone") {
  const Shell shell;
  if (shell.run(R"sh(git -c safe.directory='*' -C "$SOURCE" rev-parse HEAD)sh").status != 0)
    SKIP("these sources are not a git checkout");
  // With this build's own settings and locale, the compiler cache has nearly every object.
  const char* const locale = std::getenv("LC_ALL");
  shell.expect(0, build + (locale ? "LC_ALL='" + std::string(locale) + "'" : "unset LC_ALL") + R"sh(
    export GIT_CONFIG_GLOBAL=$SCRATCH/gitconfig; git config --global safe.directory '*'
    mapfile -t settings < <(sed -nE \
      's/^(CMAKE_(CXX_COMPILER(_LAUNCHER)?|C_COMPILER|EXE_LINKER_FLAGS|BUILD_TYPE)|LLVM_DIR|HIPWRIGHT_WERROR):/-D&/p' \
      "$build/CMakeCache.txt")
    "$SOURCE/test/tool/install/from-clone" "file://$SOURCE" prefix -G Ninja "${settings[@]}")sh");
  checkWorks(shell, "prefix");
}

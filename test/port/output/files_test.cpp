#include "core/error.h"
#include "port/output/mirror/output_folder.h"
#include "port/parse/workers.h"
#include "support/trees.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <csignal>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace hipwright;
using namespace hipwright::test;

TEST_CASE_METHOD(Trees, "modes, links and empty folders are kept, and version control is not") {
  writeFile(in / "a.c", original, fs::perms(0440));
  writeFile(in / "run.sh", "#!/bin/sh\n", fs::perms(0755));
  writeFile(in / ".git/HEAD", "ref");
  fs::create_directory(in / "empty");
  fs::create_symlink("a.c", in / "near.c");
  fs::create_symlink(in / "a.c", in / "absolute.c");
  fs::create_symlink("nowhere", in / "dangling");
  fs::create_symlink(".", in / "loop");
  CHECK(run() == "");
  CHECK(readFile(out / "a.c") == ported);
  CHECK(fs::status(out / "a.c").permissions() == fs::perms(0440));
  CHECK(fs::status(out / "run.sh").permissions() == fs::perms(0755));
  CHECK(fs::is_directory(out / "empty"));
  CHECK_FALSE(fs::exists(out / ".git"));
  CHECK(fs::read_symlink(out / "near.c") == "a.c");
  CHECK(fs::read_symlink(out / "absolute.c") == "a.c");
  CHECK(fs::read_symlink(out / "dangling") == "nowhere");
  CHECK(fs::read_symlink(out / "loop") == ".");
  CHECK(readFile(in / "a.c") == original);
}

TEST_CASE_METHOD(Trees, "in place, a link stays a link and a file with no CUDA is not touched") {
  writeFile(in / "a.c", original, fs::perms(0640));
  writeFile(in / "plain.c", "int i;\n");
  fs::create_symlink("a.c", in / "link.c");
  const auto before = fs::last_write_time(in / "plain.c") - std::chrono::hours(1);
  fs::last_write_time(in / "plain.c", before);
  request.output.destination = Destination::inPlace;
  request.input.paths = {in / "link.c", in / "plain.c"};
  CHECK(run() == "");
  CHECK(readFile(in / "a.c") == ported);
  CHECK(fs::status(in / "a.c").permissions() == fs::perms(0640));
  CHECK(fs::is_symlink(in / "link.c"));
  CHECK(fs::last_write_time(in / "plain.c") == before);
}

TEST_CASE_METHOD(Trees, "earlier output is replaced, and a hand edit never silently") {
  writeFiles(in, {{"a.c", original}, {"b.c", original}});
  CHECK(run() == "");
  writeFile(out / "a.c", "mine");
  CHECK(run() == "a.c:note:edited-output");

  writeFiles(in,
             {{"a.c", original + "int i;\n"}, {"b.c", original + "int i;\n"}, {"c.c", original}});
  writeFile(out / "c.c", "a stranger");
  CHECK(run() == "a.c:error:merge-conflict c.c:error:edited-output");
  CHECK(run() == "a.c:error:merge-conflict c.c:error:edited-output");
  CHECK(readFiles(out) == Files{{"a.c", "<<<<<<< edited by hand\nmine\n=======\n" + ported +
                                            "int i;\n>>>>>>> new port\n"},
                                {"b.c", ported + "int i;\n"},
                                {"c.c", "a stranger"}});

  request.output.force = true;
  CHECK(run() == "");
  CHECK(readFile(out / "c.c") == ported);
}

TEST_CASE_METHOD(Trees, "any file name is remembered") {
  const std::string name = "caf\xE9 100%.c";
  writeFile(in / name, original);
  run();
  writeFile(in / name, original + "int i;\n");
  CHECK(run() == "");
  CHECK(readFile(out / name) == ported + "int i;\n");
}

TEST_CASE_METHOD(Trees, "a state that is damaged or too new stops the port") {
  writeFile(in / "a.c", original);
  for (const char* state : {"{ not JSON", R"({"version": 3, "files": {}})"}) {
    writeFile(out / stateFileName, state);
    CHECK_THROWS_AS(run(), Error);
    CHECK(readFiles(out).empty());
  }
}

TEST_CASE_METHOD(Trees, "bad inputs are each reported, and the rest is ported") {
  writeFiles(in, {{"a.c", original},
                  {"blob.cu", std::string("\x7F"
                                          "ELF\0cudaFree",
                                          13)}});
  REQUIRE(mkfifo((in / "pipe.cu").c_str(), 0600) == 0);
  request.input.paths.push_back(folder / "absent");
  CHECK(run() == "absent:error:file-access blob.cu:error:binary-file pipe.cu:warning:left-out");
  CHECK(readFile(out / "a.c") == ported);
  CHECK(readFile(out / "blob.cu") == readFile(in / "blob.cu"));
}

TEST_CASE_METHOD(Trees, "an unreadable file is reported, and the rest is ported") {
  writeFiles(in, {{"a.c", original}, {"closed/b.c", original}});
  writeFile(in / "secret.c", original, fs::perms::none);
  fs::permissions(in / "closed", fs::perms::none);
  fs::permissions(folder.path(), fs::perms::all);
  // Root can read anything, so the port runs as a user who cannot.
  const pid_t child = fork();
  if (child == 0) {
    if (getuid() == 0 && setuid(65534) != 0)
      _exit(1);
    writeFile(folder / "outline", run());
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  fs::permissions(in / "closed", fs::perms::owner_all);
  CHECK(readFile(folder / "outline") == "closed:error:file-access secret.c:error:file-access");
  CHECK(readFiles(out) == Files{{"a.c", ported}});
}

TEST_CASE_METHOD(Trees, "an output folder inside the input is left out of it") {
  writeFile(in / "a.c", original);
  request.output.folder = in / "hip";
  CHECK(run() == "hip:note:left-out");
  CHECK(run() == "hip:note:left-out");
  CHECK(readFiles(in / "hip") == Files{{"a.c", ported}});
}

TEST_CASE_METHOD(Trees, "an output that would land on the sources is refused") {
  writeFiles(in, {{"a.c", original}, {"in/a.c", "int i;\n"}});
  request.output.force = true;
  for (const fs::path& output : {in, folder.path(), in / "a.c"}) {
    request.output.folder = output;
    CHECK_THROWS_AS(run(), Error);
  }
  CHECK(readFile(in / "a.c") == original);
}

TEST_CASE_METHOD(Trees, "nothing is written through a link in the output") {
  writeFile(in / "sub/a.c", original);
  fs::create_directories(folder / "elsewhere");
  fs::create_directories(out);
  fs::create_symlink(folder / "elsewhere", out / "sub");
  CHECK(run() == "a.c:error:file-access");
  CHECK(fs::is_empty(folder / "elsewhere"));
}

TEST_CASE_METHOD(Trees, "many files are written alike by any number of jobs") {
  request.work.jobs = GENERATE(1, 8);
  Files sources;
  Files expected;
  for (int number = 0; number < 300; ++number) {
    const std::string stem = fmt::format("{}/{}", number % 7, number);
    const std::string own = fmt::format("int v{};\n", number);
    sources[stem + ".c"] = original + own;
    expected[stem + ".c"] = ported + own;
    sources[stem + ".txt"] = expected[stem + ".txt"] = original + own;
  }
  writeFiles(in, sources);
  writeFile(out / "3/10.c", expected["3/10.c"] = "mine\n");
  const PortResult result = port(request);
  CHECK(result.findings.size() == 1);
  CHECK(result.summary.mirror.written == 599);
  CHECK((readFiles(out) == expected));
}

TEST_CASE_METHOD(Trees, "nothing is written through a link that the same run makes") {
  request.work.jobs = GENERATE(1, 8);
  fs::create_directories(folder / "elsewhere");
  const std::vector<PortItem> items = {
      {"sub", fs::file_type::symlink, std::nullopt, (folder / "elsewhere").native()},
      {"sub/a.c", fs::file_type::regular, std::nullopt, ported}};
  const auto untouched = fs::last_write_time(folder / "elsewhere") - std::chrono::hours(1);
  fs::last_write_time(folder / "elsewhere", untouched);
  PortResult result;
  updateOutputFolder(
      request.output, request.work, items, [](const fs::path&) { return false; }, result);
  CHECK(outline(result) == "a.c:error:file-access");
  CHECK(fs::is_symlink(out / "sub"));
  CHECK((fs::last_write_time(folder / "elsewhere") == untouched));
}

TEST_CASE_METHOD(Trees, "CUDA that lies outside the inputs is pointed out") {
  writeFile(folder / "common.h", original);
  writeFile(in / "a.c", "#include \"../common.h\"\n");
  fs::create_symlink("../common.h", in / "link.h");
  CHECK(run() == "a.c:warning:outside-header link.h:warning:outside-link");
  CHECK(readFile(folder / "common.h") == original);
}

TEST_CASE_METHOD(Trees, "a file that crashes Clang is ported by spelling, and the rest as usual") {
  const std::string deep = "int deep = " + std::string(2'000'000, '!') + "1;\n";
  writeFiles(in, {{"a.c", original}, {"deep.c", original + deep}});
  CHECK(run() == "deep.c:error:parse-failed");
  CHECK(readFile(out / "a.c") == ported);
  CHECK((readFile(out / "deep.c") == ported + deep));
}

TEST_CASE_METHOD(Trees, "the compile database decides what a name is") {
  writeFiles(in, {{"a.c", "#include HEADER\ncuComplex z;\n"},
                  {"hidden/own.h", "typedef int cuComplex;\n"}});
  writeFiles(
      folder / "build",
      {{"flags.rsp", "-I\"../in/hidden\" '-DHEADER=<own.h>'"},
       {"compile_commands.json",
        R"([{"directory": ".", "file": "../in/a.c", "command": "nvcc -arch=sm_80 --options-file flags.rsp -c a.c"}])"}});
  run();
  CHECK(readFile(out / "a.c").ends_with("hipComplex z;\n"));
  request.parse.compileDatabase = folder / "build";
  run();
  CHECK(readFile(out / "a.c").ends_with("cuComplex z;\n"));
}

TEST_CASE("a worker that crashes or runs on costs its own job alone") {
  std::vector<JobOutcome> outcomes(3);
  const auto job = [](size_t index) {
    if (index == 0)
      std::raise(SIGSEGV);
    for (volatile bool spins = index == 1; spins;) {
    }
    return std::string(1 << 20, 'x');
  };
  runInWorkers(3, {2, std::chrono::seconds(1)}, job,
               [&](size_t index, JobOutcome outcome) { outcomes[index] = std::move(outcome); });
  CHECK(outcomes[0].failure.starts_with("crashed"));
  CHECK(outcomes[1].failure == "ran past its limit of 1 s");
  CHECK(outcomes[2].failure == "");
  CHECK(outcomes[2].bytes.size() == 1 << 20);
}

// HIPWRIGHT_SEED gives the first program's seed, and HIPWRIGHT_PROGRAMS their number. The source of
// the latest batch stays in the working folder, as generated/main.cu.
#include "program_generator.h"
#include "support/ported_program.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

using namespace hipwright;

namespace {

unsigned setting(const char* name, unsigned otherwise) {
  const char* given = std::getenv(name);
  return given ? std::stoul(given) : otherwise;
}

/// "SEED: TEXT :: TYPE :: VALUE..." with only the value of one thread.
std::string inThread(llvm::StringRef line, size_t thread) {
  const auto [head, values] = line.rsplit(":: ");
  return head.str() + llvm::to_vector(llvm::split(values, ' '))[thread].str();
}

/// The first statement of each program that differs, since later ones follow from it, with the
/// values that it reads in the first thread that shows it.
std::string firstDifferences(llvm::StringRef expected, llvm::StringRef actual) {
  const auto wanted = llvm::to_vector(llvm::split(expected, '\n'));
  const auto found = llvm::to_vector(llvm::split(actual, '\n'));
  REQUIRE(wanted.size() == found.size());
  const auto seedOf = [](llvm::StringRef line) { return line.split(':').first; };
  std::string text;
  llvm::StringRef failed;
  for (size_t line = 0; line < wanted.size(); ++line) {
    if (wanted[line] == found[line] || seedOf(wanted[line]) == failed)
      continue;
    failed = seedOf(wanted[line]);
    const auto [left, right] =
        std::pair(wanted[line].rsplit(":: ").second, found[line].rsplit(":: ").second);
    const size_t common = std::ranges::mismatch(left, right).in1 - left.begin();
    const size_t thread = left.take_front(common).count(' ');
    for (size_t earlier = 0; earlier < line; ++earlier)
      if (const llvm::StringRef name = wanted[earlier].split(' ').second.split(' ').first;
          seedOf(wanted[earlier]) == failed && wanted[line].split('=').second.contains(name))
        text += " " + inThread(wanted[earlier], thread) + "\n";
    text += "-" + inThread(wanted[line], thread) + "\n+" + inThread(found[line], thread) + "\n";
  }
  return text;
}

} // namespace

TEST_CASE("generated programs at the edges of arithmetic print the same once they are ported") {
  constexpr unsigned batch = 25;
  const unsigned first = setting("HIPWRIGHT_SEED", 1);
  const unsigned end = first + setting("HIPWRIGHT_PROGRAMS", 10);
  const fs::path source = fs::absolute("generated/main.cu");
  for (unsigned seed = first; seed < end; seed += batch) {
    CAPTURE(seed);
    const unsigned count = std::min(batch, end - seed);
    writeFile(source, test::generatePrograms(seed, count));
    const test::PortedProgram program(source, {.compile = {.isWanted = false}});
    for (const Finding& finding : program.findings()) {
      INFO(finding.line << ": " << finding.message);
      CHECK(finding.severity != Severity::error);
    }
    const std::string expected = program.originalOutput();
    CHECK(llvm::StringRef(expected).count('\n') > size_t{50} * count);
    // As a ported build compiles it.
    const Command flags = {"-Xarch_device", "-fno-strict-float-cast-overflow"};
    const std::string differences = firstDifferences(expected, program.outputOn("gfx90a", flags));
    INFO(differences);
    CHECK(differences.empty());
  }
}

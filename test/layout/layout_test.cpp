// Holds the code to docs/internals/architecture.md.
#include "port/rules/registry.h"
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

using namespace hipwright;
using llvm::StringRef;

namespace {

/// By their paths from the folder.
std::map<std::string, std::string> codeIn(const fs::path& name) {
  const fs::path folder = test::sourcePath(name);
  std::map<std::string, std::string> texts;
  for (const fs::path& path : fs::recursive_directory_iterator(folder))
    if (path.extension() == ".cpp" || path.extension() == ".h")
      texts[path.lexically_relative(folder)] = readFile(path);
  return texts;
}

std::set<std::string> captures(const llvm::Regex& pattern, StringRef text) {
  std::set<std::string> found;
  for (llvm::SmallVector<StringRef> parts; pattern.match(text, &parts);
       text = text.drop_front(parts[0].end() - text.begin()))
    found.insert(parts.back().str());
  return found;
}

} // namespace

TEST_CASE("includes run one way, toward core") {
  const std::map<std::string, std::set<std::string>> below = {
      {"core", {}},
      {"toolkit", {"core"}},
      {"source", {"core", "toolkit"}},
      {"port", {"core", "toolkit", "source"}},
      {"executor", {"core", "toolkit"}},
      {"verify", {"core", "toolkit", "source", "port", "executor"}},
      {"exec", {"core", "toolkit", "source", "port", "verify"}},
      {"cmake", {}}};
  for (const fs::path& folder : fs::directory_iterator(test::sourcePath("lib")))
    REQUIRE(below.contains(folder.filename()));
  const llvm::Regex include(R"(^#include "([^/"]+)/)", llvm::Regex::Newline);
  size_t crossings = 0;
  for (const auto& [path, text] : codeIn("lib")) {
    const std::string own = *fs::path(path).begin();
    for (const std::string& other : captures(include, text)) {
      if (other == own)
        continue;
      INFO(path << " includes from " << other);
      CHECK(below.at(own).contains(other));
      ++crossings;
    }
  }
  CHECK(crossings > 100);
}

TEST_CASE("only the parse and the rules include Clang's AST") {
  for (const auto& [path, text] : codeIn("lib"))
    if (StringRef(text).contains("#include <clang/AST/")) {
      INFO(path);
      CHECK((path.starts_with("port/parse/") || path.starts_with("port/rules/")));
    }
}

TEST_CASE("no folder of code has more than 25 files") {
  std::map<fs::path, size_t> counts;
  for (const fs::path top : {"lib", "tool", "test", "mappings"})
    for (const auto& [path, text] : codeIn(top))
      ++counts[(top / path).parent_path()];
  for (const auto& [folder, count] : counts) {
    INFO(folder);
    CHECK(count <= 25);
  }
}

TEST_CASE("the registry, the pages and the code name the same rules") {
  const std::set<std::string> listed(ruleNames().begin(), ruleNames().end());
  CHECK(listed.size() == allRules().size());

  std::set<std::string> pages;
  for (const fs::path& page : fs::directory_iterator(test::sourcePath("docs/reference/rules")))
    if (page.filename() != "README.md")
      pages.insert(page.stem());
  CHECK(pages == listed);

  std::string code;
  for (const auto& [path, text] : codeIn("lib"))
    code += text;
  for (const std::string& name : listed) {
    INFO(name);
    CHECK(StringRef(code).contains('"' + name + '"'));
  }
  const llvm::Regex named(
      R"x((report\(|reportAt\(unit,|wrappingOf\(unit,|[rR]ule =|propose\(\{|)x"
      R"x(proposals_?\.push_back\(\{|Proposal [a-z]*\{)[[:space:]]*"([-a-z0-9]+)")x");
  // One pass leaves these for another. They edit nothing and report nothing.
  std::set<std::string> known = {"device-assembly", "device-body", "device-copy",
                                 "last-error-of-callee", "min-max-judged"};
  known.insert(listed.begin(), listed.end());
  std::set<std::string> used = captures(named, code);
  used.merge(
      captures(llvm::Regex(R"x([({][[:space:]]*"([a-z]+-[-a-z]+)",[^"{};]*Severity::)x"), code));
  CHECK(used.size() > 60);
  for (const std::string& name : used) {
    INFO(name);
    CHECK(known.contains(name));
  }
}

TEST_CASE("the source of each rule's first pass has a test file of the same name") {
  const std::set<std::string> passes = captures(
      llvm::Regex(
          R"x(RULE\("[-a-z0-9]+",[[:space:]]*[a-z]+,[[:space:]]*[A-Z_]+\(([[:alnum:]]+)\))x"),
      readFile(test::sourcePath("lib/port/rules/registry.def")));
  CHECK(passes.size() > 45);

  const llvm::Regex definition(R"(^void ([[:alnum:]]+)\()", llvm::Regex::Newline);
  std::map<std::string, fs::path> sources;
  for (const auto& [path, text] : codeIn("lib/port/rules"))
    if (path.ends_with(".cpp"))
      for (const std::string& function : captures(definition, text))
        sources[function] = path;

  for (const std::string& pass : passes) {
    INFO(pass);
    REQUIRE(sources.contains(pass));
    const fs::path& source = sources.at(pass);
    const fs::path tests =
        "test/port/rules" / source.parent_path() / (source.stem().string() + "_test.cpp");
    INFO(tests);
    CHECK(fs::exists(test::sourcePath(tests)));
  }
}

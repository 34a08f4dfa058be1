#include "report/explanation.h"
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

using namespace hipwright;

TEST_CASE("every rule that the code reports has a page") {
  const llvm::Regex reported(
      R"x((report\(|reportAt\(unit,|push_back\(|return)[[:space:]]*\{?"([a-z]+(-[a-z]+)+)",[[:space:]]*)x"
      R"x([^"{};]*Severity::)x");
  const std::vector<std::string_view> pages = ruleNames();
  size_t seen = 0;
  for (const auto& entry : fs::recursive_directory_iterator(test::sourcePath("lib"))) {
    const std::string text = entry.path().extension() == ".cpp" ? readFile(entry) : "";
    llvm::SmallVector<llvm::StringRef> parts;
    for (llvm::StringRef rest = text; reported.match(rest, &parts); ++seen) {
      INFO(parts[2].str() << " in " << entry.path());
      CHECK(std::ranges::count(pages, std::string_view(parts[2])) == 1);
      rest = rest.drop_front(parts[0].end() - rest.begin());
    }
  }
  CHECK(seen > 15);
}

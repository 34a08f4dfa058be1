#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a global with a name of std's is qualified only under using namespace std") {
  const std::string text = "__managed__ int count;\nint f() { return count; }\n";
  CHECK_THAT(portText("#include <cstdio>\nusing namespace std;\n" + text).body(),
             ContainsSubstring("int count;\nint f() { return ::count; }"));
  CHECK(portText(text).body() == text);
}

TEST_CASE("a global variable that a standard header declares is renamed, and a local one is not") {
  const Ported ported = portText(R"(
__device__ int clone;
__device__ int global() { return clone; }
__device__ int local(int clone) { return clone; }
)");
  CHECK(ported.body() == R"(
__device__ int clone_;
__device__ int global() { return clone_; }
__device__ int local(int clone) { return clone; }
)");
  CHECK(ported.outline() == "");
}

// [namespace.udir]: the names of std appear in the global namespace, so an inner scope hides them.
TEST_CASE("a name that a using-declaration brings is judged by where that stands") {
  const std::string head = R"(#include <cstdio>
using namespace std;
namespace base { template <class T> struct complex {}; struct thread {}; int count; }
)";
  const std::string inner = R"(using namespace base;
namespace algebra { using base::complex; using base::count; complex<int> z; int f() { return count; } }
int g() { using base::count; return count; }
)";
  CHECK_THAT(portText(head + inner).body(), ContainsSubstring(inner));
  CHECK_THAT(portText(head + "using base::complex; using base::thread; using base::count;\n"
                             "complex<int> z; thread m; int f() { return count; }\n")
                 .body(),
             ContainsSubstring("::complex<int> z; ::thread m; int f() { return ::count; }"));
  CHECK_THAT(portText(head + "using namespace base; namespace { using base::thread; }\nthread t;\n")
                 .body(),
             ContainsSubstring("\nbase::thread t;"));
}

TEST_CASE("a renamed global is renamed in a using-declaration too") {
  CHECK(portText("struct clone {};\nnamespace n { using ::clone; clone c; }\n").body() ==
        "struct clone_ {};\nnamespace n { using ::clone_; clone_ c; }\n");
}

TEST_CASE("a qualifier spells a namespace as the program does") {
  CHECK_THAT(portText(R"(#include <cstdio>
#define LIBRARY library_v2
#define OPEN_INNER namespace inner {
namespace LIBRARY { OPEN_INNER int count; } }
using namespace std;
using namespace LIBRARY::inner;
int f() { return count; }
)")
                 .body(),
             ContainsSubstring("return LIBRARY::inner::count;"));
}

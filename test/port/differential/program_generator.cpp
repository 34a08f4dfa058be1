#include "program_generator.h"

#include "support/environment.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <random>

namespace hipwright::test {
namespace {

constexpr int statementCount = 24;

/// By the letter that stands for each in a pattern.
const std::map<char, std::string> types = {
    {'c', "signed char"}, {'y', "unsigned char"}, {'s', "short"},     {'w', "unsigned short"},
    {'i', "int"},         {'u', "unsigned"},      {'l', "long long"}, {'q', "unsigned long long"},
    {'k', "long"},        {'z', "size_t"},        {'f', "float"},     {'d', "double"},
    {'h', "__half"},      {'b', "__nv_bfloat16"}};

/// A capital stands for one of several types, the same throughout a pattern.
const std::map<char, std::string> families = {
    {'I', "cyswiulqkz"},  {'J', "cyswiulqkz"}, {'U', "uqz"}, {'W', "iulqkz"},
    {'F', "fd"},          {'G', "fd"},         {'H', "hb"},  {'A', "cyswiulqkzfdhb"},
    {'N', "cyswiulqkzfd"}};

/// `$x` is a value of that type, and `(a|b)` with a `@` before it is one of several spellings.
constexpr const char* patterns[] = {
    "$A",
    "$H",
    "$F",
    "$U @(+|-|*) $U",
    "$I @(&|^) $J",
    "~$I",
    "$y * $s - $w",
    "$W @(<<|>>) $y",
    "$U @(<<|>>) ($u % 70)",
    "$s >> $y",
    "$I @(/|%) ($w % 9 + 1)",
    "$N @(<|<=|==|!=|>=) $F",
    "$I @(<|>) $J",
    "$i ? $N : $F",
    "@(min|max)($i, $u)",
    "@(min|max)($l, $q)",
    "@(min|max)($W, $W)",
    "@(min|max)($F, $G)",
    "@(min|max)($s, $y)",
    "@(umin|umax)($u, $u)",
    "@(llmin|llmax|ullmin|ullmax)($l, $l)",
    "abs($s)",
    "abs($F)",
    "@(__popc|__clz|__ffs|__brev)($u) - 5",
    "@(__popcll|__clzll|__ffsll|__brevll)($q) / 2",
    "@(__mul24|__mulhi|__rhadd)($i, $i)",
    "@(__umul24|__umulhi|__uhadd|__urhadd)($u, $u)",
    "__mul64hi($l, $l)",
    "__umul64hi($q, $q)",
    "__sad($i, $i, $u)",
    "__usad($u, $u, $u)",
    "__byte_perm($u, $u, $u & 0x7777)",
    "@(__funnelshift_l|__funnelshift_lc|__funnelshift_r|__funnelshift_rc)($u, $u, $y)",
    "@(__vaddss2|__vsubus4|__vabsdiffs4|__vcmplts2|__vavgu4|__vmaxs2)($u, $u)",
    "__dp4a($u, $u, $u)",
    "$F @(+|-|/) $G",
    "$F + $I",
    "settled($F * $G)",
    "-$F",
    "fma($F, $F, $F)",
    "@(sqrt|floor|ceil|trunc|rint|round|nearbyint|fabs)($F)",
    "@(fmin|fmax|fmod|fdim|remainder)($F, $F)",
    "@(lrint|llround|ilogb|logb)($F)",
    "@(ldexp|scalbn)($F, $s)",
    "@(isnan|isinf|isfinite)($F) ? 1 : 0",
    "nextafter($F, $F)",
    "__saturatef($f)",
    "__f@(add|sub|mul|div)_@(rn|rz|ru|rd)($f, $f)",
    "__d@(add|mul)_@(rn|rz|ru|rd)($d, $d)",
    "__fmaf_@(rn|rz|ru|rd)($f, $f, $f)",
    "__f@(sqrt|rcp)_@(rn|rz|ru|rd)($f)",
    "__float2@(int|uint|ll|ull)_@(rn|rz|ru|rd)($f)",
    "__double2@(int|uint|ll|ull|float)_@(rn|rz|ru|rd)($d)",
    "__int2float_@(rn|rz|ru|rd)($i)",
    "__ull2@(float|double)_@(rn|rz|ru|rd)($q)",
    "__ll2@(float|double)_@(rn|rz|ru|rd)($l)",
    "__int_as_float($i)",
    "__longlong_as_double($l)",
    "$H @(+|-) $H",
    "settled($H * $H)",
    "-$H",
    "$H @(<|<=|==|!=|>=|>) $H",
    "@(__hadd|__hsub|__hadd_sat|__hmul_rn|__hmax|__hmin|__hmax_nan)($H, $H)",
    "@(__hfma|__hfma_sat|__hfma_relu)($H, $H, $H)",
    "@(__hequ|__hne|__hltu|__hge)($H, $H)",
    "@(hfloor|hceil|htrunc|hrint|__habs|__hneg|__hisinf|__hisnan)($H)",
    "__float2@(half|bfloat16)_@(rn|rz|ru|rd)($f)",
    "__double2@(half|bfloat16)($d)",
    "__half2@(int|uint|short|ushort|ll|ull)_@(rn|rz|ru|rd)($h)",
    "__bfloat162@(int|uint|short|ushort|ll|ull)_@(rn|rz|ru|rd)($b)",
    "__int2@(half|bfloat16)_@(rn|rz|ru|rd)($i)",
    "__ull2@(half|bfloat16)_@(rn|rz|ru|rd)($q)",
    "__@(low|high)2half(__h@(add|max|ge|neu)2(make_half2($h, $h), __half2half2($h)))",
    "__@(low|high)2float(__h@(sub|min|gt)2(make_bfloat162($b, $b), make_bfloat162($b, $b)))",
    "__shfl_xor_sync(~0u, $W, @(1|5|16))",
    "__shfl_down_sync(~0u, $H, @(1|7), @(8|32))",
    "__ballot_sync(~0u, $F > 0)",
};

/// They give the same total in any order.
constexpr const char* atomics[] = {"unsigned: atomic@(Add|Sub|And|Or|Xor|Min|Max)(&cell, $u)",
                                   "int: atomic@(Min|Max|Xor)(&cell, $i)",
                                   "unsigned long long: atomic@(Add|Or|Min|Max)(&cell, $q)",
                                   "long long: atomic@(Min|Max)(&cell, $l)",
                                   "unsigned: atomic@(Inc|Dec)(&cell, @(0|6|100)u)",
                                   "float: atomicAdd(&cell, float($c))",
                                   "double: atomicAdd_block(&cell, double($i))",
                                   "__half: atomicAdd(&cell, __half($y % 8))",
                                   "__nv_bfloat16: atomicAdd(&cell, __nv_bfloat16($y % 3))"};

/// As nvcc 12 and 13 answer them for sm_80, some are true and some false.
constexpr const char* guards[] = {"#if __CUDA_ARCH__ >= @(350|530|700|800)",
                                  "#if __CUDA_ARCH__ < @(300|600|750)",
                                  "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= @(610|800)",
                                  "#@(ifdef|ifndef) __CUDA@(_ARCH|CC)__",
                                  "#if CUDART_VERSION @(>=|<) @(9000|11000)",
                                  "#if __CUDACC_VER_MAJOR__ @(>|<=) @(8|10)",
                                  "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600"};

class Generator {
public:
  explicit Generator(unsigned seed) : seed_(seed), random_(seed) {}

  std::string program() {
    for (const auto& [letter, type] : types)
      for (int copy = 0; copy < 2; ++copy)
        declare(letter, fmt::format("edge<{}>({})", type, below(1000)));
    for (int count = 0; count < statementCount; ++count)
      addStatement();
    return fmt::format("namespace p{0} {{\n{1}__global__ void run(Results* results) {{\n{2}}}\n"
                       "const char* const texts[] = {{\n{3}nullptr}};\n}}\n",
                       seed_, helpers_, body_, texts_);
  }

private:
  unsigned below(size_t limit) { return random_() % limit; }
  template <typename List>
  auto oneOf(const List& list) {
    return list[below(std::size(list))];
  }

  std::string spelled(llvm::StringRef pattern) {
    std::string text;
    for (size_t at = 0; (at = pattern.find("@(")) != llvm::StringRef::npos;) {
      const auto [list, rest] = pattern.drop_front(at + 2).split(')');
      text += pattern.take_front(at);
      text += oneOf(llvm::to_vector(llvm::split(list, '|')));
      pattern = rest;
    }
    return text + pattern.str();
  }

  /// Puts a name for each `$x`: with `parameters`, one of those, and its argument in `arguments`.
  std::string filled(const std::string& pattern, std::vector<std::string>* arguments = nullptr) {
    std::map<char, char> chosen;
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '$') {
        text += pattern[at];
        continue;
      }
      char letter = pattern[++at];
      if (families.contains(letter))
        letter = chosen.try_emplace(letter, oneOf(families.at(letter))).first->second;
      const std::string value = oneOf(values_[letter]);
      text += arguments ? fmt::format("a{}", arguments->size()) : value;
      if (arguments)
        arguments->push_back(value);
    }
    return text;
  }

  /// Written out, or by way of a macro, a template or a lambda.
  std::string expression(const std::string& pattern) {
    const unsigned way = below(5);
    if (way > 2)
      return filled(pattern);
    std::vector<std::string> arguments;
    const std::string text = filled(pattern, &arguments);
    const auto list = [&](const char* each) {
      std::vector<std::string> words;
      words.reserve(arguments.size());
      for (size_t index = 0; index < arguments.size(); ++index)
        words.push_back(fmt::format(fmt::runtime(each), index));
      return llvm::join(words, ", ");
    };
    std::string name = fmt::format("helper{}_{}", seed_, names_++);
    if (way == 0)
      helpers_ += fmt::format("#define {}({}) ({})\n", name, list("a{}"), text);
    else if (way == 1)
      helpers_ += fmt::format("template <{}>\n__device__ auto {}({}) {{ return {}; }}\n",
                              list("class T{}"), name, list("T{0} a{0}"), text);
    else
      name = fmt::format("[]({}) {{ return {}; }}", list("auto a{}"), text);
    return fmt::format("{}({})", name, llvm::join(arguments, ", "));
  }

  void record(const std::string& name, const std::string& text) {
    body_ += fmt::format("results->add({}, {});\n", recorded_++, name);
    texts_ += fmt::format("R\"({} = {})\",\n", name, text);
  }

  void declare(char letter, const std::string& value) {
    const std::string name = fmt::format("{}{}", letter, names_++);
    body_ += fmt::format("const {} {} = {};\n", types.at(letter), name, value);
    record(name, value);
    values_[letter].push_back(name);
  }

  void addConversion(const std::string& value, char family) {
    const char letter = oneOf(families.at(family));
    const std::string& type = types.at(letter);
    const std::string helper = fmt::format("convert{}_{}", seed_, names_++);
    const unsigned way = below(5);
    if (way == 4) {
      // With no cast, which CUDA allows from these types.
      const std::string number = oneOf(values_[oneOf(std::string_view("cyswiulqfd"))]);
      return declare(
          letter, below(2) == 0 ? number
                                : fmt::format("[&] {{ {} x; x = {}; return x; }}()", type, number));
    }
    if (way == 2)
      helpers_ += fmt::format("#define {}(T, x) ((T)(x))\n", helper);
    if (way == 3)
      helpers_ += fmt::format(
          "template <class T, class U>\n__device__ T {}(U x) {{ return T(x); }}\n", helper);
    constexpr const char* forms[] = {"({0}){1}", "static_cast<{0}>({1})", "{2}({0}, {1})",
                                     "{2}<{0}>({1})"};
    declare(letter, fmt::format(fmt::runtime(forms[way]), type, value, helper));
  }

  void addAtomic(const std::string& name) {
    const std::string pattern = spelled(oneOf(atomics));
    const auto [type, call] = llvm::StringRef(pattern).split(": ");
    const std::string text = filled(call.str());
    body_ +=
        fmt::format("{0} {1};\n{{\n__shared__ {0} cell;\nif (threadIdx.x == 0) cell = {0}{{}};\n"
                    "__syncthreads();\n{2};\n__syncthreads();\n{1} = cell;\n}}\n",
                    fmt::format("Same<{}>", type.str()), name, text);
    record(name, text);
  }

  void addStatement() {
    const std::string name = fmt::format("v{}", names_++);
    const unsigned kind = below(12);
    if (kind == 0)
      return addAtomic(name);
    const auto assignment = [&](const std::string& text) {
      return fmt::format("const auto {} = {};\n", name, text);
    };
    std::string text = expression(spelled(oneOf(patterns)));
    if (kind == 1) {
      const std::string guard = spelled(oneOf(guards)),
                        other = expression(spelled(oneOf(patterns)));
      body_ += fmt::format("{}\n{}#else\n{}#endif\n", guard, assignment(text), assignment(other));
      text = fmt::format("{} {} #else {}", guard, text, other);
    } else {
      body_ += assignment(text);
    }
    record(name, text);
    // A guard may give the host another type, and then a cast to bfloat16 gets an error.
    addConversion(name, kind == 1 ? 'N' : 'A');
  }

  unsigned seed_;
  std::mt19937 random_;
  std::map<char, std::vector<std::string>> values_;
  std::string helpers_, body_, texts_;
  int names_ = 0, recorded_ = 0;
};

} // namespace

std::string generatePrograms(unsigned firstSeed, unsigned count) {
  std::string text = readFile(sourcePath("test/port/differential/programs/frame.cu")), calls;
  for (unsigned seed = firstSeed; seed != firstSeed + count; ++seed) {
    text += Generator(seed).program();
    calls += fmt::format("  show({0}, p{0}::run, p{0}::texts);\n", seed);
  }
  return text + "int main() {\n" + calls + "}\n";
}

} // namespace hipwright::test

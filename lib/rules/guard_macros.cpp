#include "rules/guard_macros.h"

#include <fmt/core.h>
#include <llvm/ADT/StringSwitch.h>

#include <set>

namespace hipwright {
namespace {

// HIP defines __HIP_DEVICE_COMPILE__ on its NVIDIA platform too, and __HIP__ only under Clang.
constexpr std::string_view anyDevice = "defined(__HIP_DEVICE_COMPILE__)";
constexpr std::string_view amdDevice = "(defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))";
constexpr std::string_view amdPlatform = "defined(__HIP_PLATFORM_AMD__)";

/// What HIP defines wherever CUDA defines this macro.
std::string_view definedOnHip(GuardKind kind) {
  if (kind == GuardKind::architecture)
    return anyDevice;
  return kind == GuardKind::compiler ? "defined(__HIPCC__)" : amdPlatform;
}

/// The same, for a test whose answer on NVIDIA must stay that of the real number.
std::string_view onAmdAlone(GuardKind kind) {
  if (kind == GuardKind::architecture)
    return amdDevice;
  return kind == GuardKind::compiler ? "defined(__HIP__)" : amdPlatform;
}

class ConditionRewriter {
public:
  ConditionRewriter(const LexedFile& file, const Directive& directive, const Pretence& wanted,
                    const std::function<bool(std::string_view)>& isLive)
      : file_(file), directive_(directive), operands_(directive.operands()), wanted_(wanted),
        isLive_(isLive) {
    for (size_t token = operands_.begin; token < operands_.end; ++token)
      if (isLive(file[token].text))
        guards_.push_back(token);
  }

  Fix rewrite() const {
    if (guards_.empty())
      return {};
    if (directive_.keyword.ends_with("def"))
      return spellOutIfdef();
    if (const std::optional<Fix> whole = amendWhole())
      return *whole;
    Fix fix;
    for (const size_t token : guards_)
      for (Edit& edit : amendOne(token))
        fix.push_back(std::move(edit));
    return fix;
  }

private:
  GuardKind kindAt(size_t token) const { return *guardKind(file_[token].text); }

  Fix spellOutIfdef() const {
    const Token& keyword = file_[operands_.begin - 1];
    const Token& name = file_[operands_.begin];
    const bool negated = directive_.keyword.ends_with("ndef");
    Fix fix = wrapping(
        name.offset, name.end, negated ? "!defined(" : "defined(",
        fmt::format(") {}{}", negated ? "&& !" : "|| ", definedOnHip(kindAt(operands_.begin))));
    fix.push_back(
        replacement(keyword.offset, keyword.end, keyword.text.starts_with("el") ? "elif" : "if"));
    return fix;
  }

  /// The tokens of `defined(NAME)` or `defined NAME`, if that is how the name is used.
  std::optional<TokenRange> definedTest(size_t token) const {
    if (file_[token - 1].is("defined"))
      return TokenRange{token - 1, token + 1};
    if (file_[token - 1].is("(") && file_[token - 2].is("defined") &&
        file_.neighbour(token, 1).is(")"))
      return TokenRange{token - 2, token + 2};
    return std::nullopt;
  }

  std::optional<bool> holds(const std::function<MacroState(std::string_view)>& guardValue) const {
    return evaluateCondition(file_, directive_, [&](std::string_view name) {
      if (isLive_(name))
        return guardValue(name);
      return guardKind(name) ? MacroState::undefined() : MacroState();
    });
  }

  /// Where no other macro has a say, one clause at the end reads better than a change to each test.
  std::optional<Fix> amendWhole() const {
    const auto untouched = holds([](std::string_view) { return MacroState::undefined(); });
    const auto onHost = holds([&](std::string_view name) { return wanted_.valueOf(name, false); });
    const auto onDevice = holds([&](std::string_view name) { return wanted_.valueOf(name, true); });
    if (!untouched || !onHost || !onDevice)
      return std::nullopt;
    if (untouched == onHost && untouched == onDevice)
      return Fix();

    std::set<GuardKind> kinds;
    bool readsNumber = false;
    for (const size_t token : guards_) {
      kinds.insert(kindAt(token));
      readsNumber |= !definedTest(token);
    }
    GuardKind kind = GuardKind::architecture;
    if (untouched != onHost) {
      kinds.erase(GuardKind::architecture);
      if (onHost != onDevice || kinds.size() != 1)
        return std::nullopt;
      kind = *kinds.begin();
    }
    const std::string_view test = readsNumber ? onAmdAlone(kind) : definedOnHip(kind);
    const ByteRange bytes = file_.bytes(operands_);
    const std::string_view text = file_.spelling(operands_);
    const bool needsBrackets = text.find_first_of(*untouched ? "?|" : "?") != std::string::npos ||
                               text.find(" or ") != std::string::npos;
    return wrapping(
        bytes.begin, bytes.end, needsBrackets ? "(" : "",
        fmt::format("{} {}{}", needsBrackets ? ")" : "", *untouched ? "&& !" : "|| ", test));
  }

  Fix amendOne(size_t token) const {
    if (const std::optional<TokenRange> test = definedTest(token)) {
      const ByteRange bytes = file_.bytes(*test);
      return wrapping(bytes.begin, bytes.end, "(",
                      fmt::format(" || {})", definedOnHip(kindAt(token))));
    }
    const Token& name = file_[token];
    return wrapping(name.offset, name.end,
                    fmt::format("({} ? {} : ", onAmdAlone(kindAt(token)),
                                *wanted_.valueOf(name.text, true).value),
                    ")");
  }

  const LexedFile& file_;
  const Directive& directive_;
  TokenRange operands_;
  const Pretence& wanted_;
  const std::function<bool(std::string_view)>& isLive_;
  std::vector<size_t> guards_;
};

} // namespace

std::optional<GuardKind> guardKind(std::string_view name) {
  return llvm::StringSwitch<std::optional<GuardKind>>(name)
      .Case("__CUDA_ARCH__", GuardKind::architecture)
      .Cases({"__CUDACC__", "__NVCC__", "__CUDACC_VER__", "__CUDACC_VER_MAJOR__",
              "__CUDACC_VER_MINOR__", "__CUDACC_VER_BUILD__", "__CUDACC_EXTENDED_LAMBDA__",
              "__CUDACC_RELAXED_CONSTEXPR__"},
             GuardKind::compiler)
      .Cases({"CUDART_VERSION", "CUDA_VERSION", "__CUDART_API_VERSION", "CUBLAS_VERSION",
              "CUBLAS_VER_MAJOR", "CUBLAS_VER_MINOR", "CUBLAS_VER_PATCH"},
             GuardKind::toolkit)
      .Default(std::nullopt);
}

MacroState Pretence::valueOf(std::string_view name, bool device) const {
  if (name == "__CUDA_ARCH__")
    return device ? MacroState::definedAs(architecture) : MacroState::undefined();
  return MacroState::definedAs(
      llvm::StringSwitch<int>(name)
          .Cases({"__CUDACC_VER_MAJOR__", "CUBLAS_VER_MAJOR"}, release.major)
          .Cases({"__CUDACC_VER_MINOR__", "CUBLAS_VER_MINOR"}, release.minor)
          .Cases({"__CUDACC_VER__", "CUBLAS_VERSION"}, release.major * 10000 + release.minor * 100)
          .Cases({"CUDART_VERSION", "CUDA_VERSION", "__CUDART_API_VERSION"},
                 release.major * 1000 + release.minor * 10)
          .Default(1));
}

Fix rewriteCondition(const LexedFile& file, const Directive& directive, const Pretence& wanted,
                     const std::function<bool(std::string_view)>& isLive) {
  return ConditionRewriter(file, directive, wanted, isLive).rewrite();
}

} // namespace hipwright

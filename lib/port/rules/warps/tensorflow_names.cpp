// A ROCm build of TensorFlow defines TENSORFLOW_USE_ROCM in place of GOOGLE_CUDA, lacks the old
// Cuda... names of its helpers, and has 64-lane warps. All are known by their spelling.
#include "port/rules/analysis/member_access.h"
#include "port/rules/warps/warps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hipwright {
namespace {

using llvm::StringRef;

/// What warp.h has for it, with the same parameters.
StringRef warpFunctionFor(StringRef name) {
  if (!name.consume_front("Cuda") && !name.consume_front("Gpu"))
    return {};
  return llvm::StringSwitch<StringRef>(name)
      .Case("ShuffleSync", "shfl_sync")
      .Case("ShuffleUpSync", "shfl_up_sync")
      .Case("ShuffleDownSync", "shfl_down_sync")
      .Case("ShuffleXorSync", "shfl_xor_sync")
      .Case("BallotSync", "ballot_sync")
      .Case("AnySync", "any_sync")
      .Case("AllSync", "all_sync")
      .Case("SyncWarp", "syncwarp")
      .Case("LaneId", "laneid")
      .Default("");
}

bool hasGpuName(StringRef name) {
  name.consume_front("Get");
  return name.consume_front("Cuda") &&
         (name.ends_with("LaunchConfig") || name.starts_with("Atomic") ||
          name.starts_with("GridRange") ||
          llvm::is_contained({"LaunchKernel", "Ldg", "LaunchConfigFixedBlockSize"}, name));
}

class TensorFlowPorter {
public:
  TensorFlowPorter(const TreeView& tree, FileView& view, Proposals& proposals)
      : tree_(tree), view_(view), file_(view.lexed), proposals_(proposals) {}

  void portAll() {
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      const StringRef name = file_[token].text;
      if (name == "GOOGLE_CUDA")
        portGuard(token);
      else if (name == "TF_RED_WARPSIZE" && isCodeToken(file_, token) && isTensorFlows(name))
        replace(token, token, "(/*TF_RED_WARPSIZE*/ 32)");
      else if (const StringRef own = warpFunctionFor(name); !own.empty() && isTensorFlows(name))
        replace(file_[token - 2].is("tensorflow") ? token - 2 : token, token,
                "hipwright::" + own.str(), "warp.h");
      else if (hasGpuName(name) && isTensorFlows(name))
        replace(token, token,
                name.split("Cuda").first.str() + "Gpu" + name.split("Cuda").second.str());
    }
  }

private:
  /// Many a project has helpers of these names itself.
  bool isTensorFlows(StringRef name) {
    const auto [known, isNew] = isTensorFlows_.try_emplace(name);
    const auto includesIt = [](const LexedFile& file, size_t token) {
      return llvm::any_of(token == 0 ? file.includes() : std::span<const Include>(),
                          [](const Include& include) {
                            return StringRef(include.name).contains("tensorflow/core/");
                          });
    };
    const auto declaresIt = [&](const LexedFile& file, size_t token) {
      const Token& before = file[token - 1];
      return file[token].is(name) &&
             (before.is("define") || before.is("struct") ||
              (before.isIdentifier() && !before.is("return") && file[token + 1].is("(")));
    };
    if (isNew)
      known->second =
          anyRelatedToken(tree_, view_, includesIt) && !anyRelatedToken(tree_, view_, declaresIt);
    return known->second;
  }

  void portGuard(size_t token) {
    const Directive* directive = file_.directiveOf(token);
    if (!directive || StringRef(file_.source().text()).contains("TENSORFLOW_USE_ROCM"))
      return;
    const size_t keyword = directive->tokens.begin + 1;
    constexpr const char* either = "(defined(GOOGLE_CUDA) || defined(TENSORFLOW_USE_ROCM))";
    if (directive->keyword == "define" && token == keyword + 1)
      replace(token, token, "TENSORFLOW_USE_ROCM");
    else if (directive->keyword == "ifdef" || directive->keyword == "ifndef")
      replace(keyword, token,
              (directive->keyword == "ifdef" ? "if " : "if !") + std::string(either));
    else if (directive->isCondition() && file_[token - 1].is("defined"))
      replace(token - 1, token, either);
    else if (directive->isCondition() && file_[token - 2].is("defined") && file_[token + 1].is(")"))
      replace(token - 2, token + 1, either);
    else if (directive->isCondition())
      replace(token, token, "(GOOGLE_CUDA || TENSORFLOW_USE_ROCM)");
  }

  void replace(size_t first, size_t last, std::string text, std::string support = "") {
    proposals_.push_back({"tensorflow-name",
                          view_.locate(first),
                          {replacement(file_[first].offset, file_[last].end, std::move(text))},
                          std::move(support)});
  }

  const TreeView& tree_;
  FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  std::map<StringRef, bool> isTensorFlows_;
};

} // namespace

void portTensorFlowNames(const TreeView& tree, FileView& view, Proposals& proposals) {
  TensorFlowPorter(tree, view, proposals).portAll();
}

} // namespace hipwright

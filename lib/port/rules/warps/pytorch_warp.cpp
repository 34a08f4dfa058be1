// PyTorch's names for the warp follow the hardware, so on gfx9 they would mean 64 lanes beside the
// port's 32. They are known by their spelling, since PyTorch need not be installed.
#include "port/rules/warps/warps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace hipwright {
namespace {

using llvm::StringRef;

/// What pytorch_warps.h declares.
constexpr std::string_view laneFunctions[] = {"WARP_SHFL",     "WARP_SHFL_UP", "WARP_SHFL_DOWN",
                                              "WARP_SHFL_XOR", "WARP_BALLOT",  "WARP_SYNC",
                                              "ACTIVE_MASK"};
constexpr std::string_view reductions[] = {"WarpReduceSum",  "WarpReduceMax",  "WarpReduce",
                                           "BlockReduceSum", "BlockReduceMax", "BlockReduce"};

/// A copy of PyTorch's headers may lie in the tree.
bool isPyTorchsOwn(const SourceFile& file) {
  return llvm::any_of(file.path.parent_path(),
                      [](const fs::path& part) { return part == "ATen" || part == "c10"; });
}

class PyTorchPorter {
public:
  PyTorchPorter(const TreeView& tree, FileView& view, Proposals& proposals)
      : tree_(tree), view_(view), file_(view.lexed), proposals_(proposals) {}

  void portAll() {
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      const StringRef text = file_[token].text;
      if (text == "C10_WARP_SIZE" || text == "C10_WARP_SIZE_STATIC")
        writeConstant(token);
      else if (text == "warp_size" && isCalled(token) && qualifierOf(token).ends_with("at::cuda::"))
        writeHostWidth(token);
      else if ((text == "getCurrentDeviceProperties" || text == "getDeviceProperties") &&
               qualifierOf(token).ends_with("at::cuda::"))
        followProperties(token);
      else if (properties_.contains(text) && !file_[token - 1].is(".") &&
               !file_[token - 1].is("->"))
        writeField(token, token);
      else if (needsSupport(token))
        useSupport(token);
    }
    takeNames(view_, taken_);
  }

private:
  bool isCalled(size_t token) const {
    return (file_.neighbour(token, 1).is("(") || file_.neighbour(token, 1).is("<")) &&
           isCodeToken(file_, token) && !isDeclared(file_, token) &&
           !file_.neighbour(token, -1).is(".") && !file_.neighbour(token, -1).is("->");
  }

  static bool isDeclared(const LexedFile& file, size_t token) {
    const Token& before = file.neighbour(token, -1);
    const bool opensMacro = file.neighbour(token, -2).is("define");
    return before.isIdentifier() && !opensMacro && !before.is("return") && !before.is("else") &&
           !before.is("do");
  }

  size_t startOf(size_t token) const {
    while (file_.neighbour(token, -1).is("::")) {
      const Token& scope = file_.neighbour(token, -2);
      if (!scope.isIdentifier() || scope.is("return"))
        return token - 1;
      token -= 2;
    }
    return token;
  }

  StringRef qualifierOf(size_t token) const {
    return file_.source().slice(file_[startOf(token)].offset, file_[token].offset);
  }

  /// Whether a file that is compiled with this one meets the test.
  bool anyRelated(llvm::function_ref<bool(const SourceFile&)> test) const {
    return llvm::any_of(relatedFiles(tree_, view_),
                        [&](FileId id) { return test(tree_.files[id].file); });
  }

  /// Many extensions define their own, which call CUDA's functions and are ported with them.
  bool isLeftToPyTorch(std::string_view name) {
    const auto [known, isNew] = leftToPyTorch_.try_emplace(name);
    const auto defines = [&](const SourceFile& source) {
      for (size_t token = 0; token < source.lexed.tokens().size(); ++token)
        if (source.lexed[token].is(name) && source.lexed[token + 1].is("(") &&
            isDeclared(source.lexed, token))
          return !isPyTorchsOwn(source) &&
                 !StringRef(source.path.native()).contains("pytorch_warps.h");
      return false;
    };
    if (isNew)
      known->second = view_.seesPyTorch && !anyRelated(defines);
    return known->second;
  }

  bool namesPyTorchs(size_t token) {
    const StringRef qualifier = qualifierOf(token);
    const auto isCubs = [&](const CudaName& name) { return name.isParsed; };
    return (qualifier.empty() || qualifier == "::") &&
           llvm::none_of(view_.namesIn({token, token + 1}), isCubs) &&
           isLeftToPyTorch(file_[token].text);
  }

  bool namesReduction(size_t token) {
    const auto opensNamespace = [](const NamespaceUse& use) {
      return use.alias.empty() && use.target.ends_with("cuda_utils");
    };
    const StringRef qualifier = qualifierOf(token);
    return qualifier.ends_with("native::cuda_utils::") ||
           ((qualifier == "cuda_utils::" ||
             (qualifier.empty() && file_[token + 1].is("(") &&
              llvm::any_of(file_.namespaceUses(), opensNamespace))) &&
            isLeftToPyTorch(file_[token].text));
  }

  bool needsSupport(size_t token) {
    if (llvm::is_contained(laneFunctions, file_[token].text))
      return isCalled(token) && namesPyTorchs(token);
    return llvm::is_contained(reductions, file_[token].text) && isCalled(token) &&
           namesReduction(token);
  }

  void replace(size_t first, size_t last, std::string text, std::string support = "") {
    for (size_t token = first; token <= last; ++token)
      taken_.insert(token);
    proposals_.push_back({"pytorch-warp",
                          view_.locate(first),
                          {replacement(file_[first].offset, file_[last].end, std::move(text))},
                          std::move(support)});
  }

  void writeConstant(size_t token) {
    const Directive* directive = file_.directiveOf(token);
    const bool isCompared = directive &&
                            (directive->keyword == "if" || directive->keyword == "elif") &&
                            !file_[token - 1].is("defined") && !file_[token - 2].is("defined");
    // The space keeps a division from turning into a comment.
    const char* space =
        file_[token - 1].end == file_[token].offset && file_[token - 1].is("/") ? " " : "";
    if (isCompared || isCodeToken(file_, token))
      replace(token, token, space + ("/*" + std::string(file_[token].text) + "*/ 32"));
  }

  void writeHostWidth(size_t token) {
    const size_t first = startOf(token);
    const bool followsDivision =
        file_[first - 1].end == file_[first].offset && file_[first - 1].is("/");
    if (file_[token + 2].is(")"))
      replace(first, token + 2, std::string(followsDivision ? " " : "") + "/*warp_size()*/ 32");
  }

  /// The device's properties are read at once, or kept in a variable.
  void followProperties(size_t token) {
    const size_t first = startOf(token);
    const std::optional<size_t> close =
        file_[token + 1].is("(") ? closingBracket(file_, token + 1) : std::nullopt;
    if (close && file_[first - 1].is("=") && file_[*close + 1].is(";"))
      properties_.insert(file_[first - 2].text);
    else if (close)
      writeField(first, *close);
  }

  void writeField(size_t first, size_t last) {
    if (!file_[last + 1].is("->") || !file_[last + 2].is("warpSize") || file_[first - 1].is("&"))
      return;
    // With no PyTorch to parse, the rule for cudaDeviceProp may have doubted it, or known it.
    const ByteRange bytes = file_.bytes({first, last + 3});
    const auto isHere = [&](const Proposal& other) {
      return other.rule == "host-warp-size" && bytes.contains(other.at.offset);
    };
    if (llvm::any_of(proposals_,
                     [&](const Proposal& other) { return isHere(other) && !other.fix.empty(); }))
      return;
    std::erase_if(proposals_, isHere);
    taken_.insert(last + 2);
    Fix fix = wrapping(bytes.begin, bytes.end, "((void)", "");
    fix.back() = replacement(file_[last + 1].offset, bytes.end, ", /*warpSize*/ 32)");
    proposals_.push_back({"pytorch-warp", view_.locate(first), std::move(fix)});
  }

  void useSupport(size_t token) {
    replace(startOf(token), token, "hipwright::pytorch::" + std::string(file_[token].text),
            "pytorch_warps.h");
  }

  const TreeView& tree_;
  FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  std::map<std::string_view, bool> leftToPyTorch_;
  std::set<std::string_view> properties_;
  std::set<size_t> taken_;
};

} // namespace

void portPyTorchWarps(const TreeView& tree, FileView& view, Proposals& proposals) {
  if (tree.warps == Warps::cudas && !isPyTorchsOwn(view.file))
    PyTorchPorter(tree, view, proposals).portAll();
}

} // namespace hipwright

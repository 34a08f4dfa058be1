// AMD's runtime gives the gfx number for a compute capability: 9.0 on gfx90a. A host that sizes or
// picks a kernel by it must agree with that kernel's __CUDA_ARCH__, so the port tells it the same.
#include "port/rules/analysis/member_access.h"
#include "port/rules/preprocessor/guard_chain.h"
#include "port/rules/preprocessor/guards.h"
#include "port/rules/warps/warps.h"

#include <fmt/core.h>
#include <llvm/ADT/StringSwitch.h>

#include <algorithm>

namespace hipwright {
namespace {

/// The macro of versions.h through which a field is read.
std::string_view readerOf(std::string_view field) {
  return llvm::StringSwitch<std::string_view>(field)
      .Case("major", "HIPWRIGHT_CAPABILITY_MAJOR")
      .Case("minor", "HIPWRIGHT_CAPABILITY_MINOR")
      .Cases({"ptxVersion", "binaryVersion"}, "HIPWRIGHT_CAPABILITY")
      .Default("");
}

bool isCapabilityAttribute(std::string_view constant) {
  return constant.starts_with("cudaDevAttrComputeCapability") ||
         constant.starts_with("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_") ||
         constant == "CU_FUNC_ATTRIBUTE_PTX_VERSION" ||
         constant == "CU_FUNC_ATTRIBUTE_BINARY_VERSION";
}

class CapabilityPorter {
public:
  CapabilityPorter(const TreeView& tree, FileView& view, Proposals& proposals)
      : tree_(tree), view_(view), file_(view.lexed), proposals_(proposals) {}

  void portAll() {
    for (size_t token = 0; token < file_.tokens().size(); ++token)
      if (isAccess(file_[token - 1]) && !readerOf(file_[token].text).empty())
        portField(token);
    for (const CudaName& name : view_.names) {
      if (name.row->hip == "hipDeviceComputeCapability" && !name.row->isUsers)
        portQuery(name);
      else if (isCapabilityAttribute(name.row->cuda)) // wrapRefusedArguments() sees to the call.
        proposals_.push_back(note(name.token, {}, ""));
    }
    takeNames(view_, taken_);
  }

private:
  Proposal note(size_t token, Fix fix, std::string support) const {
    return {
        "compute-capability",
        view_.locate(token),
        std::move(fix),
        std::move(support),
        Severity::note,
        fmt::format("on AMD this reads compute capability {}.{}, whose branches the kernels take",
                    usualPretence.architecture / 100, usualPretence.architecture / 10 % 10),
        "To tell AMD GPUs apart, read gcnArchName."};
  }

  void warn(size_t token, std::string_view why) {
    proposals_.push_back(
        report("compute-capability", view_.locate(token), Severity::warning,
               fmt::format("{}, so on AMD it may give the gfx number", why),
               "The kernels take the branches of compute capability 8.0. Use that number here."));
  }

  void portQuery(const CudaName& query) {
    const Token& name = file_[query.token];
    proposals_.push_back(note(
        query.token,
        {replacement(name.offset, name.end, fmt::format("hipwright{}", query.row->hip.substr(3)))},
        "capability.h"));
    taken_.insert(query.token);
  }

  /// Whether the tokens show that the variable is one of CUDA's structures, or points to one.
  bool isDeclaredAsCudas(std::string_view variable) {
    const auto [known, isNew] = variables_.try_emplace(variable);
    if (isNew)
      known->second = anyRelatedToken(tree_, view_, [&](const LexedFile& file, size_t token) {
        if (!file[token].is(variable))
          return false;
        const bool isDeduced = file[token + 1].is("=");
        for (size_t at = token + 2; isDeduced && !file[at].text.empty(); ++at) {
          if (file[at].is("getCurrentDeviceProperties") || file[at].is("getDeviceProperties"))
            return true;
          if (!file[at].isIdentifier() && !file[at].is("::") && !file[at].is("*"))
            break;
        }
        while (file[token - 1].is("*") || file[token - 1].is("&") || file[token - 1].is("const"))
          --token;
        return file[token - 1].is("cudaDeviceProp") || file[token - 1].is("cudaFuncAttributes");
      });
    return known->second;
  }

  /// For a field that no parse resolved.
  bool seemsCudas(size_t token) {
    const Location at = view_.locate(token);
    const auto uses = std::ranges::equal_range(view_.facts.names, at, {}, &NameUse::at);
    if (std::ranges::any_of(uses,
                            [](const NameUse& use) { return use.owner != Owner::unresolved; }))
      return false;
    const Token& object = file_.neighbour(token, -2);
    if (object.isIdentifier() && isDeclaredAsCudas(object.text))
      return true;
    const std::optional<size_t> first = postfixStart(file_, token - 2);
    const llvm::StringRef text = file_.spelling({first.value_or(token - 2), token});
    if (text.contains("DeviceProperties("))
      return true;
    if ((text.contains_insensitive("prop") || file_[token].text.ends_with("Version")) &&
        !file_[token].is("minor") && view_.visibleHeaders->contains("cuda_runtime.h") &&
        !(first && isPorted(*first)))
      warn(token, "this code was not parsed");
    return false;
  }

  bool isPorted(size_t first) const {
    return file_.neighbour(first, -2).text.starts_with("HIPWRIGHT_CAPABILITY");
  }

  void portField(size_t token) {
    const Token& after = file_.neighbour(token, 1);
    const bool isResolved = !view_.namesIn({token, token + 1}).empty();
    taken_.insert(token);
    if (after.is("=") || after.is("(") || !(isResolved || seemsCudas(token)))
      return;
    const std::optional<size_t> first = postfixStart(file_, token - 2);
    const bool isChanged =
        after.is("++") || after.is("--") || after.is("+=") || after.is("-=") || after.is("*=");
    if (!first || takesAddress(file_, *first) || isChanged)
      return warn(token, "this use of the field could not be rewritten");
    if (!isPorted(*first))
      proposals_.push_back(note(token,
                                wrapping(file_[*first].offset, file_[token].end,
                                         fmt::format("{}(", readerOf(file_[token].text)), ")"),
                                "versions.h"));
  }

  const TreeView& tree_;
  FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  std::set<size_t> taken_;
  std::map<std::string_view, bool> variables_;
};

} // namespace

void portComputeCapability(const TreeView& tree, FileView& view, Proposals& proposals) {
  CapabilityPorter(tree, view, proposals).portAll();
}

bool readsComputeCapability(const FileView& view) {
  const auto reads = [](const NameUse& use) {
    const llvm::StringRef name = use.name;
    return use.owner == Owner::cuda &&
           (!readerOf(name.rsplit(':').second).empty() || isCapabilityAttribute(name) ||
            name == "cuDeviceComputeCapability" || name == "cub::PtxVersion" ||
            name == "cub::SmVersion");
  };
  return std::ranges::any_of(view.facts.names, reads);
}

} // namespace hipwright

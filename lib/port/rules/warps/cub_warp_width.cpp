// Wherever CUB means 32 lanes, hipCUB means the wavefront's width.
#include "port/rules/warps/warps.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <bit>

namespace hipwright {
namespace {

struct WarpType {
  std::string_view name;
  size_t widthIndex;
  /// The default of the argument before the width, if that has one.
  std::string_view algorithm;
};

constexpr WarpType warpTypes[] = {
    {"cub::WarpReduce", 1},
    {"cub::WarpScan", 1},
    {"cub::WarpExchange", 2},
    {"cub::WarpMergeSort", 2},
    {"cub::WarpLoad", 3, "hipcub::WARP_LOAD_DIRECT"},
    {"cub::WarpStore", 3, "hipcub::WARP_STORE_DIRECT"},
};

/// What cub_lanes.h declares.
constexpr std::string_view laneFunctions[] = {"LaneId",
                                              "WarpId",
                                              "LaneMaskLt",
                                              "LaneMaskLe",
                                              "LaneMaskGt",
                                              "LaneMaskGe",
                                              "WarpMask",
                                              "WARP_SYNC",
                                              "WARP_ANY",
                                              "WARP_ALL",
                                              "WARP_BALLOT",
                                              "ShuffleIndex",
                                              "ShuffleUp",
                                              "ShuffleDown",
                                              "LoadDirectWarpStriped",
                                              "StoreDirectWarpStriped"};

struct TemplateArguments {
  std::vector<TokenRange> list;
  unsigned end = 0; ///< The offset after the last.
  bool countIsCertain = true;
};

/// For a name that is known to be a template's. Its '>' may be the second half of a '>>'.
std::optional<TemplateArguments> templateArguments(const LexedFile& file, size_t name) {
  if (!file.neighbour(name, 1).is("<"))
    return std::nullopt;
  TemplateArguments arguments;
  size_t begin = name + 2;
  size_t depth = 1;
  for (size_t at = begin; at < file.tokens().size() && !file[at].is(";"); ++at) {
    const Token& token = file[at];
    if (token.directive != file[name].directive)
      break;
    if (token.is("(") || token.is("[") || token.is("{")) {
      at = closingBracket(file, at).value_or(file.tokens().size());
    } else if (token.is("...") || token.is("__VA_ARGS__")) {
      arguments.countIsCertain = false;
    } else if (token.is("<")) {
      ++depth;
    } else if (token.is(",") && depth == 1) {
      arguments.list.push_back({std::exchange(begin, at + 1), at});
    } else if (token.text.find_first_not_of('>') == std::string_view::npos) {
      if (token.text.size() < depth) {
        depth -= token.text.size();
        continue;
      }
      arguments.list.push_back({begin, at});
      arguments.end = depth == 1 ? file[at - 1].end : token.offset + depth - 1;
      return arguments;
    }
  }
  return std::nullopt;
}

std::optional<unsigned> literalIn(const LexedFile& file, TokenRange range) {
  unsigned value = 0;
  if (range.size() != 1 ||
      llvm::StringRef(file[range.begin].text).rtrim("uU").getAsInteger(0, value))
    return std::nullopt;
  return value;
}

class CubPorter {
public:
  CubPorter(FileView& view, Proposals& proposals)
      : view_(view), file_(view.lexed), proposals_(proposals) {}

  void portAll() {
    for (const CudaName& name : view_.names) {
      const std::string_view cuda = name.row->cuda;
      if (!isCodeToken(file_, name.token))
        continue;
      if (cuda.starts_with("CUB_") && cuda.ends_with("_WARP_THREADS"))
        writeConstant(name, cuda.find("_LOG_") == std::string_view::npos ? "32" : "5");
      else
        portName(name.token, cuda);
    }
    portHipCubNames();
    if (view_.visibleHeaders->contains("cub/cub.cuh"))
      for (size_t token = 0; token < file_.tokens().size(); ++token)
        if (file_[token].is("BlockedToWarpStriped") || file_[token].is("WarpStripedToBlocked") ||
            file_[token].is("ScatterToWarpStriped"))
          reportLayout(token);
    takeNames(view_, taken_);
  }

private:
  void portName(size_t token, std::string_view cuda) {
    if (const auto* type = std::ranges::find(warpTypes, cuda, &WarpType::name);
        type != std::end(warpTypes))
      writeWidth(token, *type);
    else if (cuda.starts_with("cub::") && std::ranges::count(laneFunctions, cuda.substr(5)))
      useLaneFunction(token);
    else if (cuda == "cub::BlockLoad" || cuda == "cub::BlockStore")
      checkTranspose(token);
    else if (cuda == "cub::BlockRadixRankMatch")
      reportLayout(token);
  }

  /// In code that was only renamed before, these must get the 32 lanes that its warpSize gets.
  void portHipCubNames() {
    bool isUsed = false;
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      isUsed |= file_[token].is("hipcub") && file_[token - 1].is("namespace") &&
                file_[token - 2].is("using") && view_.audienceAt(token) == Audience::everyone;
      const bool isHipCubs = file_[token - 1].is("::")
                                 ? file_[token - 2].is("hipcub")
                                 : isUsed && file_[token + 1].is("<") && !taken_.contains(token);
      if (isHipCubs && isCodeToken(file_, token))
        portName(token, fmt::format("cub::{}", file_[token].text));
    }
  }

  void warn(size_t token, std::string message, std::string advice) {
    proposals_.push_back(report("cub-warp-width", view_.locate(token), Severity::warning,
                                std::move(message), std::move(advice)));
  }

  void propose(size_t token, Fix fix, std::string support = "") {
    taken_.insert(token);
    proposals_.push_back(
        {"cub-warp-width", view_.locate(token), std::move(fix), std::move(support)});
  }

  void writeWidth(size_t token, const WarpType& type) {
    const std::optional<TemplateArguments> arguments = templateArguments(file_, token);
    const size_t fewest = type.widthIndex - !type.algorithm.empty();
    taken_.insert(token);
    if (!arguments || !arguments->countIsCertain || arguments->list.size() < fewest)
      return warn(token,
                  fmt::format("the arguments of '{}' cannot be seen here, and hipCUB's default "
                              "width is the wavefront's",
                              type.name),
                  "Wherever this template is given its arguments, write the width: 32.");
    const size_t count = arguments->list.size();
    if (count <= type.widthIndex) {
      const std::string algorithm =
          count < type.widthIndex ? fmt::format(", {}", type.algorithm) : "";
      return propose(token, {insertion(arguments->end, algorithm + ", 32")});
    }
    const std::optional<unsigned> width = literalIn(file_, arguments->list[type.widthIndex]);
    if (width && !std::has_single_bit(*width))
      warn(token,
           fmt::format("a logical warp of {} lanes starts at each 32nd thread in CUB, but at each "
                       "wavefront in hipCUB",
                       *width),
           "Use it in a block's first warp only, or round the width up to a power of two.");
  }

  void useLaneFunction(size_t token) {
    size_t first = token;
    if (file_.neighbour(token, -1).is("::")) {
      first = token - 2;
      taken_.insert(first);
    }
    propose(token, {replacement(file_[first].offset, file_[token].offset, "hipwright::")},
            "cub_lanes.h");
  }

  void writeConstant(const CudaName& name, const char* value) {
    const bool takesArgument = name.call && !name.row->cuda.starts_with("CUB_PTX_");
    const size_t last = takesArgument ? name.call->close : name.token;
    propose(name.token, {replacement(file_[name.token].offset, file_[last].end, value)});
  }

  /// Transposing by warps gives what transposing by blocks does, but needs whole wavefronts.
  void checkTranspose(size_t token) {
    const std::optional<TemplateArguments> arguments = templateArguments(file_, token);
    if (!arguments || arguments->list.size() < 4 || arguments->list[3].empty())
      return;
    const size_t algorithm = arguments->list[3].end - 1;
    const size_t cut = file_[algorithm].text.find("_WARP_TRANSPOSE");
    const std::optional<unsigned> threads = literalIn(file_, arguments->list[1]);
    if (cut == std::string_view::npos || !file_[algorithm].text.starts_with("BLOCK_") ||
        (threads && *threads % 64 == 0))
      return;
    const std::string_view name = file_[algorithm].text;
    propose(algorithm,
            {replacement(
                file_[algorithm].offset, file_[algorithm].end,
                fmt::format("HIPWRIGHT_BY_VENDOR({}, {}_TRANSPOSE)", name, name.substr(0, cut)))},
            "by_vendor.h");
  }

  void reportLayout(size_t token) {
    warn(
        token,
        fmt::format("'{}' stripes its items over 32 lanes in CUB, but over the wavefront in hipCUB",
                    file_[token].text),
        "Exchange with a WarpExchange of width 32 in each warp, or use the blocked or striped "
        "arrangement, which are the same on every GPU.");
  }

  FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  std::set<size_t> taken_;
};

} // namespace

void portCubWarps(const TreeView& tree, FileView& view, Proposals& proposals) {
  if (tree.warps == Warps::cudas)
    CubPorter(view, proposals).portAll();
}

} // namespace hipwright

// Turns the includes of toolkit headers into those of their equivalents.
#include "port/parse/builtin/builtin_headers.h"
#include "port/rules/includes/implicit_includes.h"
#include "port/rules/names/rename.h"
#include "port/support/carried_support.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {
namespace {

/// HIP's compiler defines the platform. GCC and a plain Clang do not, and the headers insist.
constexpr std::string_view platformDefinition =
    "#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)\n"
    "#define __HIP_PLATFORM_AMD__ 1\n"
    "#endif\n";

constexpr std::string_view thrustsCudaFolder = "thrust/system/cuda/";

/// The support header that lets GCC do without an equivalent that only Clang can read.
std::string_view headerForGcc(const Mapping& row, const FileView& view) {
  return view.inHostUnit && row.hip == "hip/hip_bf16.h" ? "host_bfloat16.h" : "";
}

class IncludePorter {
public:
  IncludePorter(const TreeView& tree, const SupportNeeds& support, const FileView& view,
                bool gainsRuntime, const std::set<std::string_view>& usedHeaders,
                Proposals& proposals)
      : tree_(tree), support_(support), view_(view), file_(view.lexed), usedHeaders_(usedHeaders),
        proposals_(proposals) {
    if (gainsRuntime)
      included_.emplace_back(hipRuntimeHeader, std::nullopt);
  }

  void portAll() {
    const std::span<const Include> includes = file_.includes();
    for (size_t index = 0; index < includes.size(); ++index) {
      const IncludeTarget& target = tree_.project.includes[view_.file.id][index];
      const size_t token = file_.directives()[includes[index].directive].tokens.begin;
      if (view_.audienceAt(token) == Audience::oneVendor)
        continue;
      if (target.files.empty() && support_.compiledAtRunTime.contains(view_.file.id))
        hideFromHiprtc(includes[index], token, target.toolkitHeader);
      if (!target.files.empty())
        checkProjectHeader(includes[index], tree_.files[*target.files.begin()]);
      else if (target.toolkitHeader && target.toolkitHeader->hip != target.toolkitHeader->cuda)
        port(includes[index], token, *target.toolkitHeader);
      else if (includes[index].name.starts_with(thrustsCudaFolder))
        portThrustDetail(includes[index]);
      else
        included_.emplace_back(includes[index].name, token);
    }
  }

private:
  Location locate(const Include& include) const { return {view_.file.id, include.nameBytes.begin}; }

  void hideFromHiprtc(const Include& include, size_t token, const Mapping* row) {
    const Directive& directive = file_.directives()[include.directive];
    const std::string_view name = row ? row->hip : include.name;
    if ((row && (findSupplied(*row) || name.empty() || isIncludedAt(token, name))) ||
        file_[token - 1].is("__HIPCC_RTC__") || (view_.file.isEmbedded && !view_.file.isOnlyForRtc))
      return;
    if (isBuiltIntoHiprtc(name))
      proposals_.push_back({"runtime-include",
                            locate(include),
                            {insertionBefore(file_, directive, unlessHiprtc, 2),
                             insertionAfter(file_, directive, "#endif\n", -4)}});
    else if (row || (include.angled && name.find('.') == std::string_view::npos))
      proposals_.push_back(
          report("unported-kernel", locate(include), Severity::warning,
                 fmt::format("hipRTC does not have <{}>, and may be unable to include it", name),
                 "Give it ROCm's include folder as an option. If that fails, compile the kernel "
                 "with hipcc, as CuPy's backend=\"nvcc\" does."));
  }

  /// The table has Thrust's public headers alone. rocThrust keeps CUDA's folder, which needs CUB.
  void portThrustDetail(const Include& include) {
    const unsigned begin = include.nameBytes.begin;
    proposals_.push_back(
        {"include",
         locate(include),
         {replacement(begin, begin + thrustsCudaFolder.size(), "thrust/system/hip/")}});
  }

  void checkProjectHeader(const Include& include, const FileView& header) {
    const auto needsPort = [](const CudaName& name) { return name.row->hip != name.row->cuda; };
    const auto& targets = tree_.project.includes[header.file.id];
    if (header.file.ported || isWithin(header.file.path, support_.folder) ||
        (!std::ranges::any_of(header.names, needsPort) &&
         !std::ranges::any_of(targets, &IncludeTarget::toolkitHeader)))
      return;
    proposals_.push_back(
        report("outside-header", locate(include), Severity::warning,
               fmt::format("'{}' uses CUDA, but is not among the paths being ported", include.name),
               "Port a folder that holds both files, or port the header separately."));
  }

  void port(const Include& include, size_t token, const Mapping& row) {
    Proposal proposal{"include", locate(include)};
    const Directive& directive = file_.directives()[include.directive];
    if (const Supplied* supplied = findSupplied(row)) {
      proposal.support = supplied->header;
      proposal.fix = {supplied->isInPlace && !support_.isPastedIn(view_.file.id)
                          ? replacement(include.nameBytes.begin - 1, include.nameBytes.end + 1,
                                        support_.quotedPath(supplied->header, view_.file.path))
                          : removal(directive)};
      if (const std::string after = companions(token, row); !after.empty())
        proposal.fix.push_back(insertionAfter(file_, directive, after, -2));
    } else if (row.status == MappingStatus::unsupported) {
      proposal = report("unsupported-header", proposal.at, Severity::error,
                        fmt::format("HIP has no equivalent of '{}'", row.cuda), adviceFor(row));
    } else if (row.hip.empty() || isIncludedAt(token, row.hip)) {
      proposal.fix = {removal(directive)};
    } else {
      proposal.fix = {
          replacement(include.nameBytes.begin, include.nameBytes.end, std::string(row.hip))};
      proposal.support = headerForGcc(row, view_);
      const std::string before = preamble(token, row);
      const std::string after = companions(token, row);
      included_.emplace_back(row.hip, token);
      if (!before.empty())
        proposal.fix.push_back(insertionBefore(file_, directive, before, 3));
      if (!after.empty())
        proposal.fix.push_back(insertionAfter(file_, directive, after, -2));
    }
    proposals_.push_back(std::move(proposal));
  }

  bool isIncludedAt(size_t token, std::string_view name) const {
    return std::ranges::any_of(included_, [&](const auto& earlier) {
      return earlier.first == name &&
             (!earlier.second || file_.isCompiledWith(*earlier.second, token));
    });
  }

  /// What must be defined before the equivalent is included.
  std::string preamble(size_t token, const Mapping& row) {
    std::string lines;
    const auto defineOnce = [&](std::string_view key, std::string_view text) {
      if (isIncludedAt(token, key))
        return;
      lines += text;
      included_.emplace_back(key, token);
    };
    // A header that nothing here includes may be meant for any compiler.
    const bool isLoose = isReachedFrom(Language::header) && view_.file.path.extension() != ".cuh";
    if ((view_.inHostUnit || isLoose) && !view_.file.isEmbedded)
      defineOnce(platformDefinition, platformDefinition);
    if (row.hip == "hiprand/hiprand.h" && (isReachedFrom(Language::c) || isLoose))
      defineOnce(halfForC, halfForC);
    for (const llvm::StringRef macro : llvm::split(row.extra, ' '))
      if (!macro.empty())
        defineOnce(macro, fmt::format("#ifndef {0}\n#define {0}\n#endif\n", macro.str()));
    return lines;
  }

  bool isReachedFrom(Language language) const {
    return std::ranges::any_of(tree_.project.unitsReaching[view_.file.id], [&](size_t unit) {
      return tree_.project.units[unit].language == language;
    });
  }

  /// cublas_v2.h brings cuda_fp16.h along, but hipblas.h need not bring hip_fp16.h.
  std::string companions(size_t token, const Mapping& row) {
    std::set<std::string_view> brought;
    addVisibleHeaders(tree_.table, row.cuda, brought);
    std::string lines;
    for (const std::string_view name : brought) {
      const Mapping* header = tree_.table.find(name);
      if (!header || !usedHeaders_.contains(name) || header->hip.empty() ||
          header->hip == row.hip || isIncludedAt(token, header->hip) || includesItself(header->hip))
        continue;
      // A unit that nvcc compiles has the runtime already, and HIP's libraries bring its C API.
      if (header->hip == hipRuntimeHeader)
        continue;
      lines += fmt::format("{}#include <{}>\n", preamble(token, *header), header->hip);
      included_.emplace_back(header->hip, token);
    }
    return lines;
  }

  bool includesItself(std::string_view equivalent) const {
    return std::ranges::any_of(
        tree_.project.includes[view_.file.id], [&](const IncludeTarget& target) {
          return target.toolkitHeader && target.toolkitHeader->hip == equivalent;
        });
  }

  /// Takes the whole line, unless a comment shares it.
  Edit removal(const Directive& directive) const {
    const SourceText& text = file_.source();
    const ByteRange bytes = file_.bytes(directive.tokens);
    const unsigned begin = lineStartOf(file_, directive);
    const std::string_view rest = text.slice(bytes.end, text.lineEnd(bytes.end));
    if (begin == text.lineStart(begin) && isBlank(rest))
      return replacement(begin, text.nextLineStart(bytes.end), "");
    return replacement(bytes.begin,
                       bytes.end + std::min(rest.find_first_not_of(" \t"), rest.size()), "");
  }

  const TreeView& tree_;
  const SupportNeeds& support_;
  const FileView& view_;
  const LexedFile& file_;
  const std::set<std::string_view>& usedHeaders_;
  Proposals& proposals_;
  /// What the port has included or defined so far, and at which token; none for the very top.
  std::vector<std::pair<std::string_view, std::optional<size_t>>> included_;
};

/// By file, the toolkit headers whose names are used in any unit that reaches it.
std::vector<std::set<std::string_view>> headersInUse(const TreeView& tree) {
  std::vector<std::set<std::string_view>> own(tree.files.size());
  for (const FileView& view : tree.files)
    for (const CudaName& name : view.names)
      own[view.file.id].insert(name.row->header);
  std::vector<std::set<std::string_view>> shared(tree.files.size());
  for (const Unit& unit : tree.project.units) {
    std::set<std::string_view> used;
    for (const FileId file : unit.reached)
      used.insert(own[file].begin(), own[file].end());
    for (const FileId file : unit.reached)
      shared[file].insert(used.begin(), used.end());
  }
  return shared;
}

} // namespace

void portIncludes(const TreeView& tree, SupportNeeds support, Proposals& proposals) {
  for (const FileView& view : tree.files) {
    const std::span<const Include> includes = view.lexed.includes();
    for (size_t index = 0; index < includes.size(); ++index) {
      const Mapping* row = tree.project.includes[view.file.id][index].toolkitHeader;
      const size_t token = view.lexed.directives()[includes[index].directive].tokens.begin;
      if (!row || !view.file.ported || view.audienceAt(token) == Audience::oneVendor)
        continue;
      const Supplied* supplied = findSupplied(*row);
      if (const std::string_view header = supplied ? supplied->header : headerForGcc(*row, view);
          !header.empty())
        support.byFile[view.file.id].emplace(header);
    }
  }
  completeThrustIncludes(tree, proposals);
  const auto [gainers, added] = addImplicitIncludes(tree, support, proposals);
  Proposals forHipcc;
  addStandardIncludes(tree, added, forHipcc);
  shieldIncludes(tree, added, forHipcc);
  std::ranges::copy_if(forHipcc, std::back_inserter(proposals), [&](const Proposal& proposal) {
    const SourceFile& file = tree.files[proposal.at.file].file;
    return !support.compiledAtRunTime.contains(file.id) || (file.isEmbedded && !file.isOnlyForRtc);
  });
  const std::vector<std::set<std::string_view>> used = headersInUse(tree);
  for (const FileView& view : tree.files)
    IncludePorter(tree, support, view, gainers.contains(view.file.id), used[view.file.id],
                  proposals)
        .portAll();
}

} // namespace hipwright

#include "port/rules/analysis/spelling.h"
#include "port/rules/rules.h"
#include "port/support/support_headers.h"
#include "toolkit/mappings/vendor_libraries.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {
namespace {

using Uses = std::span<const NameUse>;

constexpr std::string_view wrapperMacro = "CUB_WRAPPED_NAMESPACE";

/// Stricter than a vendor prefix: `cudaFoo` and `CUBLAS_FOO`, but not `current` or `cuda_error`.
bool looksLikeApi(llvm::StringRef name) {
  const auto follows = [&](llvm::StringRef prefix) {
    return name.starts_with(prefix) && name.size() > prefix.size() &&
           llvm::isUpper(name[prefix.size()]);
  };
  for (const VendorLibrary& library : vendorLibraries)
    if ((library.traits & VendorLibrary::ownsPrefix) && follows(library.name))
      return true;
  return follows("cuda") || follows("cu") || name.starts_with("CU_") ||
         name.starts_with("CUDA_ERROR_") || name.starts_with("CUBLAS_STATUS_") ||
         name.starts_with("__nv_") || name.starts_with("__nvvm_");
}

class Resolver {
public:
  Resolver(const TreeView& tree, FileView& view, Proposals& proposals)
      : tree_(tree), table_(tree.table), view_(view), file_(view.lexed), proposals_(proposals) {}

  void resolveAll() {
    readNamespaceUse();
    Uses rest = view_.facts.names;
    for (size_t token = 0; token < file_.tokens().size(); ++token) {
      const auto isHere = [&](const NameUse& use) { return use.at.offset <= file_[token].offset; };
      const Uses here = rest.first(std::ranges::find_if_not(rest, isHere) - rest.begin());
      rest = rest.subspan(here.size());
      if (file_[token].isIdentifier() && isCode(token) &&
          view_.audienceAt(token) != Audience::oneVendor)
        resolve(token, here);
    }
    view_.names.shrink_to_fit();
  }

private:
  /// The words of #include, #pragma and #error are not names.
  bool isCode(size_t token) const {
    const Directive* directive = file_.directiveOf(token);
    return !directive || (directive->operands().contains(token) && !file_.isMacroParameter(token) &&
                          (directive->keyword == "define" || directive->keyword == "undef" ||
                           directive->isCondition()));
  }

  void resolve(size_t token, Uses uses) {
    const auto has = [&](Owner owner) {
      return std::ranges::count(uses, owner, &NameUse::owner) > 0;
    };
    const bool isUsers = has(Owner::userScoped) || (has(Owner::userGlobal) && !isStandIn(token));
    const auto cudas = std::ranges::find(uses, Owner::cuda, &NameUse::owner);
    if (cudas != uses.end()) {
      const Mapping* row = table_.find(cudas->name);
      // HIP's headers parse as CUDA's do, but a `warpSize` that comes from them is HIP's own.
      if (row && !hasVendorPrefix(row->cuda) && !view_.visibleHeaders->contains("cuda_runtime.h") &&
          !view_.visibleHeaders->contains(row->header))
        return;
      if (row && isUsers && row->hip != row->cuda && row->status != MappingStatus::unsupported)
        reportClash(token, *row, "means CUDA's in some uses and this project's own in others");
      else if (row)
        add(token, cudas->name, uses);
    } else if (isUsers || (has(Owner::quoted) && !has(Owner::unresolved))) {
      return;
    } else if (const std::optional<std::string> name = nameBySpelling(token)) {
      add(token, *name, uses);
    } else if (has(Owner::undeclared) && looksLikeApi(file_[token].text) &&
               !table_.find(file_[token].text) && !seemsDeclared(token)) {
      reportUnknown(token);
    }
  }

  /// `Type name`: the parse drops such a declaration if it does not know the type.
  bool followsType(size_t token) const {
    const Token& before = file_.neighbour(token, -1);
    return before.isIdentifier() && before.directive < 0 && !isKeyword(before.text);
  }

  bool seemsDeclared(size_t token) const {
    for (size_t earlier = 0; earlier < token; ++earlier)
      if (file_[earlier].is(file_[token].text))
        return followsType(earlier) || file_[earlier - 1].is("*") || file_[earlier - 1].is("&");
    return false;
  }

  /// `#ifndef WITH_GPU typedef int cudaStream_t;` must follow the name that it stands in for.
  bool isStandIn(size_t token) const {
    const std::string_view name = file_[token].text;
    const Mapping* row = view_.standIns.contains(name) ? table_.find(name) : nullptr;
    return row && row->status != MappingStatus::unsupported && row->hip != row->cuda &&
           view_.visibleHeaders->contains(row->header);
  }

  std::optional<std::string> nameBySpelling(size_t token) const {
    const Token& before = file_.neighbour(token, -1);
    if (before.is(".") || before.is("->") || before.is("##") || file_.neighbour(token, 1).is("##"))
      return std::nullopt;
    std::string name = qualifiedName(token);
    const std::string_view root = std::string_view(name).substr(0, name.find(':'));
    if (!before.is("::") && isInUserScope(token))
      return std::nullopt;
    if (view_.userGlobals.contains(root) && !isStandIn(token))
      return std::nullopt;
    if (denotesCuda(token, name))
      return name;
    for (const std::string& space : usedNamespaces_)
      if (std::string member = fmt::format("{}::{}", space, name);
          (file_.neighbour(token, 1).is("(") || file_.neighbour(token, 1).is("<")) &&
          denotesCuda(token, member))
        return member;
    return std::nullopt;
  }

  bool denotesCuda(size_t token, const std::string& name) const {
    const Mapping* row = table_.find(name);
    if (!row || row->kind == NameKind::header || row->kind == NameKind::field)
      return false;
    if (row->kind == NameKind::space && !namesNamespace(token))
      return false;
    if (name == "cuda" && !file_.neighbour(token, 2).is("std") && !mayMeanLibcudacxx())
      return false;
    // A word such as `min` or `any` is CUDA's function only where it is called.
    if (row->kind == NameKind::deviceFunction && !hasVendorPrefix(name) &&
        name.find_first_of("_:") == std::string::npos &&
        (followsType(token) || !callArguments(file_, token)))
      return false;
    // A row of the user's own has no header to go by.
    return hasVendorPrefix(name) || row->header.empty() ||
           view_.visibleHeaders->contains(row->header) ||
           (name.find("::") != std::string::npos && !name.starts_with("cuda::"));
  }

  /// Programs and other libraries have namespaces called `cuda` too.
  bool mayMeanLibcudacxx() const {
    if (meansLibcudacxx_)
      return *meansLibcudacxx_;
    bool isIncluded = false;
    bool isBrought = false;
    bool isOpened = false;
    for (const FileId id : relatedFiles(tree_, view_)) {
      const LexedFile& file = tree_.project.sources[id].lexed;
      for (const auto [include, target] : llvm::zip(file.includes(), tree_.project.includes[id])) {
        isIncluded |= include.name.starts_with("cuda/") && target.files.empty();
        isBrought |= include.name.starts_with("thrust/") || include.name.starts_with("cub/");
      }
      for (size_t token = 0; token < file.tokens().size(); ++token)
        isOpened |= file[token].is("namespace") && file[token + 1].is("cuda");
    }
    return meansLibcudacxx_.emplace(isIncluded || (isBrought && !isOpened));
  }

  bool namesNamespace(size_t token) const {
    if (file_.neighbour(token, 1).is("::"))
      return true;
    while (file_.neighbour(token, -1).is("::"))
      token -=
          file_.neighbour(token, -2).is("namespace") || file_.neighbour(token, -2).is("=") ? 1 : 2;
    return file_.neighbour(token, -1).is("namespace") ||
           (file_.neighbour(token, -1).is("=") && file_.neighbour(token, -3).is("namespace"));
  }

  /// With its qualifiers, and aliases of namespaces followed.
  std::string qualifiedName(size_t token) const {
    std::string name(file_[token].text);
    for (; file_.neighbour(token, -1).is("::"); token -= 2) {
      const Token& scope = file_.neighbour(token, -2);
      if (scope.is(">"))
        return ">::" + name;
      if (!scope.isIdentifier() || isKeyword(scope.text) || isWrapped(token))
        break;
      const auto alias = aliases_.find(scope.text);
      name.insert(0, fmt::format("{}::", alias == aliases_.end() ? scope.text : alias->second));
    }
    return name;
  }

  /// Whether the token is `thrust` or `cub`, in a namespace that the program has put it in.
  bool isWrapped(size_t token) const {
    return file_.neighbour(token, -1).is("::") &&
           (file_[token].is("thrust") ||
            (file_[token].is("cub") && wrappers_.contains(file_.neighbour(token, -2).text)));
  }

  /// hipCUB stays in the global namespace.
  void unwrap(size_t token) {
    size_t first = token - 2;
    if (file_.neighbour(first, -1).is("::"))
      --first;
    proposals_.push_back({"wrapped-namespace",
                          view_.locate(first),
                          {replacement(file_[first].offset, file_[token - 2].end, "")}});
  }

  void readWrappers(const Unit& unit) {
    for (const llvm::StringRef definition : unit.flags.definitions)
      if (const auto [name, value] = definition.split('='); name.ends_with(wrapperMacro))
        wrappers_.insert(value);
  }

  void readWrappers(const LexedFile& file) {
    for (const Directive& directive : file.directives())
      if (const TokenRange operands = directive.operands();
          operands.size() == 2 && file[operands.begin].text.ends_with(wrapperMacro))
        wrappers_.insert(file[operands.begin + 1].text);
  }

  /// The words that may stand before a leading `::`.
  static bool isKeyword(std::string_view word) {
    constexpr std::string_view words[] = {"return", "const",  "else",   "case",    "using",
                                          "static", "inline", "struct", "enum",    "typename",
                                          "extern", "do",     "new",    "typedef", "namespace"};
    return std::ranges::count(words, word) > 0;
  }

  bool isInUserScope(size_t token) const {
    return std::ranges::any_of(view_.facts.declarations, [&](const UserDeclaration& declared) {
      return declared.scopeEnd && file_[token].is(declared.name) &&
             ByteRange{declared.at.offset, *declared.scopeEnd}.contains(file_[token].offset);
    });
  }

  /// Aliases count from any file of the unit; `using namespace` only from this one.
  void readNamespaceUse() {
    const bool namesCub =
        std::ranges::any_of(file_.tokens(), [](const Token& token) { return token.is("cub"); });
    std::set<FileId> users;
    for (const size_t unit : tree_.project.unitsReaching[view_.file.id]) {
      users.insert(tree_.namespaceUsers[unit].begin(), tree_.namespaceUsers[unit].end());
      if (namesCub)
        readWrappers(tree_.project.units[unit]);
    }
    if (namesCub)
      for (const FileId id : relatedFiles(tree_, view_))
        readWrappers(tree_.project.sources[id].lexed);
    for (const FileId id : users) {
      for (const NamespaceUse& use : tree_.project.sources[id].lexed.namespaceUses()) {
        if (!use.alias.empty())
          aliases_.emplace(use.alias, use.target);
        else if (id == view_.file.id)
          usedNamespaces_.insert(use.target);
      }
    }
  }

  void add(size_t token, const std::string& name, Uses uses) {
    if (file_[token].is("cub") && isWrapped(token))
      unwrap(token);
    CudaName found{token, nullptr, callArguments(file_, token)};
    found.isParsed = std::ranges::count(uses, Owner::cuda, &NameUse::owner) > 0;
    std::set<unsigned> counts;
    for (const NameUse& use : uses) {
      // The program's own overload keeps the name, and says nothing of HIP's.
      if (use.owner != Owner::cuda)
        continue;
      if (use.call)
        counts.insert(use.call->argumentTypes.size());
      if (use.call && use.call->fitsHip)
        found.fitsHip = found.fitsHip.value_or(true) && *use.call->fitsHip;
    }
    if (counts.empty() && found.call && found.call->countIsCertain)
      counts.insert(found.call->arguments.size());
    if (found.call && counts != std::set<unsigned>{unsigned(found.call->arguments.size())})
      found.call->countIsCertain = false;
    if (found.call && found.call->countIsCertain)
      found.argumentTypes = agreedTypes(uses, found.call->arguments.size());

    found.row = counts.empty() ? table_.find(name) : table_.find(name, *counts.begin());
    if (isLegacyBlas(found))
      return;
    const auto fitsRow = [&](unsigned count) {
      const Mapping* row = table_.find(name, count);
      return row->hip == found.row->hip && row->extra == found.row->extra;
    };
    if (!std::ranges::all_of(counts, fitsRow))
      return reportClash(token, *found.row,
                         "is called with different numbers of arguments, and "
                         "HIP has a different form for each");
    if (counts.empty() && dependsOnCount(name))
      proposals_.push_back(report(
          "unknown-overload", view_.locate(token), Severity::warning,
          fmt::format("the HIP form of '{}' depends on its arguments, which cannot be seen here",
                      name),
          fmt::format("It became '{}'. `hipwright explain {}` lists the other forms.",
                      found.row->hip, name)));
    view_.names.push_back(std::move(found));
  }

  /// Such a name stays, for legacy_blas.h. Before CUDA 12 a unit could include both of cuBLAS's
  /// headers, and a header of the project may serve units of each kind.
  bool isLegacyBlas(const CudaName& name) const {
    return view_.seesLegacyBlas() && hasLegacyForm(name.row->cuda) && !name.row->isUsers &&
           !(name.call && name.call->countIsCertain &&
             name.call->arguments.size() == llvm::StringRef(name.row->signature).count(',') + 1);
  }

  bool dependsOnCount(const std::string& name) const {
    const std::span<const Mapping> rows = table_.rowsOf(name);
    return std::ranges::any_of(rows, [&](const Mapping& row) {
      return row.hip != rows.front().hip || !row.extra.empty();
    });
  }

  static std::vector<std::string> agreedTypes(Uses uses, size_t count) {
    std::vector<std::string> types(count);
    for (size_t index = 0; index < count; ++index) {
      std::set<std::string> seen;
      for (const NameUse& use : uses)
        if (use.call && !use.call->argumentTypes[index].empty())
          seen.insert(use.call->argumentTypes[index]);
      if (seen.size() == 1)
        types[index] = *seen.begin();
    }
    return types;
  }

  void reportClash(size_t token, const Mapping& row, std::string_view how) {
    proposals_.push_back(
        report("conflicting-uses", view_.locate(token), Severity::error,
               fmt::format("'{}' {}, so it was not ported", row.cuda, how),
               fmt::format("Give each use its own text, and write '{}' for CUDA's.", row.hip)));
  }

  void reportUnknown(size_t token) {
    const std::string_view name = file_[token].text;
    const std::vector<std::string_view> near = table_.nearNames(name);
    const bool maybeDeclared = view_.facts.missedHeader;
    proposals_.push_back(report(
        "unknown-name", view_.locate(token), maybeDeclared ? Severity::warning : Severity::error,
        fmt::format("'{}' looks like CUDA's, but is neither declared nor in the mapping table",
                    name),
        fmt::format("{}{}If it is CUDA's, give it a row with --mappings.",
                    near.empty() ? "" : fmt::format("Did you mean '{}'? ", near.front()),
                    maybeDeclared ? "If a header that was not found declares it, add -I. " : "")));
  }

  const TreeView& tree_;
  const MappingTable& table_;
  FileView& view_;
  const LexedFile& file_;
  Proposals& proposals_;
  std::map<std::string_view, std::string> aliases_;
  std::set<std::string> usedNamespaces_;
  std::set<std::string_view> wrappers_;
  /// The files of the units that reach this one.
  mutable std::optional<bool> meansLibcudacxx_;
};

} // namespace

void resolveNames(const TreeView& tree, FileView& view, Proposals& proposals) {
  Resolver(tree, view, proposals).resolveAll();
}

} // namespace hipwright

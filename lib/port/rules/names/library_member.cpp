// The table has one row for all of `cuda::` and one for `nvcuda::`. The support headers list the
// members that they supply, and any other keeps the row's error.
#include "port/rules/analysis/member_access.h"
#include "port/rules/names/rename.h"
#include "port/rules/rules.h"
#include "port/rules/warps/warps.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>

namespace hipwright {
namespace {

/// The whole qualified name, and the header that lists the longest start of it.
std::pair<std::string, std::string_view> findMember(const LexedFile& file, const CudaName& name) {
  std::string text(name.row->cuda);
  std::string_view header;
  size_t at = name.token;
  for (; file.neighbour(at, 1).is("::") && file[at + 2].isIdentifier(); at += 2) {
    text += fmt::format("::{}", file[at + 2].text);
    if (const auto found = suppliedMembers().find(text); found != suppliedMembers().end())
      header = found->second;
  }
  return {text, header};
}

bool isOpening(const LexedFile& file, size_t token) {
  return file.neighbour(token, -1).is("namespace") && !file.neighbour(token, -2).is("using");
}

/// Programs have namespaces called `cuda` too, which are one with libcu++'s.
bool hasOwnCudaNamespace(const TreeView& tree, const FileView& view) {
  return anyRelatedToken(tree, view, [](const LexedFile& file, size_t token) {
    return file[token].is("cuda") && isOpening(file, token) && file[token + 1].is("{") &&
           !file[token + 3].is("std");
  });
}

} // namespace

bool isSuppliedMember(const LexedFile& file, const CudaName& name) {
  if (name.row->kind != NameKind::space || name.row->isUsers || isOpening(file, name.token))
    return false;
  const auto [text, header] = findMember(file, name);
  // `using namespace cuda::std` names what holds members, and its includes bring them.
  const auto inner = suppliedMembers().lower_bound(text + "::");
  return !header.empty() ||
         (inner != suppliedMembers().end() && inner->first.starts_with(text + "::"));
}

void supplyLibraryMembers(const TreeView& tree, FileView& view, Proposals& proposals) {
  const LexedFile& file = view.lexed;
  std::optional<bool> hasOwn;
  std::set<size_t> users;
  for (const CudaName& name : view.names) {
    if (name.row->kind != NameKind::space)
      continue;
    const auto [text, header] = findMember(file, name);
    const bool isStandard = name.row->cuda == "cuda";
    if (isStandard && header.empty() && !text.starts_with("cuda::std") &&
        !file[name.token + 3].is("std")) {
      hasOwn = hasOwn ? hasOwn : hasOwnCudaNamespace(tree, view);
      if (*hasOwn && users.insert(name.token).second)
        continue;
    }
    if (!isSuppliedMember(file, name))
      continue;
    Proposal proposal{"library-member", view.locate(name.token), {}, std::string(header)};
    // rocThrust may bring libhipcxx, which has these names too.
    if (isStandard)
      proposal.fix = {insertion(file[name.token].offset, "hipwright::")};
    if (isStandard && header.empty())
      proposal.support = "standard_traits.h";
    proposals.push_back(std::move(proposal));
    if (!isStandard && tree.warps != Warps::cudas)
      proposals.push_back(report("assumes-32-lanes", view.locate(name.token), Severity::warning,
                                 "a wmma fragment spans 32 lanes, whatever warpSize is",
                                 "Number the warps that hold fragments with 32, not warpSize."));
  }
  takeNames(view, users);
}

} // namespace hipwright

// HIP's cooperative groups follow the wavefront's width and lack much of CUDA's. The port names
// the support headers' namespace in their place, which takes one edit where there is an alias.
#include "port/rules/warps/warps.h"

#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

constexpr std::string_view space = "cooperative_groups";

/// For what the support headers leave out and the mapping table does not list.
const char* adviceOnMissing(std::string_view name) {
  if (name == "this_cluster" || name == "cluster_group")
    return "AMD GPUs have no clusters of blocks. Exchange the data through global memory.";
  if (name == "experimental" || name == "details" || name == "__v1")
    return "Use the public name in cooperative_groups, which is ported.";
  return nullptr;
}

/// The spellings under which a file reaches the namespace's members.
struct Spellings {
  std::set<std::string_view> qualifiers{space};
  bool unqualified = false;
};

Spellings spellingsIn(const TreeView& tree, const FileView& view) {
  Spellings spellings;
  for (const size_t unit : tree.project.unitsReaching[view.file.id])
    for (const FileId file : tree.namespaceUsers[unit])
      for (const NamespaceUse& use : tree.files[file].lexed.namespaceUses()) {
        if (use.target.ends_with(space) && !use.alias.empty())
          spellings.qualifiers.insert(use.alias);
        else if (use.alias.empty())
          spellings.unqualified |=
              use.target.ends_with(space) || spellings.qualifiers.contains(use.target);
      }
  return spellings;
}

bool namesTheNamespace(const LexedFile& file, size_t token) {
  if (!file[token].is(space))
    return false;
  const bool isRooted = file.neighbour(token, -1).is("::");
  const Token& before = file.neighbour(token, isRooted ? -2 : -1);
  if (isRooted && before.is("hipwright"))
    return false;
  return file.neighbour(token, 1).is("::") ||
         (file.neighbour(token, 1).is(";") && (before.is("=") || before.is("namespace")));
}

} // namespace

void portCooperativeGroups(const TreeView& tree, FileView& view, Proposals& proposals) {
  if (!view.visibleHeaders->contains("cooperative_groups.h"))
    return;
  const LexedFile& file = view.lexed;
  const Spellings spellings = spellingsIn(tree, view);
  for (size_t token = 0; token < file.tokens().size(); ++token) {
    if (!file[token].isIdentifier() || !isCodeToken(file, token))
      continue;
    if (namesTheNamespace(file, token))
      proposals.push_back({"cooperative-groups",
                           view.locate(token),
                           {insertion(file[token].offset, "hipwright::")},
                           "groups.h"});
    else if (file[token].is(space) && file.neighbour(token, -1).is("namespace") &&
             file.neighbour(token, 1).is("{"))
      proposals.push_back(
          report("cooperative-groups", view.locate(token), Severity::warning,
                 "this adds to CUDA's namespace, but the port uses hipwright::cooperative_groups",
                 "Move these declarations to a namespace of your own."));

    const char* advice = adviceOnMissing(file[token].text);
    const bool isMember =
        file.neighbour(token, -1).is("::")
            ? spellings.qualifiers.contains(file.neighbour(token, -2).text)
            : spellings.unqualified && file[token].text.find('_', 1) != std::string_view::npos;
    if (advice && isMember)
      proposals.push_back(report(
          "cooperative-groups", view.locate(token), Severity::error,
          fmt::format("'{}::{}' has no equivalent on AMD GPUs", space, file[token].text), advice));
  }
}

} // namespace hipwright

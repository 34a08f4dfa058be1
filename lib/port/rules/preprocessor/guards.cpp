// Makes each #if chain that tests a guard macro take its chosen branch on AMD, and says which.
#include "port/rules/preprocessor/guards.h"

#include "port/rules/preprocessor/guard_chain.h"
#include "port/rules/warps/warps.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace hipwright {
namespace {

std::function<bool()> remembered(std::function<bool()> ask) {
  return [ask = std::move(ask), answer = std::optional<bool>()]() mutable {
    if (!answer)
      answer = ask();
    return *answer;
  };
}

std::string describe(const GuardChain& chain, const Pretence& choice) {
  const bool byArchitecture = choice.release == usualPretence.release &&
                              (choice != usualPretence || chain.tests(GuardKind::architecture));
  const std::string like = byArchitecture ? fmt::format("sm_{}", choice.architecture / 10)
                                          : "CUDA " + choice.release.text();
  if (const std::optional<unsigned> line = chain.lineOfBranch(choice))
    return fmt::format("on AMD this takes the branch at line {}, as it does for {}", *line, like);
  return fmt::format("on AMD this code is left out, as it is for {}", like);
}

void explain(const GuardChain& chain, const Pretence& choice, const std::function<bool()>& hostAsks,
             Proposal& proposal) {
  proposal.message = describe(chain, choice);
  proposal.severity = Severity::warning;
  if (chain.emptiesKernel(choice) && !hostAsks()) {
    proposal.advice = "The kernel then does nothing. If it is launched, give it a branch under "
                      "#ifdef __HIP_PLATFORM_AMD__.";
  } else if (choice.architecture != usualPretence.architecture && hostAsks()) {
    proposal.advice = "The host is told compute capability 8.0, which takes another branch. "
                      "Check that what it decides by that suits this branch.";
  } else if (choice.release != usualPretence.release ||
             choice.architecture < oldestCurrentArchitecture) {
    proposal.advice = "The newest branch needs what HIP lacks. Check that this one computes the "
                      "same.";
  } else {
    proposal.severity = chain.asksForExactRelease() ? Severity::warning : Severity::note;
    proposal.advice = "To choose another branch, test __HIP_PLATFORM_AMD__ here.";
  }
}

void portChains(const TreeView& tree, FileView& view, Proposals& proposals) {
  // The port must not depend on unrelated files, which a check of one file does not read.
  const auto hostAsksNearby = remembered([&] {
    return std::ranges::any_of(relatedFiles(tree, view), [&](FileId file) {
      return readsComputeCapability(tree.files[file]);
    });
  });
  const auto hostAsks =
      remembered([&] { return std::ranges::any_of(tree.files, readsComputeCapability); });
  std::vector<std::pair<GuardChain, Pretence>> chains;
  // Inner chains come first: what they leave off is no obstacle to the branch around them.
  for (const Chain& lexed : llvm::reverse(view.lexed.chains())) {
    GuardChain chain(tree, view, lexed);
    if (chain.guards().empty() || testsForHip(view.lexed, lexed))
      continue;
    const Pretence choice = chain.choose(hostAsksNearby);
    chain.markUntaken(choice);
    chains.emplace_back(std::move(chain), choice);
  }

  // One chain may declare what another with the same threshold uses.
  std::map<std::string, Pretence> byThreshold;
  for (const auto& [chain, choice] : chains)
    if (choice != usualPretence && choice.architecture <= usualPretence.architecture)
      for (const std::string& threshold : chain.thresholds())
        byThreshold.emplace(threshold, choice);
  for (auto& [chain, choice] : chains)
    for (const std::string& threshold : chain.thresholds())
      if (const auto other = byThreshold.find(threshold);
          other != byThreshold.end() && choice == usualPretence && chain.works(other->second))
        chain.markUntaken(choice = other->second);

  for (const auto& [chain, choice] : chains) {
    Proposal proposal{"guard-choice", view.locate(chain.guards().front())};
    if (std::optional<Fix> fix = qualifyBothPasses(tree, view, chain, choice, proposals))
      proposal.fix = std::move(*fix);
    else
      proposal.fix = chain.rewrite(choice);
    if (chain.weighsNumbers())
      explain(chain, choice, hostAsks, proposal);
    proposals.push_back(std::move(proposal));
  }
}

/// Its name in versions.h, if it has one.
std::optional<std::string> standInFor(llvm::StringRef macro) {
  const std::string name = fmt::format("HIPWRIGHT_{}", macro.trim('_').str());
  return llvm::StringRef(supportText("versions.h")).contains(name + " ") ? std::optional(name)
                                                                         : std::nullopt;
}

/// nvcc's own macros are in no header, and so in no row of the table.
void portUsesOutsideConditions(const TreeView& tree, FileView& view, Proposals& proposals) {
  std::set<size_t> ported;
  for (size_t token = 0; token < view.lexed.tokens().size(); ++token) {
    const Token& name = view.lexed[token];
    if (!name.isIdentifier() || !isGuardMacro(name.text))
      continue;
    const Directive* directive = view.lexed.directiveOf(token);
    const Mapping* row = tree.table.find(name.text);
    // A definition of the macro, as for an editor's parser, is no use of it.
    if ((directive && (directive->keyword != "define" || token == directive->operands().begin)) ||
        (row && (row->isUsers || view.namesIn({token, token + 1}).empty())))
      continue;
    const std::optional<std::string> standIn = standInFor(name.text);
    if (standIn && isCodeToken(view.lexed, token)) {
      // The host is told the same compute capability, so there is nothing to check.
      const bool isArchitecture = name.text.find("_ARCH") != std::string_view::npos;
      proposals.push_back({"guard-macro",
                           view.locate(token),
                           {replacement(name.offset, name.end, *standIn)},
                           "versions.h",
                           isArchitecture ? Severity::note : Severity::warning,
                           fmt::format("HIP does not define '{}', so on AMD this reads {}",
                                       name.text, *usualPretence.valueOf(name.text, true).value),
                           "Check that what it prints or decides suits AMD."});
      ported.insert(token);
    } else if (!row) {
      proposals.push_back(report(
          "guard-macro", view.locate(token), Severity::error,
          fmt::format("HIP does not define '{}', and here it is used outside an #if", name.text),
          "Test it directly in an #if, or give AMD a value under #ifdef __HIP_PLATFORM_AMD__."));
    }
  }
  takeNames(view, ported);
}

} // namespace

bool isGuardMacro(std::string_view name) {
  return guardKind(name).has_value();
}

void portGuards(const TreeView& tree, FileView& view, Proposals& proposals) {
  markLibraryBranches(tree, view);
  portChains(tree, view, proposals);
  qualifyUnderOwnMacros(tree, view, proposals);
  portUsesOutsideConditions(tree, view, proposals);
}

} // namespace hipwright

#include "port/rules/preprocessor/guard_chain.h"

#include "port/rules/names/rename.h"
#include "port/rules/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

/// What to try, in order, when the usual branch will not do.
const std::vector<Pretence>& fallbacks() {
  static const std::vector<Pretence> all = [] {
    std::vector<Pretence> choices;
    for (const int architecture :
         {750, 860, 890, 900, 1000, 1200, 700, 610, 600, 530, 500, 350, 300, 200})
      choices.push_back({usualPretence.release, architecture});
    // CUDA 13 comes last: HIP follows the interface of CUDA 12.
    for (const Version release : std::initializer_list<Version>{
             {12, 0}, {11, 8}, {11, 2}, {11, 0}, {10, 2}, {10, 0}, {9, 0}, {8, 0}, {13, 0}})
      choices.push_back({release, usualPretence.architecture});
    return choices;
  }();
  return all;
}

/// Whether the code only says that this GPU is too old.
bool givesUp(const LexedFile& file, TokenRange body) {
  for (size_t at = body.begin; at < body.end; ++at) {
    const Token& argument = file[at + 2];
    if (file[at].is("__trap") || file[at].text.starts_with("\"trap") ||
        (file[at].text.ends_with("assert") && file[at + 1].is("(") &&
         (argument.is("0") || argument.is("false"))))
      return true;
    if (file[at].is("if") || file[at].is("=") || file[at].is("{"))
      break;
  }
  return false;
}

/// Whether the statement that starts here has no effect of its own.
bool onlyPrepares(const LexedFile& file, size_t first, size_t semicolon) {
  size_t second = first + 1;
  while (file[second].is("*") || file[second].is("&"))
    ++second;
  return file[semicolon - 1].is("return") ||
         (file[first].isIdentifier() && file[second].isIdentifier());
}

} // namespace

GuardChain::GuardChain(const TreeView& tree, FileView& view, const Chain& chain)
    : tree_(tree), view_(view), file_(view.lexed), chain_(chain) {
  for (const size_t branch : chain.branches)
    for (size_t at = conditionOf(branch).operands().begin; at < conditionOf(branch).tokens.end;
         ++at)
      if (isLive(file_[at].text))
        guards_.push_back(at);
  weighsNumbers_ = !guards_.empty() && std::ranges::any_of(fallbacks(), [&](const Pretence& other) {
    return taken(other) != taken(usualPretence);
  });
}

const Directive& GuardChain::conditionOf(size_t branch) const {
  return file_.directives()[file_.branches()[branch].directive];
}

/// CUDA_VERSION is undefined in the original too unless something includes cuda.h.
bool GuardChain::isLive(std::string_view name) const {
  const std::optional<GuardKind> kind = guardKind(name);
  if (kind != GuardKind::toolkit)
    return kind.has_value();
  const Mapping* row = tree_.table.find(name);
  return !view_.userGlobals.contains(name) &&
         (!row || view_.visibleHeaders->contains(row->header) || view_.facts.missedHeader ||
          view_.file.language == Language::header);
}

bool GuardChain::tests(GuardKind kind) const {
  return std::ranges::any_of(guards_,
                             [&](size_t token) { return guardKind(file_[token].text) == kind; });
}

bool GuardChain::asksForExactRelease() const {
  return std::ranges::any_of(guards_, [&](size_t token) {
    return guardKind(file_[token].text) != GuardKind::architecture &&
           (file_[token + 1].is("==") || file_[token - 1].is("=="));
  });
}

std::vector<std::string> GuardChain::thresholds() const {
  std::vector<std::string> found;
  for (const size_t token : guards_)
    if (const Token& number = file_.neighbour(token, 2); number.kind == TokenKind::number)
      found.push_back(fmt::format("{} {}", file_[token].text, number.text));
  return found;
}

std::vector<bool> GuardChain::taken(const Pretence& pretence, bool device) const {
  return reachableBranches(file_, chain_, [&](std::string_view name) {
    return isLive(name) ? pretence.valueOf(name, device) : MacroState();
  });
}

std::optional<unsigned> GuardChain::lineOfBranch(const Pretence& pretence) const {
  const std::vector<bool> branches = taken(pretence);
  const auto first = std::ranges::find(branches, true);
  if (first == branches.end())
    return std::nullopt;
  const Directive& chosen = conditionOf(chain_.branches[first - branches.begin()]);
  return file_.source().lineNumber(file_[chosen.tokens.begin].offset);
}

bool GuardChain::anyTaken(const Pretence& pretence,
                          const std::function<bool(size_t)>& holds) const {
  const std::vector<bool> branches = taken(pretence);
  for (size_t index = 0; index < branches.size(); ++index)
    if (branches[index] && holds(chain_.branches[index]))
      return true;
  return false;
}

bool GuardChain::canPort(TokenRange range) const {
  const std::span<const Include> includes = file_.includes();
  for (size_t index = 0; index < includes.size(); ++index) {
    const Mapping* header = tree_.project.includes[view_.file.id][index].toolkitHeader;
    if (header && !isPortable(*header) &&
        range.contains(file_.directives()[includes[index].directive].tokens.begin))
      return false;
  }
  const auto portable = [&](const CudaName& name) {
    return isPortable(*name.row) || isSuppliedMember(file_, name) || isGuardMacro(name.row->cuda) ||
           isCaseLabel(file_, name);
  };
  return std::ranges::all_of(view_.namesIn(range), portable) && !holdsUnportedPtx(view_, range);
}

bool GuardChain::isUsable(const Pretence& pretence) const {
  const auto isPortable = [&](size_t branch) {
    const TokenRange body = file_.branches()[branch].body;
    const Directive* first = file_.directiveOf(body.begin);
    size_t start = body.begin;
    for (size_t at = body.begin; at < body.end; ++at) {
      const int inner = file_[at].branch;
      if (inner == static_cast<int>(branch) || view_.audiences[inner] == Audience::everyone)
        continue;
      if (!canPort({start, at}))
        return false;
      start = file_.branches()[inner].body.end;
      at = start - 1;
    }
    return canPort({start, body.end}) && !(first && first->keyword == "error");
  };
  return !anyTaken(pretence, [&](size_t branch) {
    const auto [known, isNew] = portableBranches_.try_emplace(branch);
    if (isNew)
      known->second = isPortable(branch);
    return !known->second;
  });
}

bool GuardChain::holdsCode(const Pretence& pretence) const {
  return anyTaken(pretence, [&](size_t branch) {
    const TokenRange body = file_.branches()[branch].body;
    return !body.empty() && !givesUp(file_, body);
  });
}

/// But for declarations and early returns ahead of it.
bool GuardChain::isAllOfKernel() const {
  const Directive* closing = file_.directiveOf(file_.branches()[chain_.branches.back()].body.end);
  if (!closing || !file_[closing->tokens.end].is("}"))
    return false;
  const auto endsStatement = [&](size_t token) {
    return file_[token].text.empty() || file_[token].is(";") || file_[token].is("{") ||
           file_[token].is("}");
  };
  size_t last = conditionOf(chain_.branches.front()).tokens.begin - 1;
  while (file_[last].is(";")) {
    size_t first = last;
    while (!endsStatement(first - 1))
      --first;
    if (!onlyPrepares(file_, first, last))
      return false;
    last = first - 1;
  }
  if (!file_[last].is("{"))
    return false;
  while (!endsStatement(--last))
    if (file_[last].is("__global__"))
      return true;
  return false;
}

bool GuardChain::emptiesKernel(const Pretence& pretence) const {
  return !holdsCode(pretence) && isAllOfKernel();
}

bool GuardChain::works(const Pretence& pretence) const {
  const auto fails = [&](size_t branch) { return givesUp(file_, file_.branches()[branch].body); };
  return isUsable(pretence) && !emptiesKernel(pretence) && !anyTaken(pretence, fails);
}

Pretence GuardChain::choose(const std::function<bool()>& hostAsks) const {
  if (!weighsNumbers_)
    return usualPretence;
  if (works(usualPretence)) {
    for (const Pretence& newer : fallbacks())
      if (newer.architecture > usualPretence.architecture && !holdsCode(usualPretence) &&
          holdsCode(newer) && works(newer) && !hostAsks())
        return newer;
    return usualPretence;
  }
  for (const Pretence& other : fallbacks()) {
    // Code that every toolkit and GPU in use compiles is reported, and not left out.
    const bool isInUse =
        other.architecture >= oldestCurrentArchitecture && other.release >= Version{11, 8};
    if (works(other) && (holdsCode(other) || (isInUse && !isUsable(usualPretence))))
      return other;
  }
  return usualPretence;
}

void GuardChain::markUntaken(const Pretence& choice) const {
  if (!weighsNumbers_)
    return;
  const std::vector<bool> onHost = taken(choice, false);
  const std::vector<bool> onDevice = taken(choice, true);
  // A host compiler sees none of nvcc's macros, and may take a branch that neither pass does.
  const std::vector<bool> byHostCompiler =
      reachableBranches(file_, chain_, [&](std::string_view name) {
        if (!isLive(name))
          return MacroState();
        return guardKind(name) == GuardKind::toolkit ? choice.valueOf(name, false)
                                                     : MacroState::undefined();
      });
  for (size_t index = 0; index < onHost.size(); ++index)
    view_.audiences[chain_.branches[index]] =
        onHost[index] || onDevice[index] || (view_.inHostUnit && byHostCompiler[index])
            ? Audience::everyone
            : Audience::nvidiaAfterPort;
}

Fix GuardChain::rewrite(const Pretence& choice) const {
  Fix fix;
  const auto live = [&](std::string_view name) { return isLive(name); };
  for (const size_t branch : chain_.branches)
    for (Edit& edit : rewriteCondition(file_, conditionOf(branch), choice, live))
      fix.push_back(std::move(edit));
  return fix;
}

} // namespace hipwright

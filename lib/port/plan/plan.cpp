#include "port/plan/plan.h"

#include "core/system/parallel.h"
#include "core/text/excerpt.h"
#include "port/compat/compat_edits.h"
#include "port/plan/optional_libraries.h"
#include "port/rules/passes.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/ArrayRef.h>

#include <algorithm>
#include <malloc.h>
#include <utility>

namespace hipwright {
namespace {

/// An edit of the text between two tokens must not take the author's comments with it.
Fix keepingComments(const LexedFile& file, Fix fix) {
  const auto holds = [&](std::string_view text) {
    return std::ranges::any_of(
        fix, [&](const Edit& edit) { return edit.text.find(text) != std::string::npos; });
  };
  for (Edit& edit : fix) {
    std::string kept;
    for (auto comment =
             std::ranges::lower_bound(file.comments(), edit.offset, {}, &ByteRange::begin);
         comment != file.comments().end() && comment->end <= edit.end(); ++comment)
      if (const std::string_view text = file.source().slice(comment->begin, comment->end);
          !holds(text))
        kept.append(text).append(text.starts_with("//") ? file.source().newline() : "");
    edit.text += kept;
  }
  return fix;
}

class Merger {
public:
  Merger(const TreeView& tree, const PlanOptions& options)
      : tree_(tree), options_(options), edits_(tree.files.size()), made_(tree.files.size()) {
    plan_.files.resize(tree.files.size());
    support_.resize(tree.files.size());
  }

  /// Earlier proposals win the bytes that they edit.
  void merge(Proposals offered) {
    Proposals proposals;
    for (Proposal& proposal : offered)
      if (!options_.screen || options_.screen(proposal))
        proposals.push_back(std::move(proposal));
    const auto site = [](const Proposal& proposal) {
      return std::tie(proposal.at, proposal.rule, proposal.length);
    };
    std::ranges::sort(proposals, [&](const Proposal& a, const Proposal& b) {
      return site(a) != site(b) ? site(a) < site(b) : a < b;
    });
    proposals.erase(std::unique(proposals.begin(), proposals.end()), proposals.end());
    for (auto first = proposals.begin(); first != proposals.end();) {
      const auto last = std::find_if(first, proposals.end(), [&](const Proposal& other) {
        return site(other) != site(*first);
      });
      mergeSite({first, last});
      first = last;
    }
  }

  /// Touches that file's plan alone.
  void noteNames(const FileView& view) {
    for (const CudaName& name : view.names)
      plan_.files[view.file.id].names[view.lexed[name.token].offset] = name.row;
  }

  const std::vector<std::set<std::string>>& support() const { return support_; }

  Plan finish() {
    for (const FileView& view : tree_.files) {
      plan_.files[view.file.id].edits = std::exchange(edits_[view.file.id], {}).edits();
      plan_.files[view.file.id].support = support_[view.file.id];
      const auto includesThem = [&](size_t unit) {
        return !options_.compiledAtRunTime.contains(tree_.project.units[unit].file);
      };
      if (!options_.compiledAtRunTime.contains(view.file.id) ||
          std::ranges::any_of(tree_.project.unitsReaching[view.file.id], includesThem))
        for (const std::string& header : support_[view.file.id])
          addWithDependencies(header, plan_.supportHeaders);
    }
    if (options_.isCompat)
      compat::keepCudaNames(tree_, options_, std::move(made_), plan_);
    return std::move(plan_);
  }

private:
  /// What one rule wants at one place, from each use of that text.
  void mergeSite(std::span<const Proposal> uses) {
    const Proposal& first = uses.front();
    const FileView& view = tree_.files[first.at.file];
    const Audience audience = audienceOf(view, first.at.offset);
    if (!view.file.ported || audience == Audience::oneVendor)
      return;
    const auto tell = [&](const Proposal& proposal) {
      if (!proposal.message.empty() && audience == Audience::everyone)
        plan_.files[view.file.id].findings.push_back(
            findingFor(view, softenedIfOptional(tree_, proposal)));
    };

    if (std::ranges::any_of(uses, [&](const Proposal& use) { return use.fix != first.fix; }))
      return tell(report(
          "conflicting-uses", first.at, std::ranges::max(uses, {}, &Proposal::severity).severity,
          "the uses of this macro, template or header need different " + first.rule +
              " rewrites, so it was left as it is",
          fmt::format("One of them needs{}. Give that one its own text, and port again.",
                      outcomeOf(view, std::ranges::max(uses, {}, &Proposal::fix).fix))));
    Fix fix = keepingComments(view.lexed, first.fix);
    if (!edits_[view.file.id].add(fix))
      return tell(report("conflicting-uses", first.at, Severity::error,
                         "the " + first.rule + " rewrite overlaps another, so it was not made",
                         fmt::format("It needs{}. Porting the result once more makes it.",
                                     outcomeOf(view, first.fix))));
    if (options_.isCompat)
      made_[view.file.id].emplace_back(first).fix = std::move(fix);
    if (options_.keepsRewrites && audience == Audience::everyone &&
        (!first.fix.empty() || !first.support.empty()))
      plan_.files[view.file.id].rewrites.push_back(first);
    for (const Proposal& use : uses) {
      if (!use.support.empty())
        support_[view.file.id].insert(use.support);
      tell(use);
    }
  }

  /// The text that a fix would leave, if that is short enough to show.
  static std::string outcomeOf(const FileView& view, Fix fix) {
    std::ranges::sort(fix);
    const unsigned begin = fix.front().offset;
    for (Edit& edit : fix)
      edit.offset -= begin;
    const std::string text =
        applyEdits(view.lexed.source().slice(begin, begin + fix.back().end()), fix);
    return text.size() > 120 || text.find('\n') != std::string::npos || text.empty()
               ? " an edit here"
               : " `" + text + "`";
  }

  static Audience audienceOf(const FileView& view, unsigned offset) {
    const auto tokens = view.lexed.tokens();
    const auto after = std::ranges::upper_bound(tokens, offset, {}, &Token::offset);
    return after == tokens.begin() ? Audience::everyone
                                   : view.audienceAt(after - tokens.begin() - 1);
  }

  static Finding findingFor(const FileView& view, const Proposal& proposal) {
    return placedAt({proposal.rule, proposal.severity, "", 0, 0, proposal.message, proposal.advice},
                    view.lexed.source(), proposal.at.offset);
  }

  const TreeView& tree_;
  const PlanOptions& options_;
  std::vector<EditSet> edits_;
  std::vector<std::vector<Proposal>> made_;
  std::vector<std::set<std::string>> support_;
  Plan plan_;
};

/// Runs for several files at once.
Proposals applyTokenRules(const TreeView& tree, FileView& view, Merger& merger) {
  Proposals proposals;
  markVendorBranches(view, proposals);
  resolveNames(tree, view, proposals);
  merger.noteNames(view);
  runTokenPasses(tree, view, proposals);
  return proposals;
}

} // namespace

Plan planPort(const Project& project, const MappingTable& table, std::vector<ParsedFacts> parses,
              const PlanOptions& options) {
  TreeView tree = viewTree(project, table, std::move(parses));
  tree.warps = options.warps;
  // The parses' facts are freed in small pieces, which other threads cannot reuse.
  malloc_trim(0);
  Merger merger(tree, options);
  std::vector<FileView*> compiled;
  for (FileView& view : tree.files)
    if (view.inCudaUnit || view.inHostUnit)
      compiled.push_back(&view);
  // A proposal is several times as large as its edit, so only a batch of files has them at once.
  constexpr size_t batchSize = 512;
  for (llvm::ArrayRef<FileView*> rest = compiled; !rest.empty();) {
    const llvm::ArrayRef<FileView*> batch = rest.take_front(batchSize);
    rest = rest.drop_front(batch.size());
    std::vector<Proposals> proposals(batch.size());
    inParallel(batch.size(), options.jobs, [&](size_t index) {
      proposals[index] = applyTokenRules(tree, *batch[index], merger);
    });
    for (size_t index = 0; index < batch.size(); ++index) {
      merger.merge(std::move(proposals[index]));
      merger.merge(batch[index]->facts.proposals);
    }
  }

  runTreePasses(tree, [&](Proposals proposed) { merger.merge(std::move(proposed)); });
  // These go last, since they follow from the support headers that all the others need.
  Proposals includes;
  portIncludes(
      tree,
      {merger.support(), options.supportFolder, options.pasteSupport, options.compiledAtRunTime},
      includes);
  merger.merge(std::move(includes));
  return merger.finish();
}

} // namespace hipwright

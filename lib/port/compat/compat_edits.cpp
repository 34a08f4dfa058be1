#include "port/compat/compat_edits.h"

#include "port/rules/includes/implicit_includes.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hipwright::compat {
namespace {

using llvm::StringRef;

/// A macro holds for all of a unit, so it must not take a word such as `cub`, or a name that a
/// support header defines.
bool suitsMacro(std::string_view name) {
  const bool isVendors = llvm::any_of(std::array{"cu", "CU", "nv", "NV", "__nv", "__NV"},
                                      [&](const char* start) { return name.starts_with(start); });
  return isVendors && name.size() > strlen("cuda") && !suppliedNames().contains(name);
}

class Styler {
public:
  Styler(const TreeView& tree, const PlanOptions& options, std::vector<std::vector<Proposal>> made,
         CompatPlan& plan)
      : tree_(tree), options_(options), made_(std::move(made)), plan_(plan),
        usesLegacyBlas_(llvm::any_of(tree.files, std::mem_fn(&FileView::seesLegacyBlas))),
        kept_(tree.files.size()) {
    llvm::StringMap<size_t> namesIn;
    for (const Mapping& row : tree.table.rows())
      ++namesIn[row.header];
    // Of CUDA's headers for one of HIP's, the runtime's wins, and then the one that declares most.
    const auto fitOf = [&](const Mapping& row) {
      return std::pair(row.cuda.starts_with("cuda_runtime"), namesIn.lookup(row.cuda));
    };
    for (const Mapping& row : tree.table.rows())
      if (row.kind == NameKind::header && !row.hip.empty() && row.hip != row.cuda &&
          !findSupplied(row)) {
        const Mapping*& best = cudaHeaders_[row.hip];
        best = !best || fitOf(row) > fitOf(*best) ? &row : best;
      }
    chooseMacros();
    findOtherUses();
  }

  std::vector<Edit> editsOf(const FileView& view) {
    const FileId id = view.file.id;
    EditSet edits;
    for (const Proposal& proposal : made_[id])
      edits.add(options_.compiledAtRunTime.contains(id) ? proposal.fix : restyled(view, proposal));
    std::string lines;
    const bool isUnit = llvm::any_of(tree_.project.unitsReaching[id], [&](size_t unit) {
      return tree_.project.units[unit].file == id;
    });
    for (const std::string_view name : isUnit ? kept_[id] : std::set<std::string_view>())
      if (const std::string line = fmt::format("#define {}{}", keepingPrefix, name);
          !StringRef(view.lexed.source().text()).contains(line))
        lines += line + '\n';
    if (isUnit && hasOnlyHipsHeader(view))
      lines +=
          fmt::format("#include \"{}\"\n", (options_.supportFolder / headerName)
                                               .lexically_relative(view.file.path.parent_path())
                                               .string());
    if (!lines.empty())
      edits.add({insertionAtTop(view.lexed, lines, -3)});
    return edits.edits();
  }

private:
  /// A unit that includes HIP's runtime by itself gains no forwarder, and still needs the macros.
  bool hasOnlyHipsHeader(const FileView& root) const {
    bool includesHip = false, usesMacros = false;
    for (const size_t unit : tree_.project.unitsReaching[root.file.id])
      for (const FileId file : tree_.project.units[unit].reached) {
        const FileView& view = tree_.files[file];
        includesHip |=
            view.file.ported && llvm::any_of(view.lexed.includes(), [](const Include& include) {
              return include.name.starts_with("hip/");
            });
        usesMacros |= llvm::any_of(made_[file], [&](const Proposal& proposal) {
          return !renamedBy(view, proposal).empty();
        });
      }
    return includesHip && usesMacros &&
           llvm::none_of(root.lexed.includes(), [&](const Include& include) {
             return include.name.ends_with(
                 (options_.supportFolder.filename() / headerName).native());
           });
  }

  /// The CUDA name that the proposal replaces with another and no more. Empty for any other.
  std::string_view renamedBy(const FileView& view, const Proposal& proposal) const {
    const std::optional<size_t> token = view.lexed.tokenAt(proposal.at.offset);
    if (proposal.rule != "rename" || proposal.fix.size() != 1 || !token ||
        !proposal.support.empty() || options_.compiledAtRunTime.contains(view.file.id))
      return {};
    const Token& name = view.lexed[*token];
    const Edit& edit = proposal.fix.front();
    if (edit.offset != name.offset || edit.end() != name.end || edit.text.empty() ||
        !suitsMacro(name.text) || (usesLegacyBlas_ && hasLegacyForm(name.text)))
      return {};
    // A macro for it would make the test true.
    const Token& before = view.lexed[*token - (view.lexed[*token - 1].is("(") ? 2 : 1)];
    if (before.is("ifdef") || before.is("ifndef") || before.is("defined"))
      return {};
    // Such a call takes HIP's arguments on NVIDIA too.
    const unsigned end =
        view.lexed[*token + 1].is("(")
            ? view.lexed[closingBracket(view.lexed, *token + 1).value_or(*token)].end
            : name.end;
    const auto adapted = adapters_[view.file.id].lower_bound(name.offset);
    return adapted != adapters_[view.file.id].end() && *adapted < end ? "" : name.text;
  }

  void chooseMacros() {
    for (const std::vector<Proposal>& proposals : made_) {
      std::set<unsigned>& offsets = adapters_.emplace_back();
      for (const Proposal& proposal : proposals)
        if (proposal.rule == "argument-adapter")
          for (const Edit& edit : proposal.fix)
            offsets.insert(edit.offset);
    }
    std::map<std::string_view, std::map<std::string, size_t>> uses;
    for (const FileView& view : tree_.files)
      for (const Proposal& proposal : made_[view.file.id])
        if (const std::string_view name = renamedBy(view, proposal); !name.empty())
          ++uses[name][proposal.fix.front().text];
    for (const auto& [name, counts] : uses)
      plan_.macros.emplace(name, std::ranges::max_element(counts, {}, [](const auto& count) {
                                   return count.second;
                                 })->first);
  }

  /// Where the port leaves such a name, as it does the user's own, the unit has no macro for it.
  void findOtherUses() {
    std::vector<std::set<std::string_view>> left(tree_.files.size());
    for (const FileView& view : tree_.files) {
      std::map<unsigned, unsigned> replaced;
      for (const Proposal& proposal : made_[view.file.id])
        for (const Edit& edit : proposal.fix)
          if (edit.length > 0)
            replaced[edit.offset] = edit.end();
      for (const Token& token : view.file.ported ? view.lexed.tokens() : std::span<const Token>()) {
        if (!token.isIdentifier() || !plan_.macros.contains(token.text))
          continue;
        const Directive* directive =
            token.directive < 0 ? nullptr : &view.lexed.directives()[token.directive];
        const auto after = replaced.upper_bound(token.offset);
        if ((after == replaced.begin() || std::prev(after)->second < token.end) &&
            !(directive && directive->keyword == "include"))
          left[view.file.id].insert(token.text);
      }
    }
    // A header that spells HIP's name for one unit must be followed by all that share it.
    for (const Unit& unit : tree_.project.units) {
      std::set<std::string_view> names;
      for (const FileId file : unit.reached)
        names.insert(left[file].begin(), left[file].end());
      for (const FileId file : unit.reached)
        kept_[file].insert(names.begin(), names.end());
      plan_.sometimesKept.insert(names.begin(), names.end());
    }
  }

  std::string forwarderOf(const Mapping& header, const FileView& view) {
    plan_.headers.insert(&header);
    return fmt::format("\"{}\"", (options_.supportFolder / folderName / header.cuda)
                                     .lexically_relative(view.file.path.parent_path())
                                     .string());
  }

  /// Added includes of HIP's headers become those of their forwarders.
  Edit forwarded(Edit edit, const FileView& view, bool onlyIncludes) {
    std::string text;
    const std::string_view newline = view.lexed.source().newline();
    for (StringRef rest = edit.text; !rest.empty();) {
      const StringRef line =
          rest.take_front(std::min(rest.find(newline), rest.size()) + newline.size());
      rest = rest.drop_front(line.size());
      const auto header = line.starts_with("#include <")
                              ? cudaHeaders_.find(line.split('<').second.split('>').first)
                              : cudaHeaders_.end();
      if (header != cudaHeaders_.end())
        text += fmt::format("#include {}{}", forwarderOf(*header->second, view),
                            line.split('>').second.str());
      else if (!onlyIncludes || isBlank(line) || line.starts_with("#include"))
        text += line;
    }
    edit.text = std::move(text);
    return edit;
  }

  Fix restyledInclude(const FileView& view, const Proposal& proposal) {
    const std::span<const Include> includes = view.lexed.includes();
    const auto include = llvm::find_if(
        includes, [&](const Include& one) { return one.nameBytes.begin == proposal.at.offset; });
    const Mapping* row =
        include == includes.end()
            ? nullptr
            : tree_.project.includes[view.file.id][include - includes.begin()].toolkitHeader;
    if (!row || proposal.fix.empty())
      return proposal.fix;
    Fix fix = {findSupplied(*row)
                   ? proposal.fix.front()
                   : replacement(include->nameBytes.begin - 1, include->nameBytes.end + 1,
                                 forwarderOf(*row, view))};
    // The forwarder defines what its header needs.
    for (const Edit& added : llvm::drop_begin(proposal.fix))
      if (Edit edit = forwarded(added, view, true); !isBlank(edit.text))
        fix.push_back(std::move(edit));
    return fix;
  }

  Fix restyled(const FileView& view, const Proposal& proposal) {
    // The header takes the mark from HIP's status, and HIP_SYMBOL gives just its argument.
    if (proposal.rule == "ignored-status" || proposal.rule == "symbol-argument")
      return {};
    if (const std::string_view name = renamedBy(view, proposal);
        !name.empty() && !kept_[view.file.id].contains(name) &&
        plan_.macros.find(name)->second == proposal.fix.front().text)
      return {};
    if (proposal.rule == "include")
      return restyledInclude(view, proposal);
    Fix fix = proposal.fix;
    for (Edit& edit : fix)
      if (StringRef(edit.text).contains("#include <"))
        edit = forwarded(edit, view, false);
    return fix;
  }

  const TreeView& tree_;
  const PlanOptions& options_;
  std::vector<std::vector<Proposal>> made_;
  CompatPlan& plan_;
  bool usesLegacyBlas_;
  std::vector<std::set<unsigned>> adapters_;
  std::vector<std::set<std::string_view>> kept_; ///< By file, the names that it renames itself.
  std::map<std::string_view, const Mapping*> cudaHeaders_; ///< By HIP's.
};

} // namespace

void keepCudaNames(const TreeView& tree, const PlanOptions& options,
                   std::vector<std::vector<Proposal>> made, Plan& plan) {
  Styler styler(tree, options, std::move(made), plan.compat.emplace());
  for (const FileView& view : tree.files)
    if (view.file.ported)
      plan.files[view.file.id].edits = styler.editsOf(view);
}

} // namespace hipwright::compat

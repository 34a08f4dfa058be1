#include "port/strings/string_port.h"

#include "port/parse/analysis.h"
#include "port/review/suppressions.h"
#include "port/rules/includes/implicit_includes.h"
#include "port/strings/literal_edits.h"
#include "port/support/carried_support.h"

#include <fmt/core.h>
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::strings {
namespace {

using builds::BuildFile;
constexpr const char* rule = "unported-kernel";

/// For a type that the program chooses. A rewrite seldom spells these for any other reason.
constexpr std::array triedTypes = {"float", "long long"};

bool spellsTriedType(const Edit& edit, const Text& text) {
  const std::string replaced = spelled(text).substr(edit.offset, edit.length);
  return llvm::any_of(triedTypes, [&](const char* type) {
    const std::string asArgument = fmt::format("<{}>", type), asCast = fmt::format("({})", type);
    return (builds::contains(edit.text, asArgument) || builds::contains(edit.text, asCast)) &&
           !builds::contains(replaced, type);
  });
}

/// Ahead of whatever else is inserted there.
Edit firstInsertion(unsigned offset, std::string text) {
  return lineInsertion(offset, std::move(text), -100);
}

/// A second port must not take the support code of the first for the kernel's own.
void dropCarriedSupport(Text& text) {
  const std::vector<ByteRange> blocks = findCarriedSupport(spelled(text));
  for (const ByteRange block : llvm::reverse(blocks))
    text.erase(text.begin() + block.begin, text.begin() + block.end);
}

Finding lackingHeader(const std::string& header) {
  return {rule,
          Severity::error,
          "",
          0,
          0,
          fmt::format("this kernel's port needs <{}>, which hipRTC does not have", header),
          "Compile it with hipcc, as CuPy's backend=\"nvcc\" does, or ahead of time."};
}

bool isCompiledAlone(const SourceFile& source) {
  return source.language == Language::cuda ||
         std::ranges::count(source.lexed.tokens(), "__global__", &Token::text) > 0;
}

void addNeedsOf(const SourceFile& source, const FilePlan& plan, CarriedNeeds& needs) {
  needs.headers.insert(plan.support.begin(), plan.support.end());
  needs.addCode(applyEdits(source.lexed.source().text(), plan.edits));
}

class StringPorter {
public:
  StringPorter(const StringPortOrder& order, FoundKernels& found)
      : order_(order), tree_(order.tree) {
    tree_.focus.reset();
    for (KernelString& kernel : found.kernels) {
      if (order.tree.focus && !order.tree.focus->contains(tree_.root / kernel.file->relative))
        continue;
      if (prepare(kernel))
        kernels_.push_back(&kernel);
    }
  }

  void portAll() {
    if (kernels_.empty())
      return;
    project_ = load();
    std::vector<Finding> troubles;
    WorkOptions work = order_.request.work;
    work.onParsed = nullptr;
    const std::vector<ParsedFacts> parses =
        parseProject(tree_, project_, order_.table, order_.request.parse, work, troubles);
    for (const SourceFile& source : project_.sources)
      suppressions_.emplace_back(source.lexed.source(), source.lexed.comments());
    PlanOptions options = order_.options;
    options.screen = [&](Proposal& proposal) { return admits(proposal); };
    options.isCompat = false;
    options.compiledAtRunTime.clear();
    for (FileId id = 0; id < kernels_.size(); ++id)
      options.compiledAtRunTime.insert(id);
    plan_ = planPort(project_, order_.table, parses, options);

    for (const Finding& finding : troubles)
      for (FileId id = 0; id < kernels_.size(); ++id)
        if (finding.path == tree_.shown(project_.sources[id].path))
          report(id, 0, finding);
    for (FileId id = 0; id < kernels_.size(); ++id)
      editLiterals(id);
    addSupport();
  }

private:
  bool prepare(KernelString& kernel) {
    const size_t size = kernel.text.size();
    dropCarriedSupport(kernel.text);
    if (kernel.text.size() != size)
      alreadyCarrying_.insert(&kernel);
    for (const Letter& hole : fillHoles(kernel.text))
      hole.origin->literal.file->report(
          rule, Severity::warning, hole.place.begin,
          "the code that the program puts into the kernel here could not be read, and is not "
          "ported",
          "Check it for warp functions, inline PTX and CUDA's names, or write it as a string in "
          "this file.");
    if (isWhole(kernel.text))
      return true;
    kernel.file->report(rule, Severity::error, kernel.offset,
                        "this kernel is assembled from pieces that could not all be read, so it "
                        "is not ported",
                        "Join the pieces in one expression, or move the kernel to a .cu file.");
    return false;
  }

  Project load() const {
    ProjectOptions options = {.generatedFolder = order_.options.supportFolder};
    std::map<const BuildFile*, unsigned> counts;
    for (const KernelString* kernel : kernels_) {
      EmbeddedSource& source = options.embedded.emplace_back(
          EmbeddedSource{fmt::format("{}.{}.cu", (tree_.root / kernel->file->relative).string(),
                                     ++counts[kernel->file]),
                         spelled(kernel->text), std::vector<CompileFlags>(1),
                         kernel->compiler != Compiler::offline});
      if (builds::contains(source.text, anyTypeMacro))
        source.variants = {{.definitions = {fmt::format("-D{}={}", anyTypeMacro, triedTypes[0])}},
                           {.definitions = {fmt::format("-D{}={}", anyTypeMacro, triedTypes[1])}}};
    }
    return loadProject(tree_, order_.table, options);
  }

  bool admits(Proposal& proposal) {
    const FileId id = proposal.at.file;
    if (id >= kernels_.size() || !suppressions_[id].admits(proposal))
      return false;
    const Text& text = kernels_[id]->text;
    // The tree's own headers are ported with the tree.
    if (proposal.rule == "outside-header")
      return llvm::none_of(project_.sources, [&](const SourceFile& header) {
        return isPortedWithTree(header) &&
               builds::contains(proposal.message, header.path.filename().native());
      });
    if (builds::contains(project_.sources[id].lexed.source().text(), anyTypeMacro) &&
        llvm::any_of(proposal.fix, [&](const Edit& edit) { return spellsTriedType(edit, text); }))
      proposal = {rule,
                  proposal.at,
                  {},
                  "",
                  Severity::note,
                  fmt::format("for some of the types that the program may put into this kernel, "
                              "the {} rewrite would be needed here",
                              proposal.rule),
                  fmt::format("`hipwright explain {}` says which.", proposal.rule)};
    const bool isMadeUp = proposal.at.offset < text.size() && !text[proposal.at.offset].origin;
    if (llvm::all_of(proposal.fix, [&](const Edit& edit) { return editsOfLiterals(text, edit); }))
      return !isMadeUp || proposal.message.empty();
    proposal = {rule,
                proposal.at,
                {},
                "",
                Severity::error,
                fmt::format("the {} rewrite was not made, since it would change what the program "
                            "puts into the kernel here",
                            proposal.rule),
                "Give that value a name on a line of its own, use the name here, and port again."};
    return !isMadeUp;
  }

  bool isPortedWithTree(const SourceFile& header) const {
    return !header.isEmbedded &&
           std::ranges::binary_search(tree_.entries, header.path.lexically_relative(tree_.root), {},
                                      &TreeEntry::relative);
  }

  void report(FileId id, size_t offset, const Finding& finding) {
    const KernelString& kernel = *kernels_[id];
    const Letter* letter = letterNear(kernel.text, offset);
    BuildFile& file = letter ? *letter->origin->literal.file : *kernel.file;
    const unsigned place = letter ? letter->place.begin : kernel.offset;
    if (reported_.emplace(&file, place, finding.message).second)
      file.report(finding.rule, finding.severity, place, finding.message, finding.advice);
  }

  void editLiterals(FileId id) {
    const SourceText& source = project_.sources[id].lexed.source();
    std::vector<unsigned> lineStarts = {0};
    while (lineStarts.back() < source.text().size())
      lineStarts.push_back(source.nextLineStart(lineStarts.back()));
    for (const Finding& finding : plan_.files[id].findings)
      if (!suppressions_[id].hides(finding))
        report(id, lineStarts.at(finding.line - 1) + finding.column - 1, finding);
    for (const Edit& edit : plan_.files[id].edits)
      for (const LiteralEdit& made :
           editsOfLiterals(kernels_[id]->text, edit).value_or(std::vector<LiteralEdit>()))
        if (!made.file->make(made.edit))
          report(id, edit.offset,
                 {"conflicting-uses", Severity::error, "", 0, 0,
                  "the kernels that share this string need different rewrites of it",
                  "Give each its own text, and port again."});
  }

  /// Kernels that share a literal, or may be joined, must carry the very same support code.
  llvm::EquivalenceClasses<FileId> sharersOfSupport() const {
    llvm::EquivalenceClasses<FileId> classes;
    std::map<std::pair<const BuildFile*, unsigned>, FileId> users;
    for (FileId id = 0; id < kernels_.size(); ++id) {
      const auto use = [&](const BuildFile* file, unsigned literal) {
        classes.unionSets(id, users.try_emplace({file, literal}, id).first->second);
      };
      classes.insert(id);
      const Origin* last = nullptr;
      for (const Letter& letter : kernels_[id]->text)
        if (letter.role == Letter::Role::written &&
            std::exchange(last, letter.origin) != letter.origin)
          use(last->literal.file, last->literal.content.begin);
      if (!kernels_[id]->isTraced)
        use(kernels_[id]->file, ~0U);
    }
    return classes;
  }

  void addNeeds(FileId id, CarriedNeeds& needs) const {
    addNeedsOf(project_.sources[id], plan_.files[id], needs);
    const Compiler compiler = kernels_[id]->compiler;
    needs.hasStandardLibrary &= compiler == Compiler::offline;
    needs.hasCLibrary |= compiler == Compiler::pycuda;
    for (const FileId reached : project_.units[project_.unitsReaching[id].front()].reached)
      if (const SourceFile* header = order_.project.sources.find(project_.sources[reached].path))
        addNeedsOf(*header, order_.plan.files[header->id], needs);
  }

  void addSupport() {
    const llvm::EquivalenceClasses<FileId> classes = sharersOfSupport();
    std::map<FileId, CarriedNeeds> needs;
    for (FileId id = 0; id < kernels_.size(); ++id)
      addNeeds(
          id,
          needs.try_emplace(classes.getLeaderValue(id), CarriedNeeds{.hasStandardLibrary = true})
              .first->second);
    std::map<FileId, CarriedSupport> supports;
    for (const auto& [leader, need] : needs)
      supports.emplace(leader, carriedSupport(need));
    for (FileId id = 0; id < kernels_.size(); ++id) {
      const CarriedSupport& support = supports.at(classes.getLeaderValue(id));
      if (alreadyCarrying_.contains(kernels_[id]))
        continue;
      if (!support.lacking.empty())
        report(id, 0, lackingHeader(support.lacking));
      if (!support.text.empty())
        insertSupport(*kernels_[id], support.text);
    }
  }

  static void insertSupport(const KernelString& kernel, const std::string& support) {
    if (const std::optional<SupportSlot>& slot = kernel.slot) {
      const Origin literal = {{kernel.file, Literal::Kind::python, {}, R"(r""")", R"(""")", true}};
      kernel.file->make(
          firstInsertion(slot->offset, fmt::format(R"({}r"""{}"""{})", slot->before,
                                                   encode("\n" + support, literal), slot->after)));
      return;
    }
    auto first = llvm::find_if(kernel.text, [](const Letter& letter) {
      return letter.origin && letter.origin->literal.kind != Literal::Kind::expression;
    });
    if (first == kernel.text.end())
      return;
    // What the program puts ahead of the string may not end its line.
    const bool opensWithBreak = first->value == '\n';
    const unsigned offset = opensWithBreak ? first->place.end : first->place.begin;
    const bool startsLine =
        opensWithBreak || first->origin->literal.kind == Literal::Kind::verbatim;
    first->origin->literal.file->make(
        firstInsertion(offset, encode((startsLine ? "" : "\n") + support, *first->origin)));
  }

  const StringPortOrder& order_;
  InputTree tree_;
  std::vector<KernelString*> kernels_; ///< By their files in `project_`.
  std::set<const KernelString*> alreadyCarrying_;
  Project project_;
  Plan plan_;
  std::vector<Suppressions> suppressions_;
  std::set<std::tuple<const BuildFile*, unsigned, std::string>> reported_;
};

/// A header's support code is carried by whatever includes it.
void addSupportToFiles(const StringPortOrder& order, BuildPlan& build) {
  for (const FileId id : order.options.compiledAtRunTime) {
    const SourceFile& source = order.project.sources[id];
    const std::vector<size_t>& units = order.project.unitsReaching[id];
    const auto own =
        llvm::find_if(units, [&](size_t unit) { return order.project.units[unit].file == id; });
    if (own == units.end() || !isCompiledAlone(source) ||
        !findCarriedSupport(source.lexed.source().text()).empty())
      continue;
    CarriedNeeds needs;
    for (const FileId reached : order.project.units[*own].reached)
      addNeedsOf(order.project.sources[reached], order.plan.files[reached], needs);
    const CarriedSupport support = carriedSupport(needs);
    if (!support.text.empty())
      build.sourceEdits[id].push_back(insertionAtTop(source.lexed, support.text, 1));
    if (!support.lacking.empty())
      build.findings.emplace_back(lackingHeader(support.lacking)).path =
          order.tree.shown(source.path);
  }
}

} // namespace

void reportUntraced(BuildFile& file, unsigned offset, Severity severity) {
  file.report(rule, severity, offset,
              "the source that this compiles could not be traced to its strings",
              "Kernels in this tree's strings, and in the source files that it names, are ported. "
              "Any other text that comes here stays CUDA.");
}

void portKernelStrings(const StringPortOrder& order, FoundKernels& found, BuildPlan& build) {
  StringPorter(order, found).portAll();
  addSupportToFiles(order, build);
  for (const auto& [id, host] : found.cxxHosts) {
    llvm::append_range(build.sourceEdits[id], host.edits());
    for (const Finding& finding : host.findings())
      build.findings.emplace_back(finding).path = order.tree.shown(order.project.sources[id].path);
  }
}

} // namespace hipwright::strings

#include "port/rules/includes/implicit_includes.h"

#include "port/compat/compat_edits.h"
#include "port/rules/analysis/spelling.h"
#include "port/support/support_headers.h"
#include "toolkit/names/hip_names.h"

#include <fmt/core.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {
namespace {

constexpr const char* kitHeader = "kit.h";

/// The first token after `#pragma once` and the head of the include guard.
size_t firstOwnToken(const LexedFile& file) {
  size_t token = 0;
  while (const Directive* directive = file.directiveOf(token)) {
    const bool guards = !file.chains().empty() && file.chains().front().isIncludeGuard &&
                        file.branches().front().directive == size_t(file[token].directive);
    if (guards)
      token = file.directiveOf(directive->tokens.end)->tokens.end;
    else if (directive->keyword == "pragma" && file[directive->operands().begin].is("once"))
      token = directive->tokens.end;
    else
      break;
  }
  return token;
}

/// Such a macro is meant to stand ahead of HIP's headers.
bool configuresHip(const LexedFile& file, const Directive& definition) {
  const Token& macro = file[definition.operands().begin];
  return macro.text.starts_with("__HIP") || macro.text.starts_with("HIPBLAS_") ||
         isShieldsDefinition(file, definition) ||
         (macro.branch >= 0 &&
          testsForHip(file, file.chains()[file.branches()[macro.branch].chain]));
}

class IncludeAdder {
public:
  IncludeAdder(const TreeView& tree, const SupportNeeds& support, Proposals& proposals)
      : tree_(tree), support_(support), proposals_(proposals), usesCuda_(tree.files.size()),
        isRenamed_(tree.files.size()) {
    for (const FileView& view : tree.files) {
      usesCuda_[view.file.id] = usesCuda(view, false);
      isRenamed_[view.file.id] = isRenamed(view, false);
    }
    for (const Paste& paste : tree.pastes)
      if (tree.table.find(paste.result()))
        usesCuda_[paste.expandedAt.file] = true;
    // The support headers include the runtime themselves.
    for (const FileView& view : tree.files)
      if (isWithin(view.file.path, support.folder))
        usesCuda_[view.file.id] = isRenamed_[view.file.id] = false;
  }

  ImplicitIncludes addAll() {
    for (const Unit& unit : tree_.project.units) {
      const FileView& root = tree_.files[unit.file];
      if (!root.file.ported)
        continue;
      std::set<FileId> visited;
      // The author's include for HIP alone does not give NVIDIA's build the names of the port.
      const bool forBoth = llvm::any_of(unit.reached, [&](FileId id) { return isRenamed_[id]; });
      const Include* runtime = runtimeAtTop(root, forBoth, visited);
      if (support_.compiledAtRunTime.contains(unit.file)) {
        addRuntimeForHipcc(unit, runtime != nullptr);
        continue;
      }
      if (!runtime && needsRuntime(unit)) {
        added_.runtimeGainers.insert(unit.file);
        added_.headers[unit.file].emplace(hipRuntimeHeader);
        const std::string line = fmt::format("#include <{}>\n", hipRuntimeHeader);
        proposals_.push_back(
            {"runtime-include", {unit.file, 0}, {insertionAtTop(root.lexed, line, 0)}});
      }
      addSupport(unit, runtime);
      if (unit.language == Language::cuda)
        defineHipOptions(unit);
      if (unit.language == Language::cuda && root.seesPyTorch)
        addBfloat16(unit);
    }
    return std::move(added_);
  }

private:
  /// hipRTC has the runtime built in, and cannot include it.
  void addRuntimeForHipcc(const Unit& unit, bool hasRuntime) {
    const SourceFile& root = tree_.files[unit.file].file;
    if (!hasRuntime && !root.isOnlyForRtc && needsRuntime(unit) &&
        std::ranges::count(root.lexed.includes(), hipRuntimeHeader, &Include::name) == 0)
      proposals_.push_back(
          {"runtime-include",
           {unit.file, 0},
           {insertionAtTop(root.lexed,
                           fmt::format("{}#include <{}>\n#endif\n", unlessHiprtc, hipRuntimeHeader),
                           0)}});
  }

  /// PyTorch includes that header for CUDA alone.
  void addBfloat16(const Unit& unit) {
    const auto anyFile = [&](auto test) {
      return llvm::any_of(unit.reached, [&](FileId file) { return test(tree_.files[file]); });
    };
    const auto usesIt = [](const FileView& view) {
      return llvm::any_of(view.names,
                          [](const CudaName& name) { return name.row->header == "cuda_bf16.h"; });
    };
    const auto includesIt = [](const FileView& view) {
      return llvm::any_of(view.lexed.includes(), [](const Include& include) {
        return include.name.ends_with("cuda_bf16.h") || include.name == "hip/hip_bf16.h";
      });
    };
    if (anyFile(usesIt) && !anyFile(includesIt))
      proposals_.push_back(
          {"include",
           {unit.file, 0},
           {insertionAtTop(tree_.files[unit.file].lexed,
                           "#ifdef __HIP__\n#include <hip/hip_bf16.h>\n#endif\n", 1)}});
  }

  /// With `plainly`, only what is compiled in every build counts.
  static bool usesCuda(const FileView& view, bool plainly) {
    const auto counts = [&](size_t token) {
      return view.audienceAt(token) != Audience::oneVendor &&
             !(plainly && (view.lexed.isConditional(token) || view.lexed[token].directive >= 0));
    };
    for (size_t token = 0; token < view.lexed.tokens().size(); ++token)
      if (isCudaKeyword(view.lexed[token].text) && counts(token))
        return true;
    return std::ranges::any_of(view.names,
                               [&](const CudaName& name) { return counts(name.token); }) ||
           std::ranges::any_of(findLaunches(view.lexed),
                               [&](const Chevrons& launch) { return counts(launch.open.begin); });
  }

  static bool isRenamed(const FileView& view, bool plainly) {
    return llvm::any_of(view.names, [&](const CudaName& name) {
      return !name.row->hip.empty() && name.row->hip != name.row->cuda &&
             view.audienceAt(name.token) != Audience::oneVendor &&
             !(plainly &&
               (view.lexed.isConditional(name.token) || view.lexed[name.token].directive >= 0));
    });
  }

  /// Whether the unit has the toolkit's headers, and only in branches for one vendor.
  bool includesByVendor(const Unit& unit) const {
    bool includesAny = false;
    for (const FileId id : unit.reached) {
      const FileView& view = tree_.files[id];
      for (const auto& [include, target] :
           llvm::zip(view.lexed.includes(), tree_.project.includes[id])) {
        if (!target.toolkitHeader)
          continue;
        const size_t token = view.lexed.directives()[include.directive].tokens.begin;
        if (view.audienceAt(token) != Audience::oneVendor)
          return false;
        includesAny = true;
      }
    }
    return includesAny;
  }

  bool needsRuntime(const Unit& unit) const {
    const FileView& root = tree_.files[unit.file];
    if (unit.language == Language::cuda)
      return std::ranges::any_of(unit.reached, [&](FileId file) { return usesCuda_[file]; });
    if (unit.language != Language::header)
      return includesByVendor(unit) && llvm::any_of(unit.reached, [&](FileId file) {
               return isRenamed_[file] && isRenamed(tree_.files[file], true);
             });
    // A header's unseen includers may be built without any GPU compiler.
    return usesCuda(root, true) && std::ranges::any_of(root.lexed.tokens(), [](const Token& token) {
             return isCudaKeyword(token.text);
           });
  }

  /// The include that brings the runtime in before the project has declared or defined anything,
  /// which might use it or disturb it.
  const Include* runtimeAtTop(const FileView& view, bool forBoth, std::set<FileId>& visited) const {
    if (!visited.insert(view.file.id).second)
      return nullptr;
    const LexedFile& file = view.lexed;
    size_t token = firstOwnToken(file);
    while (const Directive* directive = file.directiveOf(token)) {
      if (directive->keyword == "define" && !configuresHip(file, *directive) &&
          !file[directive->tokens.begin + 2].text.starts_with(compat::keepingPrefix))
        break;
      const auto include =
          std::ranges::find(file.includes(), size_t(file[token].directive), &Include::directive);
      if (include != file.includes().end()) {
        const IncludeTarget& target =
            tree_.project.includes[view.file.id][include - file.includes().begin()];
        const bool isForHip = view.audienceAt(token) == Audience::oneVendor;
        if ((include->name == hipRuntimeHeader && isForHip && !forBoth) ||
            (!file.isConditional(token) && bringsRuntime(*include, target, forBoth, visited)))
          return &*include;
        if (!target.files.empty() &&
            include->name.find(supportFolderName) == std::string_view::npos)
          break;
      }
      token = directive->tokens.end;
    }
    return nullptr;
  }

  bool bringsRuntime(const Include& include, const IncludeTarget& target, bool forBoth,
                     std::set<FileId>& visited) const {
    if (!target.files.empty()) {
      const FileView& header = tree_.files[*target.files.begin()];
      if (isWithin(header.file.path, support_.folder / compat::folderName)) {
        const Mapping* row = tree_.table.find(header.file.path.filename().native());
        return row && row->hip == hipRuntimeHeader;
      }
      return header.file.ported && runtimeAtTop(header, forBoth, visited);
    }
    return (target.toolkitHeader ? target.toolkitHeader->hip : include.name) == hipRuntimeHeader;
  }

  void defineHipOptions(const Unit& unit) {
    std::set<std::string_view> options;
    for (const FileId file : unit.reached) {
      const auto [needed, isNew] = optionsByFile_.try_emplace(file);
      if (isNew)
        needed->second = optionsNeededOnAmd(tree_, tree_.files[file]);
      options.insert(needed->second.begin(), needed->second.end());
    }
    if (options.empty())
      return;
    for (const FileId file : unit.reached)
      for (const Directive& directive : tree_.files[file].lexed.directives())
        if (directive.keyword == "define" || directive.keyword == "cmakedefine")
          options.erase(tree_.files[file].lexed[directive.operands().begin].text);
    std::string lines;
    for (const std::string_view option : options)
      lines +=
          fmt::format("#if defined(__HIP__) && !defined({0})\n#define {0} 1\n#endif\n", option);
    if (!lines.empty())
      proposals_.push_back({"option-definition",
                            {unit.file, 0},
                            {insertionAtTop(tree_.files[unit.file].lexed, lines, 1)}});
  }

  /// They go in the file that is compiled, ahead of any macro of the project's that could break
  /// them.
  void addSupport(const Unit& unit, const Include* runtime) {
    const SourceFile& root = tree_.files[unit.file].file;
    std::set<std::string> headers;
    for (const FileId file : unit.reached)
      headers.insert(support_.byFile[file].begin(), support_.byFile[file].end());
    if (unit.language == Language::c || unit.language == Language::cxx)
      std::erase_if(headers, [](const std::string& name) { return !servesHostCompilers(name); });
    std::erase_if(headers, [&](const std::string& name) {
      return std::ranges::any_of(unit.reached, [&](FileId file) {
        return tree_.files[file].file.path == support_.folder / name;
      });
    });
    for (const FileId file : unit.reached)
      for (const IncludeTarget& target : tree_.project.includes[file])
        if (const Supplied* supplied =
                target.toolkitHeader ? findSupplied(*target.toolkitHeader) : nullptr;
            supplied && supplied->isInPlace && !support_.pasted)
          headers.erase(std::string(supplied->header));
    if (headers.empty())
      return;

    std::string lines;
    if (support_.pasted)
      lines = pastedSupport(headers);
    else
      for (const std::string& name : headers)
        lines += fmt::format("#include {}\n", support_.quotedPath(name, root.path));
    const bool needsKit = std::ranges::any_of(
        headers, [&](const std::string& name) { return !hipHeadersOf(name).empty(); });
    const bool isGuarded = needsKit && !support_.pasted && mayBuildWithoutKit(unit);
    if (isGuarded)
      lines = fmt::format("#include {}\n#ifdef HIPWRIGHT_HAS_KIT\n{}#endif\n",
                          support_.quotedPath(kitHeader, root.path), lines);
    // A header of the project's that brings the runtime may need the support headers itself.
    const Directive* after = runtime ? &root.lexed.directives()[runtime->directive] : nullptr;
    const bool follows =
        after && !root.lexed.isConditional(after->tokens.begin) &&
        tree_.project.includes[root.id][runtime - root.lexed.includes().data()].files.empty();
    if (!follows)
      for (const std::string& name : headers)
        llvm::set_union(added_.headers[unit.file], hipHeadersOf(name));
    proposals_.push_back({"support-include",
                          {unit.file, 0},
                          {follows ? insertionAfter(root.lexed, *after, lines, -1)
                                   : insertionAtTop(root.lexed, lines, 1)},
                          isGuarded ? kitHeader : ""});
  }

  /// Whether a host compiler builds it, and every way to a toolkit header lies under an #if.
  bool mayBuildWithoutKit(const Unit& unit) const {
    std::set<FileId> seen;
    for (std::vector<FileId> pending = {unit.file}; !pending.empty();) {
      const FileId id = pending.back();
      pending.pop_back();
      if (!seen.insert(id).second)
        continue;
      const LexedFile& file = tree_.files[id].lexed;
      for (const auto& [include, target] : llvm::zip(file.includes(), tree_.project.includes[id])) {
        if (file.isConditional(file.directives()[include.directive].tokens.begin))
          continue;
        if (target.toolkitHeader || include.name.starts_with("hip/"))
          return false;
        llvm::append_range(pending, target.files);
      }
    }
    return (unit.language == Language::c || unit.language == Language::cxx) &&
           !tree_.files[unit.file].seesPyTorch;
  }

  const std::set<std::string>& hipHeadersOf(const std::string& support) {
    const auto [known, isNew] = hipHeaders_.try_emplace(support);
    const std::string text = isNew ? pastedSupport({support}) : "";
    for (llvm::StringRef line : llvm::split(text, '\n'))
      if (line.consume_front("#include <") && groupOf(line))
        known->second.insert(line.split('>').first.str());
    return known->second;
  }

  ImplicitIncludes added_;
  std::map<std::string, std::set<std::string>> hipHeaders_;
  const TreeView& tree_;
  const SupportNeeds& support_;
  Proposals& proposals_;
  std::vector<bool> usesCuda_;
  std::vector<bool> isRenamed_;
  std::map<FileId, std::set<std::string_view>> optionsByFile_;
};

} // namespace

std::string inLineEndingsOf(const LexedFile& file, std::string_view lines) {
  std::string text;
  for (const char letter : lines)
    text += letter == '\n' ? file.source().newline() : std::string_view(&letter, 1);
  return text;
}

Edit insertionAfter(const LexedFile& file, const Directive& directive, std::string_view lines,
                    int order) {
  const SourceText& text = file.source();
  unsigned end = file.bytes(directive.tokens).end;
  // A comment that starts on the directive's line may run on below it.
  for (const ByteRange& comment : file.comments())
    if (comment.begin >= end && comment.begin < text.lineEnd(end))
      end = comment.end;
  const bool endsFile = text.lineEnd(end) == text.text().size();
  return lineInsertion(text.nextLineStart(end),
                       inLineEndingsOf(file, fmt::format("{}{}", endsFile ? "\n" : "", lines)),
                       order);
}

Edit insertionAtTop(const LexedFile& file, std::string_view lines, int order) {
  const SourceText& text = file.source();
  const size_t first = firstOwnToken(file);
  unsigned at = file[first].offset;
  if (file[first].directive < 0) {
    for (const ByteRange& comment : llvm::reverse(file.comments()))
      if (comment.end <= at && text.lineNumber(comment.end) + 1 >= text.lineNumber(at) &&
          isBlank(text.slice(comment.end, at)))
        at = comment.begin;
  }
  if (first > 0 && (file[first].directive < 0 || !isBlank(text.slice(text.lineStart(at), at))))
    return insertionAfter(file, *file.directiveOf(first - 1), lines, order);
  if (isBlank(text.slice(text.lineStart(at), at)))
    at = text.lineStart(at);
  return lineInsertion(at, inLineEndingsOf(file, lines), order);
}

unsigned lineStartOf(const LexedFile& file, const Directive& directive) {
  const SourceText& text = file.source();
  const unsigned begin = file[directive.tokens.begin].offset;
  return isBlank(text.slice(text.lineStart(begin), begin)) ? text.lineStart(begin) : begin;
}

Edit insertionBefore(const LexedFile& file, const Directive& directive, std::string_view lines,
                     int order) {
  return lineInsertion(lineStartOf(file, directive), inLineEndingsOf(file, lines), order);
}

ImplicitIncludes addImplicitIncludes(const TreeView& tree, const SupportNeeds& support,
                                     Proposals& proposals) {
  return IncludeAdder(tree, support, proposals).addAll();
}

} // namespace hipwright

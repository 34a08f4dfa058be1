#include "port/buildfiles/renaming.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::builds {
namespace {

/// Where the `.cu` of a CUDA source's name, or of its template's, starts.
std::optional<size_t> endingOf(std::string_view name) {
  for (const std::string_view ending : {".cu", ".cu.in"})
    if (name.ends_with(ending))
      return name.size() - ending.size();
  return std::nullopt;
}

fs::path renamed(const fs::path& path) {
  return std::string(path).replace(*endingOf(path.native()), 3, ".hip");
}

/// The file name that ends with the `.cu` at `ending`.
std::string nameAt(std::string_view text, size_t ending) {
  size_t start = ending;
  while (start > 0 &&
         (llvm::isAlnum(text[start - 1]) || contains("_-+.*", text.substr(start - 1, 1))))
    --start;
  return std::string(text.substr(start, ending + 3 - start));
}

Finding oldNameFinding(const std::string& name) {
  return {"renamed-file",
          Severity::warning,
          "",
          0,
          0,
          fmt::format("this names '{}', which the port renames", name),
          "If it means the file, change the ending to .hip."};
}

void followInSource(const InputTree& tree, const Project& project, const SourceFile& file,
                    const OldNames& names, BuildPlan& plan) {
  std::set<unsigned> followed;
  for (const auto [include, target] : llvm::zip(file.lexed.includes(), project.includes[file.id])) {
    // One that was not found may be generated from a template, or lie behind an unknown folder.
    const bool isOutside = !target.files.empty() && llvm::none_of(target.files, [&](FileId id) {
      return project.sources[id].ported;
    });
    const bool isRenamed =
        !target.files.empty() || names.contains(fs::path(include.name).filename());
    if (include.name.ends_with(".cu") && isRenamed && !isOutside)
      plan.sourceEdits[file.id].push_back(
          replacement(include.nameBytes.end - 3, include.nameBytes.end, ".hip"));
    followed.insert(include.nameBytes.end - 3);
  }
  // Strings are never changed, but one may name a file that is read at run time.
  for (const Token& token : file.lexed.tokens())
    if (token.kind == TokenKind::string)
      for (const size_t ending : cudaEndings(token.text))
        if (const std::string name = nameAt(token.text, ending);
            names.contains(name) && !followed.contains(token.offset + ending))
          plan.findings
              .emplace_back(findingAt(file.lexed.source(), token.offset, oldNameFinding(name)))
              .path = tree.shown(file.path);
}

void followIn(const Word& text, const OldNames& names, BuildFile& file) {
  for (const size_t ending : cudaEndings(text.text)) {
    file.replace(text.part(ending, 3), ".hip");
    const std::string name = nameAt(text.text, ending);
    const Word place = text.part(ending + 3 - name.size());
    const bool isPattern = name.starts_with('.') || contains(name, "*") ||
                           isOneOf(file.source.slice(0, place.begin), "*) *} *% *@ *$");
    if (!isPattern && !names.contains(name))
      file.report(
          "renamed-file", Severity::warning, place.begin,
          fmt::format("'{}' now ends in .hip here, but is not among the renamed files", name),
          "If it is generated, excluded or outside the port, give it that ending too.");
  }
}

} // namespace

OldNames oldNames(const BuildPlan& plan) {
  OldNames names;
  for (const auto& [path, newPath] : plan.renamed)
    names.insert(path.filename().string().substr(0, *endingOf(path.filename().native()) + 3));
  return names;
}

void planRenaming(const InputTree& tree, const Project& project, BuildPlan& plan) {
  std::set<fs::path> taken;
  for (const TreeEntry& entry : tree.entries) {
    taken.insert(entry.relative);
    if (entry.type != fs::file_type::directory && endingOf(entry.relative.native()))
      plan.renamed[entry.relative] = renamed(entry.relative);
  }
  const size_t findings = plan.findings.size();
  for (const auto& [path, newPath] : plan.renamed)
    if (taken.contains(newPath))
      plan.findings.push_back({"renamed-file", Severity::error, tree.shown(tree.root / path), 0, 0,
                               fmt::format("'{}' is there already, so no file was renamed",
                                           newPath.filename().string()),
                               "Remove or rename one of the two, then port again."});
  if (plan.findings.size() > findings) {
    plan.renamed.clear();
    return;
  }

  for (const TreeEntry& entry : tree.entries) {
    std::error_code ignored;
    const fs::path link = tree.root / entry.relative;
    const fs::path target =
        entry.type == fs::file_type::symlink ? fs::read_symlink(link, ignored) : "";
    if (!endingOf(target.native()))
      continue;
    const fs::path whole = link.parent_path() / target;
    const fs::path place = fs::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
    if (plan.renamed.contains(place.lexically_relative(tree.root)))
      plan.linkTargets[entry.relative] = renamed(place.lexically_relative(link.parent_path()));
  }
  const OldNames names = oldNames(plan);
  for (const SourceFile& file : project.sources)
    if (file.ported)
      followInSource(tree, project, file, names, plan);
}

void followRenaming(const Makefile& makefile, const OldNames& names) {
  for (const MakeStatement& statement : makefile.statements)
    followIn(statement.whole, names, *makefile.file);
}

void followRenaming(const CMakeFile& file, const OldNames& names) {
  for (const CMakeCommand& command : file.script.commands)
    for (const CMakeArgument& argument : command.arguments)
      followIn(argument.inside, names, *file.file);
}

void reportOldNames(BuildFile& file, const OldNames& names) {
  const std::string_view text = file.source.text();
  for (const size_t ending : cudaEndings(text))
    if (const std::string name = nameAt(text, ending);
        names.contains(name) || name == ".cu" || name == "*.cu") {
      const Finding finding = oldNameFinding(name);
      file.report(finding.rule, finding.severity, ending + 3 - name.size(), finding.message,
                  finding.advice);
    }
}

} // namespace hipwright::builds

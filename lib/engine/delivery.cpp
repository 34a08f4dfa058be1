#include "engine/delivery.h"

#include "core/diff.h"
#include "core/error.h"
#include "engine/output_folder.h"
#include "support/support_headers.h"

#include <algorithm>

namespace hipwright {
namespace {

std::string portedBytes(const PlannedPort& port, const SourceFile& file) {
  const SourceText& text = file.lexed.source();
  return text.encode(applyEdits(text.text(), port.plan.files[file.id].edits));
}

std::string portedBytes(const PlannedPort& port, const fs::path& path) {
  const SourceFile* source = port.project.sources.find(path);
  return source ? portedBytes(port, *source) : readFile(path);
}

bool changes(const PlannedPort& port, const SourceFile& file) {
  return !port.plan.files[file.id].edits.empty();
}

/// The support headers that the tree does not hold already. One that it holds may be edited.
std::vector<fs::path> newSupportHeaders(const PlannedPort& port) {
  std::vector<fs::path> headers;
  for (const std::string& name : port.plan.supportHeaders)
    if (fs::path relative = supportFolderName / fs::path(name);
        !fs::exists(port.tree.root / relative))
      headers.push_back(std::move(relative));
  return headers;
}

void copyLink(const PlannedPort& port, const fs::path& relative, OutputFolder& output,
              std::vector<Finding>& findings) {
  const fs::path link = port.tree.root / relative;
  fs::path target = fs::read_symlink(link);
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(link.parent_path() / target, ignored);
  const bool staysInside = isWithin(real, port.tree.root);
  // Left as it is, it would lead from the port back into the original.
  if (staysInside && !isWithin((relative.parent_path() / target).lexically_normal(), "."))
    target = real.lexically_relative(link.parent_path());
  if (!staysInside && fs::exists(real, ignored) &&
      (target.is_relative() || languageOf(real) || fs::is_directory(real, ignored)))
    findings.push_back(
        {"outside-link", Severity::warning, port.tree.shown(link), 0, 0,
         fmt::format("this links to '{}', outside what is being ported", target.string()),
         "The link is copied as it is. Port a folder that holds both, if the port "
         "needs what it leads to."});
  output.putLink(relative, target);
}

/// One file's failure must not stop the rest.
void attempt(const std::string& path, std::vector<Finding>& findings,
             const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    const auto isKnown = [&](const Finding& known) {
      return known.path == path && known.rule == "file-access";
    };
    if (std::ranges::none_of(findings, isKnown))
      findings.push_back(fileFailure(path, error.what(), "Mend the cause and port again."));
  }
}

} // namespace

void writeToFolder(const PlannedPort& port, const fs::path& folder, bool force,
                   std::vector<Finding>& findings) {
  OutputFolder output(folder, force, findings);
  std::set<fs::path> copied;
  for (const TreeEntry& entry : port.tree.entries) {
    const fs::path path = port.tree.root / entry.relative;
    if (entry.relative == stateFileName)
      continue;
    copied.insert(entry.relative);
    attempt(port.tree.shown(path), findings, [&] {
      if (entry.type == fs::file_type::directory)
        output.putFolder(entry.relative, entry.mode);
      else if (entry.type == fs::file_type::symlink)
        copyLink(port, entry.relative, output, findings);
      else
        output.putFile(entry.relative, portedBytes(port, path), entry.mode);
    });
  }
  for (const std::string& name : port.plan.supportHeaders)
    if (const fs::path relative = supportFolderName / fs::path(name); !copied.contains(relative))
      output.putFile(relative, supportText(name), std::nullopt);
  output.saveState();
}

void writeInPlace(const PlannedPort& port, std::vector<Finding>& findings) {
  for (const fs::path& header : newSupportHeaders(port)) {
    const fs::path path = port.tree.root / header;
    attempt(port.tree.shown(path), findings,
            [&] { writeFile(path, supportText(header.filename().native())); });
  }
  for (const SourceFile& file : port.project.sources) {
    if (!changes(port, file))
      continue;
    attempt(port.tree.shown(file.path), findings, [&] {
      const SourceText& original = file.lexed.source();
      if (readFile(file.path) != original.encode(original.text()))
        throw Error("it changed while it was being ported, so it was left as it is");
      writeFile(file.path, portedBytes(port, file));
    });
  }
}

std::string asDiff(const PlannedPort& port, std::vector<Finding>& findings) {
  // Patch tools refuse a path that leaves the working folder.
  const bool isBelowHere = isWithin(port.tree.root, fs::current_path());
  const fs::path base = isBelowHere ? fs::current_path() : port.tree.root;
  std::string diff;
  for (const SourceFile& file : port.project.sources) {
    if (file.lexed.source().encoding() == Encoding::bytes)
      diff += unifiedDiff(file.path.lexically_relative(base).native(), file.lexed.source().text(),
                          port.plan.files[file.id].edits);
    else if (changes(port, file))
      findings.push_back({"left-out", Severity::error, port.tree.shown(file.path), 0, 0,
                          "a diff cannot hold the changes to a UTF-16 file",
                          "Port it with -o or --in-place."});
  }
  for (const fs::path& header : newSupportHeaders(port))
    diff += newFileDiff((port.tree.root / header).lexically_relative(base).native(),
                        supportText(header.filename().native()));
  return diff;
}

std::string asText(const PlannedPort& port) {
  return portedBytes(port, port.tree.root / port.tree.entries.front().relative);
}

} // namespace hipwright

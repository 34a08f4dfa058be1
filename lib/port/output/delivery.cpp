#include "port/output/delivery.h"

#include "core/error.h"
#include "core/text/diff.h"
#include "port/buildfiles/cmake/cmake_port.h"
#include "port/output/in_place.h"
#include "port/output/mirror/output_folder.h"
#include "port/review/stored_files.h"
#include "port/support/support_headers.h"
#include "source/tree/source_set.h"

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <unistd.h>

namespace hipwright {
namespace {

template <typename Value>
const Value* lookUp(const std::map<fs::path, Value>& map, const fs::path& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

std::string portedBytes(const PortedText& text) {
  return text.source->encode(applyEdits(text.source->text(), text.edits));
}

HeldBytes heldPortedBytes(const PortedText& text) {
  const bool isAsRead = text.edits.empty() && text.source->encoding() == Encoding::bytes;
  return isAsRead ? text.source->held() : HeldBytes::lasting(portedBytes(text));
}

bool changes(const PlannedPort& port, const fs::path& relative) {
  const PortedText* text = lookUp(port.texts, relative);
  return (text && !text->edits.empty()) || port.renamed.contains(relative) ||
         port.linkTargets.contains(relative);
}

bool isMissing(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
}

fs::path linkTarget(const PlannedPort& port, const fs::path& relative) {
  const fs::path* target = lookUp(port.linkTargets, relative);
  return target ? *target : fs::read_symlink(port.tree.root / relative);
}

fs::path copiedLinkTarget(const PlannedPort& port, const fs::path& relative,
                          std::vector<Finding>& findings) {
  const fs::path link = port.tree.root / relative;
  fs::path target = linkTarget(port, relative);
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
  return target;
}

PortItem itemFor(const PlannedPort& port, const TreeEntry& entry, std::vector<Finding>& findings) {
  PortItem item{port.newName(entry.relative), entry.type, entry.mode};
  const fs::path path = port.tree.root / entry.relative;
  if (entry.type == fs::file_type::symlink) {
    item.mode.reset();
    item.content = copiedLinkTarget(port, entry.relative, findings).native();
  } else if (const PortedText* text = lookUp(port.texts, entry.relative)) {
    item.content = heldPortedBytes(*text);
    if (!text->edits.empty())
      item.original = text->source->text();
  } else if (entry.type == fs::file_type::regular) {
    item.copyOf = path;
    item.isReadable = access(path.c_str(), R_OK) == 0;
    const auto isKnown = [&](const Finding& known) {
      return known.rule == "file-access" && known.path == port.tree.shown(path);
    };
    if (const int cause = errno; !item.isReadable && std::ranges::none_of(findings, isKnown))
      findings.push_back(fileFailure(port.tree.shown(path),
                                     fmt::format("cannot read it: {}", std::strerror(cause)),
                                     "Check its permissions, then port again."));
  }
  return item;
}

std::vector<PortItem> itemsOf(const PlannedPort& port, std::vector<Finding>& findings) {
  std::vector<PortItem> items;
  std::map<fs::path, std::string> newFiles = port.newFiles;
  for (const std::vector<TreeEntry>* entries : {&port.tree.entries, &port.tree.excluded})
    for (const TreeEntry& entry : *entries) {
      if (entry.relative == stateFileName || entry.relative == journalFileName ||
          (port.chosen && !port.chosen->contains(entry.relative)))
        continue;
      items.push_back(itemFor(port, entry, findings));
      newFiles.erase(items.back().relative);
    }
  for (auto& [relative, bytes] : newFiles)
    items.push_back({relative, fs::file_type::regular, std::nullopt, std::move(bytes)});
  return items;
}

/// Whether this run delivers the file under its other name, as --rename was added or dropped.
bool hasOtherEnding(const PlannedPort& port, const fs::path& relative) {
  const fs::path source = fs::path(relative).replace_extension(".cu");
  const bool wasRenamed = relative.extension() == ".hip" && isMissing(port.tree.root / relative);
  return (relative == source || wasRenamed) && port.texts.contains(source) &&
         (!port.chosen || port.chosen->contains(source)) && port.newName(source) != relative;
}

/// Files may be ported into one folder a few at a time, and a folder that could not be listed says
/// nothing of what it holds.
SourceIsGone goneSources(const PlannedPort& port, const fs::path& folder) {
  const InputTree& tree = port.tree;
  if (tree.namedFolders.empty() || std::ranges::count(tree.findings, "file-access", &Finding::rule))
    return [&port](const fs::path& relative) { return hasOtherEnding(port, relative); };
  return [&port, &tree, output = resolvedPath(folder)](const fs::path& relative) {
    // An earlier port may have become this one's source.
    if (isWithin(tree.root, output) && isWithin(output / relative, tree.root))
      return false;
    if (hasOtherEnding(port, relative))
      return true;
    const fs::path path = tree.root / relative;
    const auto holds = [&](const fs::path& named) { return isWithin(path, named); };
    if (!port.chosen && std::ranges::any_of(tree.namedFolders, holds))
      return true;
    const bool mayBeRenamed = path.extension() == ".hip";
    const bool mayBeNeeded = port.chosen && *relative.begin() == supportFolderName;
    return isMissing(path) && !mayBeNeeded &&
           (!mayBeRenamed || isMissing(fs::path(path).replace_extension(".cu")));
  };
}

/// Git quotes a name as C does.
std::string gitName(const std::string& name) {
  return name.find_first_of(" \"\\") == std::string::npos
             ? name
             : (std::ostringstream() << std::quoted(name)).str();
}

std::string renameDiff(const std::string& from, const std::string& to, std::string_view changes) {
  std::string diff =
      fmt::format("diff --git {} {}\nrename from {}\nrename to {}\n", gitName("a/" + from),
                  gitName("b/" + to), gitName(from), gitName(to));
  if (!changes.empty())
    diff += fmt::format("--- {}\n+++ {}{}", gitName("a/" + from), gitName("b/" + to),
                        changes.substr(changes.find("\n@@")));
  return diff;
}

} // namespace

fs::path PlannedPort::newName(const fs::path& relative) const {
  const fs::path* name = lookUp(renamed, relative);
  return name ? *name : relative;
}

HandEdits writeToFolder(const PlannedPort& port, const OutputOptions& output,
                        const WorkOptions& work, PortResult& result) {
  return updateOutputFolder(output, work, itemsOf(port, result.findings),
                            goneSources(port, output.folder), result);
}

HandEdits compareWithFolder(const PlannedPort& port, const fs::path& folder,
                            const WorkOptions& work, PortResult& result) {
  return reportStaleFiles(folder, work, itemsOf(port, result.findings), goneSources(port, folder),
                          result);
}

HandEdits handEditsOf(const PlannedPort& port, const fs::path& folder, const WorkOptions& work) {
  PlannedPort read = port;
  read.chosen.emplace();
  for (const auto& [relative, text] : port.texts)
    read.chosen->insert(relative);
  PortResult ignored;
  try {
    HandEdits edits = compareWithFolder(read, folder, work, ignored);
    for (const fs::path& name : std::exchange(edits.broken, {}))
      edits.texts.erase(name);
    return edits;
  } catch (const Error&) {
    return {}; // The check of the mirror says what is wrong with it.
  }
}

void writeInPlace(const PlannedPort& port, std::vector<Finding>& findings) {
  std::vector<Replacement> replacements;
  for (const auto& [relative, bytes] : port.newFiles)
    if (isMissing(port.tree.root / relative))
      replacements.push_back({{relative, fs::file_type::regular, std::nullopt, bytes}, relative});
  for (const TreeEntry& entry : port.tree.entries) {
    if (!changes(port, entry.relative))
      continue;
    const fs::path path = port.tree.root / entry.relative;
    Replacement replacement{{port.newName(entry.relative), entry.type, entry.mode}, entry.relative};
    if (const PortedText* text = lookUp(port.texts, entry.relative)) {
      replacement.item.content = heldPortedBytes(*text);
      replacement.before = fileFingerprint(text->source->encode(std::string(text->source->text())));
    } else {
      replacement.item.content = entry.type == fs::file_type::symlink
                                     ? linkTarget(port, entry.relative).native()
                                     : readFile(path);
      replacement.before = fingerprintAt(path);
    }
    replacements.push_back(std::move(replacement));
  }
  replaceInPlace(port.tree, replacements, findings);
}

std::string asDiff(const PlannedPort& port, std::vector<Finding>& findings) {
  // Patch tools refuse a path that leaves the working folder.
  const bool isBelowHere = isWithin(port.tree.root, fs::current_path());
  const fs::path base = isBelowHere ? fs::current_path() : port.tree.root;
  const auto named = [&](const fs::path& relative) {
    return (port.tree.root / relative).lexically_relative(base).native();
  };
  std::string diff;
  // These go last: a plain diff that followed git's header would be read as part of it.
  std::string renames;
  for (const TreeEntry& entry : port.tree.entries) {
    if (!changes(port, entry.relative))
      continue;
    const PortedText* text = lookUp(port.texts, entry.relative);
    if (entry.type == fs::file_type::symlink ||
        (text && text->source->encoding() != Encoding::bytes)) {
      findings.push_back(
          {"left-out", Severity::error, port.tree.shown(port.tree.root / entry.relative), 0, 0,
           fmt::format("a diff cannot hold the changes to a {}", text ? "UTF-16 file" : "link"),
           "Port it with -o or --in-place."});
      continue;
    }
    const std::string name = named(entry.relative);
    const std::string hunks = text ? unifiedDiff(name, text->source->text(), text->edits) : "";
    if (port.renamed.contains(entry.relative))
      renames += renameDiff(name, named(port.newName(entry.relative)), hunks);
    else
      diff += hunks;
  }
  for (const auto& [relative, bytes] : port.newFiles)
    if (isMissing(port.tree.root / relative))
      diff += newFileDiff(named(relative), bytes);
  return diff + renames;
}

std::string asText(const PlannedPort& port, std::vector<Finding>& findings) {
  const fs::path& relative = port.tree.entries.front().relative;
  // Support headers are pasted into a source, but nothing is into a build file.
  if (const auto needed = std::ranges::find_if(port.newFiles,
                                               [](const auto& file) {
                                                 return file.first == builds::cmakeModulePath() ||
                                                        file.first.extension() == ".py";
                                               });
      needed != port.newFiles.end())
    findings.push_back(
        {"left-out", Severity::error, port.tree.shown(port.tree.root / relative), 0, 0,
         fmt::format("this port includes '{}', which standard output cannot hold as well",
                     needed->first.string()),
         "Port it with -o, --in-place or --diff."});
  const PortedText* text = lookUp(port.texts, relative);
  return text ? portedBytes(*text) : readFile(port.tree.root / relative);
}

} // namespace hipwright

#include "verify/programs/source_tree.h"

#include "core/path_lookup.h"
#include "source/units/include_resolver.h"
#include "toolkit/nvcc/vendor_libraries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <deque>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

/// Keeps the line breaks, and the strings, since an #include names its file in one.
std::string withoutComments(StringRef text) {
  std::string code;
  text.consume_front("\xEF\xBB\xBF");
  bool inString = false;
  while (!text.empty()) {
    if (!inString && text.starts_with("//")) {
      text = text.drop_until([](char c) { return c == '\n'; });
    } else if (!inString && text.consume_front("/*")) {
      const auto [comment, rest] = text.split("*/");
      code += comment.contains('\n') ? '\n' : ' ';
      text = rest;
    } else {
      const StringRef item = text.take_front(text.front() == '\\' ? 2 : 1);
      inString = item != "\n" && inString != (item == "\"");
      code += item;
      text = text.drop_front(item.size());
    }
  }
  return code;
}

/// The nearest files come first, since a lone source may lie in a folder that holds anything.
InputTree nearbyFiles(const fs::path& folder) {
  constexpr size_t mostEntries = 5000;
  InputTree tree = {folder};
  std::error_code error;
  for (std::deque<fs::path> pending = {folder};
       !pending.empty() && tree.entries.size() < mostEntries; pending.pop_front())
    for (fs::directory_iterator entry(pending.front(), error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      const fs::path& path = entry->path();
      const bool isFolder = entry->is_directory(error);
      error.clear();
      tree.entries.push_back({path.lexically_relative(folder),
                              isFolder ? fs::file_type::directory : fs::file_type::regular});
      if (isFolder && !path.filename().native().starts_with('.') &&
          !isFile(path / "CMakeCache.txt"))
        pending.push_back(path);
    }
  std::ranges::sort(tree.entries, {}, &TreeEntry::relative);
  return tree;
}

const MappingTable& builtInTable() {
  static const MappingTable table(oldestRocm);
  return table;
}

class Scanner {
public:
  explicit Scanner(const fs::path& folder) : resolver_(nearbyFiles(folder), builtInTable()) {
    tree_.folder = folder;
  }

  SourceTree scan(const std::vector<fs::path>& sources, const Command& flags) && {
    readFlags(flags);
    for (const fs::path& header : forced_)
      resolve(header, true, tree_.folder / header.filename());
    for (const fs::path& source : sources) {
      tree_.sources.push_back(absolute(source));
      reach(tree_.sources.back());
    }
    while (!pending_.empty())
      readIncludes(pending_.pop_back_val());
    return std::move(tree_);
  }

private:
  fs::path absolute(const fs::path& path) const { return (tree_.folder / path).lexically_normal(); }

  void readFlags(const Command& flags) {
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
      const bool isJoined =
          flag->size() > 2 && (flag->starts_with("-I") || flag->starts_with("-L"));
      const std::string option = isJoined ? flag->substr(0, 2) : *flag;
      if (!llvm::is_contained({"-I", "-L", "-isystem", "-include"}, option) ||
          (!isJoined && flag + 1 == flags.end())) {
        tree_.flags.push_back(*flag);
        continue;
      }
      const fs::path path = isJoined ? flag->substr(2) : *++flag;
      // Like an #include, this one may be the system's, or in an include folder.
      if (option == "-include" && path.is_relative() && !isFile(absolute(path))) {
        addPathFlag(option, path);
        forced_.push_back(path);
        continue;
      }
      addPathFlag(option, absolute(path));
      // An absolute path leads to something installed, which is not the program's to port.
      if (path.is_relative() && option == "-include" && isFile(absolute(path)))
        reach(absolute(path));
      else if (path.is_relative() && option != "-L")
        unit_.flags.includeFolders.push_back(absolute(path));
    }
  }

  void addPathFlag(const std::string& option, const fs::path& path) {
    if (option.size() == 2)
      tree_.flags.push_back(option + path.string());
    else
      tree_.flags.insert(tree_.flags.end(), {option, path});
  }

  void reach(const fs::path& file) {
    if (tree_.files.insert(file).second)
      pending_.push_back(file);
  }

  void readIncludes(const fs::path& file) {
    const std::string code = withoutComments(readFile(file));
    for (StringRef line : llvm::split(code, '\n')) {
      line = line.ltrim();
      const bool isDirective = line.consume_front("#");
      line = line.ltrim();
      if (!isDirective || !line.consume_front("include"))
        continue;
      line = line.ltrim();
      if (line.consume_front("\""))
        resolve(line.split('"').first.str(), false, file);
      else if (line.consume_front("<"))
        resolve(line.split('>').first.str(), true, file);
      else
        reachHeadersBeside(file);
    }
  }

  /// As `port` does.
  void resolve(const std::string& name, bool angled, const fs::path& includer) {
    if (fs::path(name).is_absolute())
      return;
    const size_t known = unit_.flags.includeFolders.size(), inferred = unit_.inferredFolders.size();
    const ResolvedInclude found = resolver_.resolve({0, name, {}, angled}, includer, unit_);
    // For `port`, an inferred folder comes after the system's.
    if (unit_.inferredFolders.size() > inferred && angled && isFile("/usr/include/" + name) &&
        !llvm::is_contained({"include", "inc", "src", "common"}, found.folder.filename()) &&
        found.folder != tree_.folder) {
      unit_.inferredFolders.pop_back();
    } else if (!found.file.empty()) {
      if (unit_.flags.includeFolders.size() > known || unit_.inferredFolders.size() > inferred)
        addPathFlag("-I", found.folder);
      const fs::path file = (found.folder / name).lexically_normal();
      return reach(isFile(file) ? file : found.file);
    }
    tree_.outsideHeaders.insert(name);
  }

  /// A macro names the included file, so any header may be meant.
  void reachHeadersBeside(const fs::path& file) {
    for (const fs::path& other : listFiles(file.parent_path()))
      if (llvm::is_contained({".h", ".hpp", ".cuh", ".inc", ".inl"}, other.extension()))
        reach(file.parent_path() / other);
  }

  SourceTree tree_;
  IncludeResolver resolver_;
  Unit unit_;
  std::vector<fs::path> forced_;
  llvm::SmallVector<fs::path, 0> pending_;
};

} // namespace

bool SourceTree::includes(std::string_view pattern) const {
  if (pattern.empty())
    return false;
  const llvm::Regex regex(pattern);
  return llvm::any_of(outsideHeaders,
                      [&](const std::string& header) { return regex.match(header); });
}

bool SourceTree::usesCuda() const {
  // Only a name with `cu` is a sure sign: RCCL has an nccl.h too.
  return includes("^(cuda|cub/)") ||
         llvm::any_of(nvcc::vendorLibraries(), [&](const nvcc::VendorLibrary& library) {
           return !library.cudaHeaders.empty() && library.cudaNames.front().starts_with("cu") &&
                  includes("^" + std::string(library.cudaNames.front()));
         });
}

bool SourceTree::usesHip() const {
  return includes("^hip") ||
         llvm::any_of(sources, [](const fs::path& source) { return source.extension() == ".hip"; });
}

SourceTree scanSources(const fs::path& folder, const std::vector<fs::path>& sources,
                       const Command& flags) {
  return Scanner(folder).scan(sources, flags);
}

bool isSourceFile(const fs::path& path) {
  return llvm::is_contained({".cu", ".hip", ".cpp", ".cc", ".cxx", ".c"}, path.extension());
}

bool isCode(const fs::path& path) {
  return isSourceFile(path) ||
         llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"},
                            path.extension());
}

bool definesMain(const fs::path& source) {
  static const llvm::Regex definition(
      "(^|[^[:alnum:]_])(int|auto|void)[[:space:]]+main[[:space:]]*\\(");
  constexpr size_t reach = 200;
  const std::string code = withoutComments(readFile(source));
  // The matcher is too slow for whole files.
  for (size_t at = code.find("main"); at != std::string::npos; at = code.find("main", at + 1))
    if (definition.match(StringRef(code).slice(at - std::min(at, reach), at + reach)))
      return true;
  return false;
}

std::vector<fs::path> listFiles(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied),
       end;
       entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (isFile(path))
      files.push_back(path.lexically_relative(folder));
    else if (path.filename().string().starts_with('.') || isFile(path / "CMakeCache.txt"))
      entry.disable_recursion_pending();
  }
  std::ranges::sort(files);
  return files;
}

fs::path commonFolder(fs::path folder, const std::set<fs::path>& paths) {
  for (const fs::path& path : paths)
    while (!isWithin(path, folder) && folder.has_relative_path())
      folder = folder.parent_path();
  return folder;
}

void copyFile(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

} // namespace hipwright::verify

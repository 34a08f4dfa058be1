// Meson has no HIP language. On AMD, each .cu file goes through a generator that runs the stand-in
// for nvcc, with the tree's include folders, the project's flags for CUDA, and its target's.
#include "port/buildfiles/scripts/scripts.h"
#include "port/buildfiles/vendors/both_vendors.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace hipwright::builds {
namespace {

using llvm::StringRef;

/// Strings, names, and single signs.
std::vector<Word> tokensOf(const Word& text) {
  std::vector<Word> tokens;
  for (StringRef rest = StringRef(text.text).ltrim(); !rest.empty(); rest = rest.ltrim()) {
    size_t length = std::max<size_t>(
        1, rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).size());
    if (rest.starts_with("#"))
      length = rest.find('\n');
    else if (rest.starts_with("'''"))
      length = std::min(rest.find("'''", 3), rest.size()) + 3;
    else if (rest.starts_with("'"))
      for (bool isClosed = false; length < rest.size() && !isClosed;) {
        isClosed = rest[length] == '\'';
        length += rest[length] == '\\' ? 2 : 1;
      }
    if (!rest.starts_with("#"))
      tokens.push_back(text.part(rest.take_front(length)));
    rest = rest.substr(length);
  }
  return tokens;
}

StringRef contentOf(const Word& token) {
  return token.text.starts_with('\'') ? StringRef(token.text).trim('\'') : "";
}

struct Call {
  Word name;
  Word whole;
  std::vector<Word> positional; ///< The strings among them, in lists too.
  std::map<std::string_view, Word> keywords;
  const Call* outer = nullptr;

  std::string_view operator[](std::string_view keyword) const {
    return keywords.contains(keyword) ? keywords.at(keyword).text : "";
  }
  bool isTarget() const {
    return isOneOf(name.text, "executable *library both_libraries shared_module build_target") &&
           name.text != "find_library";
  }
};

struct MesonFile {
  explicit MesonFile(BuildFile& buildFile) : file(buildFile) {
    const std::vector<Word> tokens = tokensOf(file.all());
    struct Open {
      Call* call;
      size_t brackets = 0;
      std::string_view keyword;
    };
    std::vector<Open> open = {{nullptr}};
    const auto span = [&](const Word& first, const Word& last) {
      return Word{first.begin, file.source.slice(first.begin, last.end())};
    };
    for (const auto& [at, token] : llvm::enumerate(tokens)) {
      const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
      Open& last = open.back();
      if (token.text == "(" && at > 0 && llvm::isAlpha(tokens[at - 1].text.front())) {
        open.push_back({&calls.emplace_back(Call{.name = tokens[at - 1], .outer = last.call})});
      } else if (token.text == ")" && last.brackets == 0 && last.call) {
        last.call->whole = span(last.call->name, token);
        open.pop_back();
      } else if (isOneOf(token.text, "( [ { ) ] }")) {
        last.brackets += isOneOf(token.text, "( [ {") ? 1 : -std::min<size_t>(last.brackets, 1);
      } else if (last.brackets == 0 &&
                 (token.text == "," || (next == ":" && last.keyword.empty()))) {
        last.keyword = token.text == "," ? "" : token.text;
        continue;
      } else if (!contentOf(token).empty()) {
        strings.emplace_back(token, last.call);
        if (last.call && last.keyword.empty())
          last.call->positional.push_back(token);
      }
      for (const Open& around : open)
        if (around.call && !around.keyword.empty() &&
            (token.text != ":" || around.call->keywords.contains(around.keyword))) {
          Word& value = around.call->keywords.try_emplace(around.keyword, token).first->second;
          value = span(value, token);
        }
    }
  }

  BuildFile& file;
  std::deque<Call> calls;
  std::vector<std::pair<Word, const Call*>> strings;
};

class MesonPorter {
public:
  explicit MesonPorter(const std::vector<BuildFile*>& files) {
    for (BuildFile* file : files)
      for (const Call& call : files_.emplace_back(*file).calls) {
        hasTargetFlags_ |= !call["cuda_args"].empty() || !call["compile_args"].empty();
        if (call.name.text == "include_directories")
          addFolders(call.positional, *file);
        if (call.keywords.contains("include_directories"))
          addFolders(tokensOf(call.keywords.at("include_directories")), *file);
      }
  }

  void portAll() {
    for (MesonFile& meson : files_) {
      for (const Call& call : meson.calls)
        if (!call.whole.text.empty())
          portCall(call, meson.file);
      for (const auto& [string, call] : meson.strings)
        if (contentOf(string).ends_with(".cu") && (!call || call->isTarget()))
          meson.file.replace(string, compiled(string, call, meson.file));
        else if (contentOf(string).ends_with(".cu") && call->name.text != "files")
          report(string, "this use of a .cu file", meson.file);
    }
  }

private:
  void addFolders(const std::vector<Word>& strings, const BuildFile& file) {
    for (const Word& string : strings)
      if (!contentOf(string).empty())
        folders_.insert((file.relative.parent_path() / contentOf(string).str()).lexically_normal());
  }

  static void report(const Word& place, std::string_view what, BuildFile& file) {
    file.report(
        "unported-build", Severity::error, place.begin, fmt::format("{} is not ported", what),
        "Put it under `if not hipwright_amd`, or build the original with `hipwright exec`.");
  }

  /// An expression for the source on NVIDIA, and for its object on AMD.
  std::string compiled(const Word& string, const Call* target, BuildFile& file) const {
    if (!target && hasTargetFlags_)
      report(string, "the passing of a target's flags to a source that is named outside it", file);
    std::string flags = "hipwright_flags";
    for (const fs::path& folder : folders_)
      flags += fmt::format(" + ['-I' + meson.project_source_root() / '{0}', '-I' + "
                           "meson.project_build_root() / '{0}']",
                           folder.string());
    if (target && !(*target)["cuda_args"].empty())
      flags += fmt::format(" + [{}]", (*target)["cuda_args"]);
    return fmt::format("(hipwright_amd ? hipwright_cuda.process({0}, extra_args: {1}) : {0})",
                       string.text, flags);
  }

  void portProject(const Call& call, BuildFile& file) {
    std::string lines = fmt::format("\nsubdir('{}')", wayToSupport(file.relative));
    for (const Word& language : llvm::drop_begin(call.positional, call.positional.empty() ? 0 : 1))
      if (contentOf(language) == "cuda") {
        file.replace(language, "'cpp'");
        lines += "\nif not hipwright_amd\n  add_languages('cuda', native: false)\nendif";
      }
    for (const Word& option : tokensOf({0, call["default_options"]}))
      if (StringRef standard = contentOf(option); standard.consume_front("cuda_std="))
        lines += fmt::format("\nhipwright_flags += '-std={}'", standard.str());
    if (file.relative.has_parent_path())
      report(call.name, "a project below the top of the tree", file);
    else
      file.insert(file.source.lineEnd(call.whole.end()), lines);
  }

  void portFiles(const Call& call, BuildFile& file) const {
    std::vector<std::string> items;
    const Call* target = call.outer && call.outer->isTarget() ? call.outer : nullptr;
    if (llvm::none_of(call.positional,
                      [](const Word& string) { return contentOf(string).ends_with(".cu"); }))
      return;
    if (llvm::any_of(tokensOf(call.whole.part(call.name.text.size())), [](const Word& token) {
          return contentOf(token).empty() && !isOneOf(token.text, "( ) [ ] ,");
        }))
      return report(call.name, "a list of files that are not all plain strings", file);
    for (const Word& string : call.positional) {
      const std::string one = fmt::format("files({})", string.text);
      items.push_back(
          contentOf(string).ends_with(".cu") ? compiled({string.begin, one}, target, file) : one);
    }
    file.replace(call.whole, fmt::format("[{}]", llvm::join(items, ", ")));
  }

  void portCall(const Call& call, BuildFile& file) {
    const StringRef name = call.name.text,
                    first = call.positional.empty() ? "" : contentOf(call.positional[0]);
    if (name == "project") {
      portProject(call, file);
    } else if (name == "files") {
      portFiles(call, file);
    } else if (name == "add_languages" && first == "cuda") {
      file.replace(call.whole, fmt::format("add_languages(hipwright_amd ? 'cpp' : {}",
                                           call.whole.text.substr(call.positional[0].begin -
                                                                  call.whole.begin)));
    } else if (name == "dependency" && first == "cuda") {
      std::string libraries;
      for (const Word& module : tokensOf({0, call["modules"]}))
        libraries +=
            contentOf(module).empty() ? "" : fmt::format("'-l{}', ", contentOf(module).str());
      file.replace(call.whole,
                   fmt::format("(hipwright_amd ? declare_dependency(link_args: [{}]) : {})",
                               libraries, call.whole.text));
    } else if (isOneOf(name, "add_project_arguments add_global_arguments") &&
               contains(call["language"], "'cuda'")) {
      const StringRef flags =
          file.source.slice(call.name.end() + 1, call.keywords.at("language").begin);
      file.insert(call.whole.begin,
                  fmt::format("hipwright_flags += [{}]\n", flags.rsplit("language").first.str()));
    } else if ((name == "get_compiler" && first == "cuda") ||
               (name == "import" && first.ends_with("cuda")) ||
               (name == "find_program" && first == "nvcc") ||
               (name == "declare_dependency" && !call["compile_args"].empty())) {
      report(call.name,
             name == "declare_dependency" ? "the passing of these flags to CUDA sources"
                                          : "this use of NVIDIA's compiler",
             file);
    }
  }

  std::deque<MesonFile> files_;
  std::set<fs::path> folders_;
  bool hasTargetFlags_ = false;
};

} // namespace

void portMeson(const std::vector<BuildFile*>& files) {
  const auto has = [&](std::string_view text) {
    return llvm::any_of(files,
                        [&](const BuildFile* file) { return contains(file->source.text(), text); });
  };
  if (has("'cuda'") && !has("hipwright_amd"))
    MesonPorter(files).portAll();
}

} // namespace hipwright::builds

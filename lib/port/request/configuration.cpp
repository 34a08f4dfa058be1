#include "port/request/configuration.h"

#include "core/text/near_name.h"
#include "core/yaml_value.h"
#include "port/compile/compiler.h"
#include "port/rules/registry.h"
#include "source/tree/input_tree.h"
#include "source/units/compile_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace hipwright {
namespace {

using llvm::is_contained;

constexpr unsigned configurationVersion = 1;

/// Adds the value's place to an error about it.
template <typename Parse>
auto parsed(const YamlValue& value, const Parse& parse) {
  const std::string& text = value.scalar();
  try {
    return parse(text);
  } catch (const Error& error) {
    llvm::StringRef message = error.what();
    // The option has the key's name.
    throw value.error(message.consume_front("--") ? message.str()
                                                  : value.key + ": " + message.str());
  }
}

bool parseSwitch(llvm::StringRef text) {
  const std::string word = text.lower();
  if (!is_contained({"true", "yes", "on", "false", "no", "off"}, word))
    throw Error("'{}' is neither true nor false", text.str());
  return is_contained({"true", "yes", "on"}, word);
}

/// One value counts as a list of one.
std::vector<YamlValue> listOf(const YamlValue& value) {
  if (value.kind == YamlValue::Kind::scalar && value.text.find(", ") != std::string::npos)
    throw value.error(fmt::format("a list needs brackets: [{}]", value.text));
  return value.kind == YamlValue::Kind::scalar ? std::vector{value} : value.items();
}

bool isUnset(const YamlValue& value) {
  return value.kind == YamlValue::Kind::nothing ||
         (value.kind == YamlValue::Kind::scalar && is_contained({"null", "~", ""}, value.text));
}

class Reader {
public:
  explicit Reader(const fs::path& file) : file_(file) {
    request_.input.projectFolder = resolvedPath(fs::absolute(file).parent_path());
    request_.input.configuration = request_.input.projectFolder / file.filename();
  }

  PortRequest read() {
    const YamlValue root = readYaml(file_);
    // A later format's keys are no spelling mistakes.
    if (const YamlValue* version = root.find("version"))
      version->expectVersion(configurationVersion);
    root.expectKeys({"version", "paths", "output", "exclude", "omit", "gitignore", "flags",
                     "compile-database", "rocm", "warp", "mappings", "build-files", "rename",
                     "rules", "baseline", "fail-on", "no-cuda", "arch", "style"});
    for (const YamlValue& value : root.children)
      if (!isUnset(value))
        readKey(value);
    if (request_.input.paths.empty())
      request_.input.paths = {request_.input.projectFolder};
    return std::move(request_);
  }

private:
  void readKey(const YamlValue& value) {
    const std::string& key = value.key;
    if (key == "paths")
      request_.input.paths = existingPaths(value);
    else if (key == "output")
      request_.input.mirror = pathOf(value);
    else if (key == "exclude")
      request_.input.exclusions = patterns(value);
    else if (key == "omit")
      request_.input.omissions = patterns(value);
    else if (key == "gitignore")
      request_.input.respectGitignore = parsed(value, parseSwitch);
    else if (key == "flags")
      readFlags(value);
    else if (key == "compile-database")
      request_.parse.compileDatabase = pathOf(value);
    else if (key == "rocm")
      request_.rewrite.rocm = parsed(value, parseRocmOption);
    else if (key == "arch")
      request_.compile.architecture = parsed(value, compile::parseArchitecture);
    else if (key == "warp")
      request_.rewrite.nativeWarps = parsed(value, parseWarp);
    else if (key == "style")
      request_.rewrite.isCompat = parsed(value, parseStyle);
    else if (key == "mappings")
      request_.rewrite.mappingFiles = existingPaths(value);
    else if (key == "build-files")
      request_.rewrite.buildFiles = parsed(value, parseSwitch);
    else if (key == "rename")
      request_.rewrite.rename = parsed(value, parseSwitch);
    else if (key == "rules")
      std::ranges::for_each(value.entries(), [&](const YamlValue& rule) { readLevel(rule); });
    else if (key == "baseline")
      request_.review.baseline = pathOf(value);
    else if (key == "fail-on")
      request_.review.failOn = parsed(value, parseSeverity);
    else if (key == "no-cuda")
      request_.review.noCuda = parsed(value, parseSwitch);
  }

  fs::path pathOf(const YamlValue& value) const {
    const fs::path path = (request_.input.projectFolder / value.scalar()).lexically_normal();
    return path.has_filename() ? path : path.parent_path();
  }

  std::vector<fs::path> existingPaths(const YamlValue& value) const {
    std::vector<fs::path> paths;
    std::error_code ignored;
    for (const YamlValue& item : listOf(value))
      if (!fs::exists(paths.emplace_back(pathOf(item)), ignored))
        throw item.error(fmt::format("{}: there is no '{}'. Each item is one path, from this "
                                     "file's folder",
                                     value.key, item.text));
    return paths;
  }

  static std::vector<std::string> patterns(const YamlValue& value) {
    std::vector<std::string> patterns;
    for (const YamlValue& item : listOf(value)) {
      if (item.kind == YamlValue::Kind::nothing)
        throw item.error("this pattern is empty; quote one that starts with !, * or #");
      // In .gitignore, `./a` would match nothing.
      patterns.push_back(item.scalar().substr(item.scalar().starts_with("./") ? 1 : 0));
    }
    return patterns;
  }

  /// An item with a space is one flag, as `-DNAME=a b` is, unless it reads as several words.
  void readFlags(const YamlValue& value) {
    for (const YamlValue& item : listOf(value)) {
      const llvm::StringRef text = item.scalar();
      const auto [first, rest] = text.split(' ');
      std::vector<std::string> words = {text.str()};
      if (text.contains(" -") || text.contains('\n') || value.kind == YamlValue::Kind::scalar)
        words = splitCommandLine(text);
      else if (!rest.empty() &&
               is_contained({"-I", "-D", "-U", "-x", "-isystem", "-iquote", "-include"}, first))
        words = {first.str(), rest.trim().str()};
      llvm::append_range(request_.parse.projectArguments, words);
    }
  }

  void readLevel(const YamlValue& rule) {
    if (!findRule(rule.key))
      throw rule.error(
          fmt::format("there is no rule '{}'. {}", rule.key, didYouMean(rule.key, ruleNames())));
    if (rule.key == "file-access")
      throw rule.error("'file-access' has no level: it says that the job was not done");
    const std::string& level = rule.text;
    // A tool that rewrites YAML may spell `off` as `false`.
    if (!is_contained({"error", "warning", "note", "off", "false"}, level))
      throw rule.error(fmt::format("'{}' is not one of error, warning, note and off", level));
    request_.review.levels[rule.key] =
        level == "off" || level == "false" ? std::nullopt : std::optional(parseSeverity(level));
  }

  fs::path file_;
  PortRequest request_;
};

} // namespace

std::optional<fs::path> findConfiguration(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(folder / configurationName, ignored)))
    return folder / configurationName;
  if (const fs::path other = folder / ".hipwright.yml"; fs::exists(other, ignored))
    throw Error("'{}' is not read under that name: rename it {}", other.string(),
                configurationName);
  return folder.has_relative_path() ? findConfiguration(folder.parent_path()) : std::nullopt;
}

PortRequest readConfiguration(const fs::path& file) {
  return Reader(file).read();
}

Severity parseSeverity(std::string_view text) {
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
    if (text == severityName(severity))
      return severity;
  throw Error("--fail-on: '{}' is not one of error, warning and note", text);
}

bool parseStyle(std::string_view text) {
  if (text != "hip" && text != "compat")
    throw Error("--style: '{}' is not one of hip and compat", text);
  return text == "compat";
}

bool parseWarp(std::string_view text) {
  if (text != "32" && text != "native")
    throw Error("--warp: '{}' is not one of 32 and native", text);
  return text == "native";
}

} // namespace hipwright

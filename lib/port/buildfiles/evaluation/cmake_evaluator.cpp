// Runs a project's CMake code: arguments, control flow, functions, folders and includes.
#include "port/buildfiles/cmake/cmake_syntax.h"
#include "port/buildfiles/evaluation/cmake_state.h"
#include "port/parse/builtin/builtin_headers.h"
#include "port/support/support_headers.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::builds {
namespace {

/// CUDA's version is the one that a ported build sees too: {0} and {1} are its two numbers.
constexpr StringRef presetVariables =
    "UNIX=1 LINUX=1 CMAKE_HOST_UNIX=1 CMAKE_SYSTEM_NAME=Linux CMAKE_HOST_SYSTEM_NAME=Linux "
    "CMAKE_SYSTEM_PROCESSOR=x86_64 CMAKE_HOST_SYSTEM_PROCESSOR=x86_64 CMAKE_SIZEOF_VOID_P=8 "
    "CMAKE_VERSION=3.31.0 CMAKE_MAJOR_VERSION=3 CMAKE_MINOR_VERSION=31 CMAKE_GENERATOR=Ninja "
    "CMAKE_BUILD_TYPE=Release CMAKE_INSTALL_PREFIX=/usr/local CMAKE_C_COMPILER=/usr/bin/gcc "
    "CMAKE_CXX_COMPILER=/usr/bin/g++ CMAKE_C_COMPILER_ID=GNU CMAKE_CXX_COMPILER_ID=GNU "
    "CMAKE_C_COMPILER_VERSION=12.2.0 CMAKE_CXX_COMPILER_VERSION=12.2.0 CMAKE_COMPILER_IS_GNUCC=1 "
    "CMAKE_COMPILER_IS_GNUCXX=1 CMAKE_C_COMPILER_LOADED=1 CMAKE_CXX_COMPILER_LOADED=1 "
    "CMAKE_CUDA_COMPILER=/usr/local/cuda/bin/nvcc CMAKE_CUDA_COMPILER_ID=NVIDIA "
    "CMAKE_CUDA_COMPILER_VERSION={0}.{1} CMAKE_CUDA_COMPILER_LOADED=1";
constexpr StringRef toolkitVariables =
    "_FOUND=TRUE _VERSION={0}.{1} _VERSION_STRING={0}.{1} _VERSION_MAJOR={0} _VERSION_MINOR={1} "
    "_VERSION_PATCH=0 _NVCC_EXECUTABLE=/usr/local/cuda/bin/nvcc _TOOLKIT_ROOT_DIR=/usr/local/cuda "
    "_INCLUDE_DIRS=/usr/local/cuda/include _TARGET_DIR=/usr/local/cuda";

struct Script {
  std::vector<CMakeCommand> commands;
  /// For a command that opens a block or a branch, the one that ends it.
  std::vector<size_t> ends;
};

Script readScript(const std::string& text) {
  Script script = {parseCMake({0, text}).commands};
  script.ends.assign(script.commands.size(), script.commands.size());
  std::vector<size_t> open;
  for (const auto& [index, command] : llvm::enumerate(script.commands)) {
    StringRef name = command.name;
    const bool isBranch = name == "else" || name == "elseif";
    const bool closes = name.consume_front("end");
    if (!isBranch && !llvm::is_contained({"if", "foreach", "while", "function", "macro"}, name))
      continue;
    if ((isBranch || closes) && !open.empty()) {
      script.ends[open.back()] = index;
      open.pop_back();
    }
    if (!closes)
      open.push_back(index);
  }
  return script;
}

enum class Flow { next, breaks, continues, returns };

class Evaluator {
public:
  explicit Evaluator(TreeFiles& files) : state_(files) {
    preset("", presetVariables, state_.cache);
  }

  EvaluatedBuild evaluate(const std::string& folder) {
    const std::string binary = folder + "/.hipwright-build";
    state_.cache["CMAKE_SOURCE_DIR"] = folder;
    state_.cache["CMAKE_BINARY_DIR"] = binary;
    runFolder(folder, binary);
    return {compilationsOf(state_), std::move(entered_)};
  }

private:
  struct Function {
    const Script* script;
    size_t index;
    Strings header; ///< Its name and parameters.
    std::string file;
  };

  static void preset(StringRef prefix, StringRef settings, Properties& variables) {
    const std::string filled = fmt::format(fmt::runtime(std::string_view(settings)),
                                           assumedRelease.major, assumedRelease.minor);
    for (const StringRef setting : llvm::split(filled, ' '))
      variables[(prefix + setting.split('=').first).str()] = setting.split('=').second;
  }

  void runFolder(const std::string& source, const std::string& binary) {
    if (!state_.files.isFile(source + "/CMakeLists.txt") || !binaries_.insert(binary).second)
      return;
    entered_.insert(source);
    CMakeFolder* parent = state_.folder;
    state_.folder = &state_.folders.emplace_back(
        CMakeFolder{source, binary, parent ? parent->properties : Properties()});
    state_.scopes.emplace_back();
    state_.set("CMAKE_CURRENT_SOURCE_DIR", source);
    state_.set("CMAKE_CURRENT_BINARY_DIR", binary);
    runFile(source + "/CMakeLists.txt");
    for (const std::string language : {"C", "CXX", "CUDA"})
      for (const std::string& name :
           {"CMAKE_" + language + "_FLAGS", "CMAKE_" + language + "_FLAGS_RELEASE"})
        state_.folder->flags[name] = llvm::join(splitList(state_.get(name)), " ");
    state_.scopes.pop_back();
    state_.folder = parent;
  }

  bool runFile(const std::string& path) {
    // A port's own module is of no use here.
    const std::string* text = fs::path(path).parent_path().filename() == supportFolderName
                                  ? nullptr
                                  : state_.files.read(path);
    if (!text)
      return false;
    const auto [known, isNew] = scripts_.try_emplace(path);
    if (isNew)
      known->second = readScript(*text);
    const std::string outer = state_.get("CMAKE_CURRENT_LIST_FILE").str();
    Properties outerMacro = std::exchange(macroArguments_, {});
    setListFile(path);
    runRange(known->second, 0, known->second.commands.size());
    setListFile(outer);
    macroArguments_ = std::move(outerMacro);
    return true;
  }

  void setListFile(const std::string& path) {
    state_.set("CMAKE_CURRENT_LIST_FILE", path);
    state_.set("CMAKE_CURRENT_LIST_DIR", folderOf(path).str());
  }

  Flow runRange(const Script& script, size_t index, size_t end) {
    const Budget::Level level(state_.budget);
    state_.budget.spend(0);
    for (; index < end; ++index) {
      const std::string& name = script.commands[index].name;
      Flow flow = Flow::next;
      if (name == "if") {
        flow = runBranches(script, index);
      } else if (name == "foreach" || name == "while") {
        flow = runLoop(script, index);
        index = script.ends[index];
      } else if (name == "function" || name == "macro") {
        if (Strings header = argumentsOf(script.commands[index]); !header.empty())
          functions_[StringRef(header.front()).lower()] = {
              &script, index, header, state_.get("CMAKE_CURRENT_LIST_FILE").str()};
        index = script.ends[index];
      } else if (name == "break" || name == "continue") {
        flow = name == "break" ? Flow::breaks : Flow::continues;
      } else if (name == "return") {
        flow = Flow::returns;
      } else {
        flow = runCommand(script.commands[index]);
      }
      if (flow != Flow::next)
        return flow;
    }
    return Flow::next;
  }

  /// Leaves `index` at the endif.
  Flow runBranches(const Script& script, size_t& index) {
    std::optional<Flow> flow;
    for (; index < script.commands.size() && script.commands[index].name != "endif";
         index = script.ends[index])
      if (!flow && (script.commands[index].name == "else" || holds(script.commands[index])))
        flow = runRange(script, index + 1, script.ends[index]);
    return flow.value_or(Flow::next);
  }

  Strings loopItems(Values arguments) {
    Strings items;
    if (itemAt(arguments, 0) == "RANGE") {
      const auto number = [&](size_t index, int otherwise) {
        return itemAt(arguments, index).getAsInteger(10, otherwise), long{otherwise};
      };
      const bool hasStart = arguments.size() > 2;
      for (long item = hasStart ? number(1, 0) : 0; item <= number(1 + hasStart, -1);
           item += std::max(number(3, 1), 1L)) {
        state_.budget.spend(sizeof(std::string));
        items.push_back(std::to_string(item));
      }
      return items;
    }
    if (itemAt(arguments, 0) != "IN")
      return arguments;
    bool areLists = false;
    for (const std::string& word : arguments.drop_front()) {
      if (word == "LISTS" || word == "ITEMS")
        areLists = word == "LISTS";
      else
        llvm::append_range(items, areLists ? splitList(state_.get(word)) : Strings{word});
    }
    return items;
  }

  Flow runLoop(const Script& script, size_t index) {
    const CMakeCommand& command = script.commands[index];
    const bool isWhile = command.name == "while";
    const Strings arguments = isWhile ? Strings() : argumentsOf(command);
    const Strings items = loopItems(Values(arguments).drop_front(!arguments.empty()));
    const StringRef variable = itemAt(arguments, 0);
    const llvm::scope_exit restore(
        [&, old = state_.get(variable).str()] { state_.set(variable, old); });
    // A loop that waits for an unknown value would not end.
    constexpr size_t mostRounds = 1000;
    for (size_t round = 0; isWhile ? round < mostRounds && holds(command) : round < items.size();
         ++round) {
      state_.set(variable, itemAt(items, round).str());
      const Flow flow = runRange(script, index + 1, script.ends[index]);
      if (flow == Flow::breaks || flow == Flow::returns)
        return flow == Flow::returns ? flow : Flow::next;
    }
    return Flow::next;
  }

  Flow runCommand(const CMakeCommand& command) {
    const std::string& name = command.name;
    if (llvm::is_contained({"message", "install", "add_test", "source_group", "mark_as_advanced"},
                           name))
      return Flow::next;
    const Strings arguments = argumentsOf(command);
    // A copy of FindCUDA in the tree does not replace what is known of its commands.
    if (const auto own = functions_.find(name);
        own != functions_.end() && !name.starts_with("cuda_add_"))
      return call(Function(own->second), arguments);
    const StringRef first = itemAt(arguments, 0);
    if (name == "add_subdirectory")
      addSubfolder(first, itemAt(arguments, 1));
    else if (name == "include")
      first.ends_with(".cmake") ? runFile(state_.fromSource(first)) : runModule(first);
    else if (name == "project")
      startProject(arguments);
    else if (name == "find_package")
      findPackage(arguments);
    else if (!runValueCommand(name, arguments, state_) &&
             !runTargetCommand(StringRef(name).ltrim('_'), arguments, state_) &&
             !isOneOf(name, "set_* get_* check_* cmake_*"))
      guessTarget(arguments, state_);
    return Flow::next;
  }

  void addSubfolder(StringRef source, StringRef binary) {
    const std::string folder = state_.fromSource(source);
    if (binary.empty() || binary == "EXCLUDE_FROM_ALL" || binary == "SYSTEM")
      runFolder(folder,
                pathFrom(state_.folder->binary,
                         fs::path(folder).lexically_relative(state_.folder->source).native()));
    else
      runFolder(folder, pathFrom(state_.folder->binary, binary));
  }

  bool runModule(StringRef name) {
    if (name == "FindCUDA" || name == "FindCUDAToolkit") {
      findPackage({name.substr(4).str()});
      return true;
    }
    return llvm::any_of(splitList(state_.get("CMAKE_MODULE_PATH")),
                        [&](const std::string& folder) {
                          return runFile(
                              pathFrom(state_.fromSource(folder), name.str() + ".cmake"));
                        }) ||
           runFile(state_.fromSource(name));
  }

  void startProject(Values arguments) {
    const std::string name = itemAt(arguments, 0).str();
    const bool isTop = state_.folder == &state_.folders.front();
    state_.set("PROJECT_NAME", name);
    state_.cache.try_emplace("CMAKE_PROJECT_NAME", name);
    state_.cache.try_emplace("CMAKE_CUDA_ARCHITECTURES", "80");
    for (const std::string& prefix : {std::string("PROJECT"), name}) {
      const auto give = [&](const char* suffix, StringRef value) {
        state_.set(prefix + suffix, value.str());
        state_.cache[name + suffix] = value;
      };
      give("_SOURCE_DIR", state_.folder->source);
      give("_BINARY_DIR", state_.folder->binary);
      give("_IS_TOP_LEVEL", isTop ? "ON" : "OFF");
      StringRef version = itemAt(itemsAfter(arguments, "VERSION"), 0);
      if (version.empty())
        continue;
      give("_VERSION", version);
      for (const char* part : {"_VERSION_MAJOR", "_VERSION_MINOR", "_VERSION_PATCH"}) {
        give(part, version.split('.').first);
        version = version.split('.').second;
      }
    }
  }

  void findPackage(Values arguments) {
    const StringRef package = itemAt(arguments, 0);
    if (package == "CUDA" || package == "CUDAToolkit")
      return preset(package, toolkitVariables, state_.cache);
    const bool isFound = llvm::is_contained(arguments, "REQUIRED") ||
                         isOneOf(package, "Threads Thrust CUB CCCL hip");
    for (const std::string& name : {package.str(), package.upper()})
      state_.set(name + "_FOUND", isFound ? "TRUE" : "FALSE");
    if (package == "OpenMP" && isFound)
      preset("OpenMP_", "C_FLAGS=-fopenmp CXX_FLAGS=-fopenmp CXX_FOUND=TRUE", state_.cache);
  }

  Flow call(const Function& function, Values arguments) {
    const Values parameters = Values(function.header).drop_front();
    Properties values = {
        {"ARGC", std::to_string(arguments.size())},
        {"ARGV", joinList(arguments)},
        {"ARGN", joinList(arguments.drop_front(std::min(parameters.size(), arguments.size())))}};
    for (const auto& [index, argument] : llvm::enumerate(arguments))
      values["ARGV" + std::to_string(index)] = argument;
    for (const auto& [index, parameter] : llvm::enumerate(parameters))
      values[parameter] = itemAt(arguments, index);

    const Script& script = *function.script;
    const bool isMacro = script.commands[function.index].name == "macro";
    if (!isMacro) {
      state_.scopes.emplace_back();
      state_.set("CMAKE_CURRENT_FUNCTION_LIST_DIR", folderOf(function.file).str());
      for (const auto& [name, value] : std::exchange(values, {}))
        state_.set(name, value);
    }
    std::swap(values, macroArguments_);
    const Flow flow = runRange(script, function.index + 1, script.ends[function.index]);
    std::swap(values, macroArguments_);
    if (!isMacro)
      state_.scopes.pop_back();
    return isMacro ? flow : Flow::next;
  }

  /// Takes the text, up to the brace that ends a variable's name if `isName`.
  std::string expand(StringRef& text, bool isName) {
    const Budget::Level level(state_.budget);
    std::string result;
    while (!text.empty() && !(isName && text.consume_front("}"))) {
      if (text.consume_front("$ENV{")) {
        expand(text, true);
      } else if (text.consume_front("${") || text.consume_front("$CACHE{")) {
        const std::string name = expand(text, true);
        const auto argument = macroArguments_.find(name);
        const StringRef value =
            argument == macroArguments_.end() ? state_.get(name) : argument->second;
        state_.budget.spend(value.size());
        result += value;
      } else if (text.size() > 1 && text.front() == '\\' && text[1] != ';') {
        if (const size_t known = StringRef("ntr").find(text[1]); known != StringRef::npos)
          result += "\n\t\r"[known];
        else if (text[1] != '\n')
          result += text[1];
        text = text.drop_front(2);
      } else {
        result += text.front();
        text = text.drop_front();
      }
    }
    state_.budget.spend(result.size());
    return result;
  }

  Strings valuesOf(const CMakeArgument& argument) {
    StringRef text = argument.inside.text;
    if (argument.isBracket())
      return {text.str()};
    if (argument.isQuoted())
      return {expand(text, false)};
    if (!text.contains("$<") || text.find_first_of(" \t\n") == StringRef::npos)
      return splitList(expand(text, false));
    // The parser joins the arguments that one generator expression runs over.
    const std::string opened = "f(" + llvm::join(llvm::split(text, "$<"), "\x02<") + ")";
    Strings values;
    for (const CMakeCommand& command : parseCMake({0, opened}).commands)
      for (const CMakeArgument& part : command.arguments)
        for (std::string& value : valuesOf(part))
          std::ranges::replace(values.emplace_back(std::move(value)), '\x02', '$');
    return values;
  }

  Strings argumentsOf(const CMakeCommand& command) {
    Strings arguments;
    for (const CMakeArgument& argument : command.arguments)
      for (std::string& value : valuesOf(argument))
        arguments.push_back(std::move(value));
    return arguments;
  }

  /// The parser leaves a condition's brackets in the gaps between its arguments.
  bool holds(const CMakeCommand& command) {
    std::vector<ConditionWord> words;
    size_t end = command.whole.text.find('(') + 1;
    const auto addBrackets = [&](size_t next) {
      for (const StringRef line : llvm::split(command.whole.text.substr(end, next - end), '\n'))
        for (const char letter : line.split('#').first)
          if (letter == '(' || letter == ')')
            words.push_back({std::string(1, letter)});
    };
    for (const CMakeArgument& argument : command.arguments) {
      addBrackets(argument.whole.begin - command.whole.begin);
      end = argument.whole.end() - command.whole.begin;
      for (std::string& value : valuesOf(argument))
        words.push_back({std::move(value), argument.whole.begin != argument.inside.begin});
    }
    addBrackets(command.whole.text.size() - 1);
    return evaluateCondition(words, state_);
  }

  CMakeState state_;
  std::map<std::string, Script> scripts_;
  llvm::StringMap<Function> functions_;
  /// A macro's parameters are no variables.
  Properties macroArguments_;
  std::set<std::string> binaries_;
  std::set<std::string> entered_;
};

} // namespace

EvaluatedBuild evaluateCMake(const std::string& folder, TreeFiles& files) {
  return Evaluator(files).evaluate(folder);
}

} // namespace hipwright::builds

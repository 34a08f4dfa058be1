// One call of a compiler or a linker by a build, and the steps that its stand-in can take.
#pragma once

#include "executor/steps/unit_cache.h"

namespace hipwright::verify::stand_ins {

inline constexpr const char* variable = "HIPWRIGHT_STAND_IN";

/// In the stand-ins' folder, the one that takes the executor's libraries.
inline constexpr const char* runtimeFolder = "runtime";

/// What all the calls of one build share.
struct Setup {
  executor::CpuTarget target;
  Command deviceLibraries;
  fs::path tree;
  bool isForGpu = false; ///< Then the real tools do it all, and compiles are only stored.

  void save(const fs::path& folder) const;
  static Setup load(const fs::path& folder);
};

/// What -MD and its like ask for.
struct DependencyRule {
  bool isWanted = false;
  bool hasPhonyRules = false;
  fs::path file;
  Command targets;

  /// Returns whether the flag is one of those.
  bool read(std::string_view name, std::string_view value);
  void write(const fs::path& object, const std::vector<std::string>& prerequisites) const;
};

/// Thrown once a step's log has been printed.
struct StepFailed {};

class Call {
public:
  /// From now on the programs that this process starts are the real ones.
  Call(fs::path tool, Command words);

  const fs::path& tool() const { return tool_; }
  const Command& words() const { return words_; }
  const Setup& setup() const { return setup_; }
  const fs::path& folder() const { return folder_; }

  /// Becomes the real tool. What that starts has stand-ins again if `isWatched`.
  [[noreturn]] void passOn(const Command& words, bool isWatched = false) const;
  /// Prints the step's log. Throws StepFailed unless it was built.
  void check(const executor::BuildResult& result) const;

  void compile(const executor::UnitRequest& request, const DependencyRule& rule) const;
  /// Makes device code for a program to load as it runs: PTX, a cubin or a code object.
  void compileModule(const executor::UnitRequest& request) const;
  /// `words` are a link's, in GCC's spelling.
  void linkDeviceCode(const Command& words, const fs::path& object) const;
  /// A place for a file that only this call needs.
  fs::path intermediate(std::string_view name) const;

private:
  fs::path tool_;
  Command words_;
  fs::path self_;
  fs::path folder_;
  Setup setup_;
};

/// Splits as GCC does, and follows the @FILE words in it.
Command wordsInFile(const fs::path& file);
Command withResponseFiles(const Command& words);

void standInForNvcc(const Call& call);
/// For GCC too, whose compiles are only kept from being done twice.
void standInForCompiler(const Call& call, bool isClang);
void standInForLinker(const Call& call);

} // namespace hipwright::verify::stand_ins

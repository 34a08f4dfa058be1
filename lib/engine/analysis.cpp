#include "engine/analysis.h"

#include "core/archive.h"
#include "core/error.h"
#include "engine/workers.h"
#include "frontend/parser.h"
#include "rules/plan.h"
#include "rules/spelling.h"

#include <llvm/Support/Threading.h>

#include <algorithm>

namespace hipwright {
namespace {

/// Far beyond what a real file takes.
constexpr std::chrono::seconds parseTimeLimit(120);

fs::path checkedToolkit(const fs::path& toolkit) {
  if (toolkit.empty())
    return toolkit;
  if (!fs::exists(toolkit / "include/cuda_runtime.h"))
    throw Error("--cuda-path: '{}' is not a CUDA toolkit: it has no include/cuda_runtime.h",
                toolkit.string());
  return fs::canonical(toolkit);
}

class Analysis {
public:
  Analysis(const InputTree& tree, const Project& project, const MappingTable& table,
           const PortRequest& request, std::vector<Finding>& findings)
      : tree_(tree), project_(project), request_(request), findings_(findings),
        parser_(project, table, checkedToolkit(request.toolkit)) {
    for (const SourceFile& file : project.sources)
      holdsCuda_.push_back(mayHoldCuda(project, table, file.id));
  }

  std::vector<ParsedFacts> run() {
    for (const Unit& unit : project_.units)
      if (project_.sources[unit.file].ported &&
          std::ranges::any_of(unit.reached, [&](FileId file) { return holdsCuda_[file]; }))
        parses_.push_back({unit, {}});
    parseFrom(0);

    const size_t compiled = parses_.size();
    addUnenteredHeaders();
    parseFrom(compiled);
    return std::move(parses_);
  }

private:
  /// Those that only inactive branches include. Each is read as its first includer would read it.
  void addUnenteredHeaders() {
    std::set<FileId> entered;
    for (const ParsedFacts& parse : parses_) {
      entered.insert(parse.unit.file);
      entered.insert(parse.facts.enteredFiles.begin(), parse.facts.enteredFiles.end());
    }
    for (const SourceFile& file : project_.sources) {
      const std::vector<size_t>& includers = project_.unitsReaching[file.id];
      if (entered.contains(file.id) || !file.ported || !holdsCuda_[file.id] || includers.empty())
        continue;
      Unit unit = project_.units[includers.front()];
      unit.file = file.id;
      parses_.push_back({std::move(unit), {}});
    }
  }

  void parseFrom(size_t first) {
    const unsigned cores = llvm::hardware_concurrency().compute_thread_count();
    const auto parse = [&](size_t index) {
      return pack(parser_.parse(parses_[first + index].unit, applyAstRules));
    };
    runInWorkers(
        parses_.size() - first, {request_.jobs ? request_.jobs : cores, parseTimeLimit}, parse,
        [&](size_t index, const JobOutcome& outcome) { accept(parses_[first + index], outcome); });
  }

  void accept(ParsedFacts& parse, const JobOutcome& outcome) {
    const std::string path = tree_.shown(project_.sources[parse.unit.file].path);
    if (std::optional<Facts> facts = unpack<Facts>(outcome.bytes))
      parse.facts = std::move(*facts);
    else
      findings_.push_back(
          {"parse-failed", Severity::error, path, 0, 0,
           fmt::format("Clang {} on this file, so it was ported by spelling alone",
                       outcome.failure),
           "Review its port: names of your own that are spelled like CUDA's were renamed too. A "
           "very long or deeply nested expression is the usual cause."});
    if (request_.onProgress)
      request_.onProgress(++done_, parses_.size(), path);
  }

  const InputTree& tree_;
  const Project& project_;
  const PortRequest& request_;
  std::vector<Finding>& findings_;
  Parser parser_;
  std::vector<bool> holdsCuda_;
  std::vector<ParsedFacts> parses_;
  size_t done_ = 0;
};

} // namespace

std::vector<ParsedFacts> parseProject(const InputTree& tree, const Project& project,
                                      const MappingTable& table, const PortRequest& request,
                                      std::vector<Finding>& findings) {
  return Analysis(tree, project, table, request, findings).run();
}

} // namespace hipwright

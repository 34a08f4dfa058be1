#include "port/parse/analysis.h"

#include "core/cache/archive.h"
#include "core/error.h"
#include "core/system/parallel.h"
#include "port/parse/bystanders.h"
#include "port/parse/result_cache.h"
#include "port/parse/workers.h"
#include "port/plan/configurations.h"
#include "port/rules/analysis/spelling.h"
#include "port/rules/passes.h"
#include "source/tree/limits.h"

#include <algorithm>

namespace hipwright {
namespace {

ParserOptions parserOptions() {
  const char* const preludes = std::getenv("HIPWRIGHT_PRELUDES");
  return {.usePreludes = !preludes || std::string_view(preludes) != "0"};
}

fs::path checkedToolkit(const fs::path& toolkit) {
  if (toolkit.empty())
    return toolkit;
  if (!fs::exists(toolkit / "include/cuda_runtime.h"))
    throw Error("--cuda-path: '{}' is not a CUDA toolkit: it has no include/cuda_runtime.h",
                toolkit.string());
  return fs::canonical(toolkit);
}

struct DevicePass {
  Facts facts;
  std::string basis;

  auto members() { return std::tie(facts, basis); }
};

class Analysis {
public:
  Analysis(const InputTree& tree, const Project& project, const MappingTable& table,
           const ParseOptions& options, const WorkOptions& work, std::vector<Finding>& findings)
      : tree_(tree), project_(project), table_(table), work_(work), findings_(findings),
        parser_(project, table, checkedToolkit(options.toolkit), parserOptions()) {
    if (work.useCache)
      cache_.emplace(Store::fromEnvironment(), project, parser_);
    for (const SourceFile& file : project.sources)
      holdsCuda_.push_back(mayHoldCuda(project, table, file.id));
  }

  std::vector<ParsedFacts> run() {
    Bystanders bystanders(project_, table_, holdsCuda_);
    std::vector<const Unit*> waiting;
    for (const Unit& unit : project_.units)
      if (project_.sources[unit.file].ported && bearsOnFocus(unit) &&
          std::ranges::any_of(unit.reached, [&](FileId file) { return holdsCuda_[file]; })) {
        if (bystanders.includes(unit))
          waiting.push_back(&unit);
        else
          parses_.push_back({unit, {}});
      }
    addOneForEachHeader(waiting);
    reportMissingStandardHeaders();
    parseFrom(0);
    if (!waiting.empty())
      parseThoseReaching(bystanders.unsettledFiles(parses_), waiting);

    const size_t compiled = parses_.size();
    addUnenteredHeaders();
    parseFrom(compiled);
    for (const Unit* unit : waiting)
      parses_.push_back({*unit, {}});
    return std::move(parses_);
  }

private:
  bool bearsOnFocus(const Unit& unit) const {
    return !tree_.focus || std::ranges::any_of(unit.reached, [&](FileId file) {
      return tree_.focus->contains(project_.sources[file].path);
    });
  }

  /// So that each file with CUDA in it is read once as a host compiler reads it.
  void addOneForEachHeader(std::vector<const Unit*>& waiting) {
    std::set<FileId> read;
    std::erase_if(waiting, [&](const Unit* unit) {
      const size_t before = read.size();
      std::ranges::copy_if(unit->reached, std::inserter(read, read.end()),
                           [&](FileId file) { return holdsCuda_[file]; });
      if (read.size() > before)
        parses_.push_back({*unit, {}});
      return read.size() > before;
    });
  }

  void parseThoseReaching(const std::set<FileId>& files, std::vector<const Unit*>& waiting) {
    const size_t first = parses_.size();
    std::erase_if(waiting, [&](const Unit* unit) {
      const bool reaches =
          std::ranges::any_of(unit->reached, [&](FileId file) { return files.contains(file); });
      if (reaches)
        parses_.push_back({*unit, {}});
      return reaches;
    });
    parseFrom(first);
  }

  void reportMissingStandardHeaders() {
    const auto lacking = std::ranges::find_if_not(parses_, [&](const ParsedFacts& parse) {
      return parser_.findsStandardHeaders(parse.unit);
    });
    if (lacking != parses_.end())
      findings_.push_back(
          {"no-standard-headers", Severity::note, pathOf(lacking->unit), 0, 0,
           "this machine has no C and C++ standard headers, so code that uses them was ported by "
           "spelling, and the checks that need its types were left out",
           "Install them (g++ on Debian and Ubuntu, gcc-c++ on Fedora), then run this again."});
  }

  /// Those that only inactive branches include. Each is read as its first includer would read it.
  void addUnenteredHeaders() {
    std::set<FileId> entered;
    for (const ParsedFacts& parse : parses_) {
      entered.insert(parse.unit.file);
      parse.forEach(&Facts::enteredFiles, [&](FileId file) { entered.insert(file); });
    }
    for (const SourceFile& file : project_.sources) {
      const std::vector<size_t>& includers = project_.unitsReaching[file.id];
      if (entered.contains(file.id) || !file.ported || !holdsCuda_[file.id] || includers.empty())
        continue;
      Unit unit = project_.units[includers.front()];
      unit.file = file.id;
      if (bearsOnFocus(unit))
        parses_.push_back({std::move(unit), {}});
    }
  }

  void parseFrom(size_t first) {
    std::vector<ParsedFacts*> pending;
    for (ParsedFacts& parse : std::span(parses_).subspan(first)) {
      if (std::optional<Facts> stored = cache_ ? cache_->find(parse.unit) : std::nullopt) {
        pool_.share(std::move(*stored), parse);
        showProgress(parse);
      } else {
        parser_.prepare(parse.unit);
        pending.push_back(&parse);
      }
    }
    // The largest go first, so that no worker is left with one at the end.
    std::ranges::sort(pending, std::greater(), [&](const ParsedFacts* parse) {
      return std::pair(tokensIn(parse->unit), parse);
    });

    const bool hasSpareCores = 2 * pending.size() <= jobCount(work_.jobs);
    runInWorkers(
        pending.size(), limits(),
        [&](size_t index) { return pack(parseInWorker(pending[index]->unit, hasSpareCores)); },
        [&](size_t index, const JobOutcome& outcome) { accept(*pending[index], outcome); });
  }

  WorkerLimits limits() const { return {jobCount(work_.jobs), maxParseTime, maxParseMemory}; }

  size_t tokensIn(const Unit& unit) const {
    size_t count = 0;
    for (const FileId file : unit.reached)
      count += project_.sources[file].lexed.tokens().size();
    return count;
  }

  Facts parseInWorker(const Unit& unit, bool hasSpareCore) const {
    std::vector<std::string> helpersBases;
    Facts facts = parseConfigurations(project_, unit, [&](const Unit& variant) {
      renewTimeLimit(limits());
      return hasSpareCore && parser_.hasDevicePass(variant) ? parseWithHelper(variant, helpersBases)
                                                            : parser_.parse(variant, runAstPasses);
    });
    dropRepeats(facts);
    if (cache_)
      cache_->keep(unit, facts, std::move(helpersBases));
    return facts;
  }

  Facts parseWithHelper(const Unit& unit, std::vector<std::string>& bases) const {
    Facts facts;
    const std::string reply =
        runWithHelper([&] { facts = parser_.parse(unit, Pass::host, runAstPasses); },
                      [&] {
                        DevicePass pass{parser_.parse(unit, Pass::device, runAstPasses)};
                        pass.basis = cache_ ? parser_.takeBasis() : "";
                        return pack(std::move(pass));
                      });
    DevicePass device = unpack<DevicePass>(reply).value();
    facts.append(std::move(device.facts));
    bases.push_back(std::move(device.basis));
    return facts;
  }

  void accept(ParsedFacts& parse, const JobOutcome& outcome) {
    if (std::optional<Facts> facts = unpack<Facts>(outcome.bytes))
      pool_.share(std::move(*facts), parse);
    else
      findings_.push_back(
          {"parse-failed", Severity::error, pathOf(parse.unit), 0, 0,
           fmt::format("Clang {} on this file, so it was ported by spelling alone",
                       outcome.failure),
           "Review its port: names of your own that are spelled like CUDA's were renamed too. A "
           "very long or deeply nested expression is the usual cause."});
    showProgress(parse);
  }

  void showProgress(const ParsedFacts& parse) {
    if (work_.onParsed)
      work_.onParsed(++done_, parses_.size(), pathOf(parse.unit));
  }

  std::string pathOf(const Unit& unit) const {
    return tree_.shown(project_.sources[unit.file].path);
  }

  const InputTree& tree_;
  const Project& project_;
  const MappingTable& table_;
  const WorkOptions& work_;
  std::vector<Finding>& findings_;
  Parser parser_;
  std::optional<ResultCache> cache_;
  std::vector<bool> holdsCuda_;
  std::vector<ParsedFacts> parses_;
  FactPool pool_;
  size_t done_ = 0;
};

} // namespace

std::vector<ParsedFacts> parseProject(const InputTree& tree, const Project& project,
                                      const MappingTable& table, const ParseOptions& options,
                                      const WorkOptions& work, std::vector<Finding>& findings) {
  return Analysis(tree, project, table, options, work, findings).run();
}

} // namespace hipwright

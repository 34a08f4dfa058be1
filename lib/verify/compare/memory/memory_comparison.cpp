#include "verify/compare/memory/memory_comparison.h"

#include "verify/compare/memory/region_comparison.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

using executor::LaunchRecord;
using executor::Region;

/// Process, order, replay, and the blocks done if it had not finished.
using LaunchKey = std::array<uint64_t, 4>;

/// A run's launches, by the keys that their partners in another run have.
struct IndexedTrace {
  explicit IndexedTrace(const MemoryTrace& whole) : trace(whole) {
    for (const LaunchRecord& launch : whole.report.launches)
      if (!launch.fromLibrary)
        launches[{launch.process, launch.order, launch.replay}] = &launch;
    for (const LaunchRecord& part : whole.report.parts)
      parts[{part.process, part.order, part.replay, part.blocksDone}] = &part;
    // Libraries read their own scratch memory too, so these are told apart by what was read.
    for (const LaunchRecord& result : whole.report.libraryResults)
      for (const Region& region : result.regions)
        results[{result.process, region.size, region.stored.begin, region.stored.end}].push_back(
            &result);
  }

  const MemoryTrace& trace;
  std::map<LaunchKey, const LaunchRecord*> launches;
  std::map<LaunchKey, const LaunchRecord*> parts;
  std::map<LaunchKey, std::vector<const LaunchRecord*>> results;
};

using LaunchFinder = llvm::function_ref<const LaunchRecord*(const IndexedTrace&)>;

const LaunchRecord* findIn(const std::map<LaunchKey, const LaunchRecord*>& launches,
                           const LaunchKey& key) {
  const auto found = launches.find(key);
  return found == launches.end() ? nullptr : found->second;
}

std::string nameOf(const Region& region) {
  return region.allocation == 0 ? "variable " + region.variable
                                : fmt::format("allocation {}", region.allocation);
}

std::string describe(const Region& region) {
  if (region.parameter < 0)
    return fmt::format("{} ({} bytes)", nameOf(region), region.size);
  return fmt::format("{} ({} bytes, parameter {})", nameOf(region), region.size,
                     region.parameter + 1);
}

struct RegionPair {
  const Region* expected = nullptr;
  const Region* actual = nullptr;
};

/// Either half of a pair may be null. The surest evidence goes first, because a library, or a port
/// made by hand, can add allocations and so shift the numbers of all later ones.
std::vector<RegionPair> pairRegions(const LaunchRecord& expected, const LaunchRecord& actual) {
  using Evidence = bool (*)(const Region&, const Region&);
  static constexpr Evidence sameParameter = [](const Region& a, const Region& b) {
    return a.parameter >= 0 && a.parameter == b.parameter;
  };
  static constexpr Evidence evidence[] = {
      [](const Region& a, const Region& b) { return a.size == b.size && sameParameter(a, b); },
      [](const Region& a, const Region& b) {
        return a.size == b.size && a.allocation == 0 && a.variable == b.variable;
      },
      sameParameter,
      [](const Region& a, const Region& b) {
        return a.size == b.size && a.allocation != 0 && a.allocation == b.allocation;
      },
      [](const Region& a, const Region& b) {
        return a.size == b.size && (a.allocation == 0) == (b.allocation == 0);
      },
      [](const Region& a, const Region& b) { return a.allocation != 0 && b.allocation != 0; },
  };

  std::vector<RegionPair> pairs;
  pairs.reserve(expected.regions.size());
  for (const Region& region : expected.regions)
    pairs.push_back({&region, nullptr});
  std::vector<const Region*> unpaired;
  unpaired.reserve(actual.regions.size());
  for (const Region& region : actual.regions)
    // What a support header keeps for itself has no counterpart.
    if (region.variable.find("hipwright") == std::string::npos)
      unpaired.push_back(&region);

  for (const Evidence arePartners : evidence) {
    for (RegionPair& pair : pairs) {
      if (pair.actual)
        continue;
      const auto partner = llvm::find_if(unpaired, [&](const Region* candidate) {
        return arePartners(*pair.expected, *candidate);
      });
      if (partner != unpaired.end()) {
        pair.actual = *partner;
        unpaired.erase(partner);
      }
    }
  }
  for (const Region* region : unpaired)
    pairs.push_back({nullptr, region});
  return pairs;
}

std::string shapeOf(const LaunchRecord& launch) {
  return fmt::format("{}<<<({}), ({})>>>", launch.kernel, fmt::join(launch.grid, ", "),
                     fmt::join(launch.block, ", "));
}

/// What is learnt of an allocation at one launch holds for the later ones.
struct RegionHistory {
  std::optional<ElementType> type;
  bool isUnsettled = false;
  bool holdsOpaque = false;
  std::map<std::string, LeewayByType> leewayByKernel;
};

class MemoryComparer {
public:
  MemoryComparer(const MemoryStandard& standard, const MemoryTrace& actual)
      : standard_(standard), expected_(standard.trace), actual_(actual) {
    for (const MemoryTrace* trace : standard.reordered)
      reordered_.emplace_back(*trace);
    for (const MemoryTrace* trace : standard.rounded)
      rounded_.emplace_back(*trace);
  }

  MemoryComparison compare(bool eitherStopped) && {
    eitherStopped_ = eitherStopped;
    compareLaunches();
    if (!result_.difference && eitherStopped)
      compareUnfinishedLaunch();
    if (!result_.difference)
      compareLibraryResults(eitherStopped);
    if (!result_.difference && !eitherStopped)
      compareCounts();
    return std::move(result_);
  }

private:
  /// As when a solver needs one more step.
  bool countVaries() const {
    const auto differs = [&](const IndexedTrace& other) {
      return other.trace.report.ownLaunchCount != standard_.trace.report.ownLaunchCount;
    };
    return llvm::any_of(reordered_, differs) || llvm::any_of(rounded_, differs);
  }

  void compareLaunches() {
    std::vector<LaunchKey> keys(llvm::make_first_range(expected_.launches).begin(),
                                llvm::make_first_range(expected_.launches).end());
    std::ranges::sort(keys, {}, [&](const LaunchKey& key) {
      return std::pair(key[0], expected_.launches.at(key)->number);
    });
    const bool isThreaded =
        llvm::any_of(standard_.trace.report.launches, std::mem_fn(&LaunchRecord::thread));
    for (const LaunchKey& key : keys) {
      ++number_;
      const LaunchRecord& left = *expected_.launches.at(key);
      const LaunchRecord* right = isThreaded ? takePartner(key) : findIn(actual_.launches, key);
      if (right && left.kernel != right->kernel && countVaries())
        return;
      if (!right || !left.hasSnapshot || !right->hasSnapshot)
        continue;
      const auto find = [&](const IndexedTrace& run) { return findIn(run.launches, key); };
      // With no evidence left, a kernel that has needed it cannot be judged.
      if (outranEvidence(find) && neededLeeway_.contains(left.symbol))
        return;
      ++result_.launchesCompared;
      result_.launchesSkipped += left.wasSkipped;
      result_.kernelsCompared.insert(left.kernel);
      compareLaunch(left, *right, find);
      if (result_.difference)
        return;
    }
  }

  /// Host threads launch in any order, so the partner is the nearest free launch that agrees, or
  /// failing that the nearest free one.
  const LaunchRecord* takePartner(const LaunchKey& key) {
    constexpr uint64_t furthest = 64;
    const LaunchRecord& left = *expected_.launches.at(key);
    std::vector<const LaunchRecord*> free;
    for (uint64_t step = 0; step <= 2 * furthest; ++step) {
      const uint64_t order = step % 2 == 0 ? key[1] + step / 2 : key[1] - (step + 1) / 2;
      if (const LaunchRecord* right = findIn(actual_.launches, {key[0], order, key[2]});
          right && right->kernel == left.kernel && !taken_.contains(right))
        free.push_back(right);
    }
    if (free.empty())
      return findIn(actual_.launches, key);
    const auto agreeing = llvm::find_if(free, [&](const LaunchRecord* right) {
      return left.hasSnapshot && right->hasSnapshot && agree(left, *right);
    });
    return *taken_.insert(agreeing == free.end() ? free.front() : *agreeing).first;
  }

  bool agree(const LaunchRecord& left, const LaunchRecord& right) const {
    return llvm::all_of(pairRegions(left, right), [&](const RegionPair& pair) {
      if (!pair.expected || !pair.actual)
        return (pair.expected ? pair.expected : pair.actual)->changed.isEmpty();
      return !compareRegion({.expected = {*pair.expected, left, standard_.trace.snapshots},
                             .tolerance = standard_.tolerance},
                            {*pair.actual, right, actual_.trace.snapshots})
                  .difference;
    });
  }

  void compareUnfinishedLaunch() {
    for (const auto& [key, left] : llvm::reverse(expected_.parts)) {
      const LaunchKey whole = {key[0], key[1], key[2]};
      const LaunchRecord* right = findIn(actual_.parts, key);
      if (!right || left->grid != right->grid ||
          (expected_.launches.contains(whole) && actual_.launches.contains(whole)) ||
          neededLeeway_.contains(left->symbol))
        continue;
      number_ = left->order;
      result_.kernelsCompared.insert(left->kernel);
      result_.partCompared =
          fmt::format("the first {} of {} blocks of {}", left->blocksDone,
                      uint64_t{left->grid[0]} * left->grid[1] * left->grid[2], left->kernel);
      return compareLaunch(*left, *right,
                           [&](const IndexedTrace& run) { return findIn(run.parts, key); });
    }
  }

  void compareLibraryResults(bool eitherStopped) {
    for (const auto& [key, results] : expected_.results) {
      const auto isComplete = [&](const IndexedTrace& run) {
        return run.results.contains(key) && run.results.at(key).size() == results.size();
      };
      if (!isComplete(actual_)) {
        if (constexpr uint64_t scratchBytes = 64; !eitherStopped && key[3] - key[2] > scratchBytes)
          result_.gaps.insert("some memory that a library wrote is read in another way on the "
                              "other side, and was not compared");
        continue;
      }
      for (size_t index = 0; index < results.size() && !result_.difference; ++index) {
        const auto find = [&](const IndexedTrace& run) {
          return isComplete(run) ? run.results.at(key)[index] : nullptr;
        };
        number_ = results[index]->number;
        ++result_.resultsCompared;
        compareLaunch(*results[index], *find(actual_), find);
      }
    }
  }

  void compareCounts() {
    const uint64_t expected = standard_.trace.report.ownLaunchCount;
    const uint64_t actual = actual_.trace.report.ownLaunchCount;
    if (expected != actual && countVaries()) {
      result_.gaps.insert(fmt::format(
          "the number of launches varies in the original too: it has {}, and this run {}", expected,
          actual));
    } else if (expected != actual) {
      const IndexedTrace& longer = expected > actual ? expected_ : actual_;
      const IndexedTrace& shorter = expected > actual ? actual_ : expected_;
      const auto extra = llvm::find_if(longer.launches, [&](const auto& entry) {
        return !shorter.launches.contains(entry.first);
      });
      result_.difference = {
          .kernel = extra == longer.launches.end() ? "unknown" : extra->second->kernel,
          .launch = std::min(expected, actual) + 1,
          .values = {.expected = std::to_string(expected), .actual = std::to_string(actual)}};
    } else if (result_.launchesCompared < expected) {
      result_.gaps.insert(fmt::format("memory was compared after {} of the {} launches",
                                      result_.launchesCompared, expected));
    }
  }

  static std::vector<RegionInRun>
  regionsLike(const Region& region, const std::vector<IndexedTrace>& runs, LaunchFinder find) {
    std::vector<RegionInRun> found;
    for (const IndexedTrace& run : runs)
      if (const LaunchRecord* launch = find(run))
        for (const Region& other : launch->regions)
          if (other.size == region.size && nameOf(other) == nameOf(region))
            found.push_back({other, *launch, run.trace.snapshots});
    return found;
  }

  /// The limit may have stopped the runs that show how far numbers move before this launch. Then
  /// only what no rounding explains is a difference. No match can follow from that, since one of
  /// the two that are compared was stopped too.
  bool outranEvidence(LaunchFinder find) const {
    const auto lacksIt = [&](const std::vector<IndexedTrace>& runs) {
      return !runs.empty() && llvm::none_of(runs, find);
    };
    return eitherStopped_ && !standard_.tolerance.isExact() &&
           (lacksIt(rounded_) || lacksIt(reordered_));
  }

  void compareLaunch(const LaunchRecord& expected, const LaunchRecord& actual, LaunchFinder find) {
    if (expected.wasSkipped && actual.wasSkipped &&
        !repeatsSeen_.insert(hashesOf(expected, actual)).second)
      return;
    const bool isLoose = outranEvidence(find);
    Tolerance tolerance = standard_.tolerance;
    tolerance.relative = std::max(tolerance.relative, isLoose ? mostRelativeRounding : 0);
    for (const RegionPair& pair : pairRegions(expected, actual)) {
      const Region& known = pair.expected ? *pair.expected : *pair.actual;
      const Region untouched{
          .allocation = known.allocation, .variable = known.variable, .size = known.size};
      const Region& left = pair.expected ? *pair.expected : untouched;
      const Region& right = pair.actual ? *pair.actual : untouched;
      RegionHistory& history = histories_[{expected.process, left.allocation, left.variable}];
      if (const auto type = declaredTypeOf(left, expected))
        history.type = type;
      if ((left.changed.isEmpty() && right.changed.isEmpty() &&
           (!left.hasShadows || !right.hasShadows)) ||
          (left.stored.isEmpty() && right.stored.isEmpty()) ||
          (left.hash != 0 && left.hash == right.hash))
        continue;
      RegionComparison found = compareRegion({{left, expected, standard_.trace.snapshots},
                                              regionsLike(left, reordered_, find),
                                              regionsLike(left, rounded_, find),
                                              tolerance,
                                              standard_.borrowsScale || isLoose,
                                              history.type,
                                              &history.leewayByKernel[expected.symbol]},
                                             {right, actual, actual_.trace.snapshots});
      absorb(found, expected, history);
      if (!found.difference)
        continue;
      if (expected.grid != actual.grid || expected.block != actual.block)
        found.remark =
            fmt::format("the launches differ: {} and {}", shapeOf(expected), shapeOf(actual));
      result_.difference = {expected.kernel, number_, describe(known), *found.difference,
                            found.remark};
      return;
    }
  }

  static std::vector<uint64_t> hashesOf(const LaunchRecord& expected, const LaunchRecord& actual) {
    std::vector<uint64_t> hashes;
    for (const Region& region : llvm::concat<const Region>(expected.regions, actual.regions))
      hashes.push_back(region.hash);
    return hashes;
  }

  std::optional<ElementType> declaredTypeOf(const Region& region, const LaunchRecord& launch) {
    const auto [entry, isNew] = signatures_.try_emplace(launch.symbol);
    if (isNew)
      entry->second = pointeeTypes(launch.symbol);
    return region.parameter >= 0 && std::cmp_less(region.parameter, entry->second.size()) &&
                   region.pointers.size() <= 1
               ? entry->second[region.parameter]
               : std::nullopt;
  }

  /// Drops a difference that is no fault of the other run's, and says so.
  void absorb(RegionComparison& found, const LaunchRecord& launch, RegionHistory& history) {
    const auto note = [&](std::string_view what) {
      result_.gaps.insert(fmt::format("memory that {} writes {}", launch.kernel, what));
    };
    const bool wasUnsettled = history.isUnsettled;
    if (found.neededLeeway)
      neededLeeway_.insert(launch.symbol);
    history.isUnsettled |= found.isUnsettled;
    history.holdsOpaque |= found.holdsOpaque;
    if (!history.type)
      history.type = found.guessedType;
    result_.isUnsettled |= found.isUnsettled;
    result_.hasInexactFloats |= found.hasInexactFloats;
    if (found.difference && launch.readsClock)
      note("may hold readings of the GPU's clock, and was not compared");
    else if (found.difference ? wasUnsettled : found.isUnsettled)
      note("depends on the order of threads in the original, and was not compared");
    else if (history.holdsOpaque &&
             (found.difference ? found.wasResized || !found.holdsOpaque : true))
      note("holds a library's own state, which was not compared");
    else if (found.difference)
      return;
    else if (found.wasResized)
      note("has another size on the other side; only what both sides stored was compared");
    else if (found.neededLeeway)
      note("is outside the tolerance, but the original moves as far when it is rounded otherwise");
    else if (found.neededGuess)
      note("has no known type, and was compared as floating point");
    else if (found.wasSampled)
      note("is large, and was compared on a sample");
    found.difference.reset();
  }

  const MemoryStandard& standard_;
  const IndexedTrace expected_;
  const IndexedTrace actual_;
  std::vector<IndexedTrace> reordered_;
  std::vector<IndexedTrace> rounded_;
  std::map<std::tuple<uint64_t, uint64_t, std::string>, RegionHistory> histories_;
  std::map<std::string, std::vector<std::optional<ElementType>>> signatures_;
  std::set<std::vector<uint64_t>> repeatsSeen_;
  std::set<const LaunchRecord*> taken_;
  std::set<std::string> neededLeeway_; ///< Kernels, by their symbols.
  uint64_t number_ = 0;
  bool eitherStopped_ = false;
  MemoryComparison result_;
};

} // namespace

MemoryComparison compareMemory(const MemoryStandard& standard, const MemoryTrace& actual,
                               bool eitherStopped) {
  return MemoryComparer(standard, actual).compare(eitherStopped);
}

bool differOnlyByRounding(const MemoryTrace& first, const MemoryTrace& second) {
  const MemoryComparison found = compareMemory({first, {}, {&second}}, second);
  return !found.difference && found.hasInexactFloats && !found.isUnsettled;
}

} // namespace hipwright::verify

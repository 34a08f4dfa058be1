#include "generator/calls.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace hipwright::generator {
namespace {

class CallChooser {
public:
  CallChooser(const std::string& name, const Pairing& pairing)
      : name_(name), function_(*pairing.cuda.find(name)), pairing_(pairing),
        candidates_(pairing.namer.candidates(name)) {
    for (const Overload& form : function_.overloads)
      for (unsigned count = form.fewestArguments(); count <= form.parameters.size(); ++count)
        counts_.insert(count);
  }

  CallTwins choose() const {
    const CallTwin general = chooseGeneral();
    if (general.hip.empty() ||
        (!general.difference.note.empty() && pairing_.rules.exact.matches(function_.header)))
      return {{std::nullopt, {}}};
    CallTwins twins = givenByRules();
    twins[std::nullopt] = general;
    const Entity& twin = *pairing_.hip.find(general.hip);
    for (const unsigned count : counts_)
      if (!accepts(twin, count) && counts_.size() > 1)
        twins.try_emplace(count, chooseFor(count, general.hip));
    return twins;
  }

private:
  Difference differenceAt(const std::vector<unsigned>& counts, const std::string& twin) const {
    return pairing_.comparer.compareCalls(function_, counts, *pairing_.hip.find(twin));
  }

  /// The first candidate that fits; failing that, the first that takes as many arguments.
  CallTwin chooseGeneral() const {
    CallTwin best;
    int bestRank = 0;
    for (const std::string& twin : candidates_) {
      std::vector<unsigned> counts;
      llvm::copy_if(counts_, std::back_inserter(counts),
                    [&](unsigned count) { return accepts(*pairing_.hip.find(twin), count); });
      const bool takesAny = !counts.empty() || counts_.empty();
      if (!takesAny)
        counts.push_back(*counts_.rbegin());
      const Difference difference = differenceAt(counts, twin);
      const int rank = 1 + int{takesAny} + int{difference.compiles()};
      if (rank > bestRank) {
        best = {.hip = twin, .difference = difference};
        bestRank = rank;
      }
    }
    return best;
  }

  /// The default arguments that make a call of `count` arguments fit `twin`.
  std::optional<std::string> defaultsFor(unsigned count, const std::string& twin) const {
    for (const Overload& form : function_.overloads) {
      std::vector<std::string> values;
      for (unsigned next = count; form.accepts(count) && next < form.parameters.size(); ++next) {
        const std::string& value = form.parameters[next].defaultValue;
        values.push_back(value == "__null"                ? "NULL"
                         : pairing_.twins.contains(value) ? pairing_.twins.at(value)
                                                          : value);
        if (differenceAt({next + 1}, twin).compiles())
          return fmt::format("{}", fmt::join(values, ", "));
      }
    }
    return std::nullopt;
  }

  CallTwin chooseFor(unsigned count, const std::string& general) const {
    std::vector<std::string> twins{general};
    for (const char* ending : {"WithFlags", "_v2"})
      if (pairing_.namer.canStandFor(general + ending, name_))
        twins.push_back(general + ending);
    llvm::append_range(twins, candidates_);
    for (const std::string& twin : twins) {
      if (const Difference difference = differenceAt({count}, twin); difference.compiles())
        return {.hip = twin, .difference = difference};
      if (const auto extra = defaultsFor(count, twin))
        return {.hip = twin, .extra = *extra};
    }
    return {.hip = general, .difference = differenceAt({count}, general)};
  }

  CallTwins givenByRules() const {
    CallTwins twins;
    for (const std::string& text : pairing_.rules.calls.all(name_)) {
      const auto [count, rest] = llvm::StringRef(text).split(' ');
      const auto [twin, extra] = rest.split(' ');
      if (pairing_.namer.canStandFor(twin.str(), name_))
        twins[std::stoi(count.str())] = {.hip = twin.str(), .extra = extra.str()};
    }
    return twins;
  }

  const std::string& name_;
  const Entity& function_;
  const Pairing& pairing_;
  std::vector<std::string> candidates_;
  std::set<unsigned> counts_;
};

} // namespace

CallTwins chooseCallTwins(const std::string& name, const Pairing& pairing) {
  return CallChooser(name, pairing).choose();
}

} // namespace hipwright::generator

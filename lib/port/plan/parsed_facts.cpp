#include "port/plan/parsed_facts.h"

#include "core/cache/archive.h"

namespace hipwright {

void FactPool::share(Facts facts, ParsedFacts& parse) {
  std::map<FileId, Facts> byFile;
  const auto deal = [&]<typename Fact>(std::vector<Fact> Facts::* kind, auto fileOf) {
    for (Fact& fact : facts.*kind)
      (byFile[std::invoke(fileOf, fact)].*kind).push_back(std::move(fact));
  };
  const auto fileAt = [](const auto& fact) { return fact.at.file; };
  deal(&Facts::names, fileAt);
  deal(&Facts::declarations, fileAt);
  deal(&Facts::proposals, fileAt);
  deal(&Facts::pastes, [](const Paste& paste) { return paste.expandedAt.file; });
  deal(&Facts::enteredFiles, std::identity());
  deal(&Facts::takenBranches, &Location::file);
  deal(&Facts::sharedTexts, &Location::file);

  parse.missedHeader = facts.missedHeader;
  parse.parts.reserve(byFile.size());
  for (auto& [file, part] : byFile) {
    // Stored facts are in the order of another run's numbers for the files.
    dropRepeats(part);
    std::shared_ptr<const Facts>& shared = known_[digestOf(pack(part))];
    if (!shared)
      shared = std::make_shared<const Facts>(std::move(part));
    parse.parts.push_back(shared);
  }
}

void dropRepeats(Facts& facts) {
  sortUnique(facts.names);
  sortUnique(facts.declarations);
  sortUnique(facts.pastes);
  sortUnique(facts.proposals);
  sortUnique(facts.enteredFiles);
  sortUnique(facts.takenBranches);
  sortUnique(facts.sharedTexts);
}

} // namespace hipwright

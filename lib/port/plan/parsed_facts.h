// Each unit repeats the facts of its headers. Here they are held once, so that memory follows the
// tree's size, and not its units times their headers.
#pragma once

#include "core/cache/digest.h"
#include "port/parse/facts.h"
#include "source/units/project.h"

#include <algorithm>
#include <map>
#include <memory>

namespace hipwright {

struct ParsedFacts {
  Unit unit;
  /// By file. Units that find the same there share one.
  std::vector<std::shared_ptr<const Facts>> parts;
  bool missedHeader = false;

  /// Calls `visit` with each fact of one kind, such as `&Facts::names`.
  template <typename Fact, typename Visit>
  void forEach(std::vector<Fact> Facts::* kind, const Visit& visit) const {
    for (const std::shared_ptr<const Facts>& part : parts)
      for (const Fact& fact : *part.*kind)
        visit(fact);
  }
};

class FactPool {
public:
  void share(Facts facts, ParsedFacts& parse);

private:
  std::map<Digest, std::shared_ptr<const Facts>> known_;
};

template <typename Fact>
void sortUnique(std::vector<Fact>& facts) {
  std::ranges::sort(facts);
  facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
  facts.shrink_to_fit();
}

/// Each pass, and each instance of a template, finds the same facts again.
void dropRepeats(Facts& facts);

} // namespace hipwright

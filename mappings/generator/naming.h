// Finds the names in one ROCm release that a CUDA name may stand for. Spelling rules propose, the
// release's headers dispose, and a name that spelling leaves alone may follow its relatives.
#pragma once

#include "generator/compare.h"
#include "generator/rules.h"

namespace hipwright::generator {

/// `name` in lower case, without underscores: CU_LIMIT_STACK_SIZE is spelled as cuLimitStackSize.
std::string folded(const std::string& name);

/// What the rules make of `name`, the likeliest first.
std::vector<std::string> spellings(const std::string& name, const Rules& rules);

/// Whether `name` is meant for users, and so gets a row.
bool isPublic(const std::string& name, const Entity& entity, const Api& cuda, const Rules& rules);

class Namer {
public:
  /// `lasting` is the newest release: of two spellings, the one that it still has is preferred.
  Namer(const Api& cuda, const Api& hip, const Api& lasting, const Rules& rules);

  /// The declared names that fit `name`, the likeliest first.
  std::vector<std::string> candidates(const std::string& name) const;
  /// Whether `twin` is of the right kind for `name`, and comes with the twin of its header.
  bool canStandFor(const std::string& twin, const std::string& name) const;
  /// The twins of `names` other than functions, which are chosen by their signatures.
  Twins pairNames(const Names& names) const;

private:
  /// Higher for a twin that can stand in more of the places where `name` can.
  int fitness(const std::string& name, const std::string& twin, const Twins& twins) const;
  void pairBySpelling(const std::string& name, Twins& twins) const;
  void pairTypesByTypedef(const Names& names, Twins& twins) const;
  void pairEnumeratorsByEnding(const Names& names, Twins& twins) const;
  void pairEnumeratorsByValue(const Names& names, Twins& twins) const;
  std::string twinEnumeration(const Entity& enumerator, const Twins& twins) const;

  const Api& cuda_;
  const Api& hip_;
  const Api& lasting_;
  const Rules& rules_;
  std::multimap<std::string, std::string> byFoldedName_;
  std::map<std::string, Names> visibleFiles_; ///< For each public CUDA header, through its twin.
};

} // namespace hipwright::generator

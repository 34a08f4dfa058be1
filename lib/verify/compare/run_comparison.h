// Compares two finished runs, and says in words how they differ.
#pragma once

#include "verify/result.h"
#include "verify/run/execution.h"

namespace hipwright::verify {

/// What to call the two runs: "original" and "port".
struct Labels {
  std::string expected;
  std::string actual;
};

using Lines = std::vector<std::string>;

/// Other runs of the expected program, which show where its output may differ.
struct OutputEvidence {
  const Execution* environment = nullptr;
  std::vector<const Execution*> roundings;
  bool lastDigitMayDiffer = false;
  bool borrowsScale = true;             ///< As in ArrayRules.
  const Execution* reordered = nullptr; ///< Its lanes ran in the other order.
  Lines* notes = nullptr;               ///< Takes what was let differ.
};

/// Compares exit status, standard output and the files written, and between runs on the CPU also
/// standard error. Empty if they agree. A listed file that `expected` lacks is passed over.
Lines compareOutputs(const Execution& expected, const Execution& actual, const Settings& settings,
                     const Labels& labels, const OutputEvidence& evidence = {});

/// The first lines of standard output that disagree, safe to show.
std::vector<TextDifference> differingLines(const Execution& expected, const Execution& actual,
                                           const TextRules& rules, const OutputEvidence& evidence);

Lines describeDifference(const MemoryDifference& difference, const Labels& labels);
Place placeOf(const MemoryDifference& difference);

/// One line that is safe to show: not too long, and with no control characters.
std::string shortened(std::string_view line, size_t longest = 160);

} // namespace hipwright::verify

#include "verify/compare/reference.h"

#include "core/error.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {

const Execution* findRun(std::span<const Execution> runs, Variation variation) {
  const auto found =
      std::ranges::find(runs.rbegin(), runs.rend(), variation, &Execution::variation);
  return found == runs.rend() ? nullptr : &*found;
}

bool wasCutShort(const Execution& run) {
  return !run.memory.report.fault &&
         (run.process.ending == Ending::timeLimit || run.process.ending == Ending::memoryLimit);
}

bool hasSameData(const Execution& first, const Execution& varied, const Tolerance& tolerance) {
  return varied.finished() && !compareMemory({first.memory, tolerance}, varied.memory).difference;
}

MemoryStandard Reference::memoryStandard(const Tolerance& tolerance, Variation variation) const {
  MemoryStandard standard = {run.memory, tolerance};
  for (const Execution& other : others) {
    if (other.variation == Variation::rounded)
      standard.rounded.push_back(&other.memory);
    else if (other.variation == Variation::reversed ||
             (other.variation == Variation::adverse && variation == Variation::adverse))
      standard.reordered.push_back(&other.memory);
  }
  standard.borrowsScale = standard.rounded.empty() && !awaitsRoundings;
  return standard;
}

OutputEvidence Reference::outputEvidence(const Tolerance& tolerance) const {
  OutputEvidence evidence;
  if (const Execution* varied = findRun(others, Variation::environment);
      varied && hasSameData(run, *varied, tolerance))
    evidence.environment = varied;
  if (const Execution* rounded = findRun(others, Variation::rounded);
      rounded && rounded->finished())
    evidence.roundings.push_back(rounded);
  evidence.borrowsScale = evidence.roundings.empty() && !awaitsRoundings;
  if (const Execution* reverse = findRun(others, Variation::reversed);
      reverse && reverse->finished()) {
    evidence.reordered = reverse;
    // The order of float atomics is one more way of rounding.
    if (differOnlyByRounding(run.memory, reverse->memory))
      evidence.roundings.push_back(reverse);
  }
  return evidence;
}

Reference recordedReference(const Program& program) {
  const Settings& settings = program.settings;
  if (settings.expected.empty())
    throw Error("'{}' has no recorded output (expected.txt) to compare the port with. Where there "
                "is a CUDA toolkit, `hipwright run PATH --on cpu:sm_80` prints one",
                program.name);
  Reference reference{.isRecording = true};
  reference.run.process = {.status = settings.exitStatus,
                           .out = readFile(program.folder / settings.expected)};
  reference.run.folder = program.folder / "expected";
  return reference;
}

} // namespace hipwright::verify

#include "verify/run/refinement.h"

#include "verify/run/cpu_runs.h"

namespace hipwright::verify {

void refineOriginal(const Program& program, std::span<const LocalTrial> trials,
                    const Method& method, const Rebuild& rebuild) {
  const LocalTrial* original = nullptr;
  std::vector<const Trial*> ports;
  bool hasPortTarget = false;
  for (const LocalTrial& one : trials) {
    const bool ranOnCpu = one.trial.mode == Mode::cpu && !one.trial.runs.empty();
    hasPortTarget |= !one.target.isOfOriginal();
    if (ranOnCpu && !original && one.target.isOfOriginal())
      original = &one;
    else if (ranOnCpu)
      ports.push_back(&one.trial);
  }
  if (method.runs != Runs::compared || !original || (ports.empty() && hasPortTarget))
    return;
  explainDifferences({program, original->target, original->trial.build}, original->folder,
                     original->trial, ports, [&](BuildVariant variant) -> const Build* {
                       const std::optional<Runnable> other = rebuild(*original, variant);
                       return other ? &other->build : nullptr;
                     });
}

} // namespace hipwright::verify

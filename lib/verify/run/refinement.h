// What more is asked of the original, once all of a program's trials on this machine are in hand.
#pragma once

#include "verify/trial.h"

#include <functional>
#include <span>

namespace hipwright::verify {

struct LocalTrial {
  Target target; ///< With its architecture, and the mode that it had.
  Trial& trial;
  fs::path folder; ///< Holds its runs, and may take more.
};

/// Builds the side of one of the trials again, unless another
/// program of the same project has asked already. Nothing if that fails. The result holds until
/// refineOriginal() returns.
using Rebuild = std::function<std::optional<Runnable>(const LocalTrial&, BuildVariant)>;

/// It may be called for several programs at once.
void refineOriginal(const Program& program, std::span<const LocalTrial> trials,
                    const Method& method, const Rebuild& rebuild);

} // namespace hipwright::verify

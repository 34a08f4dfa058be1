// Two compilers may make different things of undefined behaviour, and no port can be blamed for it.
#pragma once

#include "verify/run/execution.h"

namespace hipwright::verify {

/// Runs a BuildVariant::checkedHost build until its first bad access or signed overflow in the
/// program's own host code.
std::optional<executor::Fault> findHostFault(const Runnable& checked, const fs::path& scratch);

} // namespace hipwright::verify

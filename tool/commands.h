#pragma once

#include "arguments.h"

namespace hipwright {

Subcommand portCommand();
Subcommand runCommand();
Subcommand verifyCommand();
Subcommand explainCommand();
Subcommand doctorCommand();

} // namespace hipwright

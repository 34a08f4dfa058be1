#pragma once

#include "arguments.h"

namespace hipwright {

Subcommand portCommand();
Subcommand explainCommand();

} // namespace hipwright

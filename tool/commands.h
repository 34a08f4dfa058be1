#pragma once

#include "arguments.h"

#include <span>

namespace hipwright {

Subcommand portCommand();
Subcommand checkCommand();
Subcommand initCommand();
Subcommand runCommand();
/// `command` holds the words after `--`.
Subcommand verifyCommand(const std::vector<std::string>& command);
Subcommand execCommand(const std::vector<std::string>& command);
/// What exec's builds start in place of a compiler. Returns its status.
int execCompiler(std::span<char* const> words);
Subcommand explainCommand();
Subcommand doctorCommand();

} // namespace hipwright

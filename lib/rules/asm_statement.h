// Reads GNU asm statements from tokens, and tells PTX from the host's assembly.
#pragma once

#include "rules/views.h"

namespace hipwright {

struct AsmTokens {
  struct Operand {
    std::string constraint;
    TokenRange expression;
  };

  /// From the keyword to the closing parenthesis.
  TokenRange range;
  bool isVolatile = false;
  std::string text;
  std::vector<Operand> operands;
  /// Why the statement cannot be read as a whole, if it cannot.
  std::string obstacle;
};

/// The statement that starts at `token`, if only NVIDIA's compiler can take it.
std::optional<AsmTokens> nvidiaAsmAt(const FileView& view, size_t token);

/// The first instruction, for messages.
std::string firstInstruction(const AsmTokens& statement);

} // namespace hipwright

// Inline PTX means nothing to AMD's assembler.
#include "rules/rules.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace hipwright {
namespace {

/// The first instruction of the asm statement at `token`, if that is PTX.
std::optional<std::string> ptxInstruction(const FileView& view, size_t token) {
  const LexedFile& file = view.lexed;
  if (!view.inCudaUnit ||
      (!file[token].is("asm") && !file[token].is("__asm__") && !file[token].is("__asm")))
    return std::nullopt;
  size_t open = token + 1;
  while (file[open].isIdentifier())
    ++open;
  const std::optional<size_t> close =
      file[open].is("(") ? closingBracket(file, open) : std::nullopt;
  if (!close)
    return std::nullopt;
  std::string text;
  for (size_t at = open + 1; at < *close && !file[at].text.starts_with(':'); ++at)
    if (file[at].kind == TokenKind::string)
      text += file[at].text.substr(1, file[at].text.size() - 2);

  // The host's instructions have no dotted suffixes.
  static const llvm::Regex instruction(
      R"((^|[[:space:];{(]|\\[nt])(([a-z][a-z0-9]*\.[a-z][a-zA-Z0-9_.:]*)|trap|exit|brkpt)([[:space:];]|$))");
  llvm::SmallVector<llvm::StringRef> groups;
  if (instruction.match(text, &groups))
    return groups[2].str();
  return std::nullopt;
}

} // namespace

bool holdsUnportedPtx(const FileView& view, TokenRange range) {
  for (size_t token = range.begin; token < range.end; ++token)
    if (ptxInstruction(view, token))
      return true;
  return false;
}

void reportInlinePtx(const FileView& view, Proposals& proposals) {
  for (size_t token = 0; token < view.lexed.tokens().size(); ++token)
    if (const std::optional<std::string> instruction = ptxInstruction(view, token))
      proposals.push_back(
          report("inline-ptx", view.locate(token), Severity::error,
                 fmt::format("the PTX instruction '{}' does not exist on AMD GPUs", *instruction),
                 "Write it in C++, or add a branch for AMD under #ifdef __HIP_PLATFORM_AMD__."));
}

} // namespace hipwright

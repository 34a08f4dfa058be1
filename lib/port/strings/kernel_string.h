// CUDA source that a program holds as text, and compiles as it runs.
#pragma once

#include "port/strings/traced_text.h"

namespace hipwright::strings {

enum class Compiler {
  nvrtc,   ///< The port's is hipRTC.
  pycuda,  ///< nvcc, which includes the C library unasked. The port's is hipRTC.
  offline, ///< nvcc. The port's is hipcc.
};

/// A place in a call, for support code that none of the kernel's strings can begin with.
struct SupportSlot {
  unsigned offset = 0;
  std::string before;
  std::string after;
};

struct KernelString {
  builds::BuildFile* file = nullptr;
  unsigned offset = 0; ///< Of the call that compiles it, or else of its first literal.
  Compiler compiler = Compiler::nvrtc;
  Text text;
  /// With none, support code goes ahead of the first letter that is written.
  std::optional<SupportSlot> slot;
  /// It may be joined to its file's other untraced strings.
  bool isTraced = true;
};

/// Whether the text defines or declares a function for the GPU.
bool looksLikeKernel(std::string_view text);

/// Whether its brackets pair up, as those of a piece of a kernel may not.
bool isWhole(const Text& text);

/// A type that the parse takes for each of several, since the program chooses it.
inline constexpr std::string_view anyType = "hipwright_any";
inline constexpr std::string_view anyTypeMacro = "HIPWRIGHT_ANY";

/// Puts code that parses in place of each hole, and the declarations that this needs in front.
/// Returns the holes that stand for whole statements, which may thus hold anything.
std::vector<Letter> fillHoles(Text& text);

} // namespace hipwright::strings

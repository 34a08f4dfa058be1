#pragma once

#include "port/python/string_values.h"

namespace hipwright::python {

/// Ports the options of the calls that compile a script's kernels. They stay NVIDIA's in the text,
/// and a function that is added to the script exchanges them on AMD.
class OptionPorter {
public:
  OptionPorter(Script& script, StringValues& values) : script_(script), values_(values) {}

  /// `position` is that of the argument. With `needsNvccsAssumptions`, a call with no options gets
  /// some, since nothing else tells Clang what nvcc lets a kernel do.
  void port(const Node& call, size_t position, bool needsNvccsAssumptions);

private:
  void read(const Node& options);
  void readList(const std::vector<const Node*>& elements);
  void reportUntraced(const Node& options);
  void defineExchanger();

  Script& script_;
  StringValues& values_;
  std::map<std::string, std::vector<std::string>> exchanges_; ///< Those of the latest call.
  bool isDefined_ = false;
};

/// Puts the flags in place of an element of a list, each in quotes, or removes it with its comma.
void replaceElement(const Node& element, std::span<const std::string> flags,
                    builds::BuildFile& file);

} // namespace hipwright::python

// Ports a tree's Python files and notebooks. Nothing in them is ever executed.
#pragma once

#include "port/python/script.h"
#include "port/strings/string_port.h"

namespace hipwright::python {

class PythonPort {
public:
  /// Reads the scripts that may concern CUDA, and adds their kernels to `found`.
  PythonPort(const InputTree& tree, const PortRequest& request, strings::FoundKernels& found);

  /// Call it once the kernels are ported. It ports the rest, and adds all to `build`.
  void finish(const strings::StringPortOrder& order, bool hasOwnBackEnd, BuildPlan& build);

private:
  void read(const TreeEntry& entry);

  const InputTree& tree_;
  std::deque<Script> scripts_;
  std::vector<Finding> findings_;
};

bool isPython(const fs::path& path);

} // namespace hipwright::python

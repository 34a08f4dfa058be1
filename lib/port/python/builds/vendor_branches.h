// Which code of a script runs with a ROCm build of PyTorch, going by the script's own tests.
#pragma once

#include "port/python/script.h"

namespace hipwright::python {

class VendorBranches {
public:
  explicit VendorBranches(const Script& script);

  /// Whether its author has thought of AMD.
  bool knowsHip() const { return knowsHip_; }
  /// False in NVIDIA's branches, and in functions that only those call.
  bool runsOnAmd(const Node& node);

private:
  std::optional<bool> valueOnAmd(const Node& condition) const;
  bool isRuledOut(const Node& branch) const;
  bool isCalledOnAmd(const Node& function);

  const Script& script_;
  bool knowsHip_ = false;
  std::map<const Node*, bool> called_;
};

} // namespace hipwright::python

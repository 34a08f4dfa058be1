// Many libraries mark their functions for nvcc and hold no other CUDA. A C or C++ unit that reaches
// only such files is a bystander. Its parse matters just where it could correct another's.
#pragma once

#include "port/plan/views.h"

namespace hipwright {

class Bystanders {
public:
  /// `holdsCuda` is by file.
  Bystanders(const Project& project, const MappingTable& table, const std::vector<bool>& holdsCuda);

  bool includes(const Unit& unit);

  /// The files that a bystander's parse may bear on, after `parses`: those with a word that could
  /// be taken for CUDA's, and those with an edit that another type would object to.
  std::set<FileId> unsettledFiles(std::span<const ParsedFacts> parses) const;

private:
  /// What a host compiler may see of a file.
  struct HostView {
    bool hasCuda = false;
    /// The offsets of words such as `half`, which a port changes or reports if they are CUDA's.
    std::vector<unsigned> doubtfulWords;
  };
  const HostView& viewOf(FileId file);

  const Project& project_;
  const MappingTable& table_;
  const std::vector<bool>& holdsCuda_;
  std::map<FileId, HostView> views_;
};

} // namespace hipwright

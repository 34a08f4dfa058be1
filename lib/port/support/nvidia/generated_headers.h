// HIP's headers for NVIDIA, made by reading the mapping table backwards, so that a machine with
// only CUDA can build a port.
//
// One HIP name may stand for several CUDA names, such as the runtime's and the driver's. Those
// that the original uses win. Where it uses several, a call goes to the first that takes its
// arguments, which is the runtime's unless its file called only the driver.
#pragma once

#include "toolkit/mappings/table.h"

#include <llvm/ADT/StringSet.h>

#include <map>
#include <set>

namespace hipwright::hip_on_nvidia {

/// What a program mentions.
struct Vocabulary {
  llvm::StringSet<> names;
  llvm::StringSet<> tested;         ///< Those that `#ifdef` or `defined` asks about.
  std::set<std::string> headers;    ///< As they are included.
  std::set<std::string> ownHeaders; ///< Those of the program that hide the toolkit's: "cuda.h".
  /// The names of the sources that call the driver and not the runtime, which they may not link.
  std::set<std::string> driverFiles;

  void addNamesOf(std::string_view text);
};

/// The one that all the others include.
inline constexpr std::string_view namesHeader = "hipwright_nvidia.h";

enum class Purpose {
  anyHip, ///< As HIP's own headers for NVIDIA do, they say that the compiler is HIP's.
  tree,   ///< They go into a port, which must take the branches that its original does.
  /// The same, for the few names of HIP in the compat style. The driver's status keeps its type.
  compat,
  compatWithPastes,
};

/// The text of each header, by the name that it is included by. `original` may be empty.
std::map<std::string, std::string> generateHeaders(const MappingTable& table,
                                                   const Vocabulary& port,
                                                   const Vocabulary& original,
                                                   Purpose purpose = Purpose::anyHip);

} // namespace hipwright::hip_on_nvidia

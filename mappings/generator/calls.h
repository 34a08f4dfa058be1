// Chooses a host function's twin by signature. Where no one name takes every number of arguments
// that CUDA's overloads and defaults allow, the other numbers get a twin of their own.
#pragma once

#include "generator/naming.h"

namespace hipwright::generator {

struct CallTwin {
  std::string hip; ///< Empty if there is none.
  std::string extra;
  Difference difference;
};

/// The general twin, under no number, and those for one number of arguments.
using CallTwins = std::map<std::optional<unsigned>, CallTwin>;

struct Pairing {
  const Api& cuda;
  const Api& hip;
  const Rules& rules;
  const Namer& namer;
  const Twins& twins;
  Comparer comparer{cuda, hip, twins};
};

CallTwins chooseCallTwins(const std::string& name, const Pairing& pairing);

} // namespace hipwright::generator

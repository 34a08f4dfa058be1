// Libraries that take the place of the vendors' drivers and runtimes. They run no kernel.
#pragma once

#include "support/environment.h"

namespace hipwright::test {

class MockGpus {
public:
  MockGpus();

  /// The NAME=VALUE entry that makes programs load them.
  std::string variable() const { return "LD_LIBRARY_PATH=" + folder_.path().string(); }

private:
  TemporaryFolder folder_;
};

fs::path launchesProgram();

} // namespace hipwright::test

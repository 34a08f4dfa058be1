// Ports a program, and runs the original and its ports on the CPU executor.
#pragma once

#include "port/port.h"
#include "toolkit/installed/toolchain.h"

namespace hipwright::test {

/// A port of `source` and the headers beside it, which lasts as long as this does.
class PortedProgram {
public:
  explicit PortedProgram(const fs::path& source, PortRequest request = {});

  std::vector<Finding> findings() const { return findings_; }
  fs::path source() const { return folder_ / "port" / original_.filename(); }
  /// What porting the port would change.
  std::string secondPort() const;

  std::string originalOutput() const;
  std::string outputOn(const std::string& architecture, const Command& flags = {}) const;

private:
  TemporaryFolder folder_;
  fs::path original_;
  std::vector<Finding> findings_;
};

/// Requires a port that prints what the original prints on 64 and on 32 lanes, that a second port
/// leaves alone, and whose findings above a note are exactly `warnings`. Returns the output.
std::string checkSameEverywhere(const fs::path& source, const std::string& warnings = "");

/// The same for a file of test/port/rules/programs, which is also held to its own host-side models.
std::string checkProgram(const char* name);

/// The port of a folder of the checkout has nothing but notes, and prints its expected.txt with
/// this ROCm.
void checkPortRuns(const fs::path& folder, const RocmKit& rocm);

} // namespace hipwright::test

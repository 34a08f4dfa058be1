// Builds each project once for each target, however many of its programs are tried.
#pragma once

#include "verify/run/local_trials.h"

#include <mutex>

namespace hipwright::verify {

class SharedBuilds {
public:
  SharedBuilds(const TrialOrder& order, const Kits& kits);

  /// The build as it concerns this one program. Safe to call concurrently.
  Build buildFor(const Subject& subject, const Target& asked,
                 BuildVariant variant = BuildVariant::plain);

private:
  struct Entry {
    std::mutex mutex;
    std::optional<Build> build;
  };

  Build make(const Subject& subject, const Target& asked, BuildVariant variant) const;
  void narrowTo(const Program& program, Build& build) const;

  const TrialOrder& order_;
  const Kits& kits_;
  std::map<fs::path, std::vector<const Program*>> rows_; ///< By the name of their build's folder.
  std::mutex mutex_;
  std::map<std::tuple<fs::path, std::string, BuildVariant>, Entry> entries_;
};

/// The jobs for each of `builds` that may be under way at once.
unsigned jobsForEach(size_t builds, unsigned jobs);

} // namespace hipwright::verify

#pragma once

#include <chrono>
#include <cstdio>
#include <string>

namespace hipwright {

/// ", about 3 min left", or nothing until the work has gone on long enough to say.
std::string timeLeft(std::chrono::duration<double> spent, size_t done, size_t left);

/// On a terminal, one line that rewrites itself, and is gone at the end. A log gets a line now and
/// then, since CI services end a job that is silent for ten minutes.
class ProgressLine {
public:
  explicit ProgressLine(std::FILE* stream = stderr,
                        std::chrono::seconds logInterval = std::chrono::minutes(5))
      : stream_(stream), logInterval_(logInterval) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(size_t done, size_t total, const std::string& item);
  /// For a long wait.
  void showBar(std::string_view verb, size_t done, size_t total, const std::string& item);

private:
  void print(const std::string& text);
  std::string estimate(size_t done, size_t total);

  std::FILE* stream_;
  std::chrono::seconds logInterval_;
  std::chrono::steady_clock::time_point loggedAt_ = std::chrono::steady_clock::now();
  /// When the present stage was first seen, and how far it was then.
  std::chrono::steady_clock::time_point start_;
  size_t doneAtStart_ = 0;
  size_t latestDone_ = SIZE_MAX;
  bool shown_ = false;
};

} // namespace hipwright

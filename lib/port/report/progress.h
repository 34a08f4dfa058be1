#pragma once

#include <chrono>
#include <string>

namespace hipwright {

/// ", about 3 min left", or nothing until the work has gone on long enough to say.
std::string timeLeft(std::chrono::duration<double> spent, size_t done, size_t left);

/// One line on standard error that rewrites itself, and is gone at the end. Silent unless
/// standard error is a terminal.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(size_t done, size_t total, const std::string& item);
  /// For a long wait.
  void showBar(std::string_view verb, size_t done, size_t total, const std::string& item);

private:
  void print(const std::string& text);
  std::string estimate(size_t done, size_t total);

  /// When the present stage was first seen, and how far it was then.
  std::chrono::steady_clock::time_point start_;
  size_t doneAtStart_ = 0;
  size_t latestDone_ = SIZE_MAX;
  bool shown_ = false;
};

} // namespace hipwright

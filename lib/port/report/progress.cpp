#include "port/report/progress.h"

#include "port/report/findings.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace hipwright {

std::string timeLeft(std::chrono::duration<double> spent, size_t done, size_t left) {
  constexpr double leastSeconds = 5, secondsInMinute = 60;
  if (spent.count() < leastSeconds || done == 0 || left == 0)
    return "";
  const double seconds = spent.count() * static_cast<double>(left) / static_cast<double>(done);
  return seconds < 2 * secondsInMinute
             ? fmt::format(", about {:.0f} s left", std::ceil(seconds / 10) * 10)
             : fmt::format(", about {:.0f} min left", seconds / secondsInMinute);
}

ProgressLine::~ProgressLine() {
  if (shown_)
    std::fputs("\r\033[K", stream_);
}

void ProgressLine::show(size_t done, size_t total, const std::string& item) {
  print(fmt::format("[{}/{}{}] {}", done, total, estimate(done, total), printable(item)));
}

void ProgressLine::showBar(std::string_view verb, size_t done, size_t total,
                           const std::string& item) {
  constexpr size_t width = 20;
  print(fmt::format("{} [{:{}}] {}/{}{} {}", verb, std::string(done * width / total, '#'), width,
                    done, total, estimate(done, total), printable(item)));
}

std::string ProgressLine::estimate(size_t done, size_t total) {
  const auto now = std::chrono::steady_clock::now();
  // What the cache answers comes first and at once, and says nothing of the rest.
  const bool isAtStart = now - start_ < std::chrono::milliseconds(200);
  if (done < std::exchange(latestDone_, done))
    start_ = now;
  if (isAtStart || start_ == now)
    doneAtStart_ = done;
  return timeLeft(now - start_, done - doneAtStart_, total - done);
}

void ProgressLine::print(const std::string& text) {
  if (!isLiveTerminal(stream_)) {
    if (const auto now = std::chrono::steady_clock::now(); now - loggedAt_ >= logInterval_) {
      loggedAt_ = now;
      fmt::print(stream_, "hipwright: {}\n", text);
    }
    return;
  }
  // With wrapping off, a long path cannot spill onto a line that is then never erased.
  fmt::print(stream_, "\r\033[K\033[?7l{}\033[?7h", text);
  shown_ = true;
}

} // namespace hipwright

#include "report/progress.h"

#include "report/findings.h"

#include <fmt/core.h>

namespace hipwright {

ProgressLine::~ProgressLine() {
  if (shown_)
    std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(size_t done, size_t total, const std::string& item) {
  if (!isLiveTerminal(stderr))
    return;
  // With wrapping off, a long path cannot spill onto a line that is then never erased.
  fmt::print(stderr, "\r\033[K\033[?7l[{}/{}] {}\033[?7h", done, total, printable(item));
  shown_ = true;
}

} // namespace hipwright

#include "executor/runtime/status.h"

#include <atomic>
#include <utility>

namespace hipwright::runtime {
namespace {

thread_local Status lastError = Status::Success;
std::atomic<Status> lastingError = Status::Success;

} // namespace

Status finishCall(Status status) {
  if (hasLastingError())
    status = lastingError;
  if (status != Status::NotReady && (status != Status::Success || successClearsLastError()))
    lastError = status;
  return status;
}

Status peekLastError() {
  return hasLastingError() ? lastingError.load() : lastError;
}

Status takeLastError() {
  const Status status = peekLastError();
  lastError = Status::Success;
  return status;
}

void setLastingError(Status status) {
  lastingError = status;
}

bool hasLastingError() {
  return lastingError != Status::Success;
}

} // namespace hipwright::runtime

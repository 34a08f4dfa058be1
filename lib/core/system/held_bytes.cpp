#include "core/system/held_bytes.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Path.h>

#include <chrono>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace hipwright {
namespace {

constexpr size_t mostInMemory = size_t{24} << 20;
constexpr size_t mostResident = size_t{24} << 20;
constexpr size_t mostInFile = size_t{64} << 30;
/// What is in use together may not fit, as one file's text and tokens, and must not take turns.
constexpr std::chrono::milliseconds shortestStay{10};
/// Linux maps this much around a page that is read.
constexpr size_t mappedAtOnce = size_t{64} << 10;

std::atomic<size_t> lastingInMemory = 0;

/// It has no name, so it goes with the process however that ends.
class ScratchFile {
public:
  static ScratchFile& instance() {
    static ScratchFile file;
    return file;
  }

  /// Null if it cannot. A forked process would write over what its parent adds.
  const char* append(std::string_view bytes) {
    if (mapping_ == MAP_FAILED || getpid() != owner_)
      return nullptr;
    const size_t room = llvm::alignTo(bytes.size() + 1, alignof(std::max_align_t));
    const size_t offset = size_.fetch_add(room);
    const auto write = [&](std::string_view part, size_t at) {
      return pwrite(descriptor_, part.data(), part.size(), static_cast<off_t>(at)) ==
             std::ssize(part);
    };
    const bool isWritten = offset + room <= mostInFile && write(bytes, offset) &&
                           write(std::string(1, '\0'), offset + bytes.size());
    return isWritten ? static_cast<const char*>(mapping_) + offset : nullptr;
  }

  /// Returns whether it gave all pages back. A forked worker keeps them: it reads one unit's files
  /// in no order, and would fetch them again without end.
  bool noteUse(size_t bytes, bool wasJustInUse) {
    if (getpid() != owner_)
      return false;
    resident_ += bytes + mappedAtOnce / 2;
    const auto now = std::chrono::steady_clock::now();
    if (resident_ <= mostResident || (wasJustInUse && now - givenBackAt_.load() < shortestStay))
      return false;
    givenBackAt_ = now;
    resident_ = bytes;
    madvise(mapping_, std::min<size_t>(size_, mostInFile), MADV_DONTNEED);
    return true;
  }

private:
  ScratchFile() {
    // Writing past a limit would end the process.
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
      return;
    llvm::SmallString<128> folder;
    llvm::sys::path::system_temp_directory(true, folder);
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    mapping_ = mmap(nullptr, mostInFile, PROT_READ, MAP_SHARED, descriptor_, 0);
  }

  const pid_t owner_ = getpid();
  int descriptor_ = -1;
  void* mapping_ = MAP_FAILED;
  std::atomic<size_t> size_ = 0;
  std::atomic<size_t> resident_ = 0;
  std::atomic<std::chrono::steady_clock::time_point> givenBackAt_;
};

} // namespace

HeldBytes::HeldBytes(std::string bytes)
    : owner_(std::make_shared<const std::string>(std::move(bytes))), bytes_(*owner_) {}

HeldBytes HeldBytes::lasting(std::string_view bytes) {
  HeldBytes held;
  if (bytes.empty())
    return held;
  if (lastingInMemory + bytes.size() > mostInMemory)
    if (const char* stored = ScratchFile::instance().append(bytes)) {
      held.bytes_ = {stored, bytes.size()};
      return held;
    }
  lastingInMemory += bytes.size();
  held.owner_ =
      std::shared_ptr<const std::string>(new std::string(bytes), [](const std::string* gone) {
        lastingInMemory -= gone->size();
        delete gone;
      });
  held.bytes_ = *held.owner_;
  return held;
}

void HeldBytes::noteFirstUse() const {
  const unsigned usedIn = std::atomic_ref(usedIn_).load(std::memory_order_relaxed);
  if (ScratchFile::instance().noteUse(bytes_.size(), usedIn > 0 && currentRound() - usedIn <= 4))
    ++currentRound();
  // Bytes that fill the room by themselves would otherwise be given back at each use.
  std::atomic_ref(usedIn_).store(currentRound(), std::memory_order_relaxed);
}

} // namespace hipwright

// Keeps runs that each stay under their own limit from filling the machine together.
//
// The oldest run always goes on, so all of them end. The others share one allowance, and wait while
// they hold more than that.
#pragma once

#include <cstdint>
#include <list>
#include <mutex>

namespace hipwright::verify {

class MemoryPool {
public:
  explicit MemoryPool(uint64_t allowanceBytes) : allowanceBytes_(allowanceBytes) {}

  /// One run's place in the pool.
  class Member {
  public:
    explicit Member(MemoryPool& pool);
    ~Member();
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;

    /// Tells the pool what the run holds now.
    bool mustWait(uint64_t residentBytes);

  private:
    MemoryPool& pool_;
    std::list<uint64_t>::iterator held_;
  };

private:
  uint64_t allowanceBytes_;
  std::mutex mutex_;
  std::list<uint64_t> heldBytes_; ///< Oldest first.
};

} // namespace hipwright::verify

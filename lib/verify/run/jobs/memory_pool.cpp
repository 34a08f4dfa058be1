#include "verify/run/jobs/memory_pool.h"

#include <numeric>

namespace hipwright::verify {

MemoryPool::Member::Member(MemoryPool& pool) : pool_(pool) {
  const std::scoped_lock lock(pool_.mutex_);
  held_ = pool_.heldBytes_.insert(pool_.heldBytes_.end(), 0);
}

MemoryPool::Member::~Member() {
  const std::scoped_lock lock(pool_.mutex_);
  pool_.heldBytes_.erase(held_);
}

bool MemoryPool::Member::mustWait(uint64_t residentBytes) {
  const std::scoped_lock lock(pool_.mutex_);
  *held_ = residentBytes;
  std::list<uint64_t>& all = pool_.heldBytes_;
  return held_ != all.begin() &&
         std::accumulate(std::next(all.begin()), all.end(), uint64_t{0}) > pool_.allowanceBytes_;
}

} // namespace hipwright::verify

// The hooks that are inlined into kernels: those of hooks.h that must be fast, and those that the
// pipeline itself inserts. This file is compiled to bitcode.
#include "executor/runtime/address_space.h"
#include "executor/runtime/execution.h"

namespace hipwright::runtime {
namespace {

[[gnu::always_inline]] inline void exchange(uint64_t mask, uint64_t value) {
  Lane& lane = *hipwright_state.lane;
  lane.mask = mask;
  lane.value = value;
  waitFor(Wait::exchange);
}

[[gnu::always_inline]] inline void waitAtNamedBarrier(uint32_t id, uint32_t threads, bool waits,
                                                      bool predicate) {
  Lane& lane = *hipwright_state.lane;
  lane.mask = __builtin_bit_cast(
      uint64_t, BarrierRequest{threads, static_cast<uint16_t>(id % 16), uint16_t{waits}});
  lane.value = predicate;
  waitFor(Wait::namedBarrier);
}

[[gnu::noinline]] void notePoll(uint64_t address, uint64_t value) {
  Lane& lane = *hipwright_state.lane;
  const uint64_t seen = (address * 0x9e37'79b9'7f4a'7c15 + value) | uint64_t{1} << 63;
  for (const uint64_t earlier : lane.polls) {
    if (earlier == seen) {
      ++lane.repeats;
      return;
    }
  }
  lane.polls[lane.nextPoll++ % pollsRemembered] = seen;
  lane.repeats = 0;
}

template <typename Real, typename Sum>
[[gnu::always_inline]] inline Real replaceAtomically(Real* address, Sum sumWith) {
  Real previous;
  __atomic_load(address, &previous, __ATOMIC_RELAXED);
  for (Real sum = sumWith(previous); !__atomic_compare_exchange(
           address, &previous, &sum, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);)
    sum = sumWith(previous);
  return previous;
}

} // namespace

extern "C" {

uint32_t hipwright_register(Register which) {
  const auto index = static_cast<uint32_t>(which);
  return index < laneRegisterCount ? hipwright_state.lane->registers[index]
                                   : hipwright_state.registers[index];
}

Space hipwright_space_of(const void* address) {
  if (sharedArea.contains(addressOf(address)))
    return Space::shared;
  return stackArea.contains(addressOf(address)) ? Space::local : Space::global;
}

void hipwright_barrier(uint32_t id, uint32_t threads) {
  if (id == 0 && threads == 0)
    waitFor(Wait::barrier);
  else
    waitAtNamedBarrier(id, threads, true, false);
}

void hipwright_barrier_arrive(uint32_t id, uint32_t threads) {
  waitAtNamedBarrier(id, threads, false, false);
}

uint32_t hipwright_barrier_vote(uint32_t id, uint32_t threads, BarrierVote vote,
                                uint32_t predicate) {
  // The scheduler counts. All are true when none is false.
  const bool counted = (predicate != 0) != (vote == BarrierVote::all);
  waitAtNamedBarrier(id, threads, true, counted);
  const uint32_t count = hipwright_state.lane->value;
  if (vote == BarrierVote::count)
    return count;
  return (count != 0) != (vote == BarrierVote::all);
}

void hipwright_warp_sync(uint64_t mask) {
  exchange(mask, 0);
}

uint64_t hipwright_active_mask() {
  waitFor(Wait::converge);
  return hipwright_state.participants;
}

uint64_t hipwright_ballot(uint64_t mask, uint32_t predicate) {
  exchange(mask, predicate);
  return hipwright_state.ballot;
}

uint64_t hipwright_shuffle(uint64_t mask, uint64_t value, uint32_t sourceLane) {
  exchange(mask, value);
  const ThreadState& state = hipwright_state;
  const uint32_t source = sourceLane % maxWarpSize;
  return state.participants >> source & 1 ? state.values[source] : state.absentValue;
}

uint64_t hipwright_match(uint64_t mask, uint64_t value) {
  exchange(mask, value);
  uint64_t same = 0;
  for (uint32_t lane = 0; lane < maxWarpSize; ++lane)
    same |= uint64_t{hipwright_state.values[lane] == value} << lane;
  return same & hipwright_state.participants;
}

const uint64_t* hipwright_gather(uint64_t mask, uint64_t value) {
  exchange(mask, value);
  return hipwright_state.values;
}

uint64_t hipwright_participants() {
  return hipwright_state.participants;
}

void hipwright_sleep() {
  notePoll(0, 0);
  waitFor(Wait::poll);
}

void hipwright_exit_thread() {
  waitFor(Wait::exited);
  __builtin_unreachable();
}

// The rest are inserted by the pipeline.

void hipwright_converge() {
  waitFor(Wait::converge);
}

/// `value` is what `address` holds now.
void hipwright_poll(uint64_t address, uint64_t value) {
  notePoll(address, value);
  waitFor(Wait::poll);
}

/// Where a function whose sites take up to `steps` steps starts its part of the path. Deep
/// recursion overwrites the last steps, which only makes reconvergence less exact.
uint32_t hipwright_path_base(uint32_t steps) {
  const uint32_t base = hipwright_state.lane->pathBase;
  return base + steps <= maxPathLength ? base : maxPathLength - steps;
}

void hipwright_path_enter(uint32_t step, uint32_t position) {
  hipwright_state.lane->path[step] = uint64_t{position} << 40;
}

void hipwright_path_iterate(uint32_t step) {
  ++hipwright_state.lane->path[step];
}

void hipwright_path_site(uint32_t step, uint32_t position) {
  hipwright_path_enter(step, position);
  hipwright_state.lane->pathLength = step + 1;
}

void hipwright_path_call(uint32_t step, uint32_t position) {
  hipwright_path_enter(step, position);
  hipwright_state.lane->pathBase = step + 1;
}

void hipwright_set_register(Register which, uint32_t value) {
  hipwright_state.lane->registers[static_cast<uint32_t>(which)] = value;
}

char* hipwright_shared_memory() {
  return hipwright_state.sharedMemory;
}

char* hipwright_dynamic_shared_memory() {
  return hipwright_state.dynamicSharedMemory;
}

void* hipwright_update_address(void* address) {
  if (hipwright_state.losesUpdates) [[unlikely]]
    return hipwright_racing_address(address);
  return address;
}

_Float16 hipwright_nvidia_add_f16(_Float16* address, _Float16 term) {
  return replaceAtomically(address, [&](_Float16 previous) {
    const _Float16 sum = previous + term;
    return __builtin_isnan(sum) ? __builtin_bit_cast(_Float16, uint16_t{0x7fff}) : sum;
  });
}

/// Only in shared memory are subnormal numbers kept.
float hipwright_nvidia_add_f32(float* address, float term) {
  const float least = sharedArea.contains(addressOf(address)) ? 0 : __FLT_MIN__;
  const auto flushed = [&](float number) {
    return __builtin_fabsf(number) < least ? __builtin_copysignf(0, number) : number;
  };
  return replaceAtomically(address, [&](float previous) {
    const float sum = flushed(flushed(previous) + flushed(term));
    return __builtin_isnan(sum) ? __builtin_bit_cast(float, 0x7fff'ffff) : sum;
  });
}

/// Of two NaNs, the term wins.
double hipwright_nvidia_add_f64(double* address, double term) {
  return replaceAtomically(
      address, [&](double previous) { return (__builtin_isnan(term) ? 0 : previous) + term; });
}

uint64_t hipwright_pointer_bias(uint64_t pointer) {
  if (pointer >= hostArea.begin) [[unlikely]]
    return hipwright_host_pointer_bias(pointer);
  return 0;
}
}

} // namespace hipwright::runtime

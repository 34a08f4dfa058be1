// The state that device code shares with the scheduler.
//
// A lane is a fiber. The scheduler chains the lanes that may run and starts the first; each runs to
// its next site, says what it waits for, and switches straight to the next. The last switches back.
//
// A lane's *path* says where it is: (outer loop, iteration), (inner loop, iteration), ..., (site).
// A call that reaches a site adds a step too. Lanes with equal paths are converged, and the
// smallest path is the furthest behind.
#pragma once

#include "executor/runtime/hooks.h"
#include "executor/runtime/program.h"

#include <compare>

namespace hipwright::runtime {

inline constexpr uint32_t maxWarpSize = 64;
inline constexpr uint32_t laneRegisterCount = static_cast<uint32_t>(Register::blockX);
inline constexpr uint32_t pollsRemembered = 4;
/// In a lane's first register, while a vectorised stretch runs several threads at once.
inline constexpr uint32_t unknownThread = ~0U;

enum class Wait : uint32_t {
  barrier,      ///< Barrier 0, for the whole block.
  namedBarrier, ///< Any other barrier; `mask` holds a BarrierRequest.
  exchange,     ///< A warp operation.
  converge,     ///< Lets the lanes that are behind catch up.
  poll,         ///< The same, before a read that a loop may be spinning on.
  exited,
};

struct BarrierRequest {
  uint32_t threads;
  uint16_t id;
  uint16_t waits;
};

struct Context {
  void* stack;
  void* rbp;
  void* rbx;
  void* code;
};

/// A barrier in one loop touches only the first cache line.
struct alignas(64) Lane {
  Context context;
  Lane* next;
  Wait wait;
  uint32_t pathLength;
  uint64_t path[maxPathLength];
  uint32_t pathBase; ///< The steps that the callers of the running function have taken.
  uint32_t repeats;  ///< How many polls in a row have seen nothing new.
  uint64_t value;
  uint64_t mask;
  uint32_t registers[laneRegisterCount];
  uint64_t polls[pollsRemembered];
  uint32_t nextPoll;
  char* stackTop;
};

/// One run of a warp's lanes from site to site. Sorting by it does not depend on the lane order.
struct Turn {
  uint32_t phase; ///< How many barriers the block has passed.
  uint32_t warp;
  uint32_t count;

  auto operator<=>(const Turn&) const = default;
};

struct ThreadState {
  Lane* lane; ///< Null outside a kernel.
  uint32_t registers[static_cast<uint32_t>(Register::count)];
  char* sharedMemory;
  char* dynamicSharedMemory;

  // The latest warp operation. Its lanes all read this before another is released.
  uint64_t participants;
  uint64_t ballot;
  uint64_t absentValue;
  uint64_t values[maxWarpSize];

  Turn turn;
  bool losesUpdates;
};

extern "C" {
[[gnu::tls_model("initial-exec")]] extern __thread ThreadState hipwright_state;

/// What to add to addresses based on `pointer`: 0, or for host memory enough to make them fault.
[[gnu::const]] uint64_t hipwright_host_pointer_bias(uint64_t pointer);
/// As hipwright_printf, with the format first and every argument in a word of its own.
int32_t hipwright_print_words(const uint64_t* words, uint32_t count);
uint64_t hipwright_static_shared_bytes();
/// Where the store of a plain read-modify-write goes: see races.cpp.
void* hipwright_racing_address(void* address);
}

/// Naming every register as clobbered makes the compiler save only those that are live. The jump is
/// predicted better than a return would be.
[[gnu::always_inline]] inline void switchLane(Lane* from, Lane* to) {
  hipwright_state.lane = to;
  asm volatile("leaq 1f(%%rip), %%rax\n"
               "movq %%rsp, 0(%0)\n"
               "movq %%rbp, 8(%0)\n"
               "movq %%rbx, 16(%0)\n"
               "movq %%rax, 24(%0)\n"
               "movq 0(%1), %%rsp\n"
               "movq 8(%1), %%rbp\n"
               "movq 16(%1), %%rbx\n"
               "jmpq *24(%1)\n"
               "1:"
               : "+D"(from), "+S"(to)
               :
               : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
                 "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
                 "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
}

[[gnu::always_inline]] inline void waitFor(Wait wait) {
  Lane* lane = hipwright_state.lane;
  lane->wait = wait;
  switchLane(lane, lane->next);
}

} // namespace hipwright::runtime

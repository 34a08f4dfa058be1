#include "executor/runtime/checks/faults.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/report.h"
#include "executor/runtime/device.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/settings.h"
#include "executor/runtime/streams.h"
#include "executor/runtime/text.h"
#include "executor/runtime/threads/printing.h"
#include "executor/runtime/threads/worker.h"

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <set>
#include <sys/mman.h>
#include <ucontext.h>
#include <utility>

namespace hipwright::runtime {
namespace {

struct sigaction programActions[NSIG];

struct Hazards {
  std::mutex mutex;
  std::set<std::pair<FaultKind, const void*>> reported;
};

struct CallStacks {
  std::mutex mutex;
  std::set<std::vector<const void*>> all;
};

struct Watchers {
  std::vector<AccessWatcher> all;
};

/// Only the first fault is reported. Any other thread that has one waits here for the end.
void beginStopping() {
  static std::mutex first;
  first.lock();
  flushDeviceOutput();
  std::fflush(nullptr);
}

std::string describeBlock() {
  const uint32_t* block = &hipwright_state.registers[static_cast<uint32_t>(Register::blockX)];
  return formatted("block (%u,%u,%u)", block[0], block[1], block[2]);
}

uint64_t distanceTo(uint64_t address, uint64_t begin, uint64_t size) {
  return address < begin ? begin - address : address - std::min(address, begin + size);
}

std::string describeSharedAccess(const Grid& grid, uint64_t address) {
  std::string name = "dynamic shared memory";
  uint64_t begin = addressOf(hipwright_state.dynamicSharedMemory);
  uint64_t size = grid.shape.dynamicSharedBytes;
  for (const SharedVariable& variable :
       std::span(grid.kernel.sharedVariables, grid.kernel.sharedVariableCount)) {
    const uint64_t start = addressOf(hipwright_state.sharedMemory) + variable.offset;
    if (distanceTo(address, start, variable.size) < distanceTo(address, begin, size)) {
      name = demangled(variable.name);
      begin = start;
      size = variable.size;
    }
  }
  return formatted("byte %ld of %s, which has %lu bytes", static_cast<int64_t>(address - begin),
                   name.c_str(), size);
}

[[noreturn]] void reportBadAccess(const Worker& worker, uint64_t address, bool wrote,
                                  const void* code) {
  const std::string access = describeCulprit() + (wrote ? " wrote " : " read ");
  if (hostArea.contains(address - hostPointerBias))
    stopWithFault(FaultKind::hostPointer,
                  access + "host memory that is not pinned, registered or managed", code);
  if (sharedArea.contains(address))
    stopWithFault(FaultKind::sharedOverrun, access + describeSharedAccess(worker.grid(), address),
                  code);
  if (stackArea.contains(address))
    stopWithFault(FaultKind::badAccess, access + "outside its stack", code);
  if (const Allocation* nearest = allocationNear(address)) {
    if (nearest->freed)
      stopWithFault(FaultKind::badAccess,
                    access + formatted("allocation %lu, which has been freed", nearest->number),
                    code);
    stopWithFault(FaultKind::overrun, access + describeByte(*nearest, address), code);
  }
  stopWithFault(FaultKind::badAccess,
                access + (address < sharedArea.begin
                              ? formatted("through a null pointer, at %#lx", address)
                              : formatted("the wild address %#lx", address)),
                code);
}

/// A GPU gives whatever lies there, and many a kernel does not use it. The page then stays readable
/// until another kernel runs.
void goOnAfterSharedRead(const Worker& worker, uint64_t address, const void* code) {
  noteHazard(FaultKind::strayAccess,
             describeCulprit() + " read " + describeSharedAccess(worker.grid(), address), code);
  void* const page = reinterpret_cast<void*>(address / pageBytes * pageBytes);
  mprotect(page, pageBytes, PROT_READ | PROT_WRITE);
  std::memset(page, freshByte(), pageBytes);
  mprotect(page, pageBytes, PROT_READ);
}

void handleSignal(int number, siginfo_t* details, void* context) {
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const void*>(registers[REG_RIP]);
  constexpr greg_t writeAccess = 2;
  const bool wrote = (registers[REG_ERR] & writeAccess) != 0;
  if (number == SIGSEGV && details->si_code == SEGV_ACCERR)
    for (const AccessWatcher watcher : immortal<Watchers>().all)
      if (watcher(addressOf(details->si_addr), wrote, code))
        return;
  const Worker* worker = Worker::current();
  if (!worker) {
    // The host code is at fault, so it gets whatever it would have got without the executor.
    sigaction(number, &programActions[number], nullptr);
    if (details->si_code <= 0)
      raise(number);
    return;
  }
  if (number == SIGILL)
    stopWithFault(FaultKind::trap, describeCulprit() + " reached code whose behaviour is undefined",
                  code);
  if (details->si_code == SI_KERNEL)
    stopWithFault(FaultKind::badAccess, describeCulprit() + " used a wild pointer", code);
  if (settings().goesOn && !wrote && details->si_code == SEGV_ACCERR &&
      sharedArea.contains(addressOf(details->si_addr)))
    return goOnAfterSharedRead(*worker, addressOf(details->si_addr), code);
  reportBadAccess(*worker, addressOf(details->si_addr), wrote, code);
}

/// HIP aborts the process. CUDA ends the launch, and every later call fails.
[[noreturn]] void failKernel(FaultKind kind, Status status, const std::string& message,
                             const std::string& printed, const void* code) {
  Worker& worker = *Worker::current();
  if (isAmd())
    beginStopping();
  if (worker.grid().fail(status)) {
    std::fputs(printed.c_str(), stderr);
    reportFault(kind, true, message, code);
  }
  if (isAmd())
    std::abort();
  worker.abandonBlock();
}

const void* callerOf(const void* returnAddress) {
  return static_cast<const char*>(returnAddress) - 1;
}

} // namespace

void stopWithFault(FaultKind kind, const std::string& message, const void* code) {
  beginStopping();
  reportFault(kind, true, message, code);
  std::_Exit(faultExitStatus);
}

std::string describeThread(const Lane& lane) {
  return formatted("thread (%u,%u,%u) of ", lane.registers[0], lane.registers[1],
                   lane.registers[2]) +
         describeBlock();
}

bool isNewHazard(FaultKind kind, const void* code) {
  Hazards& hazards = immortal<Hazards>();
  const std::lock_guard lock(hazards.mutex);
  constexpr size_t most = 200;
  return hazards.reported.size() < most && !hazards.reported.contains({kind, code});
}

void noteHazard(FaultKind kind, const std::string& message, const void* code) {
  if (!isNewHazard(kind, code))
    return;
  Hazards& hazards = immortal<Hazards>();
  const std::lock_guard lock(hazards.mutex);
  hazards.reported.emplace(kind, code);
  reportFault(kind, false, message, code);
}

std::string describeCulprit() {
  if (Worker::current())
    return hipwright_state.lane->registers[0] != unknownThread
               ? describeThread(*hipwright_state.lane)
               : describeBlock();
  return RunningLaunch::current() ? RunningLaunch::current()->name() : "a copy";
}

bool isInProgram(const void* code) {
  Dl_info where;
  const std::string_view file = dladdr(code, &where) != 0 ? where.dli_fname : "";
  const std::string_view name = file.substr(file.rfind('/') + 1);
  return !(name.starts_with("hipwright-") && name.ends_with(".so")) && !name.starts_with("libc.") &&
         !name.starts_with("libstdc++.");
}

const void* codeOfWork() {
  return submitterOfRunningWork();
}

const void* callerInProgram() {
  constexpr size_t mostCalls = 6;
  void* frames[32];
  std::vector<const void*> calls;
  for (const void* frame : std::span(frames, backtrace(frames, std::size(frames))))
    if (calls.size() < mostCalls && isInProgram(frame))
      calls.push_back(callerOf(frame));
  CallStacks& stacks = immortal<CallStacks>();
  const std::lock_guard lock(stacks.mutex);
  return &*stacks.all.insert(std::move(calls)).first;
}

std::vector<const void*> placesOf(const void* code) {
  CallStacks& stacks = immortal<CallStacks>();
  const std::lock_guard lock(stacks.mutex);
  for (const std::vector<const void*>& calls : stacks.all)
    if (&calls == code)
      return calls;
  return {code};
}

void addAccessWatcher(AccessWatcher watcher) {
  installFaultHandler();
  immortal<Watchers>().all.push_back(watcher);
}

void installFaultHandler() {
  static bool isInstalled = false;
  if (std::exchange(isInstalled, true))
    return;
  struct sigaction action{};
  action.sa_sigaction = handleSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL})
    sigaction(number, &action, &programActions[number]);
}

extern "C" {

void hipwright_assert_fail(const char* condition, const char* file, uint32_t line,
                           const char* function) {
  const std::string thread = describeThread(*hipwright_state.lane);
  failKernel(FaultKind::assertion, Status::assertion,
             formatted("`%s` is false in %s", condition, thread.c_str()),
             formatted("%s:%u: %s: %s: Assertion `%s` failed.\n", file, line,
                       function ? function : "", thread.c_str(), condition),
             callerOf(__builtin_return_address(0)));
}

void hipwright_trap() {
  failKernel(FaultKind::trap, Status::launchFailure,
             describeThread(*hipwright_state.lane) + " trapped", "",
             callerOf(__builtin_return_address(0)));
}

void hipwright_unsupported(const char* name) {
  stopWithFault(FaultKind::unsupported, name, callerOf(__builtin_return_address(0)));
}
}

} // namespace hipwright::runtime

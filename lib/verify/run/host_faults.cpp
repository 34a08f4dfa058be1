#include "verify/run/host_faults.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::verify {
namespace {

using executor::Fault;
using llvm::StringRef;

std::optional<Fault> faultIn(StringRef log, const Build& build) {
  static const llvm::Regex badAccess("ERROR: AddressSanitizer: ([a-z-]+) on ");
  static const llvm::Regex overflow("runtime error: ([^\n]*)");
  static const llvm::Regex frame("^ *#[0-9]+ 0x[0-9a-f]+ in [^/]* ([^ ]*/[^:]*):([0-9]+)");
  llvm::SmallVector<StringRef> what, place;
  if (!badAccess.match(log, &what) && !overflow.match(log, &what))
    return std::nullopt;
  // The first frames may be those of memcpy, or of a header of the system's.
  for (const StringRef line :
       llvm::split(log.substr(what[0].data() - log.data()).split("\n\n").first, '\n')) {
    if (!frame.match(line, &place))
      continue;
    const fs::path file = fs::path(place[1].str()).lexically_normal();
    Fault fault = {executor::FaultKind::undefinedOnHost, what[1].str()};
    if (isWithin(file, build.codeRoot) && !place[2].getAsInteger(10, fault.line)) {
      fault.file = file.lexically_relative(build.codeFolder);
      return fault;
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<Fault> findHostFault(const Runnable& checked, const fs::path& scratch) {
  std::vector<std::string> environment = executor::environmentFor(
      {.threads = 1, .goesOn = true, .skipsRepeats = true, .clock = executor::Clock::imaginary});
  // The executor handles the signals, and comes first among the libraries.
  environment.emplace_back("ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:verify_asan_link_order=0:"
                           "detect_leaks=0:detect_odr_violation=0:alloc_dealloc_mismatch=0:"
                           "allocator_may_return_null=1:"
                           // Or its allocator would read the executor's clock, which allocates.
                           "allocator_release_to_os_interval_ms=-1");
  environment.emplace_back("UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1");
  executeOnCpu(checked, std::move(environment), scratch);
  return faultIn(readFile(scratch / "stderr"), checked.build);
}

} // namespace hipwright::verify

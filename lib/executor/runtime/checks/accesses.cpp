#include "executor/runtime/checks/accesses.h"

#include "executor/runtime/checks/faults.h"
#include "executor/runtime/checks/host_access.h"
#include "executor/runtime/checks/ordering.h"
#include "executor/runtime/checks/report.h"
#include "executor/runtime/checks/shadow.h"
#include "executor/runtime/checks/touches.h"
#include "executor/runtime/settings.h"
#include "executor/runtime/text.h"

#include <algorithm>
#include <cstring>

namespace hipwright::runtime {
namespace {

/// A GPU's allocations lie side by side, so an access this near to one seldom stops it.
constexpr uint64_t nearBytes = uint64_t{64} << 10;

/// Stands in for bytes that are out of bounds.
char* scratchBytes(uint64_t size) {
  alignas(64) thread_local char scratch[256];
  return size <= sizeof scratch ? static_cast<char*>(std::memset(scratch, 0, size)) : nullptr;
}

void use(const Allocation& allocation, const void* first, uint64_t size, bool writes) {
  openToWork(allocation);
  checkOrder(allocation, addressOf(first), size, writes);
}

bool isAllocated(const char* address, uint64_t size) {
  return !allocationArea.contains(addressOf(address)) || isCopyable(address, size, true);
}

/// With no search: no page holds two allocations, and margins fill the rest of one's pages.
bool isKnownToBeAllocated(uint64_t address, uint64_t size, uint8_t pageFlag) {
  const uint64_t last = address + size - 1;
  return size <= pageBytes && (flagsOfPage(address) & flagsOfPage(last) & pageFlag) != 0 &&
         kindIn(*shadowOf(address)) != Stored::edge && kindIn(*shadowOf(last)) != Stored::edge;
}

char* strayAccess(char* pointer, uint64_t size, bool writes, const void* code) {
  const uint64_t address = addressOf(pointer);
  const Allocation* nearest = allocationNear(address);
  if (!nearest || nearest->freed ||
      address + nearBytes - nearest->address >= nearest->size + 2 * nearBytes)
    return pointer;
  // A read that is only partly outside is a wide load, whose rest may not be used.
  const bool startsInside = address - nearest->address < nearest->size;
  if (isNewHazard(FaultKind::strayAccess, code)) {
    const std::string message =
        describeCulprit() + (writes ? " wrote " : " read ") +
        describeByte(*nearest, startsInside ? nearest->address + nearest->size : address);
    if (writes && !settings().goesOn)
      stopWithFault(FaultKind::overrun, message, code);
    noteHazard(FaultKind::strayAccess, message, code);
  }
  if (startsInside) {
    const uint64_t inside = nearest->address + nearest->size - address;
    touchPages(address, inside, writes);
    if (writes)
      markWritten(address, inside, freshBit);
    return pointer;
  }
  char* scratch = settings().goesOn ? scratchBytes(size) : nullptr;
  return scratch ? scratch : pointer;
}

/// Other workers may be writing the neighbouring bytes of a word, so only a run on one thread can
/// be sure.
void checkWasWritten(uint64_t address, uint64_t size, const void* code) {
  const Allocation* allocation = allocationHolding(reinterpret_cast<const void*>(address));
  if (allocation && allocation->kind == MemoryKind::device && !isUnwritten(address, size))
    return;
  if (allocation && allocation->kind == MemoryKind::device && settings().threads == 1 &&
      isNewHazard(FaultKind::unwrittenRead, code))
    noteHazard(FaultKind::unwrittenRead,
               describeCulprit() + " read " + describeByte(*allocation, address), code);
  takeAsWritten(address, size);
}

} // namespace

void noteRead(const void* first, uint64_t size) {
  const uint64_t address = addressOf(first);
  if (isGatheringTouches()) {
    touchPages(address, size, false);
    if (size != 0 && isUnwritten(address, size))
      checkWasWritten(address, size, codeOfWork());
  } else if (const Allocation* allocation = allocationHolding(first)) {
    use(*allocation, first, size, false);
  }
}

void noteWrite(const void* first, uint64_t size, Stored what) {
  if (isGatheringTouches()) {
    touchPages(addressOf(first), size, true);
    return markWritten(addressOf(first), size, bitsOf(what) | freshBit);
  }
  if (const Allocation* allocation = allocationHolding(first)) {
    use(*allocation, first, size, true);
    ++allocation->use.version;
    markWritten(addressOf(first), size, bitsOf(what));
  }
}

void noteCopy(const void* to, const void* from, uint64_t size) {
  const Allocation* source = allocationHolding(from);
  const Allocation* target = allocationHolding(to);
  if (isGatheringTouches())
    touchPages(addressOf(from), size, false);
  if (source)
    use(*source, from, size, false);
  const bool isOnDevice = source && source->kind == MemoryKind::device;
  if (isOnDevice && target && target->kind == MemoryKind::device && !isGatheringTouches()) {
    use(*target, to, size, true);
    ++target->use.version;
    if (source->use.libraryKernel)
      target->use.libraryKernel = source->use.libraryKernel;
    return copyShadow(addressOf(to), addressOf(from), size);
  }
  if (isOnDevice && isUnwritten(addressOf(from), size))
    noteHazard(FaultKind::unwrittenCopy, "a copy read " + describeByte(*source, addressOf(from)),
               codeOfWork());
  if (isOnDevice && source->use.libraryKernel && !isGatheringTouches())
    reportLibraryResult(*source, addressOf(from) - source->address, size);
  noteWrite(to, size, Stored::bytes);
}

extern "C" {

char* hipwright_check_read(char* address, uint64_t size, const void* code) {
  if (size == 0 || addressOf(address) >= hostArea.end)
    return address;
  if (!isAllocated(address, size))
    return strayAccess(address, size, false, code);
  touchPages(addressOf(address), size, false);
  checkWasWritten(addressOf(address), size, code);
  return address;
}

char* hipwright_check_write(char* address, uint64_t size, uint32_t kinds, const void* code) {
  if (size == 0 || addressOf(address) >= hostArea.end)
    return address;
  if (!isAllocated(address, size))
    return strayAccess(address, size, true, code);
  touchPages(addressOf(address), size, true);
  for (uint64_t done = 0; done < size; done += wordBytes, kinds = kinds >> 8 | kinds << 24)
    markWritten(addressOf(address) + done, std::min(wordBytes, size - done),
                bitsOf(static_cast<Stored>(kinds & 7)) | freshBit);
  return address;
}

uint32_t hipwright_row_is_sound(const char* first, uint64_t size, uint32_t writes) {
  const uint64_t address = addressOf(first);
  if (!allocationArea.contains(address))
    return false;
  if (!isKnownToBeAllocated(address, size, writes != 0 ? pageWasWritten : pageWasRead)) {
    if (!isAllocated(first, size))
      return false;
    touchPages(address, size, writes != 0);
  }
  return writes != 0 || isWhollyWritten(address, size);
}

void hipwright_row_is_written(const char* first, uint64_t size, uint32_t kind) {
  markWritten(addressOf(first), size, bitsOf(static_cast<Stored>(kind)) | freshBit);
}

char* hipwright_outside_array(char* /*address*/, int64_t offset, uint64_t arrayBytes,
                              const void* code) {
  if (isNewHazard(FaultKind::strayAccess, code))
    noteHazard(FaultKind::strayAccess,
               describeCulprit() +
                   formatted(" used byte %ld of an array of %lu bytes", offset, arrayBytes),
               code);
  return scratchBytes(64);
}
}

} // namespace hipwright::runtime

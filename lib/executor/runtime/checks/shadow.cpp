#include "executor/runtime/checks/shadow.h"

#include "executor/runtime/checks/faults.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <sys/mman.h>

namespace hipwright::runtime {
namespace {

std::span<uint8_t> shadowsOf(uint64_t address, uint64_t size) {
  return {shadowOf(address), size == 0 ? 0 : (address % wordBytes + size - 1) / wordBytes + 1};
}

void markPart(uint64_t address, uint64_t size, uint8_t bits) {
  uint8_t& shadow = *shadowOf(address);
  if (kindIn(shadow) == Stored::edge)
    bits |= kindBits;
  shadow = (shadow & writtenBits) | bits | ((1 << size) - 1) << address % wordBytes;
}

} // namespace

void mapShadow() {
  [[maybe_unused]] static const bool isMapped = [] {
    for (const Area& area : {shadowArea, pageFlagArea}) {
      char* table = mapAt(area.begin, area.end - area.begin);
      if (!table)
        stopWithFault(FaultKind::unsupported, "a process whose address space is limited");
      madvise(table, area.end - area.begin, MADV_DONTDUMP);
      madvise(table, area.end - area.begin, MADV_NOHUGEPAGE);
    }
    return true;
  }();
}

bool isUnwritten(uint64_t address, uint64_t size) {
  if (address % wordBytes + size < wordBytes || size < wordBytes)
    return (*shadowOf(address) & writtenBits & ((1 << size) - 1) << address % wordBytes) == 0;
  return std::ranges::none_of(shadowsOf(address, size),
                              [](uint8_t shadow) { return (shadow & writtenBits) != 0; });
}

bool isWhollyWritten(uint64_t address, uint64_t size) {
  uint8_t common = writtenBits;
  for (const uint8_t shadow : shadowsOf(address, size))
    common &= shadow;
  return common == writtenBits;
}

void markWritten(uint64_t address, uint64_t size, uint8_t bits) {
  const uint64_t end = address + size;
  const uint64_t firstWhole = std::min(roundUp(address, wordBytes), end);
  const uint64_t words = (end - firstWhole) / wordBytes;
  if (firstWhole != address)
    markPart(address, firstWhole - address, bits);
  std::memset(shadowOf(firstWhole), bits | writtenBits, words);
  if (const uint64_t rest = firstWhole + words * wordBytes; rest != end)
    markPart(rest, end - rest, bits);
}

void takeAsWritten(uint64_t address, uint64_t size) {
  for (uint8_t& shadow : shadowsOf(address, size))
    if (kindIn(shadow) != Stored::edge)
      shadow |= writtenBits;
}

void copyShadow(uint64_t to, uint64_t from, uint64_t size) {
  const uint64_t words = (to | from) % wordBytes == 0 ? size / wordBytes : 0;
  std::memmove(shadowOf(to), shadowOf(from), words);
  markWritten(to + words * wordBytes, size - words * wordBytes, bitsOf(Stored::bytes));
}

void clearFreshBits(uint64_t address, uint64_t size) {
  for (uint8_t& shadow : shadowsOf(address, size))
    shadow &= ~freshBit;
}

void addMargins(uint64_t address, uint64_t size) {
  const uint64_t end = address + size;
  std::ranges::fill(shadowsOf(address - address % pageBytes, address % pageBytes), kindBits);
  std::ranges::fill(shadowsOf(end, roundUp(end, pageBytes) - end), kindBits);
}

void dropShadow(uint64_t address, uint64_t size) {
  const uint64_t first = addressOf(shadowOf(address)) / pageBytes * pageBytes;
  madvise(reinterpret_cast<void*>(first),
          roundUp(addressOf(shadowOf(address + size - 1)) + 1, pageBytes) - first, MADV_DONTNEED);
}

} // namespace hipwright::runtime

// What the runtime knows of each word of memory, laid out so that a kernel can look it up inline.
//
// Every 4 bytes of the address space have one shadow byte, and every page one byte of flags. Both
// tables are mapped whole, and take up room only where they are used.
#pragma once

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/shadow_bits.h"
#include "executor/runtime/program.h"

namespace hipwright::runtime {

/// Cleared when the launch ends, so that its first access to each page comes to the runtime.
inline constexpr uint8_t pageWasRead = 1;
inline constexpr uint8_t pageWasWritten = 2;

inline uint8_t* shadowOf(uint64_t address) {
  return reinterpret_cast<uint8_t*>(shadowArea.begin + address % hostArea.end / wordBytes);
}

inline uint8_t& flagsOfPage(uint64_t address) {
  return *reinterpret_cast<uint8_t*>(pageFlagArea.begin + address % hostArea.end / pageBytes);
}

/// Comes before any use of the two above.
void mapShadow();

/// Whether none of these bytes was ever written.
bool isUnwritten(uint64_t address, uint64_t size);
bool isWhollyWritten(uint64_t address, uint64_t size);
/// `bits` are those of a shadow byte, less the written ones.
void markWritten(uint64_t address, uint64_t size, uint8_t bits);
/// Leaves what else is known of them.
void takeAsWritten(uint64_t address, uint64_t size);
void copyShadow(uint64_t to, uint64_t from, uint64_t size);
void clearFreshBits(uint64_t address, uint64_t size);

/// Marks the words around an allocation, and forgets all of it again.
void addMargins(uint64_t address, uint64_t size);
void dropShadow(uint64_t address, uint64_t size);

extern "C" {
// For what the inline checks cannot settle. They return the address to use, which is elsewhere if
// the access is out of bounds. `kinds` has a Stored in each byte, for the first four words.
char* hipwright_check_read(char* address, uint64_t size, const void* code);
char* hipwright_check_write(char* address, uint64_t size, uint32_t kinds, const void* code);
/// Whether the threads of a row may use these bytes with no checks of their own.
uint32_t hipwright_row_is_sound(const char* first, uint64_t size, uint32_t writes);
void hipwright_row_is_written(const char* first, uint64_t size, uint32_t kind);
/// `offset` is outside a local or device array of `arrayBytes`.
char* hipwright_outside_array(char* address, int64_t offset, uint64_t arrayBytes, const void* code);
}

} // namespace hipwright::runtime

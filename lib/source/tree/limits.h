// What a source may not exceed. Each is far above what real projects have
// (docs/reference/porting.md).
#pragma once

#include <chrono>
#include <cstddef>

namespace hipwright {

inline constexpr size_t maxSourceBytes = 32 << 20;
/// Of brackets of any kind, and separately of #if.
inline constexpr unsigned maxNesting = 1000;
/// Processor time for one unit in one configuration. Some of CUTLASS's tests need half of it.
inline constexpr std::chrono::seconds maxParseTime(180);
inline constexpr size_t maxParseMemory = size_t{4} << 30;
/// The units that a check of some files parses just for the headers that those files use.
inline constexpr size_t maxOtherIncluders = 50;
/// What those units may read in all, if each reads as much as the check's largest.
inline constexpr size_t maxBytesOfOtherIncluders = size_t{32} << 20;

} // namespace hipwright

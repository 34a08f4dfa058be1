// PTX's float formats and rounding modes, on a CPU that only rounds to nearest.
//
// A number in any format up to 32 bits is worked on as a float. A result that needs rounding to
// such a format is first found as a double, either exactly or "rounded to odd": cut toward zero,
// with its last bit set if anything was lost. Rounding that again gives what rounding once would.
#pragma once

#include "executor/nvidia/emitter.h"
#include "executor/nvidia/runtime/rounding.h"

namespace hipwright::nvidia {

/// Takes .rn, .rz, .rm or .rp.
std::optional<Rounding> takeRounding(Emitter& e);

/// One lane of a value that Emitter::read() gave, as a float or double.
Value decodeLane(Value raw, ptx::Type type, unsigned lane = 0);
/// The reverse, for a number that the format can hold.
Value encodeLane(Value number, ptx::Type type);

/// Turns any NaN into the one with all bits set but the sign. giveNvidiaNans() does that for what
/// plain arithmetic on floats gives.
Value withCanonicalNan(Value number);

/// `number` may be a float or a double.
Value roundToFormat(Value number, ptx::Type type, Rounding rounding);
Value roundToWhole(Value number, Rounding rounding);
/// Of two doubles, ready for roundToFormat() with the same `rounding`.
Value sumRoundedToOdd(Value a, Value b, Rounding rounding);
/// Rounded to `type`.
Value fusedMultiplyAdd(Value a, Value b, Value c, ptx::Type type, Rounding rounding);

double smallestNormal(ptx::Type type);
Value flushSubnormal(Value number, ptx::Type type);
/// Turns anything beyond the format's largest finite number into that number.
Value clampToFinite(Value number, ptx::Type type);
/// `.sat`: to the range from 0 to 1, with NaN as 0.
Value clampToUnit(Value number);
/// `.relu`
Value clampAtZero(Value number);

} // namespace hipwright::nvidia

// How far the original itself moves when it is rounded in other legal ways, and so how far a port
// may be from it. One serves numbers that belong together: an array, or a column of text.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace hipwright::verify {

/// A port is one more draw, and may be this many times as far off as the few that were seen.
inline constexpr double leewayFactor = 8;

/// A float that moves by more than this share of itself has jumped.
inline constexpr double mostRelativeRounding = 1e-3;

class Leeway {
public:
  /// `epsilon` is the relative size of one rounding; 0 for integers.
  explicit Leeway(double epsilon) : epsilon_(epsilon) {}

  /// One number of the original, and the furthest that it moved.
  void add(double value, double movement);
  /// Comes after the last add().
  void settle();
  /// Also lets numbers move as far as those of their size did in `earlier`, but not jump.
  void inherit(const Leeway& earlier);

  /// Whether some number moved by more than rounding alone explains, as when a branch flips.
  bool hasJumps() const { return jumps_ != 0; }

  /// Whether a number of the port may be `distance` from `value`, which itself moved by
  /// `movement`. Each jump that it allows leaves room for one fewer.
  bool allows(double value, double movement, double distance);

private:
  struct Move {
    double magnitude;
    double movement;
  };

  void lendNoiseUpwards();

  double epsilon_;
  std::vector<Move> moves_;
  std::map<int, double> noiseUpTo_; ///< By the exponent of the numbers that moved so far.
  double cancelledNoise_ = 0;
  uint64_t jumps_ = 0;
  uint64_t jumpsAllowed_ = 0;
  double largestJump_ = 0;
};

/// How far apart two numbers are: infinitely, if just one is a NaN.
double distanceBetween(double first, double second);

} // namespace hipwright::verify

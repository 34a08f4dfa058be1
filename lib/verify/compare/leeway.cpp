// A number that did not move by chance borrows from those that did. It never borrows from a much
// larger one whose movement is small for its size: that is how a huge number would hide a wrong
// small one. A sum that cancels carries the rounding of its terms, and lends to all.
#include "verify/compare/leeway.h"

#include <algorithm>
#include <cmath>

namespace hipwright::verify {

double distanceBetween(double first, double second) {
  if (first == second || (std::isnan(first) && std::isnan(second)))
    return 0;
  const double distance = std::fabs(first - second);
  return std::isnan(distance) ? HUGE_VAL : distance;
}

void Leeway::add(double value, double movement) {
  if (movement > 0)
    moves_.push_back({std::isfinite(value) ? std::fabs(value) : 0, movement});
}

void Leeway::settle() {
  if (moves_.empty())
    return;
  const auto middle = moves_.begin() + static_cast<ptrdiff_t>(moves_.size() / 2);
  std::ranges::nth_element(moves_, middle, {}, &Move::magnitude);
  const double typical = middle->magnitude;
  const double mostForRounding = epsilon_ == 0 ? 0 : std::max(mostRelativeRounding, 16 * epsilon_);
  for (const auto& [magnitude, movement] : moves_) {
    if (movement > mostForRounding * std::max(magnitude, typical)) {
      ++jumps_;
      largestJump_ = std::max(largestJump_, std::isfinite(movement) ? movement : 0);
      continue;
    }
    double& noise = noiseUpTo_[std::ilogb(magnitude)];
    noise = std::max(noise, movement);
    if (magnitude <= typical && movement > 16 * epsilon_ * magnitude)
      cancelledNoise_ = std::max(cancelledNoise_, movement);
  }
  lendNoiseUpwards();
  jumpsAllowed_ = jumps_ == 0 ? 0 : 3 * jumps_ + 2;
  moves_ = {};
}

void Leeway::inherit(const Leeway& earlier) {
  for (const auto& [exponent, noise] : earlier.noiseUpTo_)
    noiseUpTo_[exponent] = std::max(noiseUpTo_[exponent], noise);
  lendNoiseUpwards();
}

void Leeway::lendNoiseUpwards() {
  double sofar = 0;
  for (auto& [exponent, noise] : noiseUpTo_)
    noise = sofar = std::max(sofar, noise);
}

bool Leeway::allows(double value, double movement, double distance) {
  // Numbers up to four times as large count as its like.
  const auto larger =
      noiseUpTo_.upper_bound(std::isnormal(value) ? std::ilogb(value) + 2 : std::ilogb(0.0));
  const double borrowed = larger == noiseUpTo_.begin() ? 0 : std::prev(larger)->second;
  // Large integers that differ can be the same double.
  if (const double noise = std::max({movement, borrowed, cancelledNoise_});
      noise > 0 && distance <= leewayFactor * noise)
    return true;
  if (jumpsAllowed_ == 0 || distance > 2 * largestJump_)
    return false;
  --jumpsAllowed_;
  return true;
}

} // namespace hipwright::verify

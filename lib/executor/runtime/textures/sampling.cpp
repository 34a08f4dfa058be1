// Texture fetches, by the formulas in CUDA's programming guide. AMD's hardware has the same 8-bit
// weights along each axis. An H100 also rounds each texel's weight to 8 bits, and NVIDIA's side
// does as it does. The sums are made in double precision and rounded once.
#include "executor/runtime/checks/faults.h"
#include "executor/runtime/textures/texels.h"

#include <array>

namespace hipwright::runtime {
namespace {

constexpr int weightBits = 8;
constexpr int weightSteps = 1 << weightBits;
constexpr int64_t onBorder = -1;

using Point = std::array<float, 3>;

[[noreturn, gnu::noinline]] void stopAtFetch(const char* what) {
  stopWithFault(FaultKind::unsupported, what, callerInProgram());
}

/// NaN gives 0.
int64_t roundedDown(double value) {
  constexpr double limit = 0x1p60;
  if (!(std::fabs(value) < limit))
    return std::isnan(value) ? 0 : static_cast<int64_t>(std::copysign(limit, value));
  const auto whole = static_cast<int64_t>(value);
  return whole - (value < static_cast<double>(whole) ? 1 : 0);
}

int64_t broughtWithin(int64_t index, int64_t size, AddressMode mode) {
  if (mode == AddressMode::clamp)
    return index < 0 ? 0 : size - 1;
  if (mode == AddressMode::border)
    return onBorder;
  const int64_t period = mode == AddressMode::mirror ? 2 * size : size;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

/// The two texels along an axis that a coordinate lies between.
struct Neighbours {
  int64_t first;
  int weightOfSecond;
};

/// One slice or volume of one level. A null address stands for the border.
struct Region {
  const TextureObject& texture;
  const TexelGrid& grid;
  int axes;
  int64_t slice;
  bool roundsWeights = false;

  const char* origin() const { return grid.first + slice * grid.stride[2]; }

  const char* step(const char* from, int axis, int64_t index) const {
    if (index < 0 || index >= grid.size[axis])
      index = broughtWithin(index, grid.size[axis], texture.sampler.addressModes[axis]);
    return from && index != onBorder ? from + index * grid.stride[axis] : nullptr;
  }

  Texel read(const char* address) const {
    return address ? readTexel(texture, address) : texture.sampler.border;
  }

  double inTexels(const Point& point, int axis) const {
    return texture.sampler.hasNormalizedCoordinates
               ? point[axis] * static_cast<float>(grid.size[axis])
               : point[axis];
  }

  Neighbours neighbours(const Point& point, int axis) const {
    const int64_t fixed = roundedDown((inTexels(point, axis) - 0.5) * weightSteps + 0.5);
    const int64_t first = fixed >> weightBits;
    // Past a clamped edge both are the same texel, and a split would change the others' rounding.
    const bool isPastEdge = (first < 0 || first + 1 >= grid.size[axis]) &&
                            texture.sampler.addressModes[axis] == AddressMode::clamp;
    return {first, isPastEdge ? 0 : static_cast<int>(fixed & (weightSteps - 1))};
  }
};

/// NVIDIA's units round a tie away from zero.
uint32_t floatBits(double value) {
  return std::bit_cast<uint32_t>(static_cast<float>(isAmd() ? value : value * (1 + 0x1p-52)));
}

/// The commonest format, which is worth code of its own.
struct OneFloat {
  double value = -0.0;

  void add(const Region& region, const char* address, double weight) {
    if (address)
      noteRead(address, sizeof(float));
    value += weight * (address ? valueAt<float>(address)
                               : std::bit_cast<float>(region.texture.sampler.border.words[0]));
  }

  Texel rounded() const {
    return {{floatBits(value), 0, 0, isAmd() ? std::bit_cast<uint32_t>(1.0F) : 0}};
  }
};

struct FourFloats {
  double values[4] = {-0.0, -0.0, -0.0, -0.0};

  void add(Texel texel, double weight) {
    for (int i = 0; i < 4; ++i)
      values[i] += weight * std::bit_cast<float>(texel.words[i]);
  }

  void add(const Region& region, const char* address, double weight) {
    add(region.read(address), weight);
  }

  Texel rounded() const {
    return {
        {floatBits(values[0]), floatBits(values[1]), floatBits(values[2]), floatBits(values[3])}};
  }
};

/// Unsigned integers that are read as shares of 1. NVIDIA's units blend them to 16 bits.
struct FourShares {
  static constexpr double steps = UINT16_MAX;
  double values[4] = {};

  void add(const Region& region, const char* address, double weight) {
    const Texel texel = region.read(address);
    for (int i = 0; i < 4; ++i)
      values[i] += weight * std::round(std::bit_cast<float>(texel.words[i]) * steps);
  }

  Texel rounded() const {
    Texel texel;
    for (int i = 0; i < 4; ++i)
      texel.words[i] = floatBits(std::round(values[i]) / steps);
    return texel;
  }
};

/// A texel of no weight is not read, since it may never have been written.
template <typename Sum>
Texel blendAround(const Region& region, const Point& point) {
  Neighbours around[3] = {};
  // Without layers, NVIDIA's line is a plane of one row, read at its edge, so a border gets half
  // the weight.
  const int axes = isAmd() || region.texture.isLayered ? region.axes : std::max(region.axes, 2);
  for (int axis = 0; axis < axes; ++axis)
    around[axis] = region.neighbours(point, axis);
  const auto [x, y, z] = around;
  // Each weight is split in two, of which one part is rounded and the other is the rest.
  const auto part = [&](double whole, int weight) {
    const double exact = whole * weight / weightSteps;
    return region.roundsWeights ? (static_cast<int>(2 * exact) + 1) >> 1 : exact;
  };
  Sum sum;
  const auto addColumn = [&](const char* slice, int64_t column, double upper, double lower) {
    const char* top = region.step(slice, 0, column);
    if (upper != 0)
      sum.add(region, region.step(top, 1, y.first), upper / weightSteps);
    if (lower != 0)
      sum.add(region, region.step(top, 1, y.first + 1), lower / weightSteps);
  };
  const auto addSlice = [&](const char* slice, double weight) {
    const double right = part(weight, x.weightOfSecond);
    const double upperLeft = part(weight - right, weightSteps - y.weightOfSecond);
    const double lowerRight = part(right, y.weightOfSecond);
    addColumn(slice, x.first, upperLeft, weight - right - upperLeft);
    addColumn(slice, x.first + 1, right - lowerRight, lowerRight);
  };
  addSlice(axes == 3 ? region.step(region.origin(), 2, z.first) : region.origin(),
           weightSteps - z.weightOfSecond);
  if (z.weightOfSecond != 0)
    addSlice(region.step(region.origin(), 2, z.first + 1), z.weightOfSecond);
  return sum.rounded();
}

Texel blend(const Region& region, const Point& point) {
  const TextureObject& texture = region.texture;
  if (texture.format.channelBytes == 4 && texture.format.channels == 1)
    return blendAround<OneFloat>(region, point);
  return region.roundsWeights && texture.sampler.reading == Reading::normalized &&
                 texture.format.kind == ChannelKind::unsignedInteger
             ? blendAround<FourShares>(region, point)
             : blendAround<FourFloats>(region, point);
}

[[gnu::always_inline]] inline Texel sampleRegion(const Region& region, const Point& point) {
  const TextureObject& texture = region.texture;
  if (texture.sampler.blendsTexels)
    return blend(region, point);
  const char* address = region.origin();
  for (int axis = 0; axis < region.axes; ++axis)
    address = region.step(address, axis, roundedDown(region.inTexels(point, axis)));
  return region.read(address);
}

[[gnu::noinline]] Texel sampleMipmap(const Region& base, const Point& point, float detail) {
  const TextureObject& texture = base.texture;
  const Sampler& sampler = texture.sampler;
  const auto sampleLevel = [&](int64_t level) {
    const TexelGrid& grid = level == 0 ? texture.grid : texture.smallerLevels[level - 1];
    return sampleRegion({texture, grid, base.axes, base.slice, base.roundsWeights}, point);
  };
  const float wanted =
      std::fmin(std::fmax(detail + sampler.levelBias, sampler.leastLevel), sampler.greatestLevel);
  const double level =
      std::clamp<double>(wanted, 0, static_cast<double>(texture.smallerLevels.size()));
  if (!sampler.blendsLevels)
    return sampleLevel(roundedDown(level + 0.5));
  const int64_t fixed = roundedDown(level * weightSteps + 0.5);
  const double weight = static_cast<double>(fixed % weightSteps) / weightSteps;
  FourFloats sum;
  sum.add(sampleLevel(fixed >> weightBits), 1 - weight);
  if (weight != 0)
    sum.add(sampleLevel((fixed >> weightBits) + 1), weight);
  return sum.rounded();
}

/// Turns a direction into a point on the face that it returns.
int projectOnCube(Point& point) {
  const auto [x, y, z] = point;
  int major = std::fabs(y) >= std::fabs(x) ? 1 : 0;
  if (std::fabs(z) >= std::fabs(point[major]))
    major = 2;
  const int face = 2 * major + (point[major] < 0 ? 1 : 0);
  const float across[] = {-z, z, x, x, x, -x};
  const float down[] = {-y, -y, z, -z, -y, -y};
  const float length = std::fabs(point[major]);
  point = {(across[face] / length + 1) / 2, (down[face] / length + 1) / 2, 0};
  return face;
}

int axesOf(TextureShape shape) {
  return shape == TextureShape::cube ? 2 : static_cast<int>(shape) + 1;
}

[[gnu::always_inline]] inline Region regionFor(uint64_t handle, TextureAccess access, Point& point,
                                               int32_t layer) {
  const TextureObject& texture = textureObjectAt(handle);
  const bool isCube = access.shape == TextureShape::cube;
  if (isCube != (texture.shape == TextureShape::cube) ||
      (access.isLayered && texture.shape == TextureShape::volume) ||
      (access.shape == TextureShape::volume && texture.isLayered))
    stopAtFetch("a fetch whose shape is not that of its texture");
  const int64_t layers = isCube ? texture.grid.size[2] / 6 : texture.grid.size[2];
  // PTX's layer is unsigned, and AMD's is a float.
  const int64_t wanted = isAmd() ? int64_t{layer} : int64_t{static_cast<uint32_t>(layer)};
  const int64_t slice = std::clamp<int64_t>(wanted, 0, layers - 1);
  return {texture, texture.grid, std::min(axesOf(access.shape), axesOf(texture.shape)),
          isCube ? 6 * slice + projectOnCube(point) : slice};
}

[[gnu::always_inline]] inline Texel sample(uint64_t handle, TextureAccess access, Point point,
                                           int32_t layer, float level, bool roundsWeights) {
  Region region = regionFor(handle, access, point, layer);
  region.roundsWeights = roundsWeights;
  return region.texture.smallerLevels.empty() ? sampleRegion(region, point)
                                              : sampleMipmap(region, point, level);
}

} // namespace

extern "C" {

Texel hipwright_sample_texture(uint64_t handle, TextureAccess access, float x, float y, float z,
                               int32_t layer, float level) {
  return sample(handle, access, {x, y, z}, layer, level, !isAmd());
}

Texel hipwright_sample_texture_unrounded(uint64_t handle, TextureAccess access, float x, float y,
                                         float z, int32_t layer, float level) {
  return sample(handle, access, {x, y, z}, layer, level, false);
}

Texel hipwright_gather_texels(uint64_t handle, TextureAccess access, float x, float y, float z,
                              int32_t layer, uint32_t channel) {
  Point point = {x, y, z};
  const Region region = regionFor(handle, access, point, layer);
  const int64_t left = region.neighbours(point, 0).first;
  const int64_t top = region.neighbours(point, 1).first;
  const auto at = [&](int64_t column, int64_t row) {
    return region.read(region.step(region.step(region.origin(), 0, column), 1, row)).words[channel];
  };
  return {{at(left, top + 1), at(left + 1, top + 1), at(left + 1, top), at(left, top)}};
}

Texel hipwright_fetch_texel(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                            int32_t layer) {
  Point unused = {};
  const Region region = regionFor(handle, access, unused, layer);
  const char* address = region.step(region.origin(), 0, x);
  if (region.axes > 1)
    address = region.step(region.step(address, 1, y), 2, region.axes > 2 ? z : 0);
  return region.read(address);
}

float hipwright_texture_level(uint64_t handle, float x1, float y1, float z1, float x2, float y2,
                              float z2) {
  const TextureObject& texture = textureObjectAt(handle);
  if (texture.smallerLevels.empty())
    return 0;
  if (texture.shape == TextureShape::cube || texture.sampler.isAnisotropic)
    stopAtFetch("gradients on a mipmapped texture that is a cubemap or anisotropic");
  const Region base = {texture, texture.grid, 3, 0};
  const auto length = [&](const Point& step) {
    return std::hypot(base.inTexels(step, 0), base.inTexels(step, 1), base.inTexels(step, 2));
  };
  return static_cast<float>(std::log2(std::max(length({x1, y1, z1}), length({x2, y2, z2}))));
}
}

} // namespace hipwright::runtime

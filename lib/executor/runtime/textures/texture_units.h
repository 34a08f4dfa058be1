// What device code calls to use a texture or a surface. The front ends of both vendors make these
// calls, with an i32 for a TextureAccess and an i128 for a Texel.
#pragma once

#include <cstdint>

namespace hipwright::runtime {

enum class TextureShape : uint8_t { line, plane, volume, cube };

/// What becomes of a surface access that is out of range.
enum class Boundary : uint8_t { zero, clamp, trap };

/// What the instruction itself says.
struct TextureAccess {
  TextureShape shape = TextureShape::line;
  bool isLayered = false;
  Boundary boundary = Boundary::zero;
  uint8_t bytes = 0; ///< Of an unformatted access.
};

/// Four integers or floats, or up to 16 unformatted bytes.
struct Texel {
  uint32_t words[4];
};

enum class TextureQuery : uint32_t {
  width,
  height,
  depth,
  layers,
  levels,
  isNormalized,
  hsaChannelType,
  hsaChannelOrder,
};

extern "C" {

// A coordinate that the access does not have is 0.

Texel hipwright_sample_texture(uint64_t handle, TextureAccess access, float x, float y, float z,
                               int32_t layer, float level);
/// With the texels' weights as CUDA's guide gives them, to show how far a program's numbers move.
Texel hipwright_sample_texture_unrounded(uint64_t handle, TextureAccess access, float x, float y,
                                         float z, int32_t layer, float level);
/// One channel of the four texels that linear filtering would blend.
Texel hipwright_gather_texels(uint64_t handle, TextureAccess access, float x, float y, float z,
                              int32_t layer, uint32_t channel);
Texel hipwright_fetch_texel(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                            int32_t layer);
/// The level of detail for a pixel whose neighbours are these two steps away.
float hipwright_texture_level(uint64_t handle, float x1, float y1, float z1, float x2, float y2,
                              float z2);
uint32_t hipwright_query_texture(uint64_t handle, TextureQuery query);

// NVIDIA's surfaces move bytes, and `x` counts them.
Texel hipwright_load_surface(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                             int32_t layer);
void hipwright_store_surface(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                             int32_t layer, uint64_t low, uint64_t high);

// AMD's move one texel, and convert each channel.
Texel hipwright_load_image(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                           int32_t layer);
void hipwright_store_image(uint64_t handle, TextureAccess access, int32_t x, int32_t y, int32_t z,
                           int32_t layer, uint64_t low, uint64_t high);
}

} // namespace hipwright::runtime

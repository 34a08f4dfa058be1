// The arithmetic for one pixel, shared by the kernels and the host's check.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define EDGES_ANYWHERE __host__ __device__
#else
#define EDGES_ANYWHERE
#endif

namespace edges {

struct ImageView {
  const uint8_t* pixels;
  int side;

  EDGES_ANYWHERE int clamp(int at) const { return at < 0 ? 0 : at < side ? at : side - 1; }
  EDGES_ANYWHERE int at(int x, int y) const { return pixels[clamp(y) * side + clamp(x)]; }
  // Three neighbours, weighted 1, 2, 1.
  EDGES_ANYWHERE int across(int x, int y) const { return at(x - 1, y) + 2 * at(x, y) + at(x + 1, y); }
  EDGES_ANYWHERE int down(int x, int y) const { return at(x, y - 1) + 2 * at(x, y) + at(x, y + 1); }
};

struct Blur {
  EDGES_ANYWHERE uint8_t operator()(ImageView image, int x, int y) const {
    return (image.across(x, y - 1) + 2 * image.across(x, y) + image.across(x, y + 1) + 8) / 16;
  }
};

struct Sobel {
  EDGES_ANYWHERE uint8_t operator()(ImageView image, int x, int y) const {
    const int dx = image.down(x + 1, y) - image.down(x - 1, y);
    const int dy = image.across(x, y + 1) - image.across(x, y - 1);
    return ((dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy)) / 8;
  }
};

} // namespace edges

#include "edges/filters.h"
#include "edges/pixel_math.h"

namespace edges {
namespace {

template <typename Filter>
__global__ void filterPixels(ImageView input, uint8_t* output, Filter filter) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < input.side && y < input.side)
    output[y * input.side + x] = filter(input, x, y);
}

template <typename Filter>
void apply(const DeviceImage& input, DeviceImage& output) {
  const int tile = 16;
  const int tiles = (input.side() + tile - 1) / tile;
  const ImageView view = {input.pixels(), input.side()};
  filterPixels<<<dim3(tiles, tiles), dim3(tile, tile)>>>(view, output.pixels(), Filter());
  check(cudaGetLastError());
}

} // namespace

void blur(const DeviceImage& input, DeviceImage& output) {
  apply<Blur>(input, output);
}

void sobel(const DeviceImage& input, DeviceImage& output) {
  apply<Sobel>(input, output);
}

} // namespace edges

#include "edges/device_image.h"

#include <stdexcept>

namespace edges {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

DeviceImage::DeviceImage(int side) : side_(side) {
  check(cudaMalloc(reinterpret_cast<void**>(&pixels_), side * side));
}

DeviceImage::~DeviceImage() {
  static_cast<void>(cudaFree(pixels_));
}

void DeviceImage::upload(const std::vector<uint8_t>& pixels) {
  check(cudaMemcpy(pixels_, pixels.data(), pixels.size(), cudaMemcpyHostToDevice));
}

std::vector<uint8_t> DeviceImage::download() const {
  std::vector<uint8_t> pixels(side_ * side_);
  check(cudaMemcpy(pixels.data(), pixels_, pixels.size(), cudaMemcpyDeviceToHost));
  return pixels;
}

} // namespace edges

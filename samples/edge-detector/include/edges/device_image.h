#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <vector>

namespace edges {

// Throws std::runtime_error unless the status is a success.
void check(cudaError_t status);

// A square of grey pixels in device memory.
class DeviceImage {
public:
  explicit DeviceImage(int side);
  ~DeviceImage();
  DeviceImage(const DeviceImage&) = delete;
  DeviceImage& operator=(const DeviceImage&) = delete;

  void upload(const std::vector<uint8_t>& pixels);
  std::vector<uint8_t> download() const;

  int side() const { return side_; }
  uint8_t* pixels() const { return pixels_; }

private:
  int side_;
  uint8_t* pixels_ = nullptr;
};

} // namespace edges

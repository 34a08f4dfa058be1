#pragma once

#include "edges/device_image.h"

namespace edges {

// Both filters read a 3 by 3 neighbourhood, and repeat the border's pixels beyond it.
void blur(const DeviceImage& input, DeviceImage& output);
void sobel(const DeviceImage& input, DeviceImage& output);

} // namespace edges

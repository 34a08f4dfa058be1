// Draws a disc on a chessboard, blurs it, finds its edges and writes them to edges.pgm.
// Usage: edge-detector [SIDE]
#include "edges/filters.h"
#include "edges/pixel_math.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace {

using Pixels = std::vector<uint8_t>;

Pixels drawScene(int side) {
  Pixels pixels(side * side);
  const int centre = side / 2, radius = side / 3;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int dx = x - centre, dy = y - centre;
      const int square = (x / 16 + y / 16) % 2 == 0 ? 30 : 90;
      pixels[y * side + x] = dx * dx + dy * dy <= radius * radius ? 240 : square;
    }
  }
  return pixels;
}

template <typename Filter>
Pixels filterOnHost(const Pixels& input, int side) {
  Pixels output(input.size());
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      output[y * side + x] = Filter()({input.data(), side}, x, y);
  return output;
}

Pixels findEdges(const Pixels& scene, int side) {
  edges::DeviceImage image(side), blurred(side);
  image.upload(scene);
  edges::blur(image, blurred);
  edges::sobel(blurred, image);
  return image.download();
}

void writePgm(const char* path, const Pixels& pixels, int side) {
  std::FILE* file = std::fopen(path, "wb");
  if (!file)
    throw std::runtime_error("cannot create the image file");
  std::fprintf(file, "P5\n%d %d\n255\n", side, side);
  const size_t written = std::fwrite(pixels.data(), 1, pixels.size(), file);
  if (std::fclose(file) != 0 || written != pixels.size())
    throw std::runtime_error("cannot write the image file");
}

} // namespace

int main(int argc, char** argv) try {
  const int side = argc > 1 ? std::atoi(argv[1]) : 120;
  if (side < 1 || side > 16384) {
    std::fprintf(stderr, "usage: %s [SIDE, 1 to 16384]\n", argv[0]);
    return EXIT_FAILURE;
  }

  const Pixels scene = drawScene(side);
  const Pixels found = findEdges(scene, side);
  const Pixels expected = filterOnHost<edges::Sobel>(filterOnHost<edges::Blur>(scene, side), side);
  writePgm("edges.pgm", found, side);

  int wrong = 0, strong = 0;
  long long total = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    wrong += found[i] != expected[i];
    strong += found[i] >= 64;
    total += found[i];
  }
  std::printf("side: %d\n", side);
  std::printf("strong edge pixels: %d, total edge strength: %lld\n", strong, total);
  std::printf("wrong pixels: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

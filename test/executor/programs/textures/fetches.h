// Fetches and surface accesses. The model is the appendix on texture fetching in CUDA's programming
// guide; what AMD does otherwise is from its runtime's source and its headers.
#pragma once

#include "host_calls.h"

enum Shape { line, plane, volume, layeredLine, layeredPlane };

constexpr int width = 5;
constexpr int height = 3;
constexpr int depth = 4;
constexpr int pointCount = 200;

__global__ void sampleAll(Texture texture, Shape shape, const float4* points, float* results) {
  const float4 p = points[threadIdx.x];
  float& result = results[threadIdx.x];
  if (shape == line)
    result = tex1D<float>(texture, p.x);
  else if (shape == plane)
    result = tex2D<float>(texture, p.x, p.y);
  else if (shape == volume)
    result = tex3D<float>(texture, p.x, p.y, p.z);
  else if (shape == layeredLine)
    result = tex1DLayered<float>(texture, p.x, int(p.w));
  else
    result = tex2DLayered<float>(texture, p.x, p.y, int(p.w));
}

/// How much each texel along an axis counts. What is missing from 1 is the border's share.
std::vector<double> weightsAlong(int size, double x, Mode mode, bool isLinear, bool isNormalized) {
  std::vector<double> weights(size);
  if (!isNormalized && mode != border)
    mode = clamp;
  if (mode == wrap)
    x -= std::floor(x);
  if (mode == mirror)
    x = std::fabs(x - 2 * std::round(x / 2));
  x = (isNormalized ? x * size : x) - (isLinear ? 0.5 : 0);
  const int first = int(std::floor(x));
  const double fraction = isLinear ? std::round((x - first) * 256) / 256 : 0;
  for (const int i : {first, first + 1})
    if (mode != border || (i >= 0 && i < size))
      weights[mode == wrap ? (i + size) % size : std::clamp(i, 0, size - 1)] +=
          i == first ? 1 - fraction : fraction;
  return weights;
}

void checkAgainstModel(Shape shape, bool blendsDeepArrays) {
  const bool hasRows = shape != line && shape != layeredLine;
  const GPU(Extent) size = {width, hasRows ? height : 0U, shape >= volume ? depth : 0U};
  const int rows = atLeastOne(size.height);
  const int slices = atLeastOne(size.depth);
  std::vector<float> texels(width * rows * slices);
  for (size_t i = 0; i < texels.size(); ++i)
    texels[i] = scramble(i) % 1000;
  const Array array = arrayOf(texels, size, shape >= layeredLine ? GPU(ArrayLayered) : 0);
  float4* points = managed<float4>(pointCount);
  float* results = managed<float>(pointCount);

  for (int choice = 0; choice < 16; ++choice) {
    const auto mode = Mode(choice % 4);
    const bool isLinear = choice & 4;
    const bool isNormalized = choice & 8;
    if (isLinear && shape >= volume && !blendsDeepArrays) {
      FAILS(GPU(ErrorNotSupported), tryTexture(resourceOf(array), samplingOf(mode, true)));
      continue;
    }
    // Odd multiples of a small step are exact, and never lie on a tie.
    const auto coordinate = [&](int seed) {
      return (int(scramble(seed + 999 * choice) % 8192) * 2 - 8191) / (isNormalized ? 4096.F : 1024);
    };
    for (int i = 0; i < pointCount; ++i)
      points[i] = {coordinate(3 * i), coordinate(3 * i + 1), coordinate(3 * i + 2), float(i % 6)};
    const Texture texture = textureOf(resourceOf(array), samplingOf(mode, isLinear, isNormalized));
    sampleAll<<<1, pointCount>>>(texture, shape, points, results);
    finishLaunch();
    OK(GPU(DestroyTextureObject)(texture));
    // As an H100 gave them.
    if (!isAmd && shape == line && choice == 7)
      for (const float2 given : {float2{2.55566F, 350.828F}, {4.8623F, 173.707F}, {-0.22168F, 12.7969F}})
        CHECK(std::any_of(points, points + pointCount, [&](const float4& p) {
          return std::fabs(p.x - given.x) < 1e-4 && std::fabs(results[&p - points] - given.y) < 1e-3;
        }));

    for (int i = 0; i < pointCount; ++i) {
      const float4 p = points[i];
      const auto along = [&](int length, float x) {
        return weightsAlong(length, x, mode, isLinear, isNormalized);
      };
      const std::vector<double> xs = along(width, p.x);
      // An H100 reads a line at the edge of its one row.
      const std::vector<double> ys = hasRows                   ? along(rows, p.y)
                                     : shape == line && !isAmd ? along(1, 0)
                                                               : std::vector<double>{1};
      const std::vector<double> zs =
          shape == volume ? along(slices, p.z) : weightsAlong(slices, p.w, clamp, false, false);
      double expected = 0;
      for (size_t t = 0; t < texels.size(); ++t)
        expected += texels[t] * xs[t % width] * ys[t / width % rows] * zs[t / width / rows];
      // It also rounds the weights, by half a step at each split. The recordings hold the exact values.
      const int splits = shape == volume ? 6 : hasRows || (shape == line && mode == border) ? 2 : 0;
      const double slack = isLinear && !isAmd ? splits * 0.5 / 256 * 999 : 0;
      if (isNewsworthy(std::fabs(results[i] - float(expected)) <= slack))
        printf("shape %d, choice %d, at %g %g %g: %g is not %g\n", shape, choice, p.x, p.y, p.z,
               results[i], expected);
    }
  }
  OK(GPU(FreeArray)(array));
}

void checkFormats() {
  Sampling asFloats = samplingOf(clamp, true);
  asFloats.readMode = GPU(ReadModeNormalizedFloat);
  const Resource colours = resourceOf(arrayOf<uchar4>({{0, 51, 255, 102}, {255, 51, 0, 0}}, {2}));
  Texture t = textureOf(colours);
  const uchar4 bytes = FETCH(uchar4, tex1D<uchar4>(t, 0.5F));
  CHECK(bytes.x == 0 && bytes.y == 51 && bytes.z == 255 && bytes.w == 102);
  t = textureOf(colours, asFloats);
  const float4 blend = FETCH(float4, tex1D<float4>(t, 0.75F));
  // An H100 rounds such a blend to 16 bits.
  const auto isNear = [](float got, float exact) { return std::fabs(got - exact) <= (isAmd ? 0 : 0.51F / 65535); };
  CHECK(isNear(blend.x, 0.25F) && blend.y == 0.2F && isNear(blend.z, 0.75F) && isNear(blend.w, 0.4F * 0.75F));
  asFloats.sRGB = 1;
  t = textureOf(colours, asFloats);
  const float4 light = FETCH(float4, tex1D<float4>(t, 0.5F));
  CHECK(std::fabs(light.y - 0.0331048F) < 1e-6F && light.z == 1 && light.w == 0.4F);
  asFloats.sRGB = 0;

  const Resource shorts = resourceOf(arrayOf<short2>({{-32768, 32767}, {-7, 9}}, {2}));
  t = textureOf(shorts);
  const short2 pair = FETCH(short2, tex1D<short2>(t, 1.5F));
  CHECK(pair.x == -7 && pair.y == 9);
  t = textureOf(shorts, asFloats);
  const float2 ends = FETCH(float2, tex1D<float2>(t, 0.5F));
  CHECK(ends.x == -1 && ends.y == 1);

  t = textureOf(resourceOf(arrayOf<uint16_t>({0x3c00, 0xc500}, {2}, 0, GPU(CreateChannelDescHalf)())),
                samplingOf(clamp, true));
  CHECK(FETCH(float, tex1D<float>(t, 1.0F)) == -2);

  GPU(ResourceViewDesc) view = {GPU(ResViewFormatUnsignedInt1), 2};
  t = textureOf(shorts, samplingOf(clamp), &view);
  CHECK(FETCH(unsigned, tex1D<unsigned>(t, 0.5F)) == 0x7fff8000);
}

void checkMemory() {
  int* memory = managed<int>(1024);
  for (int i = 0; i < 1024; ++i)
    memory[i] = i + 1;
  Resource resource = {};
  resource.resType = GPU(ResourceTypeLinear);
  resource.res.linear = {memory, GPU(CreateChannelDesc)<int2>(), 80};
  Texture t = textureOf(resource);
  for (int i : {-1, 0, 9, 10})
    CHECK(FETCH(int, tex1Dfetch<int2>(t, i).y) == (i == 0 || i == 9 ? 2 * i + 2 : 0));
  resource.res.linear.devPtr = memory + 4;
  FAILS(GPU(ErrorInvalidValue), tryTexture(resource, samplingOf(clamp)));

  resource.resType = GPU(ResourceTypePitch2D);
  resource.res.pitch2D = {memory, GPU(CreateChannelDesc)<int>(), 7, 3, 256};
  t = textureOf(resource);
  CHECK(FETCH(int, tex2D<int>(t, 20.F, 2.5F)) == 2 * 64 + 7);
  resource.res.pitch2D.pitchInBytes = 32;
  FAILS(isAmd ? GPU(ErrorInvalidValue) : GPU(Success), tryTexture(resource, samplingOf(clamp)));
}

void checkWhereVendorsDiffer() {
  const Resource square = resourceOf(arrayOf<float>({1, 2, 3, 4}, {2, 2}));
  Sampling sampling = samplingOf(border);
  sampling.borderColor[0] = 9;
  Texture t = textureOf(square, sampling);
  CHECK(FETCH(float, tex2D<float>(t, -1.F, 0.F)) == (isAmd ? 0 : 9));

  sampling = samplingOf(clamp);
  sampling.addressMode[1] = border;
  t = textureOf(square, sampling);
#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
  CHECK(FETCH(float, tex2D<float>(t, 0.F, 5.F)) == 3);
#else
  CHECK(FETCH(float, tex2D<float>(t, 0.F, 5.F)) == 0);
#endif

  // HIP's header counts the channels from 1.
  t = textureOf(resourceOf(arrayOf<float>({1, 2, 3, 4}, {2, 2}, GPU(ArrayTextureGather))));
  const float4 four = FETCH(float4, tex2Dgather<float4>(t, 1.F, 1.F, isAmd ? 1 : 0));
  CHECK(four.x == 3 && four.y == 4 && four.z == 2 && four.w == 1);

  sampling.maxAnisotropy = 1;
  FAILS(isAmd ? GPU(ErrorNotSupported) : GPU(Success), tryTexture(square, sampling));
}

template <typename T>
__device__ T readSurface(Surface surface, int x, int y, int z) {
  T value;
  surf3Dread(&value, surface, x * sizeof(T), y, z);
  return value;
}

void checkSurfaces() {
  const unsigned flags = GPU(ArraySurfaceLoadStore);
  Array array = arrayOf(counting(24), {4, 3, 2}, flags);
  Surface s = surfaceOf(array);
  DO(surf3Dwrite(readSurface<float>(s, 3, 2, 1) + 0.5F, s, 4, 1, 1));
  std::vector<float> expected = counting(24);
  expected[17] = 23.5F;
  CHECK(texelsOf<float>(array, {4, 3, 2}) == expected);

  array = arrayOf(std::vector<uchar4>(4), {2, 2}, flags);
  s = surfaceOf(array);
  DO(surf2Dwrite(make_uchar4(1, 2, 3, 250), s, 4, 0));
  // AMD converts the value to each channel, and NVIDIA stores its bytes.
  DO(surf2Dwrite(0x0102U, s, 0, 1));
  const std::vector<uchar4> bytes = texelsOf<uchar4>(array, {2, 2});
  CHECK(bytes[1].x == 1 && bytes[1].y == 2 && bytes[1].z == 3 && bytes[1].w == 250);
  CHECK(bytes[2].x == (isAmd ? 255 : 2));

  array = arrayOf(counting(8), {2, 2, 2}, flags | GPU(ArrayLayered));
  s = surfaceOf(array);
  DO(surf2DLayeredwrite(50.F, s, 4, 1, 1));
  expected = counting(8);
  // HIP's header passes the layer as a mipmap level.
  expected[isAmd ? 3 : 7] = 50;
#ifdef __HIP__
  using Coordinates = int __attribute__((ext_vector_type(4)));
  using Channels = float __attribute__((ext_vector_type(4)));
  DO(__ockl_image_store_2Da((unsigned ADDRESS_SPACE_CONSTANT*)s, Coordinates{0, 1, 1, 0},
                            Channels{60}));
  expected[6] = 60;
  DO(surf2Dwrite(70.F, s, 8, 0));
#else
  DO(surf2DLayeredwrite(70.F, s, 8, 0, 0, cudaBoundaryModeZero));
  DO(surf2DLayeredwrite(80.F, s, 40, -3, 1, cudaBoundaryModeClamp));
  expected[5] = 80;
  CHECK(FETCH(float, surf2DLayeredread<float>(s, 4, 2, 0, cudaBoundaryModeZero)) == 0);
  CHECK(FETCH(float, surf2DLayeredread<float2>(s, 0, 1, 0).y) == 3);
#endif
  CHECK(texelsOf<float>(array, {2, 2, 2}) == expected);
}

#ifndef __HIP__
void checkCubemaps() {
  const Array array = arrayOf(counting(48), {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered);
  const Texture t = textureOf(resourceOf(array), samplingOf(clamp, false, true));
  // On each face in turn, towards the texel in column 1 of row 0.
  const float3 directions[] = {{2, 1, -1},  {-2, 1, 1}, {1, 2, -1},
                               {1, -2, 1}, {1, 1, 2},  {-1, 1, -2}};
  for (int face = 0; face < 6; ++face) {
    const float3 d = directions[face];
    CHECK(FETCH(float, texCubemap<float>(t, d.x, d.y, d.z)) == 4 * face + 1);
    CHECK(FETCH(float, texCubemapLayered<float>(t, d.x, d.y, d.z, 1)) == 24 + 4 * face + 1);
  }
}

void checkMipmaps() {
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  Resource resource = {cudaResourceTypeMipmappedArray};
  OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, {8, 4}, 99));
  Array level;
  for (size_t i = 0; i < 4; ++i) {
    std::vector<float> texels(32, 10.F * i);
    OK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
    moveTexels(level, texels.data(), {8U >> i, 4U >> i}, true);
  }
  FAILS(cudaErrorInvalidValue, cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 4));
  FAILS(cudaErrorInvalidValue, tryTexture(resource, samplingOf(clamp)));

  Sampling sampling = samplingOf(clamp, true, true);
  sampling.maxMipmapLevelClamp = 2;
  Texture t = textureOf(resource, sampling);
  for (float lod : {-1.F, 0.25F, 0.75F, 3.F})
    CHECK(FETCH(float, tex2DLod<float>(t, 0.3F, 0.3F, lod)) == (lod < 0.5F ? 0 : lod < 1 ? 10 : 20));
  CHECK(FETCH(float, tex2DGrad<float>(t, 0.F, 0.F, float2{0.125F, 0}, float2{0, 0.5F})) == 10);
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  t = textureOf(resource, sampling);
  CHECK(FETCH(float, tex2DLod<float>(t, 0.3F, 0.3F, 1.25F)) == 12.5F);
  OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}
#endif

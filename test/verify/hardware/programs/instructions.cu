// Prints what single instructions give for edge and seeded inputs, as "name inputs = result" in
// hexadecimal. A name that starts with ~ is of one that NVIDIA only bounds.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <cstdint>
#include <cstdio>
#include <cstring>

constexpr uint32_t edges[] = {0,          0x80000000, 1,          0xffffffff, 0x7fffffff, 0x007fffff,
                              0x3f800000, 0xbfc00000, 0x40200000, 0x7f7fffff, 0x7f800000, 0xff800000,
                              0x7fc00000, 0x4f000000, 0x3c007bff, 32};
constexpr int edgeCount = 16, count = edgeCount * edgeCount + 128;

struct Row {
  uint32_t a, b, c, result;
};

#define WORDS(X)                                                                                   \
  X("mul.hi.s32 %0, %1, %2;") X("mad.hi.sat.s32 %0, %1, %2, %3;") X("mul24.hi.u32 %0, %1, %2;")    \
  X("add.sat.s32 %0, %1, %2;") X("sad.s32 %0, %1, %2, %3;") X("bfe.s32 %0, %1, %2, %3;")           \
  X("bfind.s32 %0, %1;") X("prmt.b32 %0, %1, %2, %3;") X("shf.l.clamp.b32 %0, %1, %2, %3;")        \
  X("shr.s32 %0, %1, %2;") X("dp4a.s32.u32 %0, %1, %2, %3;")                                       \
  X("{.reg .b32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0;}")                                    \
  X("{.reg .b32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0;}")                                    \
  X("{.reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0;}")                      \
  X("cvt.rni.s32.f32 %0, %1;") X("cvt.rzi.u32.f32 %0, %1;") X("cvt.rm.f32.s32 %0, %1;")            \
  X("cvt.sat.f32.f32 %0, %1;") X("cvt.rna.tf32.f32 %0, %1;") X("cvt.rn.f16x2.f32 %0, %1, %2;")     \
  X("cvt.rz.bf16x2.f32 %0, %1, %2;") X("add.rm.f32 %0, %1, %2;") X("mul.ftz.f32 %0, %1, %2;")      \
  X("fma.rp.f32 %0, %1, %2, %3;") X("min.f32 %0, %1, %2;") X("max.NaN.f32 %0, %1, %2;")            \
  X("add.f16x2 %0, %1, %2;") X("fma.rn.sat.f16x2 %0, %1, %2, %3;") X("max.f16x2 %0, %1, %2;")      \
  X("fma.rn.bf16x2 %0, %1, %2, %3;") X("min.bf16x2 %0, %1, %2;")                                   \
  X("div.approx.f32 %0, %1, %2;") X("rcp.approx.f32 %0, %1;") X("rsqrt.approx.f32 %0, %1;")        \
  X("sqrt.approx.f32 %0, %1;") X("ex2.approx.f32 %0, %1;") X("lg2.approx.f32 %0, %1;")             \
  X("sin.approx.f32 %0, %1;") X("tanh.approx.f32 %0, %1;")

__global__ void apply(Row* rows, int which) {
  Row& row = rows[threadIdx.x];
#define APPLY(text)                                                                                \
  if (which-- == 0)                                                                                \
    asm(text : "=r"(row.result) : "r"(row.a), "r"(row.b), "r"(row.c));
  WORDS(APPLY)
}

__global__ void sample(Row* rows, cudaTextureObject_t texture) {
  Row& row = rows[threadIdx.x];
  row.result = __float_as_uint(tex2D<float>(texture, row.a % 4099 / 1024.f - 1.5f, row.b % 4099 / 1024.f - 1.5f));
}

__global__ void multiplyTiles(Row* rows) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) __half left[256], right[256];
  __shared__ __align__(32) float sums[256];
  for (int at = threadIdx.x; at < 256; at += 32) {
    left[at] = __ushort_as_half(rows[count - 1 - at].a & 0xbbff);
    right[at] = __ushort_as_half(rows[count - 1 - at].b & 0xbbff);
  }
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<matrix_b, 16, 16, 16, __half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  load_matrix_sync(a, left, 16);
  load_matrix_sync(b, right, 16);
  fill_fragment(c, 0.125f);
  mma_sync(c, a, b, c);
  store_matrix_sync(sums, c, 16, mem_row_major);
  __syncwarp();
  for (int at = threadIdx.x; at < count; at += 32)
    rows[at].result = __float_as_uint(sums[at % 256]);
}

__global__ void multiplyFragments(Row* rows) {
  Row& row = rows[threadIdx.x];
  float d[4] = {};
  asm("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(row.a & 0xbfffbfff), "r"(row.b & 0xbfffbfff), "r"(row.c & 0xbfffbfff));
  row.result = __float_as_uint(d[threadIdx.x % 4]);
}

int main() {
  Row* rows = nullptr;
  if (cudaMallocManaged(&rows, count * sizeof(Row)) != cudaSuccess)
    return 1;
  uint64_t state = 1;
  const auto next = [&] { return uint32_t((state = state * 6364136223846793005 + 1442695040888963407) >> 32); };
  for (int at = 0; at < count; ++at) {
    // Half of the seeded ones are floats near 1.
    const auto seeded = [&] { return at % 2 ? next() : next() % 0x3000000 + 0x3e000000; };
    const bool isEdge = at < edgeCount * edgeCount;
    rows[at] = {isEdge ? edges[at / edgeCount] : seeded(), isEdge ? edges[at % edgeCount] : seeded(), seeded(), 0};
  }
  bool hasFailed = false;
  const auto print = [&](const char* name) {
    hasFailed |= cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
    for (int at = 0; at < count && !hasFailed; ++at)
      std::printf("%s%s %x %x %x = %x\n", std::strstr(name, "approx") ? "~" : "", name, rows[at].a, rows[at].b,
                  rows[at].c, rows[at].result);
  };

  int which = 0;
#define RECORD(text) apply<<<1, count>>>(rows, which++), print(text);
  WORDS(RECORD)

  float texels[16];
  for (float& texel : texels)
    texel = next() % 1000 / 7.f;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&resource.res.array.array, &format, 4, 4);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 16, 16, 4, cudaMemcpyHostToDevice);
  for (int mode = 0; mode < 8; ++mode) {
    cudaTextureDesc reading = {};
    reading.addressMode[0] = reading.addressMode[1] = cudaTextureAddressMode(mode % 4);
    reading.filterMode = cudaTextureFilterMode(mode / 4);
    reading.normalizedCoords = 1;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    sample<<<1, count>>>(rows, texture);
    char name[40];
    std::snprintf(name, sizeof name, "%stex2D/address%d/filter%d", mode / 4 ? "~" : "", mode % 4, mode / 4);
    print(name);
  }
  multiplyTiles<<<1, 32>>>(rows);
  print("~wmma.f16");
  multiplyFragments<<<1, count>>>(rows);
  print("~mma.m16n8k8.bf16");
  return hasFailed;
}

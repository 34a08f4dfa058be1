// Prints what single instructions give for edge and seeded inputs, where PTX's manual leaves the
// result open, or is easy to misread. A line is "name: result result ...", in hexadecimal. A name
// that starts with ~ is of one that NVIDIA only bounds. Built for sm_90.
#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstring>

using Word = unsigned long long;
// Named after asm's constraints.
using Register_h = uint16_t;
using Register_r = uint32_t;
using Register_l = Word;

constexpr int edgeCount = 14, pairCount = edgeCount * edgeCount, count = pairCount + 60;
constexpr Word edges_h[edgeCount] = {0,      0x8000, 1,      0xffff, 0x7fff, 0x03ff, 0x3c00,
                                     0xbfc0, 0x4100, 0x7bff, 0x7c00, 0xfc00, 0x7f80, 0x5bf8};
constexpr Word edges_r[edgeCount] = {0,          0x80000000, 1,          0xffffffff, 0x7fffffff,
                                     0x007fffff, 0x3f800000, 0xbfc00000, 0x40200000, 0x7f7fffff,
                                     0x7f800000, 0xff800000, 0x4f007bff, 32};
constexpr Word edges_l[edgeCount] = {0,
                                     1ULL << 63,
                                     1,
                                     ~0ULL,
                                     ~0ULL >> 1,
                                     0x000fffffffffffff,
                                     0x3ff0000000000000,
                                     0xbff8000000000000,
                                     0x4004000000000000,
                                     0x7fefffffffffffff,
                                     0x7ff0000000000000,
                                     0xfff0000000000000,
                                     0x41e0000000000000,
                                     64};

struct Row {
  Word a, b, c, result;
};

// An atomic operation on a cell that holds %1, which gives what the cell then holds. %4 is a cell in
// global memory.
#define GLOBAL(bits, operation) "st.global." bits " [%4], %1; " operation "; ld.volatile.global." bits " %0, [%4];"
#define SHARED(bits, operation) "st.shared." bits " [%5], %1; " operation "; ld.volatile.shared." bits " %0, [%5];"

#define INSTRUCTIONS(X)                                                                            \
  X(r, r, "mul.hi.s32 %0, %1, %2;") X(r, r, "mad.hi.sat.s32 %0, %1, %2, %3;")                      \
  X(r, r, "mul24.hi.u32 %0, %1, %2;") X(r, r, "add.sat.s32 %0, %1, %2;")                           \
  X(r, r, "sad.s32 %0, %1, %2, %3;") X(r, r, "bfe.s32 %0, %1, %2, %3;") X(r, r, "bfind.s32 %0, %1;") \
  X(r, r, "prmt.b32 %0, %1, %2, %3;") X(r, r, "shf.l.clamp.b32 %0, %1, %2, %3;")                   \
  X(r, r, "shr.s32 %0, %1, %2;") X(r, r, "dp4a.s32.u32 %0, %1, %2, %3;")                           \
  X(r, r, "{.reg .b32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0;}")                              \
  X(r, r, "{.reg .b32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0;}")                              \
  X(r, r, "{.reg .b32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0;}")                               \
  X(r, r, "{.reg .b32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0;}")                               \
  X(r, r, "{.reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0;}")                \
  X(r, r, "div.s32 %0, %1, %2;") X(r, r, "div.u32 %0, %1, %2;") X(r, r, "rem.s32 %0, %1, %2;")     \
  X(r, r, "rem.u32 %0, %1, %2;") X(l, l, "div.s64 %0, %1, %2;") X(l, l, "div.u64 %0, %1, %2;")     \
  X(l, l, "rem.s64 %0, %1, %2;") X(l, l, "rem.u64 %0, %1, %2;") X(h, h, "div.s16 %0, %1, %2;")     \
  X(h, h, "rem.u16 %0, %1, %2;") X(r, r, "abs.s32 %0, %1;")                                        \
  X(r, r, "cvt.rni.s32.f32 %0, %1;") X(r, r, "cvt.rzi.u32.f32 %0, %1;")                            \
  X(l, r, "cvt.rzi.s64.f32 %0, %1;") X(l, r, "cvt.rzi.u64.f32 %0, %1;")                            \
  X(h, r, "cvt.rzi.s16.f32 %0, %1;") X(h, r, "cvt.rzi.u16.f32 %0, %1;")                            \
  X(h, r, "cvt.rzi.s8.f32 %0, %1;") X(h, r, "cvt.rzi.u8.f32 %0, %1;")                              \
  X(r, l, "cvt.rzi.s32.f64 %0, %1;") X(r, l, "cvt.rzi.u32.f64 %0, %1;")                            \
  X(l, l, "cvt.rzi.s64.f64 %0, %1;") X(l, l, "cvt.rzi.u64.f64 %0, %1;")                            \
  X(h, l, "cvt.rzi.s16.f64 %0, %1;") X(h, l, "cvt.rzi.u16.f64 %0, %1;")                            \
  X(h, l, "cvt.rzi.s8.f64 %0, %1;") X(h, l, "cvt.rzi.u8.f64 %0, %1;")                              \
  X(r, h, "cvt.rzi.s32.f16 %0, %1;") X(l, h, "cvt.rzi.u64.f16 %0, %1;")                            \
  X(h, h, "cvt.rzi.s8.f16 %0, %1;") X(r, h, "cvt.rzi.s32.bf16 %0, %1;")                            \
  X(l, h, "cvt.rzi.s64.bf16 %0, %1;") X(r, r, "cvt.rm.f32.s32 %0, %1;")                            \
  X(r, r, "cvt.sat.f32.f32 %0, %1;") X(r, r, "cvt.rna.tf32.f32 %0, %1;")                           \
  X(r, r, "cvt.rn.tf32.f32 %0, %1;") X(r, r, "cvt.rn.f16x2.f32 %0, %1, %2;")                       \
  X(r, r, "cvt.rz.bf16x2.f32 %0, %1, %2;") X(h, r, "cvt.rp.ftz.f16.f32 %0, %1;")                   \
  X(h, l, "cvt.rn.f16.f64 %0, %1;") X(h, l, "cvt.rn.bf16.f64 %0, %1;")                             \
  X(r, h, "cvt.f32.f16 %0, %1;") X(r, h, "cvt.f32.bf16 %0, %1;") X(l, r, "cvt.f64.f32 %0, %1;")    \
  X(r, l, "cvt.rn.f32.f64 %0, %1;") X(r, r, "cvt.rni.f32.f32 %0, %1;")                             \
  X(h, r, "cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;")                                               \
  X(h, r, "cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;") X(r, h, "cvt.rn.f16x2.e4m3x2 %0, %1;")        \
  X(r, r, "add.rm.f32 %0, %1, %2;") X(r, r, "mul.ftz.f32 %0, %1, %2;")                             \
  X(r, r, "fma.rp.f32 %0, %1, %2, %3;") X(r, r, "div.rn.f32 %0, %1, %2;")                          \
  X(r, r, "neg.f32 %0, %1;") X(r, r, "abs.f32 %0, %1;") X(r, r, "min.f32 %0, %1, %2;")             \
  X(r, r, "max.NaN.f32 %0, %1, %2;") X(l, l, "mul.rn.f64 %0, %1, %2;")                             \
  X(l, l, "min.f64 %0, %1, %2;") X(l, l, "sqrt.rn.f64 %0, %1;") X(r, r, "add.f16x2 %0, %1, %2;")   \
  X(r, r, "fma.rn.sat.f16x2 %0, %1, %2, %3;") X(h, h, "fma.rn.relu.f16 %0, %1, %2, %3;")           \
  X(h, h, "max.f16 %0, %1, %2;") X(r, r, "fma.rn.bf16x2 %0, %1, %2, %3;")                          \
  X(h, h, "min.bf16 %0, %1, %2;")                                                                  \
  X(r, r, GLOBAL("b32", "atom.global.add.f32 %0, [%4], %2"))                                       \
  X(r, r, GLOBAL("b32", "red.global.add.f32 [%4], %2"))                                            \
  X(r, r, SHARED("b32", "atom.shared.add.f32 %0, [%5], %2"))                                       \
  X(l, l, GLOBAL("b64", "atom.global.add.f64 %0, [%4], %2"))                                       \
  X(h, h, GLOBAL("b16", "atom.global.add.noftz.f16 %0, [%4], %2"))                                 \
  X(r, r, GLOBAL("b32", "atom.global.add.noftz.bf16x2 %0, [%4], %2"))                              \
  X(r, r, "div.approx.f32 %0, %1, %2;") X(r, r, "div.full.f32 %0, %1, %2;")                        \
  X(r, r, "rcp.approx.f32 %0, %1;") X(r, r, "rcp.approx.ftz.f32 %0, %1;")                          \
  X(r, r, "rsqrt.approx.f32 %0, %1;") X(r, r, "sqrt.approx.f32 %0, %1;")                           \
  X(r, r, "ex2.approx.f32 %0, %1;") X(r, r, "ex2.approx.ftz.f32 %0, %1;")                          \
  X(r, r, "lg2.approx.f32 %0, %1;") X(r, r, "sin.approx.f32 %0, %1;")                              \
  X(r, r, "cos.approx.f32 %0, %1;") X(r, r, "tanh.approx.f32 %0, %1;")

__global__ void apply(Row* rows, int which) {
  __shared__ Word cells[count];
  Row& row = rows[threadIdx.x];
#define APPLY(out, in, text)                                                                       \
  if (which-- == 0) {                                                                              \
    Register_##out d;                                                                              \
    asm volatile(text                                                                              \
                 : "=" #out(d)                                                                     \
                 : #in(Register_##in(row.a)), #in(Register_##in(row.b)), #in(Register_##in(row.c)), \
                   "l"(__cvta_generic_to_global(&row.result)),                                     \
                   "l"(__cvta_generic_to_shared(&cells[threadIdx.x]))                              \
                 : "memory");                                                                      \
    row.result = d;                                                                                \
  }
  INSTRUCTIONS(APPLY)
}

__global__ void sample(Row* rows, cudaTextureObject_t texture, int dimensions) {
  Row& row = rows[threadIdx.x];
  const auto place = [](Word bits) { return bits % 4099 / 1024.f - 1.5f; };
  const float x = place(row.a), y = place(row.b), z = place(row.c);
  row.result = __float_as_uint(dimensions == 1   ? tex1D<float>(texture, x)
                               : dimensions == 2 ? tex2D<float>(texture, x, y)
                                                 : tex3D<float>(texture, x, y, z));
}

// The mask keeps each factor under 2, and so the sums finite.
#define PRODUCTS(X)                                                                                \
  X("m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", 0xbfffbfff) \
  X("m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%2,%3}", 0xbfffbfff)       \
  X("m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", 0xbfffbfff)     \
  X("m16n8k8.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", 0xbfffbfff)   \
  X("m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", 0xbfffbfff) \
  X("m16n8k4.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", 0xbfffffff)   \
  X("m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", 0xbfffffff) \
  X("m16n8k32.row.col.f32.e4m3.e5m2.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", 0xbfbfbfbf) \
  X("m16n8k32.row.col.satfinite.s32.s8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", ~0U)

__global__ void multiply(Row* rows, int which) {
  Row& row = rows[threadIdx.x];
  const auto mixed = [&](int salt) { return uint32_t((row.c + salt) * 0x9e3779b97f4a7c15 * row.c >> 32); };
  // Large exponents, so that each product counts.
  const auto factor = [&](int salt, uint32_t mask) { return (mixed(salt) | 0x38003800) & mask; };
  uint32_t d[4];
  for (int at = 0; at < 4; ++at)
    d[at] = factor(10 + at, 0xbfffbfff);
#define MULTIPLY(text, mask)                                                                       \
  if (which-- == 0)                                                                                \
    asm volatile("mma.sync.aligned." text ";"                                                      \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                  \
                 : "r"(factor(1, mask)), "r"(factor(2, mask)), "r"(factor(3, mask)),               \
                   "r"(factor(4, mask)), "r"(factor(5, mask)), "r"(factor(6, mask)));
  PRODUCTS(MULTIPLY)
  row.result = d[threadIdx.x / 32 % 4];
}

Row* rows;
Word state;

Word next() { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }

// Every pair of edges, then seeded numbers, of which half are floats near 1.
void fill(const Word* edges) {
  state = 1;
  for (int at = 0; at < count; ++at) {
    const auto seeded = [&] {
      const Word high = at % 2 ? next() : next() % 0x3000000 + 0x3e000000, low = next();
      return edges == edges_l ? high << 32 | low : edges == edges_r ? high : high >> 16;
    };
    const bool isEdge = at < pairCount;
    rows[at] = {isEdge ? edges[at / edgeCount] : seeded(), isEdge ? edges[at % edgeCount] : seeded(), seeded(), 0};
  }
}

bool hasFailed, showsInputs;

void print(const char* name, bool isBounded, bool isUnary = false) {
  hasFailed |= cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
  std::printf("%s%s:", isBounded ? "~" : "", name);
  for (int at = 0; at < count; at += isUnary && at < pairCount ? edgeCount : 1) {
    if (showsInputs)
      std::printf(" %llx,%llx,%llx=%llx", rows[at].a, rows[at].b, rows[at].c, rows[at].result);
    else
      std::printf(" %llx", rows[at].result);
  }
  std::printf("\n");
}

template <class Texel>
void recordTextures(const char* type, int dimensions) {
  Texel texels[64];
  for (Texel& texel : texels)
    texel = Texel(next() % 1785 / 7.f);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMalloc3DArray(&resource.res.array.array, &format, {4, dimensions > 1 ? 4U : 0, dimensions > 2 ? 4U : 0});
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {texels, 4 * sizeof(Texel), 4, 4};
  copy.dstArray = resource.res.array.array;
  copy.extent = {4, dimensions > 1 ? 4U : 1, dimensions > 2 ? 4U : 1};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  // Each way to address is tried in two dimensions.
  for (int mode = 0; mode < 8; ++mode) {
    if (mode != 5 && (dimensions != 2 || sizeof(Texel) != 4))
      continue;
    cudaTextureDesc reading = {};
    for (cudaTextureAddressMode& address : reading.addressMode)
      address = cudaTextureAddressMode(mode % 4);
    reading.filterMode = cudaTextureFilterMode(mode / 4);
    reading.readMode = sizeof(Texel) == 4 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    reading.normalizedCoords = 1;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    sample<<<1, count>>>(rows, texture, dimensions);
    char name[64];
    std::snprintf(name, sizeof name, "tex%dD/%s/address%d/filter%d", dimensions, type, mode % 4, mode / 4);
    print(name, mode / 4);
  }
}

// With any argument, each result follows its inputs, as "a,b,c=result".
int main(int arguments, char**) {
  showsInputs = arguments > 1;
  if (cudaMallocManaged(&rows, count * sizeof(Row)) != cudaSuccess)
    return 1;
  int which = 0;
#define RECORD(out, in, text)                                                                      \
  fill(edges_##in), apply<<<1, count>>>(rows, which++);                                            \
  print(text, std::strstr(text, "approx") || std::strstr(text, "full"), !std::strstr(text, "%2"));
  INSTRUCTIONS(RECORD)

  fill(edges_r);
  which = 0;
#define RECORD_PRODUCT(text, mask) multiply<<<1, count>>>(rows, which++), print("mma." text, false);
  PRODUCTS(RECORD_PRODUCT)

  for (int at = 0; at < count; ++at)
    rows[at] = {next(), next(), next(), 0};
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    recordTextures<float>("float", dimensions);
    recordTextures<unsigned char>("byte", dimensions);
  }
  return hasFailed;
}

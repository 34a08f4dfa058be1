// AMD's own cross-lane and packed instructions, with some lanes inactive, against scalar models of
// what its instruction set manuals say.
#include "gpu.h"

#include <algorithm>

constexpr uint32_t old = 0xdead;

enum Operation {
  QuadReverse, RowLeft, RowRight, RowRightZeroes, RowRotate, RowMirror, HalfMirror, MaskedRowRight,
  Broadcast15, Broadcast31, WaveRight, RowShare, RowXor, OtherRow, Eights,
  SwizzleBits, SwizzleQuad, Pull, Push, First, Read, Rank, OperationCount
};

__host__ __device__ uint32_t valueOf(int lane) { return scramble(lane + 1); }

__global__ void crossLanes(uint64_t active, int readLane, uint32_t (*results)[OperationCount]) {
  const int lane = threadIdx.x;
  if ((active >> lane & 1) == 0)
    return;
  const uint32_t value = valueOf(lane);
  uint32_t* result = results[lane];
  result[QuadReverse] = __builtin_amdgcn_update_dpp(old, value, 0x1b, 15, 15, false);
  result[RowLeft] = __builtin_amdgcn_update_dpp(old, value, 0x103, 15, 15, false);
  result[RowRight] = __builtin_amdgcn_update_dpp(old, value, 0x112, 15, 15, false);
  result[RowRightZeroes] = __builtin_amdgcn_update_dpp(old, value, 0x112, 15, 15, true);
  result[RowRotate] = __builtin_amdgcn_update_dpp(old, value, 0x125, 15, 15, false);
  result[RowMirror] = __builtin_amdgcn_update_dpp(old, value, 0x140, 15, 15, false);
  result[HalfMirror] = __builtin_amdgcn_update_dpp(old, value, 0x141, 15, 15, false);
  result[MaskedRowRight] = __builtin_amdgcn_update_dpp(old, value, 0x111, 0xa, 0xc, false);
#if defined(__GFX9__)
  result[Broadcast15] = __builtin_amdgcn_update_dpp(old, value, 0x142, 0xa, 15, false);
  result[Broadcast31] = __builtin_amdgcn_update_dpp(old, value, 0x143, 0xc, 15, false);
  result[WaveRight] = __builtin_amdgcn_update_dpp(old, value, 0x138, 15, 15, false);
#elif defined(__HIP_DEVICE_COMPILE__)
  result[RowShare] = __builtin_amdgcn_update_dpp(old, value, 0x159, 15, 15, false);
  result[RowXor] = __builtin_amdgcn_update_dpp(old, value, 0x165, 15, 15, false);
  result[OtherRow] = __builtin_amdgcn_permlanex16(old, value, 0x89abcdef, 0x01234567, false, false);
  result[Eights] = __builtin_amdgcn_mov_dpp8(value, 007654321);
#endif
  result[SwizzleBits] = __builtin_amdgcn_ds_swizzle(value, 0x1c | 1 << 5 | 16 << 10);
  result[SwizzleQuad] = __builtin_amdgcn_ds_swizzle(value, 0x80b1);
  result[Pull] = __builtin_amdgcn_ds_bpermute(4 * (lane + 5), value);
  result[Push] = __builtin_amdgcn_ds_permute(4 * (lane + 5), value);
  result[First] = __builtin_amdgcn_readfirstlane(value);
  result[Read] = __builtin_amdgcn_readlane(value, readLane);
  result[Rank] = __builtin_amdgcn_mbcnt_hi(active >> 32, __builtin_amdgcn_mbcnt_lo(active, 7));
}

void checkCrossLanes(uint64_t active) {
  const int lanes = warpWidth();
  active &= ~uint64_t{0} >> (64 - lanes);
  auto* results = managed<uint32_t[OperationCount]>(lanes);
  const int last = 63 - __builtin_clzll(active);
  crossLanes<<<1, lanes>>>(active, last, results);
  finishLaunch();
  for (int lane = 0, rank = 0; lane < lanes; ++lane) {
    if ((active >> lane & 1) == 0)
      continue;
    const auto expect = [&](Operation operation, bool isValid, int source, uint32_t otherwise) {
      const uint32_t expected = isValid && (active >> source & 1) ? valueOf(source) : otherwise;
      if (isNewsworthy(results[lane][operation] == expected))
        printf("lane %d, operation %d: %x, not %x\n", lane, operation, results[lane][operation], expected);
    };
    const int row = lane / 16, column = lane % 16;
    expect(QuadReverse, true, lane / 4 * 4 + 3 - lane % 4, old);
    expect(RowLeft, column <= 12, lane + 3, old);
    expect(RowRight, column >= 2, lane - 2, old);
    expect(RowRightZeroes, column >= 2, lane - 2, 0);
    expect(RowRotate, true, row * 16 + (column + 11) % 16, old);
    expect(RowMirror, true, row * 16 + 15 - column, old);
    expect(HalfMirror, true, lane / 8 * 8 + 7 - lane % 8, old);
    expect(MaskedRowRight, row % 2 == 1 && column >= 8, lane - 1, old);
    if (lanes == 64) {
      expect(Broadcast15, row % 2 == 1, row * 16 - 1, old);
      expect(Broadcast31, row >= 2, 31, old);
      expect(WaveRight, lane >= 1, lane - 1, old);
    } else {
      expect(RowShare, true, row * 16 + 9, old);
      expect(RowXor, true, lane ^ 5, old);
      expect(OtherRow, true, 31 - lane, old);
      expect(Eights, true, lane / 8 * 8 + (lane + 1) % 8, 0);
    }
    expect(SwizzleBits, true, (lane / 4 * 4 + 1) ^ 16, 0);
    expect(SwizzleQuad, true, lane ^ 1, 0);
    expect(Pull, true, (lane + 5) % lanes, 0);
    expect(Push, true, (lane + lanes - 5) % lanes, 0);
    expect(First, true, __builtin_ctzll(active), 0);
    expect(Read, true, last, 0);
    CHECK(results[lane][Rank] == 7U + rank++);
  }
}

__global__ void packed(const uint32_t* in, uint32_t* out) {
  const char4 a(in[0], in[0] >> 8, in[0] >> 16, in[0] >> 24);
  const uchar4 b(in[0], in[0] >> 8, in[0] >> 16, in[0] >> 24);
  out[0] = amd_mixed_dot(a, a, 5, false);
  out[1] = amd_mixed_dot(b, b, ~0U - in[2], true);
  out[2] = __builtin_amdgcn_perm(in[0], in[1], in[3]);
  out[3] = __builtin_amdgcn_ubfe(in[0], in[2], in[2] + 4);
  out[4] = __builtin_amdgcn_sbfe(in[0], in[2] + 20, in[2] + 4);
  out[5] = __builtin_amdgcn_alignbyte(in[0], in[1], in[2] - 1);
  out[6] = __builtin_amdgcn_sad_u8(in[0], in[1], 1);
  out[7] = 1U << in[2] * 9; // The count wraps.
  out[8] = static_cast<int>(__builtin_amdgcn_fmed3f(in[2], 9.0F * in[2], 2.0F * in[2]));
}

void checkPacked() {
  uint32_t* in = managed<uint32_t>(4);
  uint32_t* out = managed<uint32_t>(9);
  const uint32_t inputs[] = {0xfe0381f2, 0x11223344, 4, 0x0c0a0700};
  std::copy_n(inputs, 4, in);
  packed<<<1, 1>>>(in, out);
  finishLaunch();
  CHECK(out[0] == 5 + 14 * 14 + 127 * 127 + 3 * 3 + 2 * 2);
  CHECK(out[1] == ~0U);
  CHECK(out[2] == 0x00fffe44);
  CHECK(out[3] == 0x1f);
  CHECK(out[4] == static_cast<uint32_t>(-2));
  CHECK(out[5] == 0x0381f211);
  CHECK(out[6] == 1 + (0xfe - 0x11) + (0x22 - 0x03) + (0x81 - 0x33) + (0xf2 - 0x44));
  CHECK(out[7] == 16);
  CHECK(out[8] == 8);
}

int main() {
  for (const uint64_t active : {~0ULL, 0xf0f3'5a96'c3ff'8ee4ULL, 0x0000'8001'8000'8100ULL})
    checkCrossLanes(active);
  checkPacked();
  return finishChecks();
}

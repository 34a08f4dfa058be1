// Integer, bit and video instructions. The models go a bit at a time, or use wider numbers.
#include "sweep.h"

template <typename T> s128 clampTo(s128 x) {
  return std::clamp<s128>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}
s128 distance(s128 a, s128 b) { return a < b ? b - a : a - b; }
s64 signed24(u32 x) { return s64(x & 0x7fffff) - s64(x & 0x800000); }
s64 unsigned24(u32 x) { return x & 0xffffff; }
u32 halves(u16 high, u16 low) { return u32(high) << 16 | low; }

/// Element `i` of `word`, cut into elements of type T.
template <typename T> s64 part(u64 word, int i) { return T(word >> 8 * sizeof(T) * i); }

template <typename T> s128 quotient(T a, T b) { return b == 0 ? 0 : s128(a) / b; }
template <typename T> s128 remainderOf(T a, T b) { return b == 0 ? 0 : s128(a) % b; }

template <typename A, typename B> s64 dot(u32 a, u32 b, int firstByte) {
  s64 sum = 0;
  for (int i = 0; i < int(4 / sizeof(A)); ++i)
    sum += part<A>(a, i) * part<B>(b, firstByte + i);
  return sum;
}

GROUP(Arithmetic) {
  CASE(h, h, "add.s16 %0, %1, %2;", a + b)
  CASE(r, r, "add.u32 %0, %1, -5;", a - 5)
  CASE(l, l, "sub.s64 %0, %1, %2;", a - b)
  CASE(r, r, "add.s16x2 %0, %1, %2;", halves((a >> 16) + (b >> 16), a + b))
  CASE(r, r, "add.sat.s32 %0, %1, %2;", clampTo<s32>(s64(s32(a)) + s32(b)))
  CASE(r, r, "sub.sat.s32 %0, %1, %2;", clampTo<s32>(s64(s32(a)) - s32(b)))
  CASE(r, r, "mul.lo.s32 %0, %1, %2;", a * b)
  CASE(h, h, "mul.hi.s16 %0, %1, %2;", s16(a) * s16(b) >> 16)
  CASE(r, r, "mul.hi.u32 %0, %1, %2;", u64(a) * b >> 32)
  CASE(r, r, "mul.hi.s32 %0, %1, %2;", s64(s32(a)) * s32(b) >> 32)
  CASE(l, l, "mul.hi.u64 %0, %1, %2;", u128(a) * b >> 64)
  CASE(l, l, "mul.hi.s64 %0, %1, %2;", s128(s64(a)) * s64(b) >> 64)
  CASE(r, h, "mul.wide.u16 %0, %1, %2;", u32(a) * b)
  CASE(l, r, "mul.wide.s32 %0, %1, %2;", s64(s32(a)) * s32(b))
  CASE(l, l, "mad.lo.s64 %0, %1, %2, %3;", a * b + c)
  CASE(r, r, "mad.hi.u32 %0, %1, %2, %3;", (u64(a) * b >> 32) + c)
  CASE(r, h, "mad.wide.s16 %0, %1, %2, %5;", s16(a) * s16(b) + in.c)
  CASE(r, r, "mad.hi.sat.s32 %0, %1, %2, %3;", clampTo<s32>((s64(s32(a)) * s32(b) >> 32) + s32(c)))
  CASE(r, r, "mul24.lo.s32 %0, %1, %2;", signed24(a) * signed24(b))
  CASE(r, r, "mul24.hi.u32 %0, %1, %2;", unsigned24(a) * unsigned24(b) >> 16)
  CASE(r, r, "mad24.lo.u32 %0, %1, %2, %3;", unsigned24(a) * unsigned24(b) + c)
  CASE(r, r, "mad24.hi.sat.s32 %0, %1, %2, %3;", clampTo<s32>((signed24(a) * signed24(b) >> 16) + s32(c)))
  // A division by zero has no fixed result, but must not trap.
  CASE(h, h, "div.s16 %0, %1, %2;", onlyIf(b != 0, quotient<s16>(a, b)))
  CASE(r, r, "div.s32 %0, %1, %2;", onlyIf(b != 0, quotient<s32>(a, b)))
  CASE(r, r, "div.u32 %0, %1, %2;", onlyIf(b != 0, quotient<u32>(a, b)))
  CASE(l, l, "div.s64 %0, %1, %2;", onlyIf(b != 0, quotient<s64>(a, b)))
  CASE(r, r, "rem.s32 %0, %1, %2;", onlyIf(b != 0, remainderOf<s32>(a, b)))
  CASE(l, l, "rem.u64 %0, %1, %2;", onlyIf(b != 0, remainderOf<u64>(a, b)))
  CASE(r, r, "abs.s32 %0, %1;", distance(s32(a), 0))
  CASE(l, l, "neg.s64 %0, %1;", 0 - a)
  CASE(r, r, "min.s32 %0, %1, %2;", std::min<s32>(a, b))
  CASE(l, l, "max.u64 %0, %1, %2;", std::max(a, b))
  CASE(r, r, "min.relu.s32 %0, %1, %2;", std::max(0, std::min<s32>(a, b)))
  CASE(r, r, "max.s16x2 %0, %1, %2;", halves(std::max<s16>(a >> 16, b >> 16), std::max<s16>(a, b)))
  CASE(r, r, "sad.s32 %0, %1, %2, %3;", distance(s32(a), s32(b)) + c)
  CASE(l, l, "sad.u64 %0, %1, %2, %3;", distance(a, b) + c)
  CASE(r, r, "dp4a.u32.u32 %0, %1, %2, %3;", dot<u8, u8>(a, b, 0) + c)
  CASE(r, r, "dp4a.s32.u32 %0, %1, %2, %3;", dot<s8, u8>(a, b, 0) + c)
  CASE(r, r, "dp2a.lo.u32.s32 %0, %1, %2, %3;", dot<u16, s8>(a, b, 0) + c)
  CASE(r, r, "dp2a.hi.s32.s32 %0, %1, %2, %3;", dot<s16, s8>(a, b, 2) + c)

#define WORDS ".reg .b32 a0, a1, b0, b1, c0, c1, top; mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2; mov.b64 {c0, c1}, %3;"
  CASE(l, l, WORDS "add.cc.u32 a0, a0, b0; addc.u32 a1, a1, b1; mov.b64 %0, {a0, a1};", a + b)
  CASE(l, l, WORDS "sub.cc.u32 a0, a0, b0; subc.u32 a1, a1, b1; mov.b64 %0, {a0, a1};", a - b)
  CASE(r, l, WORDS "add.cc.s32 a0, a0, b0; addc.cc.s32 a1, a1, b1; addc.u32 %0, 0, 0;", (u128(a) + b) >> 64)
  CASE(r, l, WORDS "sub.cc.u32 a0, a0, b0; subc.cc.u32 a1, a1, b1; subc.u32 %0, 0, 0;", -(a < b))
  CASE(l, l, WORDS "mad.lo.cc.u32 c0, a0, b0, c0; madc.hi.u32 c1, a0, b0, c1; mov.b64 %0, {c0, c1};",
       u64(u32(a)) * u32(b) + c)
  CASE(l, l, ".reg .b64 t; mad.lo.cc.u64 t, %1, %2, %3; madc.hi.u64 %0, %1, %2, 0;", (u128(a) * b + c) >> 64)

  CASE(l, r, "cvt.s64.s32 %0, %1;", s32(a))
  CASE(l, r, "cvt.u64.s32 %0, %1;", s32(a))
  CASE(l, r, "cvt.s64.u32 %0, %1;", a)
  CASE(r, r, "cvt.s32.s8 %0, %1;", s8(a))
  CASE(r, r, "cvt.s8.u32 %0, %1;", s8(a))
  CASE(r, r, "cvt.u16.s32 %0, %1;", u16(a))
  CASE(r, r, "cvt.sat.u8.s32 %0, %1;", clampTo<u8>(s32(a)))
  CASE(r, r, "cvt.sat.s32.u32 %0, %1;", clampTo<s32>(a))
  CASE(r, l, "cvt.sat.s16.s64 %0, %1;", clampTo<s16>(s64(a)))
  CASE(l, r, "cvt.sat.u64.s32 %0, %1;", clampTo<u64>(s32(a)))
  CASE(r, r, "cvt.pack.sat.s16.s32 %0, %1, %2;", halves(clampTo<s16>(s32(a)), clampTo<s16>(s32(b))))
  CASE(r, r, "cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;", halves(c, clampTo<u8>(s32(a)) * 256 + clampTo<u8>(s32(b))))

#define IF_Q " selp.u32 %0, 1, 0, q;"
  CASE(r, r, "setp.lt.s32 q, %1, %2;" IF_Q, s32(a) < s32(b))
  CASE(r, r, "setp.le.u32 q, %1, %2;" IF_Q, a <= b)
  CASE(r, l, "setp.gt.s64 q, %1, %2;" IF_Q, s64(a) > s64(b))
  CASE(r, h, "setp.ge.s16 q, %1, %2;" IF_Q, s16(a) >= s16(b))
  CASE(r, r, "setp.hs.u32 q, %1, %2;" IF_Q, a >= b)
  CASE(r, r, "setp.lo.and.u32 q, %1, %2, !p;" IF_Q, a < b && c % 2 == 0)
  CASE(r, r, "setp.hi.or.u32 r|q, %1, %2, p;" IF_Q, !(a > b) || c % 2 == 1)
  CASE(r, r, "setp.ne.xor.b32 q, %1, %2, p;" IF_Q, (a != b) != c % 2)
  CASE(r, r, "setp.ls.u32 r, %1, %2; not.pred r, r; and.pred q, r, p;" IF_Q, a > b && c % 2 == 1)
  CASE(r, l, "set.eq.u32.b64 %0, %1, %2;", -(a == b))
  CASE(r, r, "set.lt.f32.s32 %0, %1, %2;", s32(a) < s32(b) ? 1.0f : 0.0f)
  CASE(l, l, "slct.b64.s32 %0, %1, %2, %5;", s32(c) >= 0 ? a : b)
  CASE(r, r, ".reg .b32 t; mov.b32 t, %1; @p mov.b32 t, %2; @!p add.u32 t, t, 1; mov.b32 %0, t;", c % 2 ? b : a + 1)
  CASE(l, h, "mov.b64 %0, {%1, %2, %3, %1};", u64(halves(a, c)) << 32 | halves(b, a))
  CASE(h, r, "mov.b32 {_, %0}, %1;", a >> 16)
}

template <typename Bit> u64 fromBits(Bit bit) {
  u64 word = 0;
  for (u64 i = 0; i < 64; ++i)
    word |= u64(bit(i) ? 1 : 0) << i;
  return word;
}

/// Bit `i` of `x` extended without end.
template <typename T> bool bitOf(T x, u64 i) { return s128(x) >> std::min<u64>(i, 127) & 1; }

u64 left(u64 x, u32 n) { return fromBits([=](u64 i) { return i >= n && bitOf(x, i - n); }); }
template <typename T> u64 right(T x, u32 n) { return fromBits([=](u64 i) { return bitOf(x, i + n); }); }

template <typename T> u64 field(T x, u32 position, u32 length) {
  const bool sign = std::is_signed_v<T> && length != 0 && bitOf(x, position + length - 1);
  return fromBits([=](u64 i) { return i < length ? bitOf(x, position + i) : sign; });
}

u64 insert(u64 value, u64 into, u32 position, u32 length) {
  return fromBits([=](u64 i) {
    return i >= position && i - position < length ? bitOf(value, i - position) : bitOf(into, i);
  });
}

template <typename T> int highestBit(T x) {
  int i = 8 * sizeof(T) - 1;
  while (i >= 0 && bitOf(x, i) == (x < T(0)))
    --i;
  return i;
}

int nthBit(u32 mask, int base, int offset) {
  if (offset == 0)
    return bitOf(mask, base) ? base : -1;
  std::vector<int> found;
  for (int i = base; i >= 0 && i < 32; i += offset > 0 ? 1 : -1)
    if (bitOf(mask, i))
      found.push_back(i);
  return std::abs(offset) <= int(found.size()) ? found[std::abs(offset) - 1] : -1;
}

template <typename Byte> u32 fromBytes(Byte byte) {
  return u8(byte(0)) | u8(byte(1)) << 8 | u8(byte(2)) << 16 | u32(u8(byte(3))) << 24;
}

u64 pair(u32 a, u32 b) { return u64(b) << 32 | a; }

u32 permute(u32 a, u32 b, u32 control) {
  return fromBytes([=](int i) {
    const s64 byte = part<s8>(pair(a, b), control >> 4 * i & 7);
    return control >> 4 * i & 8 ? -(byte < 0) : byte;
  });
}

template <typename Source> u32 permuteBy(u32 a, u32 b, u32 control, Source source) {
  return fromBytes([=](int i) { return part<u8>(pair(a, b), source(int(control & 3), i) & 7); });
}

GROUP(Bits) {
  CASE(h, h, "and.b16 %0, %1, %2;", a & b)
  CASE(r, r, "or.b32 %0, %1, %2;", a | b)
  CASE(l, l, "xor.b64 %0, %1, %2;", a ^ b)
  CASE(l, l, "not.b64 %0, %1;", ~a)
  CASE(r, r, "cnot.b32 %0, %1;", a == 0)
  CASE(r, r, "lop3.b32 %0, %1, %2, %3, (0xF0 & ~0xCC | 0xAA) & 0xFF;", (a & ~b) | c)
  CASE(r, r, "lop3.b32 %0, %1, %2, %3, 0x96;", a ^ b ^ c)
  CASE(h, h, "shl.b16 %0, %1, %4;", left(a, in.b))
  CASE(r, r, "shl.b32 %0, %1, %2;", left(a, b))
  CASE(r, r, "shl.b32 %0, %1, 32;", 0)
  CASE(l, l, "shl.b64 %0, %1, %4;", left(a, b))
  CASE(h, h, "shr.s16 %0, %1, %4;", right<s16>(a, in.b))
  CASE(r, r, "shr.u32 %0, %1, %2;", right<u32>(a, b))
  CASE(r, r, "shr.s32 %0, %1, %2;", right<s32>(a, b))
  CASE(l, l, "shr.b64 %0, %1, %4;", right<u64>(a, b))
  CASE(l, l, "shr.s64 %0, %1, %4;", right<s64>(a, b))
  CASE(r, r, "shf.l.wrap.b32 %0, %1, %2, %3;", pair(a, b) << c % 32 >> 32)
  CASE(r, r, "shf.l.clamp.b32 %0, %1, %2, %3;", pair(a, b) << std::min(c, 32u) >> 32)
  CASE(r, r, "shf.r.wrap.b32 %0, %1, %2, %3;", pair(a, b) >> c % 32)
  CASE(r, r, "shf.r.clamp.b32 %0, %1, %2, %3;", pair(a, b) >> std::min(c, 32u))
  CASE(r, l, "popc.b64 %0, %1;", __builtin_popcountll(a))
  CASE(r, r, "clz.b32 %0, %1;", 31 - highestBit(a))
  CASE(r, l, "clz.b64 %0, %1;", 63 - highestBit(a))
  CASE(r, r, "brev.b32 %0, %1;", fromBits([=](u64 i) { return bitOf(a, 31 - i % 32); }))
  CASE(l, l, "brev.b64 %0, %1;", fromBits([=](u64 i) { return bitOf(a, 63 - i); }))
  CASE(r, r, "bfind.s32 %0, %1;", highestBit<s32>(a))
  CASE(r, l, "bfind.u64 %0, %1;", highestBit(a))
  CASE(r, l, "bfind.shiftamt.s64 %0, %1;", highestBit<s64>(a) < 0 ? -1 : 63 - highestBit<s64>(a))
  CASE(r, r, ".reg .b32 s, t; and.b32 s, %2, 31; shr.s32 t, %3, 27; fns.b32 %0, %1, s, t;", nthBit(a, b & 31, s32(c) >> 27))
  CASE(r, r, "bfe.u32 %0, %1, %2, %3;", field<u32>(a, u8(b), u8(c)))
  CASE(r, r, "bfe.s32 %0, %1, %2, %3;", field<s32>(a, u8(b), u8(c)))
  CASE(l, l, "bfe.s64 %0, %1, %4, %5;", field<s64>(a, std::min<u32>(b, 255), std::min<u32>(c, 255)))
  CASE(r, r, ".reg .b32 t; not.b32 t, %1; bfi.b32 %0, %1, t, %2, %3;", insert(a, ~a, u8(b), u8(c)))
  CASE(l, l, "bfi.b64 %0, %1, 0x0123456789abcdef, %4, %5;", insert(a, 0x0123456789abcdef, std::min<u32>(b, 255), std::min<u32>(c, 255)))
  CASE(r, r, "szext.clamp.s32 %0, %1, %2;", field<s32>(a, 0, std::min(b, 32u)))
  CASE(r, r, "szext.wrap.u32 %0, %1, %2;", field<u32>(a, 0, b % 32))
  CASE(r, r, "bmsk.clamp.b32 %0, %1, %2;", insert(~0ull, 0, a, b))
  CASE(r, r, "bmsk.wrap.b32 %0, %1, %2;", insert(~0ull, 0, a % 32, b % 32))
  CASE(r, r, "prmt.b32 %0, %1, %2, %3;", permute(a, b, c))
  CASE(r, r, "prmt.b32.f4e %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int i) { return s + i; }))
  CASE(r, r, "prmt.b32.b4e %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int i) { return s - i; }))
  CASE(r, r, "prmt.b32.rc8 %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int) { return s; }))
  CASE(r, r, "prmt.b32.ecl %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int i) { return std::max(s, i); }))
  CASE(r, r, "prmt.b32.ecr %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int i) { return std::min(s, i); }))
  CASE(r, r, "prmt.b32.rc16 %0, %1, %2, %3;", permuteBy(a, b, c, [](int s, int i) { return s % 2 * 2 + i % 2; }))
}

s64 average(s64 a, s64 b) { return std::llround((a + b) / 2.0); }

#define BYTES(...) fromBytes([=](int i) { return __VA_ARGS__; })

GROUP(Video) {
  CASE(r, r, "vadd.s32.u32.s32.sat %0, %1, %2.h1;", clampTo<s32>(s64(a) + part<s16>(b, 1)))
  // Here and for vmad, an H100 and the code that ptxas makes depart from the manual.
  CASE(r, r, "vsub.u32.u32.u32.sat %0.b2, %1.h0, %2.b3, %3;", insert(clampTo<u8>(u32(u16(a) - part<u8>(b, 3))), c, 16, 8))
  CASE(r, r, "vabsdiff.u32.s32.s32.add %0, %1.b1, %2, %3;", distance(part<s8>(a, 1), s32(b)) + c)
  CASE(r, r, "vmin.s32.s32.s32.max %0, %1, %2, %3;", std::max<s32>(std::min<s32>(a, b), c))
  CASE(r, r, "vmax.u32.u32.u32.min %0, %1, %2, %3;", std::min(std::max(a, b), c))
  CASE(r, r, "vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;", left(a, b) + c)
  CASE(r, r, "vshr.s32.s32.u32.wrap %0, %1, %2;", right<s32>(a, b % 32))
  CASE(r, r, "vset.s32.u32.lt %0, %1, %2;", s64(s32(a)) < s64(b))
  CASE(r, r, "vmad.s32.s32.s32.sat %0, -%1.h0, %2, %3;", clampTo<s32>(s32(c) - s64(s16(a)) * s32(b)))
  CASE(r, r, "vmad.u32.u32.u32.po.shr7 %0, %1.b0, %2.h1, %3;", (s64(u8(a)) * (b >> 16) + s32(c) + 1) >> 7)
  CASE(r, r, "vadd2.s32.s32.s32.sat %0, %1, %2, %3;",
       halves(clampTo<s16>(part<s16>(a, 1) + part<s16>(b, 1)), clampTo<s16>(s16(a) + s16(b))))
  CASE(r, r, "vsub2.u32.u32.u32 %0.h1, %1.h21, %2.h03, %3;", halves(b - a, c))
  CASE(r, r, "vavrg2.s32.s32.s32 %0, %1, %2, %3;", halves(average(part<s16>(a, 1), part<s16>(b, 1)), average(s16(a), s16(b))))
  CASE(r, r, "vmax2.u32.u32.u32.add %0, %1, %2, %3;", std::max<u16>(a, b) + std::max(a >> 16, b >> 16) + c)
  CASE(r, r, "vset2.s32.s32.ge %0, %1, %2, %3;", halves(part<s16>(a, 1) >= part<s16>(b, 1), s16(a) >= s16(b)))
  CASE(r, r, "vadd4.u32.u32.u32.sat %0, %1, %2, %3;", BYTES(clampTo<u8>(part<u8>(a, i) + part<u8>(b, i))))
  CASE(r, r, "vsub4.s32.s32.s32 %0.b20, %1.b0123, %2, %3;", BYTES(i % 2 ? part<u8>(c, i) : part<s8>(a, 3 - i) - part<s8>(b, i)))
  CASE(r, r, "vavrg4.u32.u32.u32 %0, %1, %2, %3;", BYTES(average(part<u8>(a, i), part<u8>(b, i))))
  CASE(r, r, "vmin4.s32.s32.s32 %0, %1, %2, %3;", BYTES(std::min(part<s8>(a, i), part<s8>(b, i))))
  CASE(r, r, "vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", dot<u8, u8>(BYTES(distance(part<u8>(a, i), part<u8>(b, i))), 0x01010101, 0) + c)
  CASE(r, r, "vset4.u32.u32.ne %0, %1, %2, %3;", BYTES(part<u8>(a, i) != part<u8>(b, i)))
}

int main() {
  const std::vector<u64> edges = {
      0, 1, 2, 7, 16, 31, 32, 33, 64, 255, 256, 0x8000, 0x800000, 0x7fffffff, 0x80000000, 0x807f80ff,
      0xffffffff, 0x7fffffffffffffff, 0x8000000000000000, 0xffffffffffffffff};
  const auto anyWidth = [](std::mt19937_64& random) -> u64 {
    const u64 bits = random();
    return random() % 2 ? bits : bits >> random() % 64;
  };
  sweep<Arithmetic>(edges, anyWidth);
  sweep<Bits>(edges, anyWidth);
  sweep<Video>(edges, anyWidth);
  return verdict();
}

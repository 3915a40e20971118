// A chunk of 16 lanes as Highway vectors: one on AVX-512, two on AVX2, four on SSE and NEON. See
// core/kernels/lanes-inl.h.
#if defined(GDA_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GDA_CPU_LANES_INL_H
#undef GDA_CPU_LANES_INL_H
#else
#define GDA_CPU_LANES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "core/kernels/kernel.hpp"

#undef GDA_LANES
#define GDA_LANES HWY_INLINE
#undef GDA_UNROLL
#define GDA_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kChunk>;
using WordTag = hn::CappedTag<std::uint32_t, kChunk>;
inline constexpr int kVectorLanes = static_cast<int>(hn::MaxLanes(FloatTag()));
inline constexpr int kParts = kChunk / kVectorLanes;
// How many chunks fit in registers as accumulators, leaving some for operands.
inline constexpr int kRegisterChunks = kParts == 1 ? 24 : kParts == 2 ? 6 : 3;

// Lambdas do not inherit the instruction set of their function in every compiler, hence a macro.
#undef GDA_EACH_PART
#define GDA_EACH_PART(Result, expression)                                      \
  Result result;                                                               \
  for (int part = 0; part < kParts; ++part) result.parts[part] = (expression); \
  return result

struct Floats {
  Floats() = default;
  GDA_LANES Floats(float value) {
    for (auto& part : parts) part = hn::Set(FloatTag(), value);
  }
  hn::Vec<FloatTag> parts[kParts];
};

struct Words {
  Words() = default;
  GDA_LANES explicit Words(std::uint32_t value) {
    for (auto& part : parts) part = hn::Set(WordTag(), value);
  }
  hn::Vec<WordTag> parts[kParts];
};

// clang-format off
GDA_LANES Floats operator+(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Add(a.parts[part], b.parts[part])); }
GDA_LANES Floats operator-(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Sub(a.parts[part], b.parts[part])); }
GDA_LANES Floats operator*(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Mul(a.parts[part], b.parts[part])); }
GDA_LANES Floats operator/(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Div(a.parts[part], b.parts[part])); }
GDA_LANES Floats min(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Min(a.parts[part], b.parts[part])); }
GDA_LANES Floats max(Floats a, Floats b) { GDA_EACH_PART(Floats, hn::Max(a.parts[part], b.parts[part])); }
GDA_LANES Floats sqrt(Floats a) { GDA_EACH_PART(Floats, hn::Sqrt(a.parts[part])); }
GDA_LANES Floats exp(Floats a) { GDA_EACH_PART(Floats, hn::Exp(FloatTag(), a.parts[part])); }
GDA_LANES Floats log(Floats a) { GDA_EACH_PART(Floats, hn::Log(FloatTag(), a.parts[part])); }
GDA_LANES Floats cos(Floats a) { GDA_EACH_PART(Floats, hn::Cos(FloatTag(), a.parts[part])); }

GDA_LANES Words operator+(Words a, Words b) { GDA_EACH_PART(Words, hn::Add(a.parts[part], b.parts[part])); }
GDA_LANES Words operator*(Words a, Words b) { GDA_EACH_PART(Words, hn::Mul(a.parts[part], b.parts[part])); }
GDA_LANES Words operator^(Words a, Words b) { GDA_EACH_PART(Words, hn::Xor(a.parts[part], b.parts[part])); }
GDA_LANES Words operator>>(Words a, int bits) { GDA_EACH_PART(Words, hn::ShiftRightSame(a.parts[part], bits)); }
// clang-format on

GDA_LANES Floats mul_add(Floats a, Floats b, Floats c) {
  GDA_EACH_PART(Floats, hn::MulAdd(a.parts[part], b.parts[part], c.parts[part]));
}
GDA_LANES Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  GDA_EACH_PART(Floats, hn::IfThenElse(hn::Lt(a.parts[part], b.parts[part]), then.parts[part], otherwise.parts[part]));
}
GDA_LANES Floats if_equal(Floats a, Floats b, Floats then, Floats otherwise) {
  GDA_EACH_PART(Floats, hn::IfThenElse(hn::Eq(a.parts[part], b.parts[part]), then.parts[part], otherwise.parts[part]));
}

GDA_LANES Words lane_numbers() {
  alignas(64) static constexpr std::uint32_t kNumbers[kChunk]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  GDA_EACH_PART(Words, hn::Load(WordTag(), kNumbers + place(part, kVectorLanes)));
}
// For values below 2^31.
GDA_LANES Floats to_floats(Words a) {
  GDA_EACH_PART(Floats, hn::ConvertTo(FloatTag(), hn::BitCast(hn::RebindToSigned<WordTag>(), a.parts[part])));
}

GDA_LANES Floats load(const float* chunk) {
  GDA_EACH_PART(Floats, hn::Load(FloatTag(), chunk + place(part, kVectorLanes)));
}
GDA_LANES Words load(const std::uint32_t* chunk) {
  GDA_EACH_PART(Words, hn::Load(WordTag(), chunk + place(part, kVectorLanes)));
}
GDA_LANES Floats look_up(const float* table, Words indices) {
  GDA_EACH_PART(Floats,
                hn::GatherIndex(FloatTag(), table, hn::BitCast(hn::RebindToSigned<WordTag>(), indices.parts[part])));
}
GDA_LANES void prefetch(const float* chunk) { __builtin_prefetch(chunk); }
GDA_LANES void store(Floats a, float* chunk) {
  for (int part = 0; part < kParts; ++part) hn::Store(a.parts[part], FloatTag(), chunk + place(part, kVectorLanes));
}

GDA_LANES float sum_lanes(Floats a) {
  for (int part = 1; part < kParts; ++part) a.parts[0] = hn::Add(a.parts[0], a.parts[part]);
  return hn::GetLane(hn::SumOfLanes(FloatTag(), a.parts[0]));
}
GDA_LANES float max_lanes(Floats a) {
  for (int part = 1; part < kParts; ++part) a.parts[0] = hn::Max(a.parts[0], a.parts[part]);
  return hn::GetLane(hn::MaxOfLanes(FloatTag(), a.parts[0]));
}

template <bool kOdd>
GDA_LANES hn::Vec<FloatTag> alternate_lanes(hn::Vec<FloatTag> low, hn::Vec<FloatTag> high) {
#if HWY_TARGET == HWY_SCALAR
  return kOdd ? high : low;
#else
  return kOdd ? hn::ConcatOdd(FloatTag(), high, low) : hn::ConcatEven(FloatTag(), high, low);
#endif
}
// The even or the odd lanes: first a's, then b's.
template <bool kOdd>
GDA_LANES Floats alternate_lanes(Floats a, Floats b) {
  GDA_EACH_PART(Floats, alternate_lanes<kOdd>((2 * part < kParts ? a : b).parts[2 * part % kParts],
                                              (2 * part + 1 < kParts ? a : b).parts[(2 * part + 1) % kParts]));
}

template <int kCount = kChunk>
GDA_LANES Floats sum_each(const Floats* chunks) {
  if constexpr (kCount == 1) {
    return *chunks;
  } else {
    const Floats low = sum_each<kCount / 2>(chunks);
    const Floats high = sum_each<kCount / 2>(chunks + kCount / 2);
    return alternate_lanes<false>(low, high) + alternate_lanes<true>(low, high);
  }
}

GDA_LANES int lowest_bit(std::uint64_t bits) { return __builtin_ctzll(bits); }
GDA_LANES int bit_count(std::uint64_t bits) { return __builtin_popcountll(bits); }

GDA_LANES bool leads_chunk() { return true; }

#include "core/kernels/lanes-inl.h"

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

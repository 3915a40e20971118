// A chunk of 16 lanes as a quad: four neighbouring threads with four lanes each, so that every load and store moves
// 16 bytes a thread. See core/kernels/lanes-inl.h. Only the reductions need a quad's threads to stay together.
#pragma once

#include "core/kernels/kernel.hpp"
#include "cuda/runtime.hpp"

#define GDA_LANES __device__ __forceinline__
#ifdef __CUDACC__
#define GDA_UNROLL _Pragma("unroll")
#else
#define GDA_UNROLL
#endif

namespace gda::cuda {

inline constexpr int kQuad = 4;
inline constexpr int kThreadLanes = kChunk / kQuad;

#define GDA_EACH_LANE(Result, expression)                                            \
  Result result;                                                                     \
  for (int lane = 0; lane < kThreadLanes; ++lane) result.lanes[lane] = (expression); \
  return result

struct Floats {
  Floats() = default;
  GDA_LANES Floats(float value) : lanes{value, value, value, value} {}
  GDA_LANES explicit Floats(float4 values) : lanes{values.x, values.y, values.z, values.w} {}
  GDA_LANES float4 packed() const { return {lanes[0], lanes[1], lanes[2], lanes[3]}; }
  float lanes[kThreadLanes];
};

struct Words {
  Words() = default;
  GDA_LANES explicit Words(std::uint32_t value) : lanes{value, value, value, value} {}
  std::uint32_t lanes[kThreadLanes];
};

GDA_LANES Floats operator+(Floats a, Floats b) { GDA_EACH_LANE(Floats, a.lanes[lane] + b.lanes[lane]); }
GDA_LANES Floats operator-(Floats a, Floats b) { GDA_EACH_LANE(Floats, a.lanes[lane] - b.lanes[lane]); }
GDA_LANES Floats operator*(Floats a, Floats b) { GDA_EACH_LANE(Floats, a.lanes[lane] * b.lanes[lane]); }
GDA_LANES Floats operator/(Floats a, Floats b) { GDA_EACH_LANE(Floats, a.lanes[lane] / b.lanes[lane]); }
GDA_LANES Floats min(Floats a, Floats b) { GDA_EACH_LANE(Floats, ::fminf(a.lanes[lane], b.lanes[lane])); }
GDA_LANES Floats max(Floats a, Floats b) { GDA_EACH_LANE(Floats, ::fmaxf(a.lanes[lane], b.lanes[lane])); }
GDA_LANES Floats sqrt(Floats a) { GDA_EACH_LANE(Floats, ::sqrtf(a.lanes[lane])); }
GDA_LANES Floats exp(Floats a) { GDA_EACH_LANE(Floats, ::expf(a.lanes[lane])); }
GDA_LANES Floats log(Floats a) { GDA_EACH_LANE(Floats, ::logf(a.lanes[lane])); }
GDA_LANES Floats cos(Floats a) { GDA_EACH_LANE(Floats, ::cosf(a.lanes[lane])); }

GDA_LANES Words operator+(Words a, Words b) { GDA_EACH_LANE(Words, a.lanes[lane] + b.lanes[lane]); }
GDA_LANES Words operator*(Words a, Words b) { GDA_EACH_LANE(Words, a.lanes[lane] * b.lanes[lane]); }
GDA_LANES Words operator^(Words a, Words b) { GDA_EACH_LANE(Words, a.lanes[lane] ^ b.lanes[lane]); }
GDA_LANES Words operator>>(Words a, int bits) { GDA_EACH_LANE(Words, a.lanes[lane] >> bits); }

GDA_LANES Floats mul_add(Floats a, Floats b, Floats c) {
  GDA_EACH_LANE(Floats, ::fmaf(a.lanes[lane], b.lanes[lane], c.lanes[lane]));
}
GDA_LANES Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  GDA_EACH_LANE(Floats, a.lanes[lane] < b.lanes[lane] ? then.lanes[lane] : otherwise.lanes[lane]);
}
GDA_LANES Floats if_equal(Floats a, Floats b, Floats then, Floats otherwise) {
  GDA_EACH_LANE(Floats, a.lanes[lane] == b.lanes[lane] ? then.lanes[lane] : otherwise.lanes[lane]);
}

GDA_LANES unsigned place_in_quad() { return threadIdx.x % kQuad; }
GDA_LANES bool leads_chunk() { return place_in_quad() == 0; }
GDA_LANES Words lane_numbers() { GDA_EACH_LANE(Words, place_in_quad() * kThreadLanes + lane); }
GDA_LANES Floats to_floats(Words a) { GDA_EACH_LANE(Floats, static_cast<float>(a.lanes[lane])); }

GDA_LANES Floats load(const float* chunk) { return Floats(reinterpret_cast<const float4*>(chunk)[place_in_quad()]); }
GDA_LANES Words load(const std::uint32_t* chunk) { GDA_EACH_LANE(Words, chunk[place_in_quad() * kThreadLanes + lane]); }
GDA_LANES Floats look_up(const float* table, Words indices) { GDA_EACH_LANE(Floats, table[indices.lanes[lane]]); }
GDA_LANES void prefetch(const float* /*chunk*/) {}  // other warps hide the wait
GDA_LANES void store(Floats a, float* chunk) { reinterpret_cast<float4*>(chunk)[place_in_quad()] = a.packed(); }

GDA_LANES float across_quad(float value, int distance) {
  return __shfl_xor_sync(0xFU << (threadIdx.x % kWarp - place_in_quad()), value, distance);
}
GDA_LANES float sum_lanes(Floats a) {
  float sum = (a.lanes[0] + a.lanes[1]) + (a.lanes[2] + a.lanes[3]);
  sum += across_quad(sum, 1);
  return sum + across_quad(sum, 2);
}
GDA_LANES float max_lanes(Floats a) {
  float largest = ::fmaxf(::fmaxf(a.lanes[0], a.lanes[1]), ::fmaxf(a.lanes[2], a.lanes[3]));
  largest = ::fmaxf(largest, across_quad(largest, 1));
  return ::fmaxf(largest, across_quad(largest, 2));
}

GDA_LANES Floats sum_each(const Floats (&chunks)[kChunk]) {
  Floats sums = 0.0F;
  GDA_UNROLL
  for (unsigned index = 0; index < kChunk; ++index) {
    const float sum = sum_lanes(chunks[index]);
    if (index / kThreadLanes == place_in_quad()) sums.lanes[index % kThreadLanes] = sum;
  }
  return sums;
}

GDA_LANES int lowest_bit(std::uint64_t bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
GDA_LANES int bit_count(std::uint64_t bits) { return __popcll(bits); }

// The grid's second dimension is the member. Blocks start in order of the first, so one member's data share the cache.
GDA_LANES Member this_member(const Members& members) { return Member(members.base + blockIdx.y * members.stride); }

#include "core/kernels/lanes-inl.h"

}  // namespace gda::cuda

// What a kernel knows of the population member that it works for.
//
// All members share one memory layout, so a kernel's description holds offsets and serves every one of them.
// Dense rows are padded with zeros to whole chunks of 16 floats and aligned to a chunk, so no kernel has a tail.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define GDA_ANY_DEVICE __host__ __device__ __forceinline__
#else
#define GDA_ANY_DEVICE inline
#endif

namespace gda {

inline constexpr int kChunk = 16;

GDA_ANY_DEVICE constexpr int ceil_div(int count, int size) { return (count + size - 1) / size; }
GDA_ANY_DEVICE constexpr int padded(int count) { return ceil_div(count, kChunk) * kChunk; }
GDA_ANY_DEVICE constexpr std::ptrdiff_t place(int row, int width, int column = 0) {
  return static_cast<std::ptrdiff_t>(row) * width + column;
}

struct RandomKey {
  std::uint32_t low = 0;
  std::uint32_t high = 0;
};

// What the trials of a Regime may differ in.
struct Knobs {
  float perturbation = 0;
  float blend = 0;
  float link_weight = 1;
  float temperature = 1;
  int predictor_epochs = 0;
  int classifier_epochs = 0;
  float teleport = 1;
  float edge_limit = 0;
};

// The host sets the fields before `step`. The rest change on the device, so that an epoch needs no round trip.
struct MemberState {
  RandomKey seed;
  float learning_rate = 0;
  float weight_decay = 0;
  float dropout = 0;
  float adam_epsilon = 1e-8F;
  Knobs knobs;
  int last_step = INT32_MAX;  // later ones leave the weights as they are

  int step = 0;
  RandomKey step_key;
  float step_size = 0;            // the learning rate over Adam's first bias correction
  float variance_correction = 1;  // the inverse root of its second
  float gradient_scale = 1;

  float best_score = -1;
  int best_step = 0;
  bool improved = false;

  // Of the current mini-batch: see batch.hpp.
  int first_slot = 0;
  int next_slot = 0;
  int batch_graphs = 0;
  int batch_rows = 0;
  int batch_nodes = 0;
};

// A matrix has room for the largest mini-batch, and only the current one's rows count. The others may hold anything.
enum class Extent { kAll, kBatchRows, kBatchGraphs };

GDA_ANY_DEVICE int rows_in_use(int rows, Extent extent, const MemberState& state) {
  return extent == Extent::kAll ? rows : extent == Extent::kBatchRows ? state.batch_rows : state.batch_graphs;
}

// The state lies just below a member's base address, lasting buffers below the state, and scratch above the base.
inline constexpr std::ptrdiff_t kStateOffset = -256;
static_assert(sizeof(MemberState) <= -kStateOffset);

struct Member {
  GDA_ANY_DEVICE explicit Member(std::byte* address) : base(address), state(stored_state()) {}
  GDA_ANY_DEVICE MemberState& stored_state() const { return *reinterpret_cast<MemberState*>(base + kStateOffset); }

  std::byte* base;
  MemberState state;  // as it was when the kernel began; a copy can stay in registers across stores
};

// An array on the device: one for all members, one in each member's memory, or absent.
template <class T>
struct Buffer {
  static constexpr std::ptrdiff_t kNoOffset = PTRDIFF_MIN;

  T* shared = nullptr;
  std::ptrdiff_t offset = kNoOffset;

  static constexpr Buffer per_member(std::ptrdiff_t bytes) { return {nullptr, bytes}; }

  GDA_ANY_DEVICE T* of(const Member& member) const {
    return offset == kNoOffset ? shared : reinterpret_cast<T*>(member.base + offset);
  }
  GDA_ANY_DEVICE explicit operator bool() const { return offset != kNoOffset || shared != nullptr; }
  template <std::same_as<const T> Constant>
  operator Buffer<Constant>() const {
    return {shared, offset};
  }
  Buffer operator+(std::ptrdiff_t count) const {
    return offset == kNoOffset ? Buffer{shared + count} : per_member(offset + count * std::ptrdiff_t{sizeof(T)});
  }
  bool operator==(const Buffer&) const = default;
};

using Input = Buffer<const float>;
using Output = Buffer<float>;

inline constexpr auto kState = Buffer<MemberState>::per_member(kStateOffset);

// Most kernels are written once for all devices, in an -inl.h file, and take one of two shapes.

// apply(kernel, member, row, column) is called for each chunk of a rows x width grid, in any order.
struct PerChunk {
  int rows = 0;
  int width = kChunk;
  Extent extent = Extent::kAll;
};

// apply(kernel, member, row) is called for each row, in any order.
struct PerRow {
  int rows = 1;
  Extent extent = Extent::kAll;
};

}  // namespace gda

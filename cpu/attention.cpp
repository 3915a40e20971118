// Attention, a row at a time, in three passes over its live entries: the largest score; the weights, with the heads as
// lanes; and the sums, in tiles of registers.
#include <algorithm>

#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/attention.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

// An entry's weights are two chunks: kept, and kept and sloped.
constexpr int kWeightColumns = 2 * kChunk;

struct LiveRow {
  int row;
  const int* columns;
  int count;
  float* weights;
};

// `room` holds the columns if they are not those of the matrix.
GDA_LANES LiveRow live_row(const Attend& kernel, const Member& member, int row, int* room, float* weights) {
  int count = 0;
  if (kernel.sample.words) {
    SampledNeighbours neighbours(kernel.sample, member, row);
    for (int column = neighbours.next(); column >= 0; column = neighbours.next()) room[count++] = column;
    return {row, room, count, weights};
  }
  const int first = kernel.matrix.offsets[row];
  const int last = kernel.matrix.offsets[row + 1];
  if (kernel.liveness.tags == nullptr) return {row, kernel.matrix.columns + first, last - first, weights};
  for (int entry = first; entry < last; ++entry) {
    room[count] = kernel.matrix.columns[entry];
    count += static_cast<int>(is_live(kernel.liveness, member, entry));
  }
  return {row, room, count, weights};
}

GDA_LANES AttentionWeights weigh_entry(const Attend& kernel, const Member& member, const LiveRow& live, int entry,
                                       Floats score, Floats largest, Floats scale) {
  const Words counters = lane_numbers() + Words(attention_counter(kernel, live.row, live.columns[entry]));
  const AttentionWeights weights = attention_weights(kernel, member, score, largest, scale, counters);
  store(weights.kept, live.weights + place(entry, kWeightColumns));
  store(weights.kept_sloped, live.weights + place(entry, kWeightColumns, kChunk));
  return weights;
}

GDA_LANES void weigh_sources(const Attend& kernel, const Member& member, const LiveRow& live) {
  const float* scores = kernel.scores.of(member);
  const Floats own = load(scores + place(kernel.score_rows[live.row], kScoreColumns, kAsTarget));
  Floats largest = kNoScore;
  for (int entry = 0; entry < live.count; ++entry)
    largest = max(largest, load(scores + place(live.columns[entry], kScoreColumns, kAsSource)));
  largest = leaky_relu(largest + own);

  Floats total = 0.0F;
  Floats sloped_total = 0.0F;
  for (int entry = 0; entry < live.count; ++entry) {
    const Floats score = load(scores + place(live.columns[entry], kScoreColumns, kAsSource)) + own;
    const AttentionWeights weights = weigh_entry(kernel, member, live, entry, score, largest, 1.0F);
    total = total + weights.plain;
    sloped_total = sloped_total + weights.sloped;
  }
  const Floats inverse = inverse_total(total);
  float* record = kernel.records.of(member) + place(live.row, kRecordColumns);
  store(inverse, record + kInverseTotal);
  if (!kernel.sums) return;
  store(own, record + kOwnScore);
  store(largest, record + kLargestScore);
  store(sloped_total * inverse, record + kSlopedShare);
}

GDA_LANES void weigh_targets(const Attend& kernel, const Member& member, const LiveRow& live) {
  const Floats own = load(kernel.scores.of(member) + place(live.row, kScoreColumns, kAsSource));
  Floats sloped_total = 0.0F;
  constexpr int kAhead = 6;  // a weight takes too many operations for the processor to look this far itself
  for (int entry = 0; entry < live.count; ++entry) {
    const float* later =
        kernel.records.of(member) + place(live.columns[std::min(entry + kAhead, live.count - 1)], kRecordColumns);
    for (const int column : {kOwnScore, kLargestScore, kInverseTotal, kMeanGradient})
      __builtin_prefetch(later + column);
    const float* record = kernel.records.of(member) + place(live.columns[entry], kRecordColumns);
    const AttentionWeights weights = weigh_entry(kernel, member, live, entry, own + load(record + kOwnScore),
                                                 load(record + kLargestScore), load(record + kInverseTotal));
    sloped_total = mul_add(weights.sloped, load(record + kMeanGradient), sloped_total);
  }
  store(sloped_total, kernel.sloped_totals.of(member) + place(live.row, kChunk));
}

// Covers the columns from `column` with the widest tiles that fit. `heads` has each chunk's head.
template <bool kSloped, int kChunks = kParts == 1 ? 8 : 4 / std::min(kParts, 4)>
GDA_LANES void sum_tiles(const Attend& kernel, const Member& member, const LiveRow& live, const int* heads,
                         int column) {
  const int width = kernel.heads.total_width();
  for (; column + kChunks * kChunk <= width; column += kChunks * kChunk) {
    const int* tile_heads = heads + column / kChunk;
    Floats sums[kChunks];
    Floats sloped_sums[kChunks];
    for (int chunk = 0; chunk < kChunks; ++chunk) sums[chunk] = sloped_sums[chunk] = 0.0F;
    for (int entry = 0; entry < live.count; ++entry) {
      const float* source = kernel.input.of(member) + place(live.columns[entry], width, column);
      const float* weights = live.weights + place(entry, kWeightColumns);
      GDA_UNROLL
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const Floats values = load(source + place(chunk, kChunk));
        sums[chunk] = mul_add(weights[tile_heads[chunk]], values, sums[chunk]);
        if (kSloped) sloped_sums[chunk] = mul_add(weights[kChunk + tile_heads[chunk]], values, sloped_sums[chunk]);
      }
    }
    GDA_UNROLL
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const Floats scale =
          kernel.backward
              ? 1.0F
              : kernel.records.of(member)[place(live.row, kRecordColumns, kInverseTotal + tile_heads[chunk])];
      finish_attention(kernel, member, live.row, column + chunk * kChunk, sums[chunk] * scale,
                       sloped_sums[chunk] * scale);
    }
  }
  if constexpr (kChunks > 1) {
    if (column < width) sum_tiles<kSloped, kChunks / 2>(kernel, member, live, heads, column);
  }
}

int longest_row(const Attend& kernel) {
  const SparseRows& matrix = kernel.matrix;
  if (kernel.sample.words) return matrix.rows + kernel.sample.loops;
  return matrix.offsets[matrix.longest_first[0] + 1] - matrix.offsets[matrix.longest_first[0]];
}

enum class Direction { kForwardOnly, kForward, kBackward };

// The same kernel, in which the compiler can see the direction and every buffer is a plain address.
template <Direction kDirection>
GDA_LANES Attend resolved(Attend kernel, const Member& member) {
  kernel.backward = kDirection == Direction::kBackward;
  kernel.input = {kernel.input.of(member)};
  kernel.scores = {kernel.scores.of(member)};
  kernel.records = {kernel.records.of(member)};
  kernel.sums = {kDirection == Direction::kForwardOnly ? nullptr : kernel.sums.of(member)};
  kernel.sloped_sums = {kernel.sloped_sums.of(member)};
  kernel.output = {kernel.output.of(member)};
  kernel.epilogue.bias = {kernel.epilogue.bias.of(member)};
  return kernel;
}

template <Direction kDirection>
HWY_NOINLINE void attend_rows(const Attend& description, std::byte* base, int first, int last) {
  const Member member(base);
  const Attend kernel = resolved<kDirection>(description, member);
  const int chunks = kernel.heads.total_width() / kChunk;
  thread_local Workspace<int> integers;
  thread_local Workspace<float> floats;
  int* heads = integers.at_least(chunks + longest_row(kernel));
  float* weights = floats.at_least(place(longest_row(kernel), kWeightColumns));
  for (int chunk = 0; chunk < chunks; ++chunk) heads[chunk] = chunk * kChunk / kernel.heads.width;

  for (int row = first; row < last; ++row) {
    const LiveRow live = live_row(kernel, member, row, heads + chunks, weights);
    if constexpr (kDirection == Direction::kBackward)
      weigh_targets(kernel, member, live);
    else
      weigh_sources(kernel, member, live);
    sum_tiles<kDirection != Direction::kForwardOnly>(kernel, member, live, heads, 0);
  }
}

void run_attend(const Attend& kernel, const Worker& worker) {
  const SparseRows& matrix = kernel.matrix;
  const auto attend = kernel.backward ? attend_rows<Direction::kBackward>
                      : kernel.sums   ? attend_rows<Direction::kForward>
                                      : attend_rows<Direction::kForwardOnly>;
  constexpr int kWeightCost = 8;
  const std::int64_t cost = place(matrix.entries + matrix.rows, kWeightCost + kernel.heads.total_width() / kChunk) +
                            place(matrix.rows, kernel.sample.blocks);
  if (matrix.rows > 0)
    worker.for_ranges(matrix.rows, cost, [&](int first, int last) { attend(kernel, worker.base, first, last); });
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gda::cpu {

HWY_EXPORT(run_attend);
void run(const Attend& kernel, const Worker& worker) { HWY_DYNAMIC_DISPATCH(run_attend)(kernel, worker); }

}  // namespace gda::cpu
#endif

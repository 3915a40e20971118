// Attention in one kernel, with a team of threads for each row (see teams.cuh). Scores, masks, the softmax, dropout and
// the sums never leave the registers.
//
// A thread has four columns of one head, and takes four entries at a time, whose weights are its four lanes. Going
// forward it passes over the entries twice, first for the largest score. A hub's slices agree on that score through
// shared memory, and their sums are then added in order.
#include "cuda/kernels.hpp"
#include "cuda/teams.cuh"

namespace gda::cuda {
namespace {

// The columns of four entries, below zero for one that is dead or past the end.
struct Batch {
  int columns[kThreadLanes];

  // `fallback` where there is no entry.
  GDA_LANES Floats gather(const float* values, int stride, float fallback = 0) const {
    GDA_EACH_LANE(Floats, columns[lane] < 0 ? fallback : values[place(columns[lane], stride)]);
  }
  GDA_LANES Floats live() const { GDA_EACH_LANE(Floats, columns[lane] < 0 ? 0.0F : 1.0F); }
  GDA_LANES Words counters(const Attend& kernel, int row, int head) const {
    GDA_EACH_LANE(Words, columns[lane] < 0 ? 0 : attention_counter(kernel, row, columns[lane]) + head);
  }
};

class ListedEntries {
 public:
  template <int kTeam>
  static GDA_LANES Slice slice(const Attend& kernel) {
    return team_slice<kTeam>(kernel.matrix);
  }
  GDA_LANES ListedEntries(const Attend& /*kernel*/, const Member& /*member*/, const Slice& own)
      : entry_(own.first), end_(own.first + own.count) {}

  GDA_LANES bool next(const Attend& kernel, const Member& member, Batch& batch) {
    if (entry_ >= end_) return false;
    for (int& column : batch.columns) {
      const bool live = entry_ < end_ && (kernel.liveness.tags == nullptr || is_live(kernel.liveness, member, entry_));
      column = live ? kernel.matrix.columns[entry_] : -1;
      ++entry_;
    }
    return true;
  }

 private:
  int entry_;
  int end_;
};

class SampledEntries {
 public:
  template <int kTeam>
  static GDA_LANES Slice slice(const Attend& kernel) {
    const auto row = static_cast<int>((blockIdx.x * kBlockThreads + threadIdx.x) / kTeam);
    return {row < kernel.matrix.rows ? row : -1};
  }
  GDA_LANES SampledEntries(const Attend& kernel, const Member& member, const Slice& own)
      : neighbours_(kernel.sample, member, own.row) {}

  GDA_LANES bool next(const Attend& /*kernel*/, const Member& /*member*/, Batch& batch) {
    for (int& column : batch.columns) column = neighbours_.next();
    return batch.columns[0] >= 0;
  }

 private:
  SampledNeighbours neighbours_;
};

GDA_LANES float own_sum(Floats values) {
  return (values.lanes[0] + values.lanes[1]) + (values.lanes[2] + values.lanes[3]);
}
GDA_LANES float own_max(Floats values) {
  return ::fmaxf(::fmaxf(values.lanes[0], values.lanes[1]), ::fmaxf(values.lanes[2], values.lanes[3]));
}

template <class Entries, int kTeam>
GDA_LANES float largest_source_score(const Attend& kernel, const Member& member, const Slice& slice, int head,
                                     float4* shared) {
  Floats largest = kNoScore;
  Entries entries(kernel, member, slice);
  for (Batch batch{}; entries.next(kernel, member, batch);)
    largest = max(largest, batch.gather(kernel.scores.of(member) + kAsSource + head, kScoreColumns, kNoScore));
  if (slice.of_hub) {
    shared[threadIdx.x] = largest.packed();
    __syncthreads();
    for (unsigned other = threadIdx.x % kTeam; other < kBlockThreads; other += kTeam)
      largest = max(largest, Floats(shared[other]));
    __syncthreads();
  }
  return own_max(largest);
}

struct Sums {
  Floats plain = 0.0F;
  Floats sloped = 0.0F;
  Floats total = 0.0F;  // these two are yet to be summed over their lanes
  Floats sloped_total = 0.0F;
};

template <class Entries, bool kBackward>
GDA_LANES Sums sum_entries(const Attend& kernel, const Member& member, const Slice& slice, int head, int column,
                           float own, float largest) {
  const int width = kernel.heads.total_width();
  const float* records = kernel.records.of(member) + head;
  Sums sums;
  Entries entries(kernel, member, slice);
  for (Batch batch{}; entries.next(kernel, member, batch);) {
    Floats values[kThreadLanes];
    for (int lane = 0; lane < kThreadLanes; ++lane) {
      const int source = batch.columns[lane];
      values[lane] = source < 0 ? Floats(0.0F) : load(kernel.input.of(member) + place(source, width, column));
    }
    // The fallbacks give a missing entry the least weight there is, which its scale then makes zero.
    const Floats other = kBackward ? batch.gather(records + kOwnScore, kRecordColumns, kNoScore)
                                   : batch.gather(kernel.scores.of(member) + kAsSource + head, kScoreColumns, kNoScore);
    const AttentionWeights weights =
        attention_weights(kernel, member, other + own,
                          kBackward ? batch.gather(records + kLargestScore, kRecordColumns) : Floats(largest),
                          kBackward ? batch.gather(records + kInverseTotal, kRecordColumns) : batch.live(),
                          batch.counters(kernel, slice.row, head));
    for (int lane = 0; lane < kThreadLanes; ++lane) {
      sums.plain = mul_add(weights.kept.lanes[lane], values[lane], sums.plain);
      sums.sloped = mul_add(weights.kept_sloped.lanes[lane], values[lane], sums.sloped);
    }
    sums.total = sums.total + weights.plain;
    sums.sloped_total =
        mul_add(weights.sloped, kBackward ? batch.gather(records + kMeanGradient, kRecordColumns) : Floats(1.0F),
                sums.sloped_total);
  }
  return sums;
}

template <class Entries, bool kBackward, int kTeam>
__global__ void __launch_bounds__(kBlockThreads) attend_team_per_row(const Attend kernel, const Members members) {
  __shared__ float4 shared[kBlockThreads];
  const Member member = this_member(members);
  const Slice slice = Entries::template slice<kTeam>(kernel);
  if (slice.row < 0) return;  // never in a hub's block, so no barrier misses it
  // A thread past the last column works on the first, for the barriers' sake, and stores nothing.
  const bool has_column = team_column<kTeam>() < kernel.heads.total_width();
  const int column = has_column ? team_column<kTeam>() : 0;
  const int head = column / kernel.heads.width;

  const float* scores = kernel.scores.of(member) + head;
  const float own = kBackward ? scores[place(slice.row, kScoreColumns, kAsSource)]
                              : scores[place(kernel.score_rows[slice.row], kScoreColumns, kAsTarget)];
  float largest = 0;
  if (!kBackward)
    largest = leaky_relu(largest_source_score<Entries, kTeam>(kernel, member, slice, head, shared) + own).lanes[0];
  Sums sums = sum_entries<Entries, kBackward>(kernel, member, slice, head, column, own, largest);
  if (slice.of_hub) {
    sums = {add_slices<kTeam>(sums.plain, shared), add_slices<kTeam>(sums.sloped, shared),
            add_slices<kTeam>(sums.total, shared), add_slices<kTeam>(sums.sloped_total, shared)};
    if (threadIdx.x >= kTeam) return;
  }
  if (!has_column) return;

  const float scale = kBackward ? 1 : inverse_total(own_sum(sums.total)).lanes[0];
  finish_attention(kernel, member, slice.row, column, sums.plain * scale, sums.sloped * scale);
  if (!leads_chunk() || column % kernel.heads.width != 0) return;
  if (kBackward) {
    kernel.sloped_totals.of(member)[place(slice.row, kChunk, head)] = own_sum(sums.sloped_total);
  } else if (kernel.sums) {
    float* record = kernel.records.of(member) + place(slice.row, kRecordColumns, head);
    record[kOwnScore] = own;
    record[kLargestScore] = largest;
    record[kInverseTotal] = scale;
    record[kSlopedShare] = own_sum(sums.sloped_total) * scale;
  }
}

template <class Entries, int kTeam>
void launch_attend(const Attend& kernel, const Queue& queue) {
  launch("attention",
         kernel.backward ? attend_team_per_row<Entries, true, kTeam> : attend_team_per_row<Entries, false, kTeam>,
         team_grid<kTeam>(kernel.matrix, queue, kernel.heads.total_width()), queue.stream, kernel, queue.members);
}

}  // namespace

void run(const Attend& kernel, const Queue& queue) {
  with_team_for(kernel.heads.total_width(), [&]<int kTeam>() {
    if (kernel.sample.words)
      launch_attend<SampledEntries, kTeam>(kernel, queue);
    else
      launch_attend<ListedEntries, kTeam>(kernel, queue);
  });
}

}  // namespace gda::cuda

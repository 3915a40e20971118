// The sparse product and the live degrees, with a team of threads for each row (see teams.cuh).
//
// A team loads as many entries as it has threads, in one piece, and each thread works out one entry's weight. Shuffles
// then hand the entries round, and the team gathers four dense rows at a time. Dead entries load nothing.
#include "cuda/kernels.hpp"
#include "cuda/teams.cuh"

namespace gda::cuda {
namespace {

template <int kTeam>
GDA_LANES Floats gather(const Spmm& kernel, const Member& member, Slice slice, int column, bool has_column) {
  constexpr int kInFlight = 4;
  const auto seat = static_cast<int>(threadIdx.x) % kTeam;
  // A warp's first team has its longest slice. One trip count for all lets every shuffle name the whole warp.
  const int longest = __shfl_sync(kWholeWarp, slice.count, 0);
  const float row_scale = kernel.weights || slice.count == 0 ? 0 : end_scale(kernel.row_ends, member, slice.row);
  const float* input = kernel.input.of(member);

  Floats sum = 0.0F;
  for (int done = 0; done < longest; done += kTeam) {
    int own_source = 0;
    float own_weight = 0;
    if (done + seat < slice.count) {
      const int entry = slice.first + done + seat;
      own_source = kernel.matrix.columns[entry];
      own_weight =
          kernel.weights ? kernel.weights.of(member)[entry] : live_weight(kernel, member, row_scale, entry, own_source);
    }
    for (int turn = 0; turn < kTeam && done + turn < longest; turn += kInFlight) {
      float weights[kInFlight];
      Floats values[kInFlight];
      for (int slot = 0; slot < kInFlight; ++slot) {
        const int source = __shfl_sync(kWholeWarp, own_source, turn + slot, kTeam);
        weights[slot] = __shfl_sync(kWholeWarp, own_weight, turn + slot, kTeam);
        values[slot] =
            has_column && weights[slot] != 0 ? load(input + place(source, kernel.width, column)) : Floats(0.0F);
      }
      for (int slot = 0; slot < kInFlight; ++slot) sum = mul_add(weights[slot], values[slot], sum);
    }
  }
  return sum;
}

// Asking for only four blocks on a multiprocessor allows 64 registers a thread. Left to itself, ptxas 13 stays within
// 48 on sm_80 and sm_90 by waiting for one dense row before it loads the next.
template <int kTeam>
__global__ void __launch_bounds__(kBlockThreads, 4) spmm_team_per_row(const Spmm kernel, const Members members) {
  __shared__ float4 slice_sums[kBlockThreads];
  const Member member = this_member(members);
  const Slice slice = team_slice<kTeam>(kernel.matrix);
  const int column = team_column<kTeam>();
  const bool has_column = column < kernel.width;

  Floats sum = gather<kTeam>(kernel, member, slice, column, has_column);
  if (slice.of_hub) {
    sum = add_slices<kTeam>(sum, slice_sums);
    if (threadIdx.x >= kTeam) return;
  }
  if (slice.row >= 0 && has_column) finish_sum(kernel, member, slice.row, column, sum);
}

// Tags are 8 bytes, so a quad reads one 32-byte sector at a time.
__global__ void __launch_bounds__(kBlockThreads) degree_quad_per_row(const DegreeScales kernel, const Members members) {
  __shared__ int slice_counts[kBlockThreads / kQuad];
  const Member member = this_member(members);
  const Slice slice = team_slice<kQuad>(kernel.matrix);

  int live = 0;
  for (auto index = static_cast<int>(place_in_quad()); index < slice.count; index += kQuad) {
    live += static_cast<int>(is_live(kernel.liveness, member, slice.first + index));
  }
  live += __shfl_xor_sync(kWholeWarp, live, 1);
  live += __shfl_xor_sync(kWholeWarp, live, 2);
  if (slice.of_hub) {
    if (leads_chunk()) slice_counts[threadIdx.x / kQuad] = live;
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int other = 1; other < kBlockThreads / kQuad; ++other) live += slice_counts[other];
  }
  if (slice.row >= 0 && leads_chunk()) finish_degree(kernel, member, slice.row, live);
}

}  // namespace

void run(const Spmm& kernel, const Queue& queue) {
  with_team_for(kernel.width, [&]<int kTeam>() {
    launch("the sparse product", spmm_team_per_row<kTeam>, team_grid<kTeam>(kernel.matrix, queue, kernel.width),
           queue.stream, kernel, queue.members);
  });
}

void run(const DegreeScales& kernel, const Queue& queue) {
  launch("the live degrees", degree_quad_per_row, team_grid<kQuad>(kernel.matrix, queue), queue.stream, kernel,
         queue.members);
}

}  // namespace gda::cuda

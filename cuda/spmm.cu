// The sparse product and the live degrees, with a team of threads for each row.
//
// A team is as wide as a dense row, up to a warp: 4 threads for 16 columns, 32 for 128. It loads as many entries as it
// has threads, in one piece, and each thread works out one entry's weight. Shuffles then hand the entries round, and
// the team gathers four dense rows at a time. Dead entries load nothing.
//
// Rows are visited longest first, so a warp's teams have about equal work. A hub has a whole block: its teams take a
// slice each, and the slices are added in order through shared memory. No sum uses an atomic.
#include "cuda/kernels.hpp"
#include "cuda/lanes.cuh"

namespace gda::cuda {
namespace {

// The entries that one team sums. It is empty for a team that has no row, which still takes part in its warp's
// shuffles.
struct Slice {
  int row = -1;
  int first = 0;
  int count = 0;
  bool of_hub = false;  // the same for the whole block
};

template <int kTeam>
GDA_LANES Slice team_slice(const SparseRows& matrix) {
  constexpr int kTeams = kBlockThreads / kTeam;
  const auto team = static_cast<int>(threadIdx.x) / kTeam;
  const auto block = static_cast<int>(blockIdx.x);
  const bool of_hub = block < matrix.hubs;
  const int visit = of_hub ? block : matrix.hubs + (block - matrix.hubs) * kTeams + team;
  if (visit >= matrix.rows) return {};

  const int row = matrix.longest_first[visit];
  const int first = matrix.offsets[row];
  const int count = matrix.offsets[row + 1] - first;
  if (!of_hub) return {row, first, count};
  const int share = ceil_div(count, kTeams);
  const int skipped = team * share < count ? team * share : count;
  return {row, first + skipped, share < count - skipped ? share : count - skipped, true};
}

template <int kTeam>
dim3 grid_for(const SparseRows& matrix, const Queue& queue, int column_tiles = 1) {
  return dim3(matrix.hubs + blocks_for(matrix.rows - matrix.hubs, kBlockThreads / kTeam), queue.members.count,
              column_tiles);
}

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
  const auto column = static_cast<int>((blockIdx.z * kTeam + threadIdx.x % kTeam) / kQuad) * kChunk;
  const bool has_column = column < kernel.width;

  Floats sum = gather<kTeam>(kernel, member, slice, column, has_column);
  if (slice.of_hub) {
    slice_sums[threadIdx.x] = sum.packed();
    __syncthreads();
    if (threadIdx.x >= kTeam) return;
    for (unsigned other = threadIdx.x + kTeam; other < kBlockThreads; other += kTeam)
      sum = sum + Floats(slice_sums[other]);
  }
  if (slice.row >= 0 && has_column) finish_sum(kernel, member, slice.row, column, sum);
}

template <int kTeam>
void launch_spmm(const Spmm& kernel, const Queue& queue) {
  const dim3 grid = grid_for<kTeam>(kernel.matrix, queue, ceil_div(kernel.width, kTeam * kThreadLanes));
  launch("the sparse product", spmm_team_per_row<kTeam>, grid, queue.stream, kernel, queue.members);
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
  const int threads = kernel.width / kThreadLanes;
  if (threads <= 4)
    launch_spmm<4>(kernel, queue);
  else if (threads <= 8)
    launch_spmm<8>(kernel, queue);
  else if (threads <= 16)
    launch_spmm<16>(kernel, queue);
  else
    launch_spmm<kWarp>(kernel, queue);
}

void run(const DegreeScales& kernel, const Queue& queue) {
  launch("the live degrees", degree_quad_per_row, grid_for<kQuad>(kernel.matrix, queue), queue.stream, kernel,
         queue.members);
}

}  // namespace gda::cuda

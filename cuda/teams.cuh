// A team of threads for each row of a sparse matrix. A team is as wide as a dense row, up to a warp: 4 threads for 16
// columns, 32 for 128. Wider rows are tiled by the grid's third dimension.
//
// Rows are visited longest first, so a warp's teams have about equal work. A hub has a whole block: its teams take a
// slice each, and the slices are added in order through shared memory. No sum uses an atomic.
#pragma once

#include "cuda/kernels.hpp"
#include "cuda/lanes.cuh"

namespace gda::cuda {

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

// The first column of the calling thread's chunk. It may lie past the row's end.
template <int kTeam>
GDA_LANES int team_column() {
  return static_cast<int>((blockIdx.z * kTeam + threadIdx.x % kTeam) / kQuad) * kChunk;
}

// Every thread of a hub's block calls it, and the first team's get the sum. `shared` has room for each thread.
template <int kTeam>
GDA_LANES Floats add_slices(Floats sum, float4* shared) {
  shared[threadIdx.x] = sum.packed();
  __syncthreads();
  if (threadIdx.x < kTeam) {
    for (unsigned other = threadIdx.x + kTeam; other < kBlockThreads; other += kTeam) sum = sum + Floats(shared[other]);
  }
  __syncthreads();
  return sum;
}

template <int kTeam>
dim3 team_grid(const SparseRows& matrix, const Queue& queue, int width = kChunk) {
  return dim3(matrix.hubs + blocks_for(matrix.rows - matrix.hubs, kBlockThreads / kTeam), queue.members.count,
              ceil_div(width, kTeam * kThreadLanes));
}

// Calls `use` with the size of a team as its template argument.
template <class Use>
void with_team_for(int width, const Use& use) {
  const int threads = width / kThreadLanes;
  if (threads <= 4)
    use.template operator()<4>();
  else if (threads <= 8)
    use.template operator()<8>();
  else if (threads <= 16)
    use.template operator()<16>();
  else
    use.template operator()<kWarp>();
}

}  // namespace gda::cuda

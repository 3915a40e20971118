// The best-scoring pairs of nodes. A block scores a tile of 64 sources, held in shared memory, against 256 targets,
// one in each thread's registers, and appends the pairs that beat the bar. The host goes through the sources in bands
// that cannot overflow the list, and between bands CUB sorts the list, which is then cut to raise the bar. The order
// of the appends varies, but the order of pairs is total, so the result does not.
#include <cub/device/device_merge_sort.cuh>

#include <algorithm>
#include <limits>

#include "cuda/kernels.hpp"

namespace gda::cuda {
namespace {

constexpr int kTileSources = 64;
constexpr int kVectors = kChunk / 4;

struct Scan {
  const float4* embeddings;
  const int* offsets;
  const int* excluded;
  int nodes;
  int first_source;
  int last_source;
  ScoredPair bar;
  ScoredPair* pairs;
  unsigned long long* size;
};

__global__ void __launch_bounds__(kBlockThreads) scan_tile(const Scan scan) {
  static_assert(kTileSources * kVectors == kBlockThreads, "each thread loads one vector of the tile");
  __shared__ float4 tile[kBlockThreads];
  const int first_source = scan.first_source + static_cast<int>(blockIdx.y) * kTileSources;
  const int sources = scan.last_source - first_source < kTileSources ? scan.last_source - first_source : kTileSources;
  if (static_cast<int>(threadIdx.x) < sources * kVectors)
    tile[threadIdx.x] = scan.embeddings[place(first_source, kVectors) + threadIdx.x];
  __syncthreads();

  const int target = scan.first_source + static_cast<int>(blockIdx.x * kBlockThreads + threadIdx.x);
  if (target >= scan.nodes) return;
  float4 own[kVectors];
  for (int vector = 0; vector < kVectors; ++vector) own[vector] = scan.embeddings[place(target, kVectors, vector)];

  for (int index = 0; index < sources && first_source + index < target; ++index) {
    float logit = 0;
    for (int vector = 0; vector < kVectors; ++vector) {
      const float4 a = tile[index * kVectors + vector];
      const float4 b = own[vector];
      logit = fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, logit))));
    }
    const ScoredPair pair{logit, first_source + index, target};
    if (BetterPair()(pair, scan.bar) &&
        !holds(scan.excluded, scan.offsets[pair.source], scan.offsets[pair.source + 1], target))
      scan.pairs[atomicAdd(scan.size, 1ULL)] = pair;
  }
}

template <class T>
std::shared_ptr<T> uploaded(const std::vector<T>& values, cudaStream_t stream) {
  auto memory = allocate<T>(std::max<std::size_t>(values.size(), 1));
  copy(memory.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice, stream);
  return memory;
}

void sort_pairs(ScoredPair* pairs, std::size_t size, cudaStream_t stream) {
  const auto items = static_cast<std::int64_t>(size);
  std::size_t bytes = 0;
  check(cub::DeviceMergeSort::SortKeys(nullptr, bytes, pairs, items, BetterPair(), stream), "planning a sort");
  const auto scratch = allocate<std::byte>(std::max<std::size_t>(bytes, 1));
  check(cub::DeviceMergeSort::SortKeys(scratch.get(), bytes, pairs, items, BetterPair(), stream), "sorting pairs");
  check(cudaStreamSynchronize(stream), "sorting pairs");
}

}  // namespace

std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count, cudaStream_t stream,
                                  std::size_t room) {
  const int nodes = embeddings.rows;
  if (nodes < 2) return {};
  const auto wanted = static_cast<std::size_t>(std::min<std::ptrdiff_t>(count, place(nodes, nodes - 1) / 2));
  const auto band = static_cast<int>(std::min<std::size_t>(std::max<std::size_t>(room / nodes, kTileSources), nodes));

  const auto device_embeddings = uploaded(embeddings.values, stream);
  const auto offsets = uploaded(excluded.offsets, stream);
  const auto indices = uploaded(excluded.indices, stream);
  const auto pairs = allocate<ScoredPair>(2 * wanted + place(band, nodes));
  const auto device_size = uploaded(std::vector<unsigned long long>{0}, stream);
  Scan scan{reinterpret_cast<const float4*>(device_embeddings.get()),
            offsets.get(),
            indices.get(),
            nodes,
            0,
            0,
            {-std::numeric_limits<float>::infinity()},
            pairs.get(),
            device_size.get()};

  unsigned long long size = 0;
  for (; scan.first_source < nodes; scan.first_source = scan.last_source) {
    scan.last_source = std::min(scan.first_source + band, nodes);
    const dim3 grid(blocks_for(nodes - scan.first_source, kBlockThreads),
                    blocks_for(scan.last_source - scan.first_source, kTileSources));
    launch("scoring pairs", scan_tile, grid, stream, scan);
    copy(&size, scan.size, sizeof(size), cudaMemcpyDeviceToHost, stream);
    if (size <= 2 * wanted) continue;
    sort_pairs(scan.pairs, size, stream);
    copy(&scan.bar, scan.pairs + wanted, sizeof(ScoredPair), cudaMemcpyDeviceToHost, stream);
    size = wanted;
    copy(scan.size, &size, sizeof(size), cudaMemcpyHostToDevice, stream);
  }

  if (size > 0) sort_pairs(scan.pairs, size, stream);
  std::vector<ScoredPair> best(std::min<std::size_t>(size, wanted));
  copy(best.data(), scan.pairs, best.size() * sizeof(ScoredPair), cudaMemcpyDeviceToHost, stream);
  return best;
}

}  // namespace gda::cuda

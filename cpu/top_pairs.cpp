// The best-scoring pairs of nodes. Logits are computed a tile at a time by the dense product, and each thread keeps
// only the pairs that beat the worst of its best so far.
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <limits>

#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/top_pairs.cpp"
#include <hwy/foreach_target.h>

#include "cpu/gemm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

inline constexpr int kTileColumns = 128;

struct BestPairs {
  std::vector<ScoredPair> pairs;
  ScoredPair bar{-std::numeric_limits<float>::infinity()};

  void cut_to(std::size_t count) {
    if (pairs.size() <= count) return;
    std::ranges::nth_element(pairs, pairs.begin() + static_cast<std::ptrdiff_t>(count), BetterPair());
    bar = pairs[count];
    pairs.resize(count);
  }
};

HWY_NOINLINE void scan_tile(const float* logits, int first_source, int sources, int first_target, const Csr& excluded,
                            BestPairs& best) {
  for (int source = first_source; source < first_source + sources; ++source, logits += kTileColumns) {
    Floats largest = load(logits);
    for (int column = kChunk; column < kTileColumns; column += kChunk) largest = max(largest, load(logits + column));
    if (max_lanes(largest) < best.bar.logit) continue;
    const int last_target = std::min(first_target + kTileColumns, excluded.rows);
    for (int target = std::max(first_target, source + 1); target < last_target; ++target) {
      const ScoredPair pair{logits[target - first_target], source, target};
      if (BetterPair()(pair, best.bar) && !std::ranges::binary_search(excluded.row(source), target))
        best.pairs.push_back(pair);
    }
  }
}

std::vector<ScoredPair> find_top_pairs(const Matrix& embeddings, const Csr& excluded, int count) {
  const int nodes = embeddings.rows;
  const int tiles = ceil_div(nodes, kTileColumns);
  Workspace<float> buffer;
  float* transposed_tiles = buffer.at_least(place(tiles, kChunk * kTileColumns));
  for (int node = 0; node < nodes; ++node) {
    for (int lane = 0; lane < kChunk; ++lane) {
      transposed_tiles[place(node / kTileColumns * kChunk + lane, kTileColumns, node % kTileColumns)] =
          embeddings.row(node)[lane];
    }
  }

  tbb::enumerable_thread_specific<BestPairs> found;
  Worker{.has_help = true}.for_ranges(ceil_div(nodes, kBlockRows), place(nodes, nodes) / 2, [&](int first, int last) {
    [[maybe_unused]] const FlushDenormals flush;
    BestPairs& best = found.local();
    alignas(64) float logits[kBlockRows * kTileColumns];
    for (int source = first * kBlockRows; source < last * kBlockRows; source += kBlockRows) {
      const int sources = std::min(kBlockRows, nodes - source);
      for (int tile = source / kTileColumns; tile < tiles; ++tile) {
        multiply_rows({sources, kTileColumns, kChunk, embeddings.row(source).data(), kChunk, 1,
                       transposed_tiles + place(tile, kChunk * kTileColumns), logits},
                      0, sources);
        scan_tile(logits, source, sources, tile * kTileColumns, excluded, best);
        if (best.pairs.size() > 2 * static_cast<std::size_t>(count)) best.cut_to(count);
      }
    }
  });

  BestPairs all;
  for (const BestPairs& best : found) {
    all.pairs.insert(all.pairs.end(), best.pairs.begin(), best.pairs.end());
    all.cut_to(count);
  }
  std::ranges::sort(all.pairs, BetterPair());
  return std::move(all.pairs);
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gda::cpu {

HWY_EXPORT(find_top_pairs);
std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count) {
  return HWY_DYNAMIC_DISPATCH(find_top_pairs)(embeddings, excluded, count);
}

}  // namespace gda::cpu
#endif

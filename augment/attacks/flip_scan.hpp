// Orders the nodes so that the sparse factors of a tile have few columns between them, and takes a panel of tiles at a
// time against the nodes from there on; and then the edges whose removal could beat the best so far. The answer is that
// of looking at every pair. See core/kernels/flips.hpp.
#pragma once

#include <optional>

#include "core/graph.hpp"
#include "core/population.hpp"

namespace gda {

struct Flip {
  Edge ends;  // the lower first
  float gain = 0;
};

struct ScanInput {
  Population& holder;  // of what lasts only as long as this graph
  const Graph& graph;
  SparseRows rows;  // the graph's, as BestFlips takes them
  DegreeTest test;
  Factors factors;
  Csr pattern;  // MetaGradient's
};

class FlipScan {
 public:
  // `original` outlives it.
  FlipScan(Population& population, const Graph& original, int factor_width);

  // None if no flip is allowed. No pair is flipped back.
  std::optional<Flip> best(const ScanInput& input) const;

 private:
  std::vector<float> bounds_of(const Factors& factors) const;
  ScanOrder order_of(const ScanInput& input, std::span<const float> bounds, std::span<const float> all_shifts) const;
  std::optional<Flip> best_addition(const ScanInput& input, const ScanOrder& order) const;
  void try_removals(const Factors& factors, std::span<const float> shifts, std::span<const Edge> edges,
                    std::optional<Flip>& best) const;

  Population& population_;
  const Graph& original_;
  SparseRows original_rows_;
  int nodes_;
  int tiled_nodes_;             // in whole tiles
  int width_;                   // of a packed row
  std::vector<Output> ranges_;  // each level has a row for some rows of the one before
  Buffer<std::uint32_t> order_;
  Output shifts_;
  Output bounds_;
  Output packed_;  // or transposed
  Output gains_;
  Buffer<int> partners_;
};

}  // namespace gda

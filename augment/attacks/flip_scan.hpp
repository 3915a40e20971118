// Takes the nodes by falling bound, a tile at a time, each against those with which a new edge could still beat the
// best so far; and then the edges whose removal could. The answer is that of looking at every pair. See
// core/kernels/flips.hpp.
#pragma once

#include <optional>

#include "core/graph.hpp"
#include "core/population.hpp"

namespace gda {

struct Flip {
  Edge ends;  // the lower first
  float gain = 0;
};

class FlipScan {
 public:
  // `original` outlives it.
  FlipScan(Population& population, const Graph& original, int factor_width);

  // None if no flip is allowed. No pair is flipped back. `rows` are the graph's, as BestFlips takes them.
  std::optional<Flip> best(const Factors& factors, const Graph& graph, const SparseRows& rows,
                           const DegreeTest& test) const;

 private:
  std::vector<float> bounds_of(const Factors& factors) const;
  std::optional<Flip> best_addition(const Factors& factors, std::span<const float> bounds, const SparseRows& graph,
                                    const DegreeTest& test) const;
  void try_removals(const Factors& factors, std::span<const Edge> edges, std::optional<Flip>& best) const;

  Population& population_;
  const Graph& original_;
  SparseRows original_rows_;
  int nodes_;
  int width_;                   // of a packed row
  std::vector<Output> ranges_;  // each level has a row for some rows of the one before
  Buffer<std::uint32_t> order_;
  Output shifts_;
  Output bounds_;
  Output packed_;
  Output tile_;
  Output products_;
  Output gains_;
  Buffer<int> partners_;
};

}  // namespace gda

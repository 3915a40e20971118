// Small graphs one after another, as a GraphStore holds them.
#pragma once

#include "core/graph.hpp"
#include "core/population.hpp"

namespace gda {

struct Weighting {
  bool normalises = false;  // scales are GCN's, and not ones
  // Pooling gives the mean of one more SumNeighbours, and not the sum of the rows as they are.
  bool pools_next_mean = false;
  bool ignores_edges = false;
};

struct PackedGraphs {
  // The sources count from `first_input` in a list of inputs that have these hashes.
  void add(const Graph& whole, std::span<const int> node_sources, int first_input,
           std::span<const std::uint64_t> input_hashes, const Weighting& weighting);
  int rows_of(int graph) const { return starts[graph + 1] - starts[graph]; }
  GraphStore share(Population& population) const;

  std::vector<int> nodes;      // of each graph
  std::vector<int> starts{0};  // each graph's first row
  std::vector<int> offsets{0};
  std::vector<int> neighbours;
  std::vector<int> sources;
  std::vector<float> counts;
  std::vector<float> own_divisors;
  std::vector<float> scales;
  std::vector<float> counted_scales;
  std::vector<float> pool_weights;
};

// A store in each member's memory, which the host fills anew for each epoch.
class OwnStore {
 public:
  OwnStore(Population& population, std::int64_t rows, std::int64_t entries);
  GraphStore store() const { return store_; }
  void fill(int member, const PackedGraphs& graphs) const;

 private:
  Population& population_;
  std::int64_t rows_;
  std::int64_t entries_;
  GraphStore store_;
};

}  // namespace gda

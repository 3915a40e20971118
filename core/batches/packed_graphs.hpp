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
  void add(const Graph& graph, const Weighting& weighting);
  int nodes_of(int graph) const { return starts[graph + 1] - starts[graph]; }
  int entries_of(int graph) const { return offsets[starts[graph + 1]] - offsets[starts[graph]]; }
  GraphStore share(Population& population) const;

  std::vector<int> starts{0};  // each graph's first node
  std::vector<int> offsets{0};
  std::vector<int> neighbours;
  std::vector<float> scales;
  std::vector<float> pool_weights;
  std::vector<int> sources;  // only for an OwnStore
};

// A store in each member's memory, which the host fills anew for each epoch.
class OwnStore {
 public:
  OwnStore(Population& population, std::int64_t nodes, std::int64_t entries);
  GraphStore store() const { return {offsets_, neighbours_, scales_, pool_weights_, sources_}; }
  void fill(int member, const PackedGraphs& graphs) const;

 private:
  Population& population_;
  std::int64_t nodes_;
  std::int64_t entries_;
  Buffer<int> offsets_;
  Buffer<int> neighbours_;
  Output scales_;
  Output pool_weights_;
  Buffer<int> sources_;
};

}  // namespace gda

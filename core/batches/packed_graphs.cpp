#include "core/batches/packed_graphs.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gda {

void PackedGraphs::add(const Graph& graph, const Weighting& weighting) {
  const int nodes = graph.node_count();
  if (neighbours.size() + graph.adjacency().entries() >= INT32_MAX || offsets.size() + nodes >= INT32_MAX) {
    throw InputError(fmt::format("a training takes up to {} edges and {} nodes in all its graphs; use fewer graphs",
                                 INT32_MAX / 2, INT32_MAX));
  }
  const auto neighbours_of = [&](int node) {
    return weighting.ignores_edges ? std::span<const int>() : graph.neighbours(node);
  };
  for (int node = 0; node < nodes; ++node) {
    const auto row = neighbours_of(node);
    neighbours.insert(neighbours.end(), row.begin(), row.end());
    offsets.push_back(static_cast<int>(neighbours.size()));
    scales.push_back(weighting.normalises ? 1 / std::sqrt(static_cast<float>(row.size() + 1)) : 1);
  }
  const float* own_scales = scales.data() + starts.back();
  pool_weights.resize(scales.size(), 1);
  for (int node = 0; node < nodes && weighting.pools_next_mean; ++node) {
    float sum = own_scales[node];
    for (const int neighbour : neighbours_of(node)) sum += own_scales[neighbour];
    pool_weights[starts.back() + node] = own_scales[node] * sum / static_cast<float>(nodes);
  }
  starts.push_back(starts.back() + nodes);
}

GraphStore PackedGraphs::share(Population& population) const {
  return {{population.share(offsets)},
          {population.share(neighbours)},
          {population.share(scales)},
          {population.share(pool_weights)}};
}

OwnStore::OwnStore(Population& population, std::int64_t nodes, std::int64_t entries)
    : population_(population),
      nodes_(nodes),
      entries_(entries),
      offsets_(population.reserve<int>(nodes + 1)),
      neighbours_(population.reserve<int>(entries)),
      scales_(population.reserve<float>(nodes)),
      pool_weights_(population.reserve<float>(nodes)),
      sources_(population.reserve<int>(nodes)) {}

void OwnStore::fill(int member, const PackedGraphs& graphs) const {
  ensure(graphs.starts.back() <= nodes_ && graphs.offsets.back() <= entries_, "the graphs fit their store");
  population_.upload(offsets_, graphs.offsets, 1, member);
  population_.upload(neighbours_, graphs.neighbours, 1, member);
  population_.upload(scales_, graphs.scales, 1, member);
  population_.upload(pool_weights_, graphs.pool_weights, 1, member);
  population_.upload(sources_, graphs.sources, 1, member);
}

}  // namespace gda

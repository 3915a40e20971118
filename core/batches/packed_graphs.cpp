#include "core/batches/packed_graphs.hpp"

#include <cmath>

#include "core/twins.hpp"

namespace gda {
namespace {

// Calls visit(list, place) for each list of `graphs` and its place in `store`.
void for_each_list(const PackedGraphs& graphs, auto& store, const auto& visit) {
  visit(graphs.offsets, store.offsets);
  visit(graphs.neighbours, store.neighbours);
  visit(graphs.sources, store.sources);
  visit(graphs.counts, store.counts);
  visit(graphs.own_divisors, store.own_divisors);
  visit(graphs.scales, store.scales);
  visit(graphs.counted_scales, store.counted_scales);
  visit(graphs.pool_weights, store.pool_weights);
}

}  // namespace

void PackedGraphs::add(const Graph& whole, std::span<const int> node_sources, int first_input,
                       std::span<const std::uint64_t> input_hashes, const Weighting& weighting) {
  const int size = whole.node_count();
  const Graph edgeless(weighting.ignores_edges ? size : 0, {});
  const Graph& graph = weighting.ignores_edges ? edgeless : whole;
  std::vector<std::uint64_t> colours(size);
  std::vector<float> node_scales(size, 1);
  for (int node = 0; node < size; ++node) {
    if (node_sources[node] >= 0) colours[node] = input_hashes[first_input + node_sources[node]];
    if (weighting.normalises) node_scales[node] = 1 / std::sqrt(static_cast<float>(graph.degree(node) + 1));
  }
  const std::vector<int> twins = first_twins(graph, colours);
  std::vector<int> row_of(size);
  std::vector<int> row_sizes(size);
  int rows = 0;
  for (int node = 0; node < size; ++node) {
    row_of[node] = twins[node] == node ? rows++ : row_of[twins[node]];
    ++row_sizes[row_of[node]];
  }

  for (int node = 0; node < size; ++node) {
    if (twins[node] != node) continue;
    const float count = counts.emplace_back(row_sizes[row_of[node]]);
    const float scale = node_scales[node];
    float around = scale;
    bool twins_are_linked = false;
    for (const int neighbour : graph.neighbours(node)) {
      around += node_scales[neighbour];
      twins_are_linked |= twins[neighbour] == node;
      if (twins[neighbour] == neighbour) neighbours.push_back(row_of[neighbour]);
    }
    offsets.push_back(static_cast<int>(neighbours.size()));
    sources.push_back(node_sources[node] < 0 ? -1 : first_input + node_sources[node]);
    own_divisors.push_back(twins_are_linked ? 1 : count);
    scales.push_back(scale);
    counted_scales.push_back(count * scale);
    pool_weights.push_back(weighting.pools_next_mean ? count * scale * around / static_cast<float>(size) : count);
  }
  nodes.push_back(size);
  starts.push_back(starts.back() + rows);
}

GraphStore PackedGraphs::share(Population& population) const {
  GraphStore store;
  for_each_list(*this, store, [&](const auto& list, auto& buffer) { buffer = {population.share(list)}; });
  return store;
}

OwnStore::OwnStore(Population& population, std::int64_t rows, std::int64_t entries)
    : population_(population), rows_(rows), entries_(entries) {
  const PackedGraphs none;
  for_each_list(none, store_, [&]<class T>(const std::vector<T>& list, Buffer<const T>& buffer) {
    buffer = population.reserve<T>(static_cast<const void*>(&list) == &none.neighbours ? entries : rows + 1);
  });
}

void OwnStore::fill(int member, const PackedGraphs& graphs) const {
  ensure(graphs.starts.back() <= rows_ && graphs.offsets.back() <= entries_, "the graphs fit their store");
  for_each_list(graphs, store_, [&]<class T>(const std::vector<T>& list, Buffer<const T> buffer) {
    population_.upload(Buffer<T>::per_member(buffer.offset), list, 1, member);
  });
}

}  // namespace gda

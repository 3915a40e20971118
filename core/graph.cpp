#include "core/graph.hpp"

#include <algorithm>
#include <numeric>

namespace gda {

Graph::Graph(int nodes, std::span<const Edge> edges) : adjacency_{nodes, nodes, std::vector<int>(nodes + 1)} {
  auto& offsets = adjacency_.offsets;
  auto& indices = adjacency_.indices;
  for (const auto [source, target] : edges) {
    if (source == target) continue;
    ++offsets[source + 1];
    ++offsets[target + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  indices.resize(offsets.back());
  std::vector<int> next = offsets;
  for (const auto [source, target] : edges) {
    if (source == target) continue;
    indices[next[source]++] = target;
    indices[next[target]++] = source;
  }

  int kept = 0;
  for (int node = 0; node < nodes; ++node) {
    const auto first = indices.begin() + offsets[node];
    const auto last = indices.begin() + next[node];
    std::sort(first, last);
    offsets[node] = kept;
    for (const int neighbour : std::span(first, std::unique(first, last))) indices[kept++] = neighbour;
  }
  offsets[nodes] = kept;
  indices.resize(kept);
  indices.shrink_to_fit();
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> result;
  result.reserve(edge_count());
  for (int node = 0; node < node_count(); ++node) {
    for (const int neighbour : neighbours(node)) {
      if (node < neighbour) result.push_back({node, neighbour});
    }
  }
  return result;
}

Graph Graph::induced(std::span<const int> nodes) const {
  const auto count = static_cast<int>(nodes.size());
  std::vector<int> places(node_count(), -1);
  std::size_t room = 0;
  for (int index = 0; index < count; ++index) {
    places[nodes[index]] = index;
    room += degree(nodes[index]);
  }
  Csr result{count, count, {0}, std::vector<int>(room)};
  int kept = 0;
  for (const int node : nodes) {
    for (const int neighbour : neighbours(node)) {
      result.indices[kept] = places[neighbour];
      kept += static_cast<int>(places[neighbour] >= 0);
    }
    result.offsets.push_back(kept);
  }
  result.indices.resize(kept);
  return Graph(std::move(result));
}

void Graph::flip(Edge edge) {
  const bool removes = has(edge);
  std::vector<int>& indices = adjacency_.indices;
  for (const auto [node, other] : {edge, Edge{edge.target, edge.source}}) {
    const auto at = std::lower_bound(indices.begin() + adjacency_.offsets[node],
                                     indices.begin() + adjacency_.offsets[node + 1], other);
    if (removes)
      indices.erase(at);
    else
      indices.insert(at, other);
    for (int& offset : std::span(adjacency_.offsets).subspan(node + 1)) offset += removes ? -1 : 1;
  }
}

}  // namespace gda

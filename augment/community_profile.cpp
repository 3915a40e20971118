#include "augment/community_profile.hpp"

#include <algorithm>
#include <cstdint>

namespace gda {
namespace {

std::vector<double> harmonic_closeness(const Graph& graph) {
  constexpr int kMostSources = 256;
  const int nodes = graph.node_count();
  const int sources = std::min(nodes, kMostSources);
  std::vector<double> closeness(nodes);
  for (std::int64_t index = 0; index < sources; ++index) {
    std::vector<int> distances(nodes, -1);
    std::vector<int> reached{static_cast<int>(index * nodes / sources)};
    distances[reached[0]] = 0;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const int neighbour : graph.neighbours(reached[next])) {
        if (distances[neighbour] >= 0) continue;
        distances[neighbour] = distances[reached[next]] + 1;
        closeness[neighbour] += 1.0 / distances[neighbour] / sources;
        reached.push_back(neighbour);
      }
    }
  }
  return closeness;
}

double common_neighbours(const Graph& graph, Edge edge) {
  if (graph.degree(edge.source) > graph.degree(edge.target)) std::swap(edge.source, edge.target);
  const auto is_shared = [&](int node) { return std::ranges::binary_search(graph.neighbours(edge.target), node); };
  return static_cast<double>(std::ranges::count_if(graph.neighbours(edge.source), is_shared));
}

}  // namespace

std::vector<CommunityProfile> profile_communities(const Graph& graph, const Communities& communities,
                                                  std::span<const int> labels) {
  std::vector<CommunityProfile> profiles(communities.count);
  std::vector<double> sizes(communities.count);
  std::vector<double> labelled_edges(communities.count);
  for (const int community : communities.of_node) ++sizes[community];
  const std::vector<double> closeness = harmonic_closeness(graph);
  for (int node = 0; node < graph.node_count(); ++node) {
    const int own = communities.of_node[node];
    profiles[own].degree += graph.degree(node) / sizes[own];
    profiles[own].closeness += closeness[node] / sizes[own];
    for (const int neighbour : graph.neighbours(node)) {
      profiles[own].triangles += common_neighbours(graph, {node, neighbour}) / 2 / sizes[own];
      if (communities.of_node[neighbour] != own || labels[node] < 0 || labels[neighbour] < 0) continue;
      ++labelled_edges[own];
      profiles[own].homophily += static_cast<double>(labels[node] == labels[neighbour]);
    }
  }
  for (int community = 0; community < communities.count; ++community)
    profiles[community].homophily /= std::max(1.0, labelled_edges[community]);
  return profiles;
}

}  // namespace gda

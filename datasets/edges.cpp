#include "datasets/edges.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gda {

void EdgeLosses::add_to(Notes& notes) const {
  if (loops > 0) notes.push_back(fmt::format("Dropped {}.", counted(loops, "self loop")));
  if (repeats > 0) notes.push_back(fmt::format("Merged {}.", counted(repeats, "repeated edge")));
  if (one_way > 0) notes.push_back(fmt::format("Read {} as undirected.", counted(one_way, "one-way edge")));
}

Graph simple_graph(int nodes, std::span<const Edge> edges, EdgeLosses& losses) {
  Graph graph(nodes, edges);
  std::vector<bool> has_loop(nodes);
  std::vector<bool> is_listed(graph.adjacency().entries());
  for (const Edge edge : edges) {
    if (edge.source == edge.target)
      has_loop[edge.source] = true;
    else
      is_listed[graph.entry_of(edge)] = true;
  }
  const auto loops = std::ranges::count(has_loop, true);
  const auto one_way = std::ranges::count(is_listed, false);
  losses.loops += loops;
  losses.one_way += one_way;
  losses.repeats += std::ssize(edges) - loops - (std::ssize(is_listed) - one_way);
  return graph;
}

Graph simple_graph(std::string_view origin, int nodes, std::span<const Edge> edges, Notes& notes) {
  if (edges.size() > kMaxEdges) refuse(origin, "lists {} edges, and the limit is {}", edges.size(), kMaxEdges);
  for (const auto [source, target] : edges) {
    if (std::min(source, target) < 0 || std::max(source, target) >= nodes) {
      refuse(origin, "has an edge from {} to {}, but nodes are numbered 0 to {}", source, target, nodes - 1);
    }
  }
  EdgeLosses losses;
  Graph graph = simple_graph(nodes, edges, losses);
  losses.add_to(notes);
  return graph;
}

Graph simple_graph(std::string_view origin, int nodes, const Csr& adjacency, Notes& notes) {
  if (adjacency.rows != nodes || adjacency.columns != nodes) {
    refuse(origin, "is a {} x {} matrix, but the data has {}", adjacency.rows, adjacency.columns,
           counted(nodes, "node"));
  }
  if (!std::ranges::all_of(adjacency.values, [](float weight) { return std::isfinite(weight); })) {
    refuse(origin, "has an edge weight that is not finite; store 1 for an edge and 0 for none");
  }
  if (std::ranges::any_of(adjacency.values, [](float weight) { return weight != 1; })) {
    notes.emplace_back("Ignored the edge weights.");
  }
  std::vector<Edge> edges;
  edges.reserve(adjacency.entries());
  for (int source = 0; source < nodes; ++source) {
    for (const int target : adjacency.row(source)) edges.push_back({source, target});
  }
  return simple_graph(origin, nodes, edges, notes);
}

}  // namespace gda

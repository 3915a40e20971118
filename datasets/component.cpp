#include "datasets/component.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/components.hpp"
#include "datasets/input.hpp"

namespace gda {

void keep_largest_component(Dataset& dataset) {
  constexpr int kDropped = -1;
  const int nodes = dataset.graph.node_count();
  const std::vector<int> kept = components_of(dataset.graph).front();
  if (std::ssize(kept) == nodes) return;

  std::vector<int> renumbered(nodes, kDropped);
  std::vector<int> labels;
  std::vector<std::string> ids;
  for (const int node : kept) {
    renumbered[node] = static_cast<int>(labels.size());
    labels.push_back(dataset.labels[node]);
    ids.push_back(dataset.node_id(node));
  }
  std::vector<Edge> edges = dataset.graph.edges();
  for (Edge& edge : edges) edge = {renumbered[edge.source], renumbered[edge.target]};
  std::erase(edges, Edge{kDropped, kDropped});
  for (TypedEdge& edge : dataset.relations.edges)
    edge = {renumbered[edge.source], edge.relation, renumbered[edge.target]};
  std::erase_if(dataset.relations.edges, [](const TypedEdge& edge) { return edge.source == kDropped; });
  for (auto* part : {&dataset.split.train, &dataset.split.val, &dataset.split.test}) {
    for (int& node : *part) node = renumbered[node];
    std::erase(*part, kDropped);
  }

  dataset.graph = Graph(static_cast<int>(kept.size()), edges);
  std::visit([&](auto& features) { features = select_rows(features, kept); }, dataset.features);
  dataset.labels = std::move(labels);
  dataset.node_ids = std::move(ids);
  dataset.notes.push_back(fmt::format("Kept the largest component: {} of {} nodes.", kept.size(), nodes));
}

}  // namespace gda

// Generated small graphs.
#pragma once

#include "core/collection.hpp"
#include "core/random.hpp"

namespace gda::test {

// Complete, a star, in pieces with isolated nodes, without edges, or sparse.
inline Graph awkward_graph(int nodes, Random& random) {
  const int kind = random.below(8);
  std::vector<Edge> edges;
  for (int node = 1; node < nodes && kind != 3; ++node) {
    for (int other = 0; other < node && kind == 0; ++other) edges.push_back({node, other});
    if (kind != 2 || random.below(3) > 0) edges.push_back({node, kind == 1 ? 0 : random.below(node)});
    if (kind > 5) edges.push_back({node, random.below(nodes)});
  }
  return {nodes, edges};
}

// Graphs of 1 to 30 nodes. With values, a node has a label and an attribute that hints at the class, and an edge a
// label.
inline Collection awkward_collection(int graphs, int classes, bool with_values, std::uint64_t seed = 0) {
  const int columns = static_cast<int>(with_values);
  Collection collection{.name = "awkward", .node_label_columns = columns, .edge_label_columns = columns};
  Random random(seed);
  for (int label = 0; label < classes; ++label) collection.class_names.push_back(std::to_string(label - 1));
  for (int index = 0; index < graphs; ++index) {
    const Graph graph = awkward_graph(1 + random.below(30), random);
    SmallGraph small{graph, {graph.node_count(), 2 * columns}, {graph.adjacency().entries(), columns}};
    for (int node = 0; node < graph.node_count() && with_values; ++node) {
      small.node_values.values.push_back(static_cast<float>(random.below(3)));
      small.node_values.values.push_back(static_cast<float>(random.normal() + index % classes));
      for (const int other : graph.neighbours(node))
        small.edge_values.values.push_back(static_cast<float>((node + other) % 4));
    }
    collection.graphs.push_back(std::move(small));
    collection.labels.push_back(index % classes);
  }
  collection.parents.resize(graphs);
  return collection;
}

}  // namespace gda::test

// For each node, the others that are closest to it by some measure: a row of at most kMostNeighbours, the best first.
#pragma once

#include "core/device.hpp"
#include "core/graph.hpp"

namespace gda {

inline constexpr int kMostNeighbours = 16;

struct Scored {
  int node = 0;
  float score = 0;
};

// Appends a row: the best distinct candidates, and of equals the lowest. It reorders them.
void append_best(Csr& rows, std::vector<Scored>& candidates);

// The dot product of the two ends' rows, for each of Graph::edges.
std::vector<float> edge_dots(const Graph& graph, const Csr& features);

// By a positive dot product. If comparing all pairs would take more than `most_work` products, the nodes are dealt at
// random into blocks that it suffices for, though none under 1,024, and each looks in its own.
Csr most_alike(Device& device, const Csr& features, std::uint64_t seed, double most_work = 1e10);

// By personalised PageRank over the root of the other's degree, among the nodes that are not yet neighbours.
Csr most_visited(Device& device, const Graph& graph);

}  // namespace gda

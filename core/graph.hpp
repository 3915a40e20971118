#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"

namespace gda {

struct Edge {
  int source = 0;
  int target = 0;
  auto operator<=>(const Edge&) const = default;
};

struct TypedEdge {
  int source = 0;
  int relation = 0;
  int target = 0;
  auto operator<=>(const TypedEdge&) const = default;
};

// The directed, typed edges that a graph's own edges stand for. Empty for a graph that has no types.
struct Relations {
  std::vector<std::string> names;
  std::vector<TypedEdge> edges;  // ascending and distinct; loops are allowed
  bool operator==(const Relations&) const = default;
};

// A simple undirected graph.
class Graph {
 public:
  Graph() = default;
  // Ignores direction, repeats and self loops. Both ends of every edge lie in [0, nodes).
  Graph(int nodes, std::span<const Edge> edges);
  // From what `adjacency` would return.
  explicit Graph(Csr adjacency) : adjacency_(std::move(adjacency)) {}

  int node_count() const { return adjacency_.rows; }
  int edge_count() const { return adjacency_.entries() / 2; }
  std::span<const int> neighbours(int node) const { return adjacency_.row(node); }
  int degree(int node) const { return static_cast<int>(neighbours(node).size()); }
  bool has(Edge edge) const { return std::ranges::binary_search(neighbours(edge.source), edge.target); }
  // A symmetric pattern with sorted rows.
  const Csr& adjacency() const { return adjacency_; }
  // Each edge once, with source < target, in ascending order.
  std::vector<Edge> edges() const;

  // Where `adjacency` lists that edge, which it has.
  int entry_of(Edge edge) const {
    const auto row = neighbours(edge.source);
    return adjacency_.offsets[edge.source] + static_cast<int>(std::ranges::lower_bound(row, edge.target) - row.begin());
  }
  // Of these nodes, which ascend.
  Graph induced(std::span<const int> nodes) const;

  // Removes the edge if it is there, and else adds it. It takes time in proportion to the graph's size.
  void flip(Edge edge);

  bool operator==(const Graph&) const = default;

 private:
  Csr adjacency_;
};

}  // namespace gda

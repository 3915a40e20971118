// The graph that Louvain and merging work on: each node stands for a group of the original graph's nodes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph.hpp"

namespace gda {

// Each node's group, in [0, count). Unlike Communities, the groups come in no particular order.
struct Grouping {
  int count = 0;
  std::vector<int> of_node;

  static Grouping singletons(int nodes);
  // Numbers the distinct labels, which are not negative, in order of appearance.
  static Grouping from_labels(std::vector<int> labels);
  // The result of grouping these groups by `coarser`.
  Grouping regrouped(const Grouping& coarser) const;
  // Each group's nodes, ascending.
  std::vector<std::vector<int>> members() const;
};

struct Link {
  int target = 0;
  int edges = 0;
};

// Sums links by target. Emptying it takes time for the targets seen, not for all that exist.
class LinkTally {
 public:
  explicit LinkTally(int targets) : edges_(targets) {}

  void add(int target, int edges) {
    if (edges_[target] == 0) seen_.push_back(target);
    edges_[target] += edges;
  }
  int edges_to(int target) const { return edges_[target]; }
  std::span<const int> targets() const { return seen_; }
  void clear() {
    for (const int target : seen_) edges_[target] = 0;
    seen_.clear();
  }

 private:
  std::vector<int> edges_;
  std::vector<int> seen_;
};

class WeightedGraph {
 public:
  explicit WeightedGraph(const Graph& graph);
  // One node for each group of `finer`.
  WeightedGraph(const WeightedGraph& finer, const Grouping& groups);

  int node_count() const { return static_cast<int>(volumes_.size()); }
  // Links to other nodes only: edges within a node show in its volume.
  std::span<const Link> links(int node) const {
    return std::span(links_).subspan(offsets_[node], offsets_[node + 1] - offsets_[node]);
  }
  // The sum of the degrees of the original nodes that `node` stands for.
  int volume(int node) const { return volumes_[node]; }
  int total_volume() const { return total_volume_; }

  // A fixed multiple of the modularity gained by joining two groups. Integers compare exactly, so moves cannot cycle.
  std::int64_t joining_gain(int edges_between, int volume, int other_volume) const {
    return std::int64_t{edges_between} * total_volume_ - std::int64_t{volume} * other_volume;
  }
  // With each node as one community.
  double modularity() const;

 private:
  std::vector<int> offsets_{0};
  std::vector<Link> links_;
  std::vector<int> volumes_;
  int total_volume_ = 0;
};

}  // namespace gda

#include "augment/communities/weighted_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gda {

Grouping Grouping::singletons(int nodes) {
  Grouping groups{nodes, std::vector<int>(nodes)};
  std::iota(groups.of_node.begin(), groups.of_node.end(), 0);
  return groups;
}

Grouping Grouping::from_labels(std::vector<int> labels) {
  constexpr int kUnseen = -1;
  std::vector<int> group_of_label(labels.empty() ? 0 : std::ranges::max(labels) + 1, kUnseen);
  int count = 0;
  for (int& label : labels) {
    if (group_of_label[label] == kUnseen) group_of_label[label] = count++;
    label = group_of_label[label];
  }
  return {count, std::move(labels)};
}

Grouping Grouping::regrouped(const Grouping& coarser) const {
  Grouping groups{coarser.count, of_node};
  for (int& group : groups.of_node) group = coarser.of_node[group];
  return groups;
}

std::vector<std::vector<int>> Grouping::members() const {
  std::vector<std::vector<int>> nodes(count);
  for (int node = 0; node < of_node.size(); ++node) nodes[of_node[node]].push_back(node);
  return nodes;
}

WeightedGraph::WeightedGraph(const Graph& graph)
    : offsets_(graph.adjacency().offsets), total_volume_(graph.adjacency().entries()) {
  links_.reserve(total_volume_);
  for (const int neighbour : graph.adjacency().indices) links_.push_back({neighbour, 1});
  for (int node = 0; node < graph.node_count(); ++node) volumes_.push_back(graph.degree(node));
}

WeightedGraph::WeightedGraph(const WeightedGraph& finer, const Grouping& groups)
    : volumes_(groups.count), total_volume_(finer.total_volume_) {
  const auto members = groups.members();
  LinkTally tally(groups.count);
  for (int group = 0; group < groups.count; ++group) {
    for (const int node : members[group]) {
      volumes_[group] += finer.volume(node);
      for (const Link& link : finer.links(node)) tally.add(groups.of_node[link.target], link.edges);
    }
    for (const int other : tally.targets()) {
      if (other != group) links_.push_back({other, tally.edges_to(other)});
    }
    offsets_.push_back(static_cast<int>(links_.size()));
    tally.clear();
  }
}

double WeightedGraph::modularity() const {
  if (total_volume_ == 0) return 0;
  const std::int64_t total = total_volume_;
  std::int64_t inside = total;
  for (const Link& link : links_) inside -= link.edges;
  std::int64_t expected = 0;
  for (const std::int64_t volume : volumes_) expected += volume * volume;
  return static_cast<double>(inside * total - expected) / static_cast<double>(total * total);
}

}  // namespace gda

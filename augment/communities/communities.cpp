// Finds a given number of communities. Louvain's groups are merged down to that number; those groups and then single
// nodes move to where they now fit best; isolated nodes fill up the smallest communities; and the largest are split if
// too few remain. METIS splits the whole graph instead. Without a number, both take it from the modularity of Louvain's
// groups as they merge.
#include "augment/communities/communities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <queue>
#include <ranges>
#include <utility>

#include "augment/communities/louvain.hpp"
#include "augment/communities/merge.hpp"
#include "augment/communities/split.hpp"
#include "core/error.hpp"

namespace gda {
namespace {

// The search's cost grows with the count.
constexpr int kMaxAutomaticCount = 16;
// The modularity that one more community must add. The last of 12 equal, well separated blocks adds 0.013, so they are
// all kept; and PubMed gets 8 to 10 with most seeds, which is where the AutoGDA paper sees its curve level off.
constexpr double kWorthwhileGain = 0.007;

void check_count(int count, int nodes) {
  if (nodes == 0) throw InputError("cannot find communities in a graph without nodes");
  const int most = std::min(nodes, kMaxCommunities);
  if (count < 1 || count > most) {
    throw InputError(fmt::format("cannot divide {} nodes into {} communities: ask for 1 to {}", nodes, count, most));
  }
}

// The count at which the modularity curve levels off: the best one when each community costs kWorthwhileGain.
int choose_count(const WeightedGraph& louvain_groups) {
  const WeightedGraph few(louvain_groups, merge_down(louvain_groups, kMaxAutomaticCount));
  const auto net_modularity = [&](int count) {
    return WeightedGraph(few, merge_down(few, count)).modularity() - kWorthwhileGain * count;
  };
  return std::ranges::max(std::views::iota(1, few.node_count() + 1), {}, net_modularity);
}

// Isolated nodes leave modularity the same wherever they are, so they can even out the sizes.
void spread_isolated_nodes(const Graph& graph, Grouping& groups) {
  std::vector<int> sizes(groups.count);
  for (int node = 0; node < graph.node_count(); ++node) sizes[groups.of_node[node]] += graph.degree(node) > 0;
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> smallest_first;
  for (int group = 0; group < groups.count; ++group) smallest_first.emplace(sizes[group], group);

  for (int node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) > 0) continue;
    const auto [size, group] = smallest_first.top();
    smallest_first.pop();
    smallest_first.emplace(size + 1, group);
    groups.of_node[node] = group;
  }
}

Communities numbered_by_size(const Grouping& groups) {
  auto members = groups.members();
  std::ranges::sort(members, {}, [](const auto& nodes) { return std::pair(-std::ssize(nodes), nodes.front()); });
  Communities communities{groups.count, groups.of_node};
  for (int community = 0; community < groups.count; ++community) {
    for (const int node : members[community]) communities.of_node[node] = community;
  }
  return communities;
}

Communities louvain_communities(const Graph& graph, std::optional<int> wanted, Random random) {
  const WeightedGraph nodes(graph);
  const Grouping found = louvain(nodes, random);
  const WeightedGraph found_graph(nodes, found);
  const int count = wanted ? *wanted : choose_count(found_graph);
  const Grouping merged = move_nodes(found_graph, merge_down(found_graph, count), random);
  Grouping groups = move_nodes(nodes, found.regrouped(merged), random);
  spread_isolated_nodes(graph, groups);
  return numbered_by_size(split_up(graph, std::move(groups), count, random));
}

Communities metis_communities(const Graph& graph, std::optional<int> wanted, Random random) {
  const int count = wanted ? *wanted : louvain_communities(graph, std::nullopt, random).count;
  return numbered_by_size(split_up(graph, {1, std::vector<int>(graph.node_count())}, count, random));
}

}  // namespace

double modularity(const Graph& graph, const Communities& communities) {
  ensure(communities.of_node.size() == graph.node_count(), "every node has a community");
  return WeightedGraph(WeightedGraph(graph), {communities.count, communities.of_node}).modularity();
}

Communities find_communities(const Graph& graph, Partitioner partitioner, std::optional<int> count,
                             std::uint64_t seed) {
  check_count(count.value_or(1), graph.node_count());
  if (count == 1) return {1, std::vector<int>(graph.node_count())};
  const Random random(seed, Stream::kCommunities);
  return partitioner == Partitioner::kLouvain ? louvain_communities(graph, count, random)
                                              : metis_communities(graph, count, random);
}

}  // namespace gda

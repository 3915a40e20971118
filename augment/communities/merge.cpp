// Merges many groups into few of comparable volume, losing little modularity. The lightest group joins the partner that
// costs least, until few enough are left and none is a crumb. Among groups that it has no edge to, the next lightest
// always costs least, so only that one and its neighbours are tried; this is also how separate components merge. A link
// is read only when its group's volume at least doubles, so the time is O((nodes + links) log volume).
#include "augment/communities/merge.hpp"

#include <set>
#include <utility>

namespace gda {
namespace {

// A group with less than this part of an even share of the volume is too small to be worth a policy of its own.
constexpr double kCrumbShare = 0.1;

int find_root(std::vector<int>& parents, int node) {
  while (parents[node] != node) node = parents[node] = parents[parents[node]];
  return node;
}

}  // namespace

Grouping merge_down(const WeightedGraph& graph, int count) {
  std::vector<int> parents = Grouping::singletons(graph.node_count()).of_node;
  std::vector<int> volumes(graph.node_count());
  std::vector<std::vector<Link>> links(graph.node_count());
  std::set<std::pair<int, int>> by_volume;
  for (int node = 0; node < graph.node_count(); ++node) {
    volumes[node] = graph.volume(node);
    links[node].assign(graph.links(node).begin(), graph.links(node).end());
    by_volume.emplace(volumes[node], node);
  }

  const double crumb_volume = kCrumbShare * graph.total_volume() / count;
  LinkTally tally(graph.node_count());
  while (by_volume.size() > 1 && (by_volume.size() > count || by_volume.begin()->first <= crumb_volume)) {
    const int lightest = by_volume.extract(by_volume.begin()).value().second;
    for (const Link& link : std::exchange(links[lightest], {})) {
      const int other = find_root(parents, link.target);
      if (other != lightest) tally.add(other, link.edges);
    }
    const auto gain = [&](int other) {
      return graph.joining_gain(tally.edges_to(other), volumes[lightest], volumes[other]);
    };
    int partner = by_volume.begin()->second;
    for (const int other : tally.targets()) {
      if (gain(other) > gain(partner)) partner = other;
    }

    parents[lightest] = partner;
    by_volume.erase({volumes[partner], partner});
    volumes[partner] += volumes[lightest];
    by_volume.emplace(volumes[partner], partner);
    for (const int other : tally.targets()) links[partner].push_back({other, tally.edges_to(other)});
    tally.clear();
  }

  for (int node = 0; node < graph.node_count(); ++node) parents[node] = find_root(parents, node);
  return Grouping::from_labels(std::move(parents));
}

}  // namespace gda

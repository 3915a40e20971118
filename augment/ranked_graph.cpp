#include "augment/ranked_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "augment/vgae.hpp"
#include "core/error.hpp"

namespace gda {
namespace {

// The edges between communities count as one more community. A community's nodes are in its original edges' group.
std::uint16_t original_group(int community) { return static_cast<std::uint16_t>(1 + 2 * community); }
std::uint16_t candidate_group(int community) { return static_cast<std::uint16_t>(2 + 2 * community); }
int group_count(const Communities& communities) { return original_group(communities.count) + 1; }

// The least magnitude m for which floor(edges * m / 100) reaches the edge at this place in a ranking.
int magnitude_reaching(std::size_t position, std::size_t edges) {
  return static_cast<int>(((position + 1) * kMagnitudes + edges - 1) / edges);
}

void rank_originals(std::vector<TaggedEdge>& edges, std::vector<std::vector<int>>& by_community,
                    const std::vector<float>& logits) {
  for (std::vector<int>& ids : by_community) {
    std::ranges::stable_sort(ids, {}, [&](int id) { return logits[id]; });
    for (std::size_t position = 0; position < ids.size(); ++position) {
      edges[ids[position]].tag.rank = static_cast<std::uint16_t>(magnitude_reaching(position, ids.size()) - 1);
    }
  }
}

void add_candidates(Device& device, const Graph& graph, const Communities& communities, const Matrix& embeddings,
                    std::vector<TaggedEdge>& edges) {
  std::vector<std::vector<int>> members(communities.count);
  std::vector<int> place_of(graph.node_count());
  for (int node = 0; node < graph.node_count(); ++node) {
    place_of[node] = static_cast<int>(members[communities.of_node[node]].size());
    members[communities.of_node[node]].push_back(node);
  }

  for (int community = 0; community < communities.count; ++community) {
    const std::vector<int>& nodes = members[community];
    Csr inside{.rows = static_cast<int>(nodes.size()), .columns = static_cast<int>(nodes.size())};
    for (const int node : nodes) {
      for (const int neighbour : graph.neighbours(node)) {
        if (communities.of_node[neighbour] == community) inside.indices.push_back(place_of[neighbour]);
      }
      inside.offsets.push_back(static_cast<int>(inside.indices.size()));
    }
    const std::size_t originals = inside.entries() / 2;
    const auto most = static_cast<int>(originals * (kMagnitudes - 1) / kMagnitudes);
    if (most == 0) continue;
    const std::vector<ScoredPair> pairs = device.top_pairs(select_rows(embeddings, nodes), inside, most);
    for (std::size_t position = 0; position < pairs.size(); ++position) {
      const auto rank = static_cast<std::uint16_t>(kMagnitudes - magnitude_reaching(position, originals));
      edges.push_back({{nodes[pairs[position].source], nodes[pairs[position].target]},
                       {static_cast<std::uint32_t>(edges.size()), candidate_group(community), rank}});
    }
  }
}

}  // namespace

GraphView ranked_view(Device& device, const Graph& graph, const Communities& communities, const Matrix* embeddings) {
  const int most_edges = (std::numeric_limits<int>::max() - graph.node_count()) / 4;
  if (graph.edge_count() > most_edges) {
    throw InputError(
        fmt::format("the graph has {} edges, and augmentation takes at most {}", graph.edge_count(), most_edges));
  }

  const std::vector<Edge> originals = graph.edges();
  std::vector<TaggedEdge> edges;
  std::vector<std::vector<int>> by_community(communities.count + 1);
  for (const Edge edge : originals) {
    const int own = communities.of_node[edge.source];
    const int community = own == communities.of_node[edge.target] ? own : communities.count;
    by_community[community].push_back(static_cast<int>(edges.size()));
    edges.push_back({edge, {static_cast<std::uint32_t>(edges.size()), original_group(community)}});
  }
  if (embeddings != nullptr) {
    rank_originals(edges, by_community, link_logits(device, *embeddings, originals));
    add_candidates(device, graph, communities, *embeddings, edges);
  }

  std::vector<std::uint16_t> node_groups(graph.node_count());
  std::ranges::transform(communities.of_node, node_groups.begin(), original_group);
  return tagged_view(edges, std::move(node_groups), group_count(communities));
}

GraphView scored_view(Device& device, const Graph& graph, const Features& features, const Policy& policy,
                      const EpochCounter& count) {
  const Matrix embeddings = embed_nodes(device, graph, features, policy.edge_seed, kVgaeEpochs, count);
  return ranked_view(device, graph, policy.communities, &embeddings);
}

Rules rules_for(const Policy& policy) {
  const auto chance = [](int magnitude) { return static_cast<float>(magnitude) / kMagnitudes; };
  const auto rank = [](int magnitude) { return static_cast<std::uint32_t>(magnitude); };
  Rules rules(group_count(policy.communities));
  for (int community = 0; community < policy.communities.count; ++community) {
    const Magnitudes& own = policy.magnitudes[community];
    rules[original_group(community)] = {rank(own.remove), chance(own.drop_edge), chance(own.attr_mask)};
    rules[candidate_group(community)] = {rank(kMagnitudes - own.add), chance(own.drop_edge)};
  }
  rules[original_group(policy.communities.count)] = {rank(policy.between.remove), chance(policy.between.drop_edge)};
  return rules;
}

void narrow_to(GraphView& view, std::span<const Operation> operations) {
  view.ranked = std::ranges::any_of(operations, &Operation::edits_edges);
  view.random = !std::ranges::all_of(operations, &Operation::edits_edges);
  view.masks = std::ranges::count(operations, &Magnitudes::attr_mask, &Operation::magnitude) > 0;
}

EdgeEdits edits_between(const Graph& graph, const GraphView& view) {
  std::vector<Edge> live;
  for (int node = 0; node < view.matrix.rows; ++node) {
    for (const int neighbour : view.matrix.row(node)) {
      if (node < neighbour) live.push_back({node, neighbour});
    }
  }
  std::ranges::sort(live);
  const std::vector<Edge> originals = graph.edges();
  EdgeEdits edits;
  std::ranges::set_difference(live, originals, std::back_inserter(edits.added));
  std::ranges::set_difference(originals, live, std::back_inserter(edits.removed));
  return edits;
}

}  // namespace gda

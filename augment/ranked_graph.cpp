#include "augment/ranked_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "augment/vgae.hpp"
#include "core/error.hpp"

namespace gda {
namespace {

std::uint16_t candidate_group(int community) { return static_cast<std::uint16_t>(2 + 2 * community); }
int group_count(const Communities& communities) { return original_group(communities.count) + 1; }

// The least magnitude m for which floor(edges * m / 100) reaches the edge at this place in a ranking.
int magnitude_reaching(std::size_t position, std::size_t edges) {
  return static_cast<int>(((position + 1) * kMagnitudes + edges - 1) / edges);
}

}  // namespace

std::vector<TaggedEdge> tagged_edges(const Graph& graph, const Communities& communities) {
  const int most_edges = (std::numeric_limits<int>::max() - graph.node_count()) / 4;
  if (graph.edge_count() > most_edges) {
    throw InputError(
        fmt::format("the graph has {} edges, and augmentation takes at most {}", graph.edge_count(), most_edges));
  }
  std::vector<TaggedEdge> edges;
  for (const Edge edge : graph.edges())
    edges.push_back(
        {edge, {static_cast<std::uint32_t>(edges.size()), original_group(community_of(edge, communities))}});
  return edges;
}

GraphView community_view(std::span<const TaggedEdge> edges, const Communities& communities) {
  std::vector<std::uint16_t> node_groups(communities.of_node.size());
  std::ranges::transform(communities.of_node, node_groups.begin(), original_group);
  return tagged_view(edges, std::move(node_groups), group_count(communities));
}

std::vector<int> removal_magnitudes(const Graph& graph, const Communities& communities,
                                    const std::vector<float>& scores) {
  std::vector<std::vector<int>> by_community(communities.count + 1);
  int next = 0;
  for (const Edge edge : graph.edges()) by_community[community_of(edge, communities)].push_back(next++);
  std::vector<int> magnitudes(scores.size(), kMagnitudes + 1);
  for (std::vector<int>& ids : by_community) {
    std::erase_if(ids, [&](int id) { return scores[id] == HUGE_VALF; });
    std::ranges::stable_sort(ids, {}, [&](int id) { return scores[id]; });
    for (std::size_t position = 0; position < ids.size(); ++position)
      magnitudes[ids[position]] = magnitude_reaching(position, ids.size());
  }
  return magnitudes;
}

std::vector<Proposal> likeliest_pairs(Device& device, const Graph& graph, const Communities& communities,
                                      const Matrix& embeddings) {
  std::vector<Proposal> proposals;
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
      proposals.push_back(
          {{nodes[pairs[position].source], nodes[pairs[position].target]}, magnitude_reaching(position, originals)});
    }
  }
  return proposals;
}

GraphView ranked_view(Device& device, const Graph& graph, const Communities& communities, const Matrix* embeddings) {
  std::vector<TaggedEdge> edges = tagged_edges(graph, communities);
  if (embeddings == nullptr) return community_view(edges, communities);
  const std::vector<int> removals =
      removal_magnitudes(graph, communities, link_logits(device, *embeddings, graph.edges()));
  for (TaggedEdge& edge : edges) edge.tag.rank = static_cast<std::uint16_t>(removals[edge.tag.edge] - 1);
  for (const auto& [ends, magnitude] : likeliest_pairs(device, graph, communities, *embeddings)) {
    edges.push_back({ends,
                     {static_cast<std::uint32_t>(edges.size()), candidate_group(communities.of_node[ends.source]),
                      static_cast<std::uint16_t>(kMagnitudes - magnitude)}});
  }
  return community_view(edges, communities);
}

GraphView ranked_view_for(std::span<const Operation> operations, Device& device, const Graph& graph,
                          const Features& features, const Policy& policy, const EpochCounter& count) {
  const bool edits = std::ranges::any_of(operations, &Operation::edits_edges);
  const Matrix embeddings =
      edits ? embed_nodes(device, graph, features, policy.edge_seed, kVgaeEpochs, count) : Matrix{};
  GraphView view = ranked_view(device, graph, policy.communities, edits ? &embeddings : nullptr);
  view.ranked = edits;
  view.random = !std::ranges::all_of(operations, &Operation::edits_edges);
  view.masks = std::ranges::count(operations, "attr_mask", &Operation::name) > 0;
  return view;
}

Rules chances_for(const Policy& policy) {
  Rules rules(group_count(policy.communities));
  for (int community = 0; community <= policy.communities.count; ++community) {
    for (const auto& [name, magnitude] : policy.of(community).used()) {
      if (const auto set_rule = find_operation(name)->set_rule)
        set_rule(rules[original_group(community)], static_cast<float>(magnitude) / kMagnitudes);
    }
  }
  return rules;
}

Rules rules_for(const Policy& policy) {
  Rules rules = chances_for(policy);
  for (int community = 0; community <= policy.communities.count; ++community) {
    const Magnitudes& own = policy.of(community);
    GroupRule& original = rules[original_group(community)];
    original.min_rank = own["remove"];
    if (community < policy.communities.count)
      rules[candidate_group(community)] = {static_cast<std::uint32_t>(kMagnitudes - own["add"]), original.edge_drop};
  }
  return rules;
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

// One graph for all of AutoGDA's policies: the original edges and GAugM's candidates (Zhao et al., 2021), each tagged
// with its community and with the magnitude at which it goes or comes. A policy is then only a table of thresholds.
#pragma once

#include "augment/operations/operation.hpp"
#include "core/graph_view.hpp"
#include "core/population.hpp"

namespace gda {

// The edges between communities count as one more community.
inline int community_of(Edge edge, const Communities& communities) {
  const int own = communities.of_node[edge.source];
  return own == communities.of_node[edge.target] ? own : communities.count;
}
// A community's nodes are in its original edges' group.
inline std::uint16_t original_group(int community) { return static_cast<std::uint16_t>(1 + 2 * community); }

// Graph::edges, numbered and in their communities' groups.
std::vector<TaggedEdge> tagged_edges(const Graph& graph, const Communities& communities);
GraphView community_view(std::span<const TaggedEdge> edges, const Communities& communities);

// For each of Graph::edges, the least magnitude at which it is among its community's lowest scores. None reaches
// an edge whose score is infinite.
std::vector<int> removal_magnitudes(const Graph& graph, const Communities& communities,
                                    const std::vector<float>& scores);
// The missing edges inside each community with the largest dot products. A magnitude is a share of its original edges.
std::vector<Proposal> likeliest_pairs(Device& device, const Graph& graph, const Communities& communities,
                                      const Matrix& embeddings);

// `embeddings` rank the edges. Without them there are no candidates, and only DropEdge and AttrMask have a meaning.
GraphView ranked_view(Device& device, const Graph& graph, const Communities& communities, const Matrix* embeddings);

// The cheapest ranked view of the policy's communities for some of the paper's operations; no rule may use the others.
// If they edit edges, it trains an autoencoder from the policy's seed.
GraphView ranked_view_for(std::span<const Operation> operations, Device& device, const Graph& graph,
                          const Features& features, const Policy& policy, const EpochCounter& count = {});

// For a view of the policy's communities that has only the edges to keep.
Rules chances_for(const Policy& policy);
// For their ranked view.
Rules rules_for(const Policy& policy);

struct EdgeEdits {
  std::vector<Edge> added;
  std::vector<Edge> removed;
};

// How the edges of a specialised view differ from the graph's, in ascending order.
EdgeEdits edits_between(const Graph& graph, const GraphView& view);

}  // namespace gda

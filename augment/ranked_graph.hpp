// One graph for all policies: the original edges and GAugM's candidates (Zhao et al., 2021), each tagged with its
// community and with the magnitude at which it goes or comes. A policy is then only a table of thresholds.
#pragma once

#include "augment/policy.hpp"
#include "core/graph_view.hpp"
#include "core/population.hpp"

namespace gda {

// `embeddings` rank the edges. Without them there are no candidates, and only DropEdge and AttrMask have a meaning.
GraphView ranked_view(Device& device, const Graph& graph, const Communities& communities, const Matrix* embeddings);

// The ranked view of the policy's communities, by an autoencoder that it trains from the policy's seed.
GraphView scored_view(Device& device, const Graph& graph, const Features& features, const Policy& policy,
                      const EpochCounter& count = {});

// For the ranked view of the policy's communities.
Rules rules_for(const Policy& policy);

// Spares the kernels the tests for the other operations, which no rule may then use.
void narrow_to(GraphView& view, std::span<const Operation> operations);

struct EdgeEdits {
  std::vector<Edge> added;
  std::vector<Edge> removed;
};

// How the edges of a specialised view differ from the graph's, in ascending order.
EdgeEdits edits_between(const Graph& graph, const GraphView& view);

}  // namespace gda

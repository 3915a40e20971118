// GAugM's edits (Zhao et al., 2021), by how likely an autoencoder finds an edge.
#include "augment/operations/operation.hpp"
#include "augment/ranked_graph.hpp"
#include "augment/vgae.hpp"

namespace gda {

Operation add_operation() {
  return {.name = "add",
          .tried = {0, 10, 25, 50, 75, 99},
          .openings = {{{"add", 50}}},
          .propose_edges = [](Evidence& evidence) {
            return likeliest_pairs(evidence.device, evidence.graph, evidence.communities, evidence.embeddings());
          }};
}

Operation remove_operation() {
  return {.name = "remove",
          .tried = {0, 3, 10, 25, 50, 75, 99},
          .openings = {{{"remove", 10}}},
          .applies_between = true,
          .score_edges = [](Evidence& evidence) {
            return link_logits(evidence.device, evidence.embeddings(), evidence.graph.edges());
          }};
}

}  // namespace gda

// Edits by the chance, as a teacher sees it, that two nodes have one class.
#include <numeric>

#include "augment/operations/operation.hpp"

namespace gda {
namespace {

float agreement(const Matrix& beliefs, Edge pair) {
  const auto own = beliefs.row(pair.source);
  return std::inner_product(own.begin(), own.end(), beliefs.row(pair.target).begin(), 0.0F);
}

std::vector<float> edge_agreements(Evidence& evidence) {
  std::vector<float> agreements;
  for (const Edge edge : evidence.graph.edges()) agreements.push_back(agreement(evidence.beliefs, edge));
  return agreements;
}

// Among all nodes, the few that the teacher is surest of would be everyone's choice. So a node chooses among those
// that it has some other tie to, its own neighbours too, whom another operation may have removed.
std::vector<Proposal> agreeing_pairs(Evidence& evidence) {
  Csr chosen{.rows = evidence.graph.node_count()};
  for (int node = 0; node < chosen.rows; ++node) {
    std::vector<Scored> candidates;
    for (const Csr* ties : {&evidence.graph.adjacency(), &evidence.alike(), &evidence.nearby()}) {
      for (const int other : ties->row(node)) candidates.push_back({other, agreement(evidence.beliefs, {node, other})});
    }
    append_best(chosen, candidates);
  }
  return proposals_from(chosen);
}

}  // namespace

Operation remove_disagreeing_operation() {
  return {.name = "remove_disagreeing",
          .most = kMagnitudes,
          .tried = {0, 5, 15, 30, 50, 70, 85, 95, 100},
          .openings = {{{"remove_disagreeing", 15}}},
          .by_default = false,
          .applies_between = true,
          .needs_features = false,
          .needs_teacher = true,
          .score_edges = edge_agreements};
}

Operation add_agreeing_operation() {
  return {.name = "add_agreeing",
          .most = kMostNeighbours,
          .tried = {0, 1, 2, 4, 8, 16},
          .openings = {{{"add_agreeing", 4}}},
          .needs_teacher = true,
          .propose_edges = agreeing_pairs};
}

}  // namespace gda

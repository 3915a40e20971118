// Edits by the cosine of two nodes' features.
#include "augment/operations/operation.hpp"
#include "core/random.hpp"

namespace gda {
namespace {

std::vector<float> edge_cosines(Evidence& evidence) {
  // Sparse rows often share nothing, and such ties must not fall to the order of the nodes.
  constexpr double kJitter = 1e-6;
  Random random(evidence.seed);
  std::vector<float> cosines = edge_dots(evidence.graph, evidence.unit_features());
  for (float& cosine : cosines) cosine += static_cast<float>(kJitter * random.uniform());
  return cosines;
}

std::vector<float> training_edge_cosines(Evidence& evidence) {
  std::vector<bool> trains(evidence.graph.node_count());
  for (const int node : evidence.training_nodes) trains[node] = true;
  std::vector<float> cosines = edge_cosines(evidence);
  auto cosine = cosines.begin();
  for (const auto [source, target] : evidence.graph.edges()) {
    if (!trains[source] && !trains[target]) *cosine = HUGE_VALF;
    ++cosine;
  }
  return cosines;
}

}  // namespace

Operation remove_unlike_operation() {
  return {.name = "remove_unlike",
          .most = kMagnitudes,
          .tried = {0, 5, 15, 30, 50, 70, 85, 95, 100},
          .openings = {{{"remove_unlike", 15}}, {{"remove_unlike", 70}}},
          .applies_between = true,
          .score_edges = edge_cosines};
}

// A wrong edge does most harm at a training node, where the model learns from it.
Operation isolate_training_operation() {
  return {.name = "isolate_training",
          .most = kMagnitudes,
          .tried = {0, 50, 85, 100},
          .openings = {{{"isolate_training", 100}}},
          .applies_between = true,
          .spares_some = true,
          .score_edges = training_edge_cosines};
}

Operation add_alike_operation() {
  return {.name = "add_alike",
          .most = kMostNeighbours,
          .tried = {0, 1, 2, 4, 8, 16},
          .openings = {{{"add_alike", 2}}},
          .by_default = false,
          .propose_edges = [](Evidence& evidence) { return proposals_from(evidence.alike()); }};
}

}  // namespace gda

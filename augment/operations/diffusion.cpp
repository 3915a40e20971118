// Graph diffusion (Gasteiger et al., 2019): joins each node to those that short walks from it visit most.
#include "augment/operations/operation.hpp"

namespace gda {

Operation add_nearby_operation() {
  return {.name = "add_nearby",
          .most = kMostNeighbours,
          .tried = {0, 1, 2, 4, 8, 16},
          .openings = {{{"add_nearby", 4}}},
          .needs_features = false,
          .propose_edges = [](Evidence& evidence) { return proposals_from(evidence.nearby()); }};
}

}  // namespace gda

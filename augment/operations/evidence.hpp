// What operations rank edges by. Each part is worked out when it is first asked for.
#pragma once

#include <optional>

#include "augment/communities/communities.hpp"
#include "augment/neighbours.hpp"

namespace gda {

struct Evidence {
  const Matrix& embeddings();  // the autoencoder's
  const Csr& unit_features();  // with rare columns weighted up
  const Csr& alike();
  const Csr& nearby();

  Device& device;
  const Graph& graph;
  const Features& features;  // as the user gave them
  const std::vector<int>& training_nodes;
  Communities communities;
  std::uint64_t seed = 0;
  // Each node's chance of each class, from a teacher: a model that is trained with the rest of the policy.
  Matrix beliefs;

  struct Known {
    std::optional<Matrix> embeddings;
    std::optional<Csr> unit_features;
    std::optional<Csr> alike;
    std::optional<Csr> nearby;
  } known;
};

}  // namespace gda

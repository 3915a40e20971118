#include "augment/operations/evidence.hpp"

#include "augment/vgae.hpp"
#include "core/feature_scaling.hpp"

namespace gda {

const Matrix& Evidence::embeddings() {
  if (!known.embeddings)
    known.embeddings = embed_nodes(device, graph, scaled(features, fit_scaling(features, graph)), seed);
  return *known.embeddings;
}

const Csr& Evidence::unit_features() {
  if (!known.unit_features) {
    const FeatureScaling scaling = fit_scaling(features, graph, {.power = 0.5F, .idf = 1});
    known.unit_features = sparse_copy(with_row_length(scaled(features, scaling), 1));
  }
  return *known.unit_features;
}

const Csr& Evidence::alike() {
  if (!known.alike) known.alike = most_alike(device, unit_features(), seed);
  return *known.alike;
}

const Csr& Evidence::nearby() {
  if (!known.nearby) known.nearby = most_visited(device, graph);
  return *known.nearby;
}

}  // namespace gda

// AdaEdge (Chen et al., 2020), as GAug implements it: train, join confident nodes of one predicted class and part those
// of different ones, and train again, for as long as validation improves.
#pragma once

#include "augment/baselines/baseline.hpp"

namespace gda {

struct Adaptation {
  int most_added = 0;
  int most_removed = 0;
  double least_confidence = 0;
};

// Pairs are taken in order of index, not of confidence, so new edges gather on the first nodes.
Graph adapted(const Graph& graph, std::span<const int> classes, std::span<const float> confidences,
              const Adaptation& adaptation);

}  // namespace gda

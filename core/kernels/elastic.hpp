// The steps of elastic message passing (Liu et al., 2021). With D the incidence matrix, whose row for an edge has its
// source's scale and minus its target's, a round takes the nodes' values F and the edges' duals V to
//
//   Y = teleport * H + (1 - teleport) * mean(F)
//   V = V + D (Y - D' V) / 2, and then each row is cut to a length of at most edge_limit
//   F = Y - D' V
//
// V is teleport times the paper's Z. All outputs are overwritten, and may be in the place of an input of their shape.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

inline Knobs elastic_knobs(double lambda1, double lambda2) {
  return {.teleport = static_cast<float>(1 / (1 + lambda2)), .edge_limit = static_cast<float>(lambda1 / (1 + lambda2))};
}

struct Teleport : PerChunk {
  Input start;  // if absent, zeros
  Input spread;
  Output output;
};

// A row for each edge: earlier + D nodes / 2.
struct EdgeStep : PerRow {
  int width = 0;
  const int* ends = nullptr;  // two for each edge
  const float* scales = nullptr;
  Input nodes;
  Input earlier;  // if absent, zeros
  Output output;
};

struct ClipEdges : EdgeStep {
  Output factors;  // by which each row was cut
};

// The same step on gradients, followed by the derivative of the cut.
struct ClipEdgesBackward : EdgeStep {
  Input clipped;
  Input factors;
};

}  // namespace gda

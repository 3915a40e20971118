#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// What one member does to one group of edges and nodes.
struct alignas(8) GroupRule {
  std::uint32_t min_rank = 0;  // edges ranked lower are not in the graph
  float edge_drop = 0;         // the chance that an edge sits out a step
  float node_mask = 0;         // the chance that a node's features are zero for a step
  float node_scale = 1;        // of those that are not
  float feature_mask = 0;      // the chance that one feature value is zero for a step
  float consistency = 0;       // a node's weight in that loss
};

}  // namespace gda

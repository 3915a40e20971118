#pragma once

#include "augment/communities/weighted_graph.hpp"

namespace gda {

// Merges the nodes of `graph` into `count` groups, or into fewer where more would be crumbs.
Grouping merge_down(const WeightedGraph& graph, int count);

}  // namespace gda

#pragma once

#include "augment/communities/weighted_graph.hpp"
#include "core/graph.hpp"
#include "core/random.hpp"

namespace gda {

// Splits the largest of `groups` until there are `count`, which lies between their number and the graph's nodes.
Grouping split_up(const Graph& graph, Grouping groups, int count, Random& random);

}  // namespace gda

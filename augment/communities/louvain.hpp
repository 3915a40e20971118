#pragma once

#include "augment/communities/weighted_graph.hpp"
#include "core/random.hpp"

namespace gda {

// Groups of high modularity, however many that makes.
Grouping louvain(const WeightedGraph& graph, Random& random);

// Moves single nodes between `groups` to raise modularity, with at most `sweeps` visits per node on average. Groups
// that empty are dropped. Most graphs settle well within the default, which only bounds the time.
Grouping move_nodes(const WeightedGraph& graph, Grouping groups, Random& random, int sweeps = 10);

}  // namespace gda

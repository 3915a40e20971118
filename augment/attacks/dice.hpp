// DICE (Waniek et al., 2018): by a fair coin, removes an edge within a class or adds one between two.
#pragma once

#include <cstdint>

#include "core/graph.hpp"

namespace gda {

// The flips in order, each with its lower end first, so those for a smaller `count` are a prefix. Nodes with a label
// below zero are left alone. Once one kind of flip has run out it takes the other, and if both have it gives fewer.
std::vector<Edge> dice_flips(const Graph& graph, std::span<const int> labels, int count, std::uint64_t seed);

}  // namespace gda

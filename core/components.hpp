#pragma once

#include "core/graph.hpp"

namespace gda {

// The connected ones, each as its ascending nodes: the largest first, and equal ones by their first node.
std::vector<std::vector<int>> components_of(const Graph& graph);

}  // namespace gda

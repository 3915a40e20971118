#pragma once

#include "core/graph.hpp"

namespace gda {

inline constexpr int kHeatTimes = 16;

// For each node, the diagonal of exp(-t L) at times log-spaced from 0.1 to 100, where L is the normalised Laplacian.
// They are right to about 1e-5. Time grows as the nodes times the edges, and memory as the graph.
Matrix heat_signatures(const Graph& graph);

}  // namespace gda

#pragma once

#include "core/graph.hpp"

namespace gda {

inline constexpr int kMostEigenvectors = 12;

// Of the normalised Laplacian's `count` smallest eigenvalues, a row for each. Fewer than `count` of the graph's
// components have an edge. A large graph's are good to about 1% of the largest of those eigenvalues.
Matrix lowest_eigenvectors(const Graph& graph, int count);

}  // namespace gda

#pragma once

#include "core/graph.hpp"
#include "core/random.hpp"

namespace gda {

// Spectral clustering, as scikit-learn does it: at most `count` lists of ascending nodes, none empty. The graph has
// more nodes than that. If as many of its components have edges, the largest are the motifs, and the rest share the
// last.
std::vector<std::vector<int>> find_motifs(const Graph& graph, int count, Random& random);

}  // namespace gda

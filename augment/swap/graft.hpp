// Puts a motif of one graph in the place of a motif of another.
#pragma once

#include <functional>

#include "core/collection.hpp"

namespace gda {

// Ascending nodes of a graph, but not all of them.
struct Motif {
  const SmallGraph& owner;
  std::span<const int> nodes;
};

// How alike each of some of the donor's nodes is to each of some of the host's.
using Likeness = std::function<Matrix(std::span<const int> donors, std::span<const int> hosts)>;

// The host's other nodes, in order, and then the new motif's. The donor's nodes that the motif's cut edges led to are
// matched with the host's remaining ones, and the edges follow them with their values.
SmallGraph graft(const Motif& removed, const Motif& added, const Likeness& likeness);

}  // namespace gda

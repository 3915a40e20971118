// Weisfeiler-Lehman relabelling. A label is a 64-bit hash of what it stands for, so no graphs share a dictionary.
#pragma once

#include <cstdint>

#include "core/collection.hpp"

namespace gda {

using Colours = std::vector<std::uint64_t>;  // one for each node

// How often each label occurs in five rounds and before them.
class SubtreeCounts {
 public:
  SubtreeCounts(const Graph& graph, Colours colours);
  // The normalised subtree kernel, from 0 to 1.
  double similarity(const SubtreeCounts& other) const;

 private:
  std::vector<std::pair<std::uint64_t, int>> counts_;  // by ascending label
  double length_ = 0;
};

// Equal for graphs that differ only in the order of their nodes, and for the few others that relabelling confuses.
// It reads the first `node_columns` of the nodes' values.
std::uint64_t fingerprint(const SmallGraph& graph, int node_columns = INT32_MAX);

}  // namespace gda

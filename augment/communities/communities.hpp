#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/graph.hpp"

namespace gda {

enum class Partitioner { kLouvain, kMetis };
inline constexpr std::array<std::string_view, 2> kPartitionerNames{"louvain", "metis"};

// Every community has a node. They are numbered by decreasing size, and by their lowest node where sizes tie.
struct Communities {
  int count = 0;
  std::vector<int> of_node;
  bool operator==(const Communities&) const = default;
};

inline constexpr int kMaxCommunities = 1024;

// The share of edges inside communities, less the share expected from the degrees alone. 0 without edges.
double modularity(const Graph& graph, const Communities& communities);

// Divides the nodes into exactly `count` communities, or into as many as it takes for modularity to level off, at
// most 16. A count outside 1 to min(nodes, kMaxCommunities) is an InputError.
Communities find_communities(const Graph& graph, Partitioner partitioner, std::optional<int> count, std::uint64_t seed);

}  // namespace gda

#include "core/twins.hpp"

#include <tsl/robin_map.h>

#include "core/hash.hpp"

namespace gda {

std::vector<int> first_twins(const Graph& graph, std::span<const std::uint64_t> colours) {
  std::vector<std::uint64_t> hashes(graph.node_count());
  for (int node = 0; node < graph.node_count(); ++node) hashes[node] = mixed(~static_cast<std::uint64_t>(node));
  tsl::robin_map<std::uint64_t, int> first_with(4 * hashes.size());
  std::vector<int> twins(hashes.size());
  for (int node = 0; node < graph.node_count(); ++node) {
    std::uint64_t around = colours.empty() ? 0 : colours[node];
    for (const int neighbour : graph.neighbours(node)) around += hashes[neighbour];
    const int apart = first_with.try_emplace(around, node).first->second;
    twins[node] = std::min(apart, first_with.try_emplace(around + hashes[node], node).first->second);
  }
  return twins;
}

}  // namespace gda

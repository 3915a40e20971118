#include "rl/policy_space.hpp"

#include <algorithm>

namespace gda {
namespace {

Csr pooling_matrix(const Graph& graph, const Communities& communities, bool between_communities) {
  std::vector<std::vector<int>> pools(communities.count + 1);
  for (int node = 0; node < graph.node_count(); ++node) {
    const int own = communities.of_node[node];
    pools[own].push_back(node);
    const auto is_outside = [&](int neighbour) { return communities.of_node[neighbour] != own; };
    if (between_communities && std::ranges::any_of(graph.neighbours(node), is_outside)) pools.back().push_back(node);
  }
  if (pools.back().empty()) pools.pop_back();

  Csr matrix{.rows = static_cast<int>(pools.size()), .columns = graph.node_count()};
  for (const std::vector<int>& pool : pools) {
    matrix.indices.insert(matrix.indices.end(), pool.begin(), pool.end());
    matrix.values.resize(matrix.indices.size(), 1 / static_cast<float>(pool.size()));
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  return matrix;
}

}  // namespace

PolicySpace::PolicySpace(const Graph& graph, Policy start, std::vector<Operation> operations, bool between_communities)
    : start_(std::move(start)),
      operations_(std::move(operations)),
      pooling_(pooling_matrix(graph, start_.communities,
                              between_communities && std::ranges::any_of(operations_, &Operation::applies_between))) {}

std::vector<int*> PolicySpace::magnitudes(Policy& policy, int step) const {
  std::vector<int*> places;
  for (const Operation& operation : operations_) {
    if (step < policy.communities.count)
      places.push_back(&policy.magnitudes[step][operation.name]);
    else
      places.push_back(operation.applies_between ? &policy.between[operation.name] : nullptr);
  }
  return places;
}

std::vector<int*> PolicySpace::magnitudes(Policy& policy) const {
  std::vector<int*> places;
  for (int step = 0; step < steps(); ++step)
    std::ranges::remove_copy(magnitudes(policy, step), std::back_inserter(places), nullptr);
  return places;
}

}  // namespace gda

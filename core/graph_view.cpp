#include "core/graph_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gda {
namespace {

void normalise(Csr& matrix) {
  std::vector<float> scales(matrix.rows);
  for (int node = 0; node < matrix.rows; ++node)
    scales[node] = 1 / std::sqrt(static_cast<float>(matrix.row(node).size()));
  matrix.values.reserve(matrix.entries());
  for (int node = 0; node < matrix.rows; ++node) {
    for (const int neighbour : matrix.row(node)) matrix.values.push_back(scales[node] * scales[neighbour]);
  }
}

}  // namespace

GraphView plain_view(const Graph& graph) {
  Csr matrix{.rows = graph.node_count(), .columns = graph.node_count()};
  matrix.indices.reserve(graph.adjacency().indices.size() + matrix.rows);
  for (int node = 0; node < matrix.rows; ++node) {
    matrix.indices.push_back(node);
    std::ranges::copy(graph.neighbours(node), std::back_inserter(matrix.indices));
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  normalise(matrix);
  return {std::move(matrix)};
}

GraphView tagged_view(std::span<const TaggedEdge> edges, std::vector<std::uint16_t> node_groups, int groups) {
  const int nodes = static_cast<int>(node_groups.size());
  Csr matrix{nodes, nodes, std::vector<int>(nodes + 1, 1)};
  matrix.offsets[0] = 0;
  for (const auto& [ends, tag] : edges) {
    ++matrix.offsets[ends.source + 1];
    ++matrix.offsets[ends.target + 1];
  }
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());

  matrix.indices.resize(matrix.entries());
  std::vector<EdgeTag> tags(matrix.entries());
  std::vector<int> next = matrix.offsets;
  const auto add = [&](int row, int column, EdgeTag tag) {
    matrix.indices[next[row]] = column;
    tags[next[row]++] = tag;
  };
  for (int node = 0; node < nodes; ++node) add(node, node, {.group = kAlwaysLive});
  for (const auto& [ends, tag] : edges) {
    add(ends.source, ends.target, tag);
    add(ends.target, ends.source, tag);
  }
  normalise(matrix);
  return {std::move(matrix), std::move(tags), std::move(node_groups), groups, true, true};
}

GraphView specialised(const GraphView& view, const Rules& rules) {
  GraphView result{.matrix = {.rows = view.matrix.rows, .columns = view.matrix.columns},
                   .node_groups = view.node_groups,
                   .groups = view.groups};
  result.random =
      std::ranges::any_of(rules, [](const GroupRule& rule) { return rule.edge_drop > 0 || rule.node_mask > 0; });
  for (int node = 0; node < view.matrix.rows; ++node) {
    for (int entry = view.matrix.offsets[node]; entry < view.matrix.offsets[node + 1]; ++entry) {
      const EdgeTag tag = view.tags[entry];
      if (tag.rank < rules[tag.group].min_rank) continue;
      result.matrix.indices.push_back(view.matrix.indices[entry]);
      result.tags.push_back(tag);
    }
    result.matrix.offsets.push_back(static_cast<int>(result.tags.size()));
  }
  normalise(result.matrix);
  return result;
}

}  // namespace gda

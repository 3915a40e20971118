#include "core/graph_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gda {

void normalise(GraphView& view) {
  Csr& matrix = view.matrix;
  std::vector<float> scales(matrix.rows);
  for (int node = 0; node < matrix.rows; ++node) {
    const auto degree = static_cast<float>(std::max<std::size_t>(matrix.row(node).size(), 1));
    scales[node] = 1 / (view.mean ? degree : std::sqrt(degree));
  }
  matrix.values.clear();
  matrix.values.reserve(matrix.entries());
  for (int node = 0; node < matrix.rows; ++node) {
    for (const int neighbour : matrix.row(node))
      matrix.values.push_back(scales[node] * (view.mean ? 1 : scales[neighbour]));
  }
}

GraphView plain_view(const Graph& graph) {
  Csr matrix{.rows = graph.node_count(), .columns = graph.node_count()};
  matrix.indices.reserve(graph.adjacency().indices.size() + matrix.rows);
  for (int node = 0; node < matrix.rows; ++node) {
    matrix.indices.push_back(node);
    std::ranges::copy(graph.neighbours(node), std::back_inserter(matrix.indices));
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  GraphView view{std::move(matrix)};
  normalise(view);
  return view;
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
  GraphView view{std::move(matrix), std::move(tags), std::move(node_groups), groups, true, true, true};
  normalise(view);
  return view;
}

GraphView specialised(const GraphView& view, const Rules& rules) {
  GraphView result{.matrix = {.rows = view.matrix.rows, .columns = view.matrix.columns},
                   .node_groups = view.node_groups,
                   .groups = view.groups};
  result.masks = std::ranges::any_of(rules, [](const GroupRule& rule) { return rule.node_mask > 0; });
  result.masks_features = std::ranges::any_of(rules, &GroupRule::feature_mask);
  const bool drops_edges = std::ranges::any_of(rules, &GroupRule::edge_drop);
  result.random = result.masks || drops_edges;
  for (int node = 0; node < view.matrix.rows; ++node) {
    for (int entry = view.matrix.offsets[node]; entry < view.matrix.offsets[node + 1]; ++entry) {
      const EdgeTag tag = view.tags[entry];
      if (tag.rank < rules[tag.group].min_rank) continue;
      result.matrix.indices.push_back(view.matrix.indices[entry]);
      if (drops_edges) result.tags.push_back(tag);
    }
    result.matrix.offsets.push_back(static_cast<int>(result.matrix.indices.size()));
  }
  normalise(result);
  return result;
}

GraphView mean_view(const GraphView& view, int loops) {
  GraphView result{{.rows = view.matrix.rows, .columns = view.matrix.columns},
                   {},
                   view.node_groups,
                   view.groups,
                   view.ranked,
                   view.random,
                   view.masks,
                   true,
                   loops};
  for (int node = 0; node < view.matrix.rows; ++node) {
    const int first = view.matrix.offsets[node];
    for (int entry = first + view.loops - loops; entry < view.matrix.offsets[node + 1]; ++entry) {
      result.matrix.indices.push_back(view.matrix.indices[std::max(entry, first)]);
      if (!view.tags.empty()) result.tags.push_back(view.tags[std::max(entry, first)]);
    }
    result.matrix.offsets.push_back(static_cast<int>(result.matrix.indices.size()));
  }
  normalise(result);
  return result;
}

GraphView loops_view(const GraphView& view) {
  const int nodes = view.matrix.rows;
  return {
      identity(nodes), std::vector<EdgeTag>(nodes), view.node_groups, view.groups, false, view.masks, view.masks, true};
}

}  // namespace gda

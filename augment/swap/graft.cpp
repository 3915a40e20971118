#include "augment/swap/graft.hpp"

#include "augment/swap/auction.hpp"

namespace gda {
namespace {

// An entry of the new adjacency, and the donor's that it stands for.
struct Stitch {
  Edge joins;
  Edge cut;
};

std::vector<int> others(int count, std::span<const int> nodes) {
  std::vector<int> rest;
  std::ranges::set_difference(all_below(count), nodes, std::back_inserter(rest));
  return rest;
}

// For each node of a graph, its number in the new one, or -1.
std::vector<int> places_of(const Motif& part, int first) {
  std::vector<int> places(part.owner.graph.node_count(), -1);
  for (const int node : part.nodes) places[node] = first++;
  return places;
}

// In the order of the new adjacency.
std::vector<Stitch> stitches_of(const Motif& kept, const Motif& added, const Likeness& likeness) {
  const Graph& donor = added.owner.graph;
  const std::vector<int> places = places_of(added, static_cast<int>(kept.nodes.size()));
  std::vector<int> ends = others(donor.node_count(), added.nodes);
  std::erase_if(ends, [&](int node) {
    return std::ranges::none_of(donor.neighbours(node), [&](int other) { return places[other] >= 0; });
  });
  const std::vector<int> anchors = best_assignment(likeness(ends, kept.nodes));

  std::vector<Stitch> stitches;
  for (std::size_t index = 0; index < ends.size(); ++index) {
    for (const int node : donor.neighbours(ends[index])) {
      if (places[node] < 0) continue;
      stitches.push_back({{anchors[index], places[node]}, {ends[index], node}});
      stitches.push_back({{places[node], anchors[index]}, {node, ends[index]}});
    }
  }
  std::ranges::stable_sort(stitches, {}, &Stitch::joins);
  stitches.erase(std::ranges::unique(stitches, {}, &Stitch::joins).begin(), stitches.end());
  return stitches;
}

void add_row(Matrix& matrix, std::span<const float> values) {
  ++matrix.rows;
  matrix.values.insert(matrix.values.end(), values.begin(), values.end());
}

}  // namespace

SmallGraph graft(const Motif& removed, const Motif& added, const Likeness& likeness) {
  const SmallGraph& host = removed.owner;
  const std::vector<int> remaining = others(host.graph.node_count(), removed.nodes);
  const Motif kept{host, remaining};
  const std::vector<Stitch> stitches = stitches_of(kept, added, likeness);

  Csr adjacency;
  SmallGraph child{{}, {0, host.node_values.columns}, {0, host.edge_values.columns}};
  const bool has_edge_values = child.edge_values.columns > 0;
  auto stitch = stitches.begin();
  const auto add_stitches = [&] {
    for (; stitch != stitches.end() && stitch->joins.source == adjacency.rows; ++stitch) {
      adjacency.indices.push_back(stitch->joins.target);
      if (has_edge_values)
        add_row(child.edge_values, added.owner.edge_values.row(added.owner.graph.entry_of(stitch->cut)));
    }
  };
  for (const Motif* part : {&kept, &added}) {
    const Csr& own = part->owner.graph.adjacency();
    const std::vector<int> places = places_of(*part, adjacency.rows);
    for (const int node : part->nodes) {
      // A row ascends, and the kept nodes come first.
      if (part == &added) add_stitches();
      for (int entry = own.offsets[node]; entry < own.offsets[node + 1]; ++entry) {
        if (places[own.indices[entry]] < 0) continue;
        adjacency.indices.push_back(places[own.indices[entry]]);
        if (has_edge_values) add_row(child.edge_values, part->owner.edge_values.row(entry));
      }
      add_stitches();
      add_row(child.node_values, part->owner.node_values.row(node));
      adjacency.offsets.push_back(static_cast<int>(adjacency.indices.size()));
      adjacency.columns = ++adjacency.rows;
    }
  }
  adjacency.indices.shrink_to_fit();
  child.edge_values.rows = adjacency.entries();
  child.graph = Graph(std::move(adjacency));
  return child;
}

}  // namespace gda

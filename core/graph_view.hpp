// A graph as the kernels see it. One view serves many policies: its edges are tagged with a group and a rank, and
// each member has a small table of rules, one per group, that says which of them are live.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph.hpp"
#include "core/kernels/spmm.hpp"

namespace gda {

// Self loops are in this group, whose rule stays at its default.
inline constexpr std::uint16_t kAlwaysLive = 0;

using Rules = std::vector<GroupRule>;

struct GraphView {
  Csr matrix;                 // its values are the weights with all edges live
  std::vector<EdgeTag> tags;  // per entry
  std::vector<std::uint16_t> node_groups;
  int groups = 1;
  bool ranked = false;  // whether rules may remove edges by rank
  bool random = false;  // whether rules may drop edges or mask nodes in training
  bool masks = false;   // whether they may mask nodes
  bool mean = false;    // weights are 1 / the row's degree, not 1 / sqrt(degree * degree)
  int loops = 1;        // each row begins with this many entries for its own node
  bool masks_features = false;
};

struct TaggedEdge {
  Edge ends;
  EdgeTag tag;
};

// Sets the values of its matrix.
void normalise(GraphView& view);

GraphView plain_view(const Graph& graph);

// A ranked, random view. The edges are distinct, and none is a loop.
GraphView tagged_view(std::span<const TaggedEdge> edges, std::vector<std::uint16_t> node_groups, int groups);

// The cheapest view that gives the same graph as `view` does under these rules alone.
GraphView specialised(const GraphView& view, const Rules& rules);

// Each node averages its neighbours and that many copies of itself.
GraphView mean_view(const GraphView& view, int loops);
// Each node has only itself, which rules may still mask.
GraphView loops_view(const GraphView& view);

}  // namespace gda

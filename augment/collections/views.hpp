// GraphCL's four operations (You et al., 2020), which draw a view of a small graph.
#pragma once

#include "core/batches/graph_trainer.hpp"

namespace gda {

// Each changes that percentage of the nodes or edges, rounded down. It is below 100.
View drop_nodes(const Graph& graph, int percent, Random& random);
// Those that it leaves out are the last that a random growth from one node would reach.
View take_subgraph(const Graph& graph, int percent, Random& random);
// Replaces them with random pairs, less the loops and repeats among those.
View perturb_edges(const Graph& graph, int percent, Random& random);
View mask_attributes(const Graph& graph, int percent, Random& random);

struct ViewOperation {
  std::string_view name;
  View (*draw)(const Graph&, int percent, Random&);
  int graphcl_percent;
};
// GraphCL's random2, random3 and random4 have that many of the first.
inline constexpr std::array<ViewOperation, 4> kViewOperations{{{"drop_node", drop_nodes, 20},
                                                               {"subgraph", take_subgraph, 80},
                                                               {"perturb_edges", perturb_edges, 20},
                                                               {"attr_mask", mask_attributes, 20}}};

}  // namespace gda

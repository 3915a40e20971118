// From edges as a file lists them to a simple undirected graph, with a note of all that this loses.
#pragma once

#include <span>
#include <string_view>

#include "core/graph.hpp"
#include "datasets/input.hpp"

namespace gda {

struct EdgeLosses {
  void add_to(Notes& notes) const;
  std::int64_t loops = 0;
  std::int64_t repeats = 0;
  std::int64_t one_way = 0;
};

// For edges whose ends are known to be nodes.
Graph simple_graph(int nodes, std::span<const Edge> edges, EdgeLosses& losses);
Graph simple_graph(std::string_view origin, int nodes, std::span<const Edge> edges, Notes& notes);
Graph simple_graph(std::string_view origin, int nodes, const Csr& adjacency, Notes& notes);

}  // namespace gda

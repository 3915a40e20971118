// From edges as a file lists them to a simple undirected graph, with a note of all that this loses.
#pragma once

#include <span>
#include <string_view>

#include "core/graph.hpp"
#include "datasets/input.hpp"

namespace gda {

Graph simple_graph(std::string_view origin, int nodes, std::span<const Edge> edges, Notes& notes);
Graph simple_graph(std::string_view origin, int nodes, const Csr& adjacency, Notes& notes);

}  // namespace gda

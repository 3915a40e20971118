#pragma once

#include <cstdint>

#include "core/graph.hpp"

namespace gda {

// For each node, the first that has its colour and its neighbours, each other aside, as far as 64-bit hashes tell. Most
// nodes of a social graph have a twin. Without colours, all have one.
std::vector<int> first_twins(const Graph& graph, std::span<const std::uint64_t> colours = {});

}  // namespace gda

#pragma once

#include <functional>

#include "core/device.hpp"
#include "rl/grid_searcher.hpp"

namespace gda {

// Scores a generation. It gives fewer scores than there are points once it has had enough.
using Objective = std::function<std::vector<double>(const std::vector<GridPoint>&)>;

// Searches a cube with any searcher, PPO too, and returns its favourite point if it has one.
std::optional<GridPoint> optimise(SearcherKind kind, Device& device, int dimensions, int size, std::uint64_t seed,
                                  const Objective& objective);

}  // namespace gda

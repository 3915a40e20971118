// Cuts a pass over some graphs into mini-batches.
#pragma once

#include "core/batches/packed_graphs.hpp"

namespace gda {

// Batch b is the graphs at the positions from cuts[b] up to cuts[b + 1].
using Cuts = std::vector<int>;

// As few as can be, and equal to within a graph: a short last batch would give a noisy step.
Cuts even_cuts(int graphs, int batch_size);
// Each as full as the room allows, which is enough for any one graph.
Cuts full_cuts(const PackedGraphs& packed, std::span<const int> graphs, const Batch& room);

// The largest sum of the graphs' sizes.
int most_in_a_batch(std::span<const int> sizes, std::span<const int> graphs, const Cuts& cuts);

// `batches` runs of `most_graphs`, of which those past the cuts are empty. Labels and weights are left at zero.
std::vector<BatchSlot> slots_of(const PackedGraphs& packed, std::span<const int> graphs, const Cuts& cuts,
                                const Batch& room, int batches);

}  // namespace gda

#include "core/batches/batch_plan.hpp"

namespace gda {

Cuts even_cuts(int graphs, int batch_size) {
  const int batches = ceil_div(graphs, batch_size);
  Cuts cuts{0};
  for (int batch = 1; batch <= batches; ++batch) cuts.push_back(static_cast<int>(place(batch, graphs) / batches));
  return cuts;
}

Cuts full_cuts(const PackedGraphs& packed, std::span<const int> graphs, const Batch& room) {
  Cuts cuts{0};
  int nodes = 0;
  for (int position = 0; position < std::ssize(graphs); ++position) {
    const int more = packed.nodes_of(graphs[position]);
    if (position - cuts.back() == room.most_graphs || more > room.most_nodes - nodes) {
      cuts.push_back(position);
      nodes = 0;
    }
    nodes += more;
  }
  if (!graphs.empty()) cuts.push_back(static_cast<int>(graphs.size()));
  return cuts;
}

int most_nodes_in(const PackedGraphs& packed, std::span<const int> graphs, const Cuts& cuts) {
  int most = 0;
  for (std::size_t batch = 0; batch + 1 < cuts.size(); ++batch) {
    int nodes = 0;
    for (int position = cuts[batch]; position < cuts[batch + 1]; ++position) nodes += packed.nodes_of(graphs[position]);
    most = std::max(most, nodes);
  }
  return most;
}

std::vector<BatchSlot> slots_of(const PackedGraphs& packed, std::span<const int> graphs, const Cuts& cuts,
                                const Batch& room, int batches) {
  std::vector<BatchSlot> slots(place(batches, room.most_graphs));
  for (int batch = 0; batch + 1 < std::ssize(cuts); ++batch) {
    const int count = cuts[batch + 1] - cuts[batch];
    ensure(batch < batches && count <= room.most_graphs, "a batch has its slots");
    int row = 0;
    for (int index = 0; index < count; ++index) {
      const int position = cuts[batch] + index;
      const int nodes = packed.nodes_of(graphs[position]);
      slots[place(batch, room.most_graphs, index)] = {.first_node = packed.starts[graphs[position]],
                                                      .first_row = row,
                                                      .nodes = nodes,
                                                      .position = position,
                                                      .batch_graphs = count};
      row += nodes;
    }
    ensure(row <= room.most_nodes, "a batch has its rows");
  }
  return slots;
}

}  // namespace gda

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
  int rows = 0;
  for (int position = 0; position < std::ssize(graphs); ++position) {
    const int more = packed.rows_of(graphs[position]);
    if (position - cuts.back() == room.most_graphs || more > room.most_rows - rows) {
      cuts.push_back(position);
      rows = 0;
    }
    rows += more;
  }
  if (!graphs.empty()) cuts.push_back(static_cast<int>(graphs.size()));
  return cuts;
}

int most_in_a_batch(std::span<const int> sizes, std::span<const int> graphs, const Cuts& cuts) {
  int most = 0;
  for (std::size_t batch = 0; batch + 1 < cuts.size(); ++batch) {
    int sum = 0;
    for (int position = cuts[batch]; position < cuts[batch + 1]; ++position) sum += sizes[graphs[position]];
    most = std::max(most, sum);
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
    int nodes = 0;
    for (int index = 0; index < count; ++index) {
      const int position = cuts[batch] + index;
      const int rows = packed.rows_of(graphs[position]);
      nodes += packed.nodes[graphs[position]];
      slots[place(batch, room.most_graphs, index)] = {.first_stored = packed.starts[graphs[position]],
                                                      .first_row = row,
                                                      .rows = rows,
                                                      .nodes_so_far = nodes,
                                                      .position = position,
                                                      .batch_graphs = count};
      row += rows;
    }
    ensure(row <= room.most_rows, "a batch has its rows");
  }
  return slots;
}

}  // namespace gda

GDA_LANES const BatchSlot& slot_of_graph(const Batch& batch, const Member& member, int graph) {
  return batch.slots.of(member)[member.state.first_slot + graph];
}

GDA_LANES const BatchSlot& slot_of_row(const Batch& batch, const Member& member, int row) {
  return slot_of_graph(batch, member, batch.slot_of_row.of(member)[row]);
}

GDA_LANES int stored_row(const BatchSlot& slot, int row) { return slot.first_stored + (row - slot.first_row); }

GDA_LANES void apply(const NextBatch& kernel, const Member& member, int /*row*/) {
  if (!leads_chunk()) return;
  MemberState& state = member.stored_state();
  const BatchSlot* slots = kernel.batch.slots.of(member) + state.next_slot;
  const int graphs = slots->batch_graphs;
  state.first_slot = state.next_slot;
  state.next_slot += kernel.batch.most_graphs;
  state.batch_graphs = graphs;
  const BatchSlot last = graphs == 0 ? BatchSlot{} : slots[graphs - 1];
  state.batch_rows = last.first_row + last.rows;
  state.batch_nodes = last.nodes_so_far;
}

GDA_LANES void apply(const PlaceRows& kernel, const Member& member, int graph) {
  if (!leads_chunk()) return;
  const BatchSlot slot = slot_of_graph(kernel.batch, member, graph);
  int* slots = kernel.batch.slot_of_row.of(member) + slot.first_row;
  float* counts = kernel.batch.count_of_row.of(member) + slot.first_row;
  const float* stored_counts = kernel.batch.store.counts.of(member) + slot.first_stored;
  for (int row = 0; row < slot.rows; ++row) {
    slots[row] = graph;
    counts[row] = stored_counts[row];
  }
}

GDA_LANES void apply(const GatherInputs& kernel, const Member& member, int row, int column) {
  const NodeInputs& inputs = kernel.inputs;
  const int source = kernel.batch.store.sources.of(member)[stored_row(slot_of_row(kernel.batch, member, row), row)];
  Floats values = 0.0F;
  if (source >= 0) {
    if (column < inputs.attribute_width)
      values = load(inputs.attributes + place(source, inputs.attribute_width, column));
    for (int index = 0; index < inputs.hot_count; ++index)
      values = with_lane(values, inputs.hot[place(source, inputs.hot_count, index)] - column, 1);
  }
  store(values, kernel.output.of(member) + place(row, kernel.width, column));
}

// Two neighbours at a time, or it would wait on its own additions.
template <int kChunks>
GDA_LANES void sum_neighbours(const SumNeighbours& kernel, const Member& member, int row, int column) {
  const GraphStore& graphs = kernel.batch.store;
  const BatchSlot& slot = slot_of_row(kernel.batch, member, row);
  const int own = row - slot.first_row;
  const float* input = kernel.input.of(member) + place(slot.first_row, kernel.width, column);
  const float* scales = kernel.inner_scales.of(member) + slot.first_stored;
  const float own_weight = scales[own] / graphs.own_divisors.of(member)[slot.first_stored + own];
  const float outer_scale = kernel.outer_scales.of(member)[slot.first_stored + own];
  const int* offsets = graphs.offsets.of(member) + slot.first_stored;
  const int* neighbours = graphs.neighbours.of(member);

  constexpr int kRowsAhead = 256;  // beyond most neighbours
  Floats sums[2][kChunks];
  GDA_UNROLL
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    const float* own_chunk = input + place(own, kernel.width, chunk * kChunk);
    prefetch(own_chunk + place(kRowsAhead, kernel.width));
    sums[0][chunk] = load(own_chunk) * own_weight;
    sums[1][chunk] = 0.0F;
  }
  const int end = offsets[own + 1];
  for (int entry = offsets[own]; entry < end; entry += 2) {
    const bool has_second = entry + 1 < end;
    const int pair[2]{neighbours[entry], neighbours[entry + static_cast<int>(has_second)]};
    const float weights[2]{scales[pair[0]], scales[pair[1]] * static_cast<float>(has_second)};
    GDA_UNROLL
    for (int at = 0; at < 2 * kChunks; ++at) {
      Floats& sum = sums[at / kChunks][at % kChunks];
      sum = mul_add(weights[at / kChunks], load(input + place(pair[at / kChunks], kernel.width, at % kChunks * kChunk)),
                    sum);
    }
  }
  GDA_UNROLL
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    const int at = column + chunk * kChunk;
    store(finished(kernel.epilogue, member, (sums[0][chunk] + sums[1][chunk]) * outer_scale, row, kernel.width, at),
          kernel.output.of(member) + place(row, kernel.width, at));
  }
}

GDA_LANES void apply(const SumNeighbours& kernel, const Member& member, int row) {
  int column = 0;
  for (; column + 4 * kChunk <= kernel.width; column += 4 * kChunk) sum_neighbours<4>(kernel, member, row, column);
  for (; column + 2 * kChunk <= kernel.width; column += 2 * kChunk) sum_neighbours<2>(kernel, member, row, column);
  if (column < kernel.width) sum_neighbours<1>(kernel, member, row, column);
}

GDA_LANES void apply(const Pool& kernel, const Member& member, int graph, int column) {
  const BatchSlot slot = slot_of_graph(kernel.batch, member, graph);
  const float* input = kernel.input.of(member) + place(slot.first_row, kernel.width, column);
  const float* weights = kernel.batch.store.pool_weights.of(member) + slot.first_stored;
  Floats sum = 0.0F;
  for (int row = 0; row < slot.rows; ++row) sum = sum + load(input + place(row, kernel.width)) * weights[row];
  store(sum, kernel.output.of(member) + place(graph, kernel.width, column));
}

GDA_LANES void apply(const PoolBackward& kernel, const Member& member, int row, int column) {
  const int graph = kernel.batch.slot_of_row.of(member)[row];
  const float weight =
      kernel.batch.store.pool_weights.of(member)[stored_row(slot_of_graph(kernel.batch, member, graph), row)];
  store(load(kernel.output_gradient.of(member) + place(graph, kernel.width, column)) * weight,
        kernel.input_gradient.of(member) + place(row, kernel.width, column));
}

GDA_LANES void apply(const BatchCrossEntropy& kernel, const Member& member, int graph) {
  const BatchSlot slot = slot_of_graph(kernel.batch, member, graph);
  const auto at = place(graph, padded(kernel.classes));
  const float loss = cross_entropy_of(kernel.logits.of(member) + at, kernel.classes, slot.label, slot.weight,
                                      kernel.gradient.of(member) + at);
  if (leads_chunk()) kernel.losses.of(member)[graph] = loss;
}

GDA_LANES void apply(const StoreRows& kernel, const Member& member, int graph, int column) {
  store(load(kernel.input.of(member) + place(graph, kernel.width, column)),
        kernel.output.of(member) + place(slot_of_graph(kernel.batch, member, graph).position, kernel.width, column));
}

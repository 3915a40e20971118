// Branch-free, since a dropped edge is a coin toss that no predictor can learn.
GDA_LANES bool is_live(const Liveness& liveness, const Member& member, int entry) {
  if (liveness.tags == nullptr) return true;
  const EdgeTag tag = liveness.tags[entry];
  const GroupRule rule = liveness.rules.of(member)[tag.group];
  const bool ranks = tag.rank >= rule.min_rank;
  if (!liveness.random) return ranks;
  const bool stays = draw(member.state.step_key, kEdgeStream, tag.edge) >= rule.edge_drop;
  return static_cast<bool>(static_cast<int>(ranks) & static_cast<int>(stays));
}

GDA_LANES float end_scale(const EndScales& ends, const Member& member, int index) {
  return ends.nodes == nullptr ? 1 : ends.scales.of(member)[ends.nodes[index]];
}

// The weight of an entry that follows from rules.
GDA_LANES float live_weight(const Spmm& kernel, const Member& member, float row_scale, int entry, int column) {
  return row_scale * end_scale(kernel.column_ends, member, column) *
         static_cast<float>(is_live(kernel.liveness, member, entry));
}

GDA_LANES void finish_sum(const Spmm& kernel, const Member& member, int row, int column, Floats sum) {
  const auto at = place(row, kernel.width, column);
  if (kernel.adam.weights) {
    adam_update(kernel.adam, member, at, sum);
  } else {
    store(finished(kernel.epilogue, member, sum, row, kernel.width, column), kernel.output.of(member) + at);
  }
}

GDA_LANES void finish_degree(const DegreeScales& kernel, const Member& member, int row, int live_entries) {
  const int node = kernel.nodes[row];
  const auto degree = static_cast<float>(live_entries);
  const float scale = live_entries == 0 ? 0 : 1 / (kernel.mean ? degree : ::sqrtf(degree));
  const GroupRule rule =
      kernel.liveness.random ? kernel.liveness.rules.of(member)[kernel.node_groups[row]] : GroupRule{};
  const bool stays = draw(member.state.step_key, kNodeStream, node) >= rule.node_mask;
  kernel.scales.of(member)[node] = scale;
  kernel.masked_scales.of(member)[node] = (kernel.mean ? 1 : scale) * rule.node_scale * static_cast<float>(stays);
}

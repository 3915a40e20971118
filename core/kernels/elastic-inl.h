GDA_LANES void apply(const Teleport& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const Floats start = kernel.start ? load(kernel.start.of(member) + at) : Floats(0.0F);
  const Floats spread = load(kernel.spread.of(member) + at);
  store(mul_add(start - spread, member.state.knobs.teleport, spread), kernel.output.of(member) + at);
}

// Returns the row that it wrote.
GDA_LANES float* step_edge(const EdgeStep& kernel, const Member& member, int edge) {
  const int source = kernel.ends[place(edge, 2)];
  const int target = kernel.ends[place(edge, 2, 1)];
  const float* nodes = kernel.nodes.of(member);
  const auto at = place(edge, kernel.width);
  float* output = kernel.output.of(member) + at;
  for (int column = 0; column < kernel.width; column += kChunk) {
    const Floats difference = load(nodes + place(source, kernel.width, column)) * kernel.scales[source] -
                              load(nodes + place(target, kernel.width, column)) * kernel.scales[target];
    const Floats earlier = kernel.earlier ? load(kernel.earlier.of(member) + at + column) : Floats(0.0F);
    store(mul_add(difference, 0.5F, earlier), output + column);
  }
  return output;
}

inline constexpr float kShortestDual = 1e-18F;  // its square is still a normal float

GDA_LANES void apply(const ClipEdges& kernel, const Member& member, int edge) {
  float* row = step_edge(kernel, member, edge);
  const float length = ::sqrtf(sum_lanes(lane_dots(row, row, kernel.width)));
  const float factor = ::fminf(1, member.state.knobs.edge_limit / ::fmaxf(length, kShortestDual));
  for (int column = 0; column < kernel.width; column += kChunk) store(load(row + column) * factor, row + column);
  if (leads_chunk()) kernel.factors.of(member)[edge] = factor;
}

// A row that was cut has the limit's length, and passes on only the gradient across its direction.
GDA_LANES void apply(const ClipEdgesBackward& kernel, const Member& member, int edge) {
  float* row = step_edge(kernel, member, edge);
  const float* clipped = kernel.clipped.of(member) + place(edge, kernel.width);
  const float factor = kernel.factors.of(member)[edge];
  const float limit = ::fmaxf(member.state.knobs.edge_limit, kShortestDual);
  const float along = sum_lanes(lane_dots(row, clipped, kernel.width)) * (factor < 1 ? 1 / (limit * limit) : 0);
  for (int column = 0; column < kernel.width; column += kChunk)
    store((load(row + column) - load(clipped + column) * along) * factor, row + column);
}

// A chunk of a node's a, or of its b.
GDA_LANES Floats factor_chunk(const Factors& factors, const Member& member, bool of_b, int node, int column) {
  const bool is_late = column >= factors.width;
  const Input a = is_late ? factors.left[1] : factors.left[0];
  const Input b = is_late ? factors.right[0] : factors.right[1];
  return load((of_b ? b : a).of(member) + place(node, factors.width, is_late ? column - factors.width : column)) *
         factors.scales[node];
}

GDA_LANES void apply(const FactorRanges& kernel, const Member& member, int row, int column) {
  const int first = row * FactorRanges::kFanIn;
  Floats highest = 0.0F;
  Floats lowest = 0.0F;
  for (int node = first; node < first + FactorRanges::kFanIn && node < kernel.nodes; ++node) {
    const Floats values = factor_chunk(kernel.factors, member, true, node, column);
    highest = max(highest, values);
    lowest = min(lowest, values);
  }
  float* output = kernel.output.of(member) + place(row, 2 * kernel.width, column);
  store(highest, output);
  store(0.0F - lowest, output + kernel.width);
}

GDA_LANES Floats factor_dots(const Factors& factors, const Member& member, int node, Input left, Input right) {
  const auto at = place(node, factors.width);
  return lane_dots(left.of(member) + at, right.of(member) + at, factors.width);
}

GDA_LANES void apply(const FlipBounds& kernel, const Member& member, int node) {
  const Factors& factors = kernel.factors;
  const Floats dots = factor_dots(factors, member, node, factors.left[1], factors.right[1]) * 2.0F +
                      factor_dots(factors, member, node, factors.left[0], factors.right[2]) +
                      factor_dots(factors, member, node, factors.left[2], factors.right[0]);
  const float shift = sum_lanes(dots) * factors.scales[node] * factors.scales[node] / 2;

  const int width = 2 * factors.width;
  Floats most = 0.0F;
  Floats least = 0.0F;
  for (int column = 0; column < width; column += kChunk) {
    const Floats a = factor_chunk(factors, member, false, node, column);
    const Floats by_highest = a * load(kernel.ranges.of(member) + column);
    const Floats by_lowest = 0.0F - a * load(kernel.ranges.of(member) + width + column);
    most = most + max(by_highest, by_lowest);
    least = least + min(by_highest, by_lowest);
  }
  const float above = sum_lanes(most) - shift;
  const float below = shift - sum_lanes(least);
  if (!leads_chunk()) return;
  kernel.shifts.of(member)[node] = shift;
  kernel.bounds.of(member)[node] = above;
  kernel.bounds.of(member)[kernel.rows + node] = below;
}

GDA_LANES void apply(const PackFactors& kernel, const Member& member, int row, int column) {
  const int half = kernel.width / 2;
  const bool is_late = column >= half;
  const auto node = static_cast<int>(kernel.nodes.of(member)[row]);
  store(factor_chunk(kernel.factors, member, is_late != kernel.swapped, node, is_late ? column - half : column),
        kernel.output.of(member) + place(row, kernel.width, column));
}

GDA_LANES int degree_in(const SparseRows& graph, int node) { return graph.offsets[node + 1] - graph.offsets[node] - 1; }
GDA_LANES bool are_joined(const SparseRows& graph, int node, int other) {
  return holds(graph.columns, graph.offsets[node] + 1, graph.offsets[node + 1], other);
}

// All threads of a chunk go the same way.
GDA_LANES void apply(const BestFlips& kernel, const Member& member, int row) {
  const std::uint32_t* nodes = kernel.nodes.of(member);
  const float* shifts = kernel.shifts.of(member);
  const float* products = kernel.products.of(member) + place(row, kernel.width);
  const auto node = static_cast<int>(nodes[row]);
  float best = kernel.bar;
  int partner = node;
  for (int first = 0; first < kernel.width; first += kChunk) {
    const Floats gradients = load(products + first) - look_up(shifts, load(nodes + first)) - shifts[node];
    if (max_lanes(gradients) <= best) continue;
    for (int column = first; column < first + kChunk; ++column) {
      const auto other = static_cast<int>(nodes[column]);
      const float gain = products[column] - shifts[other] - shifts[node];
      if (gain <= best || other == node) continue;
      if (are_joined(kernel.graph, node, other) || are_joined(kernel.original, node, other)) continue;
      if (!kernel.test.allows(degree_in(kernel.graph, node), degree_in(kernel.graph, other), 1)) continue;
      best = gain;
      partner = other;
    }
  }
  if (!leads_chunk()) return;
  kernel.gains.of(member)[row] = best;
  kernel.partners.of(member)[row] = partner;
}

// A column of a, or of b, in the first row of its factor and without the scale.
GDA_LANES const float* factor_column(const Factors& factors, const Member& member, bool of_b, int column) {
  const bool is_late = column >= factors.width;
  const Input a = is_late ? factors.left[1] : factors.left[0];
  const Input b = is_late ? factors.right[0] : factors.right[1];
  return (of_b ? b : a).of(member) + (is_late ? column - factors.width : column);
}

GDA_LANES Floats factor_chunk(const Factors& factors, const Member& member, bool of_b, int node, int column) {
  return load(factor_column(factors, member, of_b, column) + place(node, factors.width)) * factors.scales[node];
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

GDA_LANES void apply(const TransposeFactors& kernel, const Member& member, int row, int column) {
  const bool of_b = column >= kernel.width / 2;
  const float* values = factor_column(kernel.factors, member, of_b, of_b ? column - kernel.width / 2 : column);
  const Words nodes = load(kernel.nodes.of(member) + place(row, kChunk));
  const Words starts = nodes * Words(static_cast<std::uint32_t>(kernel.factors.width));
  const Floats scales = look_up(kernel.factors.scales, nodes);
  float* output = kernel.output.of(member) + place(column, kernel.rows * kChunk, row * kChunk);
  for (int at = 0; at < kChunk; ++at)
    store(look_up(values + at, starts) * scales, output + place(at, kernel.rows * kChunk));
}

GDA_LANES int degree_in(const SparseRows& graph, int node) { return graph.offsets[node + 1] - graph.offsets[node] - 1; }
GDA_LANES bool are_joined(const SparseRows& graph, int node, int other) {
  return holds(graph.columns, graph.offsets[node] + 1, graph.offsets[node + 1], other);
}

inline constexpr int kTileChunks = ScanOrder::kTile / kChunk;
using TileGains = Floats[kTileChunks];

// Adds own[column] * theirs[column] over the columns of one summary, which are `stride` apart.
GDA_LANES void add_products(TileGains& gains, const ScanOrder::Summaries& summaries, int index, const float* own,
                            const float* theirs, int stride) {
  const int end = summaries.offsets[index + 1];
  for (int entry = summaries.offsets[index]; entry < end; ++entry) {
    const auto column = place(summaries.columns[entry], stride);
    const float* others = theirs + column;
    GDA_UNROLL
    for (int chunk = 0; chunk < kTileChunks; ++chunk)
      gains[chunk] = mul_add(own[column], load(others + place(chunk, kChunk)), gains[chunk]);
  }
}

GDA_LANES float largest_of(const TileGains& gains) {
  Floats largest = gains[0];
  GDA_UNROLL
  for (int chunk = 1; chunk < kTileChunks; ++chunk) largest = max(largest, gains[chunk]);
  return max_lanes(largest);
}

// Returns the first place that has `gain`, and takes it out of the running.
GDA_LANES int strike_out(TileGains& gains, float gain) {
  TileGains negated;
  GDA_UNROLL
  for (int at = 0; at < ScanOrder::kTile; at += kChunk)
    negated[at / kChunk] = if_equal(gains[at / kChunk], gain, 0.0F - columns_from(at), -HUGE_VALF);
  const int first = -static_cast<int>(largest_of(negated));
  GDA_UNROLL
  for (int at = 0; at < ScanOrder::kTile; at += kChunk)
    gains[at / kChunk] = with_lane(gains[at / kChunk], first - at, -HUGE_VALF);
  return first;
}

GDA_LANES bool may_join(const BestFlips& kernel, int node, int other) {
  return other != node && !are_joined(kernel.graph, node, other) && !are_joined(kernel.original, node, other) &&
         kernel.test.allows(degree_in(kernel.graph, node), degree_in(kernel.graph, other), 1);
}

// All threads of a chunk go the same way.
GDA_LANES void apply(const BestFlips& kernel, const Member& member, int row) {
  const ScanOrder& order = kernel.order;
  const int own = kernel.first_row + row;
  const auto node = static_cast<int>(order.nodes.of(member)[own]);
  const float* a = kernel.transposed.of(member);
  const float* b = a + place(kernel.width, order.count);
  float best = kernel.bar;
  int partner = node;
  for (int first = kernel.panel_first; first < kernel.panel_end; first += ScanOrder::kTile) {
    const int tile = first / ScanOrder::kTile;
    if (order.of_nodes.bounds[own] + order.of_tiles.bounds[tile] <= best) continue;
    TileGains gains;
    GDA_UNROLL
    for (int at = 0; at < ScanOrder::kTile; at += kChunk)
      gains[at / kChunk] = -order.shifts[own] - load(order.shifts + first + at);
    add_products(gains, order.of_nodes, own, a + own, b + first, order.count);
    add_products(gains, order.of_tiles, tile, b + own, a + first, order.count);
    while (largest_of(gains) > best) {
      const float gain = largest_of(gains);
      const auto other = static_cast<int>(order.nodes.of(member)[first + strike_out(gains, gain)]);
      if (!may_join(kernel, node, other)) continue;
      best = gain;
      partner = other;
    }
  }
  if (!leads_chunk()) return;
  kernel.gains.of(member)[row] = best;
  kernel.partners.of(member)[row] = partner;
}

// A node's neighbours in a sample: its loops, then the others in ascending order.
class SampledNeighbours {
 public:
  GDA_LANES SampledNeighbours(const Sample& sample, const Member& member, int node)
      : words_(sample.words.of(member) + block_at(sample.blocks, node / kChunk, 0) + node % kChunk),
        node_(node),
        loops_(sample.loops),
        blocks_(sample.blocks) {}

  // Below zero once there are no more.
  GDA_LANES int next() {
    if (loops_ > 0) {
      --loops_;
      return node_;
    }
    // Four words at a time, since few pairs are edges and each pass of this loop risks a wrong guess.
    while (bits_ == 0) {
      if (read_ >= blocks_) return -1;
      first_ = read_ * kChunk;
      for (int part = 0; part < 4 && read_ < blocks_; ++part) bits_ |= word(read_++) << (part * kChunk);
    }
    const int neighbour = first_ + lowest_bit(bits_);
    bits_ &= bits_ - 1;
    return neighbour;
  }

  GDA_LANES std::uint64_t word(int block) const {
    return static_cast<std::uint32_t>(static_cast<int>(words_[place(block, kChunk)]));
  }

 private:
  const float* words_;
  int node_;
  int loops_;
  int blocks_;
  int read_ = 0;
  int first_ = 0;
  std::uint64_t bits_ = 0;
};

// One block of a tile. Its lines must be taken from the last to the first.
class PairBlock {
 public:
  GDA_LANES PairBlock(const PairTile& tile, const Member& member, int index)
      : row(tile.first_row + index / (tile.columns / kChunk) * kChunk),
        column(tile.first_column + index % (tile.columns / kChunk) * kChunk),
        tile_(tile),
        member_(member),
        original_(load(tile.original.words.of(member) + mirrored())) {}

  GDA_LANES std::ptrdiff_t upright() const { return block_at(tile_.original.blocks, row / kChunk, column / kChunk); }
  GDA_LANES std::ptrdiff_t mirrored() const { return block_at(tile_.original.blocks, column / kChunk, row / kChunk); }
  GDA_LANES std::ptrdiff_t in_tile(int line) const {
    return place(row + line - tile_.first_row, tile_.columns, column - tile_.first_column);
  }

  // Zero up to the diagonal.
  GDA_LANES Floats chances(int line) {
    const auto bit = static_cast<float>(1 << line);
    const float blend = member_.state.knobs.blend;
    const Floats edges = if_less(original_, bit, 0.0F, 1 - blend);
    original_ = if_less(original_, bit, original_, original_ - bit);
    const Floats all = mul_add(load(tile_.products.of(member_) + in_tile(line)), blend, edges);
    return row < column ? all : if_less(static_cast<float>(row + line), columns_from(column), all, 0.0F);
  }
  GDA_LANES Floats draws(int line) const {
    return draw_chunk(member_.state.step_key, tile_.stream, place(row + line, tile_.original.blocks * kChunk, column));
  }

  int row;
  int column;

 private:
  const PairTile& tile_;
  const Member& member_;
  Floats original_;  // the lines that are left
};

// 2 to the power of each lane's number.
GDA_LANES Floats lane_bits() {
  Floats bits = 1.0F;
  Floats rest = columns_from(0);
  for (int step = kChunk / 2; step > 0; step /= 2) {
    const auto threshold = static_cast<float>(step);
    bits = if_less(rest, threshold, bits, bits * static_cast<float>(1 << step));
    rest = if_less(rest, threshold, rest, rest - threshold);
  }
  return bits;
}

GDA_LANES void apply(const SamplePairs& kernel, const Member& member, int index) {
  PairBlock block(kernel, member, index);
  if (block.row > block.column) return;
  const Floats bits = lane_bits();
  Floats lines[kChunk];
  Floats mirrored = 0.0F;
  GDA_UNROLL
  for (int line = kChunk - 1; line >= 0; --line) {
    const Floats drawn = if_less(block.draws(line), block.chances(line), 1.0F, 0.0F);
    lines[line] = drawn * bits;
    mirrored = mul_add(drawn, static_cast<float>(1 << line), mirrored);
  }
  const Floats upright = sum_each(lines);
  float* words = kernel.words.of(member);
  if (block.row < block.column) store(mirrored, words + block.mirrored());
  store(block.row < block.column ? upright : upright + mirrored, words + block.upright());
}

// A line is one long chain of dependent operations, so several take each stage together.
GDA_LANES void apply(const SamplePairsBackward& kernel, const Member& member, int index) {
  // PyTorch clamps chances and draws to this far from 0 and 1, and a clamped chance has no gradient.
  constexpr float kLeast = 0x1p-23F;
  constexpr int kTogether = 8;
  PairBlock block(kernel, member, index);
  const float sharpness = 1 / member.state.knobs.temperature;
  for (int last = kChunk - 1; last >= 0; last -= kTogether) {
    Floats values[kTogether];
    Floats factors[kTogether];
    GDA_UNROLL
    for (int at = 0; at < kTogether; ++at) {
      const Floats unclamped = block.chances(last - at);
      const Floats chance = min(max(unclamped, kLeast), 1 - kLeast);
      const Floats noise = max(block.draws(last - at), kLeast);
      const Floats per_variance = 1.0F / (chance * (1.0F - chance) * noise);
      values[at] = chance * chance * (1.0F - noise) * per_variance;
      factors[at] = if_equal(chance, unclamped, per_variance * noise * (sharpness * member.state.knobs.blend), 0.0F);
    }
    GDA_UNROLL
    for (Floats& odds : values) odds = log(odds) * sharpness;
    GDA_UNROLL
    for (Floats& logit : values) logit = exp(max(min(logit, 0.0F - logit), kExpUnderflows));
    GDA_UNROLL
    for (int at = 0; at < kTogether; ++at) {
      float* gradient = kernel.gradients.of(member) + block.in_tile(last - at);
      store(load(gradient) * factors[at] * values[at] / ((values[at] + 1.0F) * (values[at] + 1.0F)), gradient);
    }
  }
}

GDA_LANES void apply(const SampleDegrees& kernel, const Member& member, int row) {
  if (!leads_chunk()) return;
  const SampledNeighbours neighbours(kernel.sample, member, row);
  int degree = 0;
  for (int block = 0; block < kernel.sample.blocks; ++block) degree += bit_count(neighbours.word(block));
  kernel.degrees.of(member)[row] = static_cast<float>(degree);
}

GDA_LANES float degree_factor(const DegreeFactor& factor, const Member& member, int row) {
  if (factor.power == DegreePower::kZero) return 1;
  const float degree = factor.degrees.of(member)[row] + static_cast<float>(factor.loops);
  if (degree == 0) return 0;
  return 1 / (factor.power == DegreePower::kMinusOne ? degree : ::sqrtf(degree));
}

GDA_LANES void apply(const ScaleByDegree& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  store(load(kernel.input.of(member) + at) * degree_factor(kernel.factor, member, row), kernel.output.of(member) + at);
}

template <int kChunks>
GDA_LANES void sum_sampled_tile(const SampledSum& kernel, const Member& member, int row, int column) {
  const float* input = kernel.input.of(member) + column;
  Floats sums[kChunks];
  for (Floats& sum : sums) sum = 0.0F;
  SampledNeighbours neighbours(kernel.sample, member, row);
  for (int source = neighbours.next(); source >= 0; source = neighbours.next()) {
    GDA_UNROLL
    for (int chunk = 0; chunk < kChunks; ++chunk)
      sums[chunk] = sums[chunk] + load(input + place(source, kernel.width, chunk * kChunk));
  }
  const float factor = degree_factor(kernel.factor, member, row);
  GDA_UNROLL
  for (int chunk = 0; chunk < kChunks; ++chunk)
    store(sums[chunk] * factor, kernel.output.of(member) + place(row, kernel.width, column + chunk * kChunk));
}

GDA_LANES void apply(const SampledSum& kernel, const Member& member, int row) {
  constexpr int kTile = 8;
  int column = 0;
  for (; column + kTile * kChunk <= kernel.width; column += kTile * kChunk)
    sum_sampled_tile<kTile>(kernel, member, row, column);
  for (; column < kernel.width; column += kChunk) sum_sampled_tile<1>(kernel, member, row, column);
}

GDA_LANES void apply(const PairFactors& kernel, const Member& member, int row) {
  const auto at = place(row, kernel.width);
  float* left = kernel.left.of(member) + place(row, kernel.factor_width);
  float* right = kernel.right.of(member) + place(row, kernel.factor_width);
  for (int column = 0; column < kernel.width; column += kChunk) {
    const Floats gradient = load(kernel.scaled_gradient.of(member) + at + column);
    const Floats input = load(kernel.scaled_input.of(member) + at + column);
    const int first = kernel.first_column + column;
    store(gradient, left + first);
    store(input, left + first + kernel.width);
    store(input, right + first);
    store(gradient, right + first + kernel.width);
  }

  Floats dots = lane_dots(kernel.output.of(member) + at, kernel.output_gradient.of(member) + at, kernel.width);
  if (kernel.row_factor.power == DegreePower::kMinusHalf)
    dots = (dots + lane_dots(kernel.input.of(member) + at, kernel.input_gradient.of(member) + at, kernel.width)) * 0.5F;
  const DegreeFactor inverse{kernel.row_factor.degrees, kernel.row_factor.loops, DegreePower::kMinusOne};
  const float through_degree = -sum_lanes(dots) * degree_factor(inverse, member, row);
  const int last = kernel.factor_width - kChunk;
  const int lane = kernel.first_lane;
  store(with_lane(with_lane(load(left + last), lane, through_degree), lane + 1, 1), left + last);
  store(with_lane(with_lane(load(right + last), lane, 1), lane + 1, through_degree), right + last);
}

GDA_LANES void apply(const RowDots& kernel, const Member& member, int row) {
  const auto at = place(row, kernel.width);
  const float dot = sum_lanes(lane_dots(kernel.left.of(member) + at, kernel.right.of(member) + at, kernel.width));
  if (leads_chunk()) kernel.dots.of(member)[row] = dot;
}

GDA_LANES float inverse_length(const Longest& longest, const Member& member) {
  constexpr float kShortest = 1e-30F;
  const float square = max_lanes(load(longest.largest.of(member)));
  return square > kShortest ? 1 / ::sqrtf(square) : 0;
}

GDA_LANES void apply(const DivideByLongest& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  store(load(kernel.input.of(member) + at) * inverse_length(kernel.longest, member), kernel.output.of(member) + at);
}

GDA_LANES void apply(const MarkLongest& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const Floats counted = if_less(columns_from(0), static_cast<float>(kernel.count - at), 1.0F, 0.0F);
  const float largest = max_lanes(load(kernel.longest.largest.of(member)));
  store(if_equal(load(kernel.longest.squares.of(member) + at), largest, counted, 0.0F), kernel.marks.of(member) + at);
}

GDA_LANES void apply(const DivideByLongestBackward& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const float ties = ::fmaxf(1, sum_lanes(load(kernel.mark_total.of(member))));
  const float share = kernel.marks.of(member)[row] * sum_lanes(load(kernel.dot_total.of(member))) / ties;
  const Floats gradient = load(kernel.output_gradient.of(member) + at) - load(kernel.output.of(member) + at) * share;
  store(gradient * inverse_length(kernel.longest, member), kernel.input_gradient.of(member) + at);
}

// Each head's dot product, in its lane.
GDA_LANES Floats head_dots(Heads heads, const float* left, const float* right) {
  Floats products[kMostHeads];
  GDA_UNROLL
  for (int head = 0; head < kMostHeads; ++head) {
    const auto first = place(head, heads.width);
    products[head] = head < heads.count ? lane_dots(left + first, right + first, heads.width) : Floats(0.0F);
  }
  return sum_each(products);
}

GDA_LANES void apply(const HeadScores& kernel, const Member& member, int row) {
  const int width = kernel.heads.total_width();
  const float* input = kernel.input.of(member) + place(row, width);
  float* scores = kernel.scores.of(member) + place(row, kScoreColumns);
  store(head_dots(kernel.heads, input, kernel.vectors.of(member)), scores + kAsSource);
  store(head_dots(kernel.heads, input, kernel.vectors.of(member) + width), scores + kAsTarget);
}

GDA_LANES Floats leaky_relu(Floats score) { return max(score, score * kLeakySlope); }

// Where the search for a row's largest source score starts.
inline constexpr float kNoScore = -3e38F;

// The first head's counter for an entry's dropout.
GDA_LANES std::uint32_t attention_counter(const Attend& kernel, int row, int column) {
  if (kernel.row_nodes == nullptr) return 0;
  const auto own = static_cast<std::uint32_t>(kernel.row_nodes[row]);
  const auto other = static_cast<std::uint32_t>(kernel.column_nodes[column]);
  constexpr std::uint32_t kSpread = 0x9E3779B1U;
  return (kernel.backward ? other * kSpread + own : own * kSpread + other) * kMostHeads;
}

// The lanes may be one entry's heads, or one head's entries.
struct AttentionWeights {
  Floats plain;
  Floats sloped;
  Floats kept;  // the same two after dropout
  Floats kept_sloped;
};

GDA_LANES AttentionWeights attention_weights(const Attend& kernel, const Member& member, Floats score, Floats largest,
                                             Floats scale, Words counters) {
  const Floats plain = exp(max(leaky_relu(score) - largest, kExpUnderflows)) * scale;
  const Floats slope = if_less(0.0F, score, 1.0F, kLeakySlope);
  Floats kept = plain;
  if (kernel.row_nodes != nullptr)
    kept = dropped_out(member.state.dropout, draw_each(member.state.step_key, kernel.dropout_stream, counters), plain);
  return {plain, plain * slope, kept, kept * slope};
}

// The largest weight is 1, so a total is at least that, or zero.
GDA_LANES Floats inverse_total(Floats total) { return if_less(total, 0.5F, 0.0F, 1.0F / max(total, 0.5F)); }

GDA_LANES void finish_attention(const Attend& kernel, const Member& member, int row, int column, Floats sum,
                                Floats sloped_sum) {
  const int width = kernel.heads.total_width();
  const auto at = place(row, width, column);
  if (kernel.sums) {
    store(sum, kernel.sums.of(member) + at);
    store(sloped_sum, kernel.sloped_sums.of(member) + at);
  }
  if (!kernel.backward)
    store(finished(kernel.epilogue, member, sum, row, width, column), kernel.output.of(member) + at);
}

GDA_LANES void apply(const TargetGradients& kernel, const Member& member, int row) {
  const auto at = place(row, kernel.heads.total_width());
  const float* gradient = kernel.gradient.of(member) + at;
  float* record = kernel.records.of(member) + place(row, kRecordColumns);
  const Floats mean = head_dots(kernel.heads, gradient, kernel.sums.of(member) + at);
  store(mean, record + kMeanGradient);
  store(head_dots(kernel.heads, gradient, kernel.sloped_sums.of(member) + at) - mean * load(record + kSlopedShare),
        record + kOwnGradient);
}

GDA_LANES void apply(const ScoreGradients& kernel, const Member& member, int row) {
  const auto at = place(row, kernel.heads.total_width());
  float* gradients = kernel.score_gradients.of(member) + place(row, kScoreColumns);
  store(head_dots(kernel.heads, kernel.input.of(member) + at, kernel.sloped_sums.of(member) + at) -
            load(kernel.sloped_totals.of(member) + place(row, kChunk)),
        gradients + kAsSource);
  const int target = kernel.record_rows[row];
  store(target < 0 ? Floats(0.0F) : load(kernel.records.of(member) + place(target, kRecordColumns, kOwnGradient)),
        gradients + kAsTarget);
}

GDA_LANES void apply(const HeadScoresBackward& kernel, const Member& member, int run, int column) {
  const int head = column / kernel.heads.width;
  const Floats source_vector = load(kernel.vectors.of(member) + column);
  const Floats target_vector = load(kernel.vectors.of(member) + kernel.width + column);
  Floats source_sum = 0.0F;
  Floats target_sum = 0.0F;
  const int first = run * HeadScoresBackward::kRun;
  for (int row = first; row < first + HeadScoresBackward::kRun && row < kernel.input_rows; ++row) {
    const float* scores = kernel.score_gradients.of(member) + place(row, kScoreColumns, head);
    const Floats as_source = scores[kAsSource];
    const Floats as_target = scores[kAsTarget];
    const Floats input = load(kernel.input.of(member) + place(row, kernel.width, column));
    float* gradient = kernel.input_gradient.of(member) + place(row, kernel.width, column);
    store(mul_add(as_source, source_vector, mul_add(as_target, target_vector, load(gradient))), gradient);
    source_sum = mul_add(as_source, input, source_sum);
    target_sum = mul_add(as_target, input, target_sum);
  }
  float* shares = kernel.vector_gradients.of(member) + place(run, 2 * kernel.width, column);
  store(source_sum, shares);
  store(target_sum, shares + kernel.width);
}

// A chunk of logits, with the padding so low that it never wins and its exponential is zero.
GDA_LANES Floats load_logits(const float* logits, int classes, int column) {
  return if_less(columns_from(column), static_cast<float>(classes), load(logits + column), -1e30F);
}

GDA_LANES float largest_logit(const float* logits, int classes) {
  Floats largest = load_logits(logits, classes, 0);
  for (int column = kChunk; column < classes; column += kChunk)
    largest = max(largest, load_logits(logits, classes, column));
  return max_lanes(largest);
}

// exp(logit - largest), which cannot overflow.
GDA_LANES Floats odds(const float* logits, int classes, int column, float largest) {
  return exp(max(load_logits(logits, classes, column) - largest, kExpUnderflows));
}

struct Softmax {
  float largest;
  float total_odds;
};

GDA_LANES Softmax softmax(const float* logits, int classes) {
  const float largest = largest_logit(logits, classes);
  Floats total = 0.0F;
  for (int column = 0; column < classes; column += kChunk) total = total + odds(logits, classes, column, largest);
  return {largest, sum_lanes(total)};
}

GDA_LANES float log_probability(Softmax row, float logit) { return logit - row.largest - ::logf(row.total_odds); }

// The gradient of -weight * log p(target).
GDA_LANES void store_softmax_gradient(const float* logits, int classes, Softmax row, int target, float weight,
                                      float* gradient) {
  for (int column = 0; column < classes; column += kChunk) {
    const Floats one_hot = if_equal(columns_from(column), static_cast<float>(target), weight, 0.0F);
    store(odds(logits, classes, column, row.largest) * (weight / row.total_odds) - one_hot, gradient + column);
  }
}

// Returns -weight * log p(target), and stores its gradient.
GDA_LANES float cross_entropy_of(const float* logits, int classes, int target, float weight, float* gradient) {
  const Softmax distribution = softmax(logits, classes);
  store_softmax_gradient(logits, classes, distribution, target, weight, gradient);
  return -weight * log_probability(distribution, logits[target]);
}

GDA_LANES void apply(const CrossEntropy& kernel, const Member& member, int row) {
  const auto at = place(row, padded(kernel.classes));
  const float* logits = kernel.logits.of(member) + at;
  const bool labelled = kernel.labels[row] >= 0;
  const int target = labelled ? kernel.labels[row] : 0;
  const float weight =
      labelled ? kernel.weight * (kernel.class_weights == nullptr ? 1 : kernel.class_weights[target]) : 0;
  const float loss = cross_entropy_of(logits, kernel.classes, target, weight, kernel.gradient.of(member) + at);
  if (leads_chunk()) kernel.losses.of(member)[row] = loss;
}

GDA_LANES void apply(const SoftmaxBackward& kernel, const Member& member, int row) {
  const auto at = place(row, padded(kernel.classes));
  const float* logits = kernel.logits.of(member) + at;
  const float* gradient = kernel.output_gradient.of(member) + at;
  const Softmax distribution = softmax(logits, kernel.classes);
  Floats dots = 0.0F;
  for (int column = 0; column < kernel.classes; column += kChunk)
    dots = mul_add(odds(logits, kernel.classes, column, distribution.largest), load(gradient + column), dots);
  const float mean = sum_lanes(dots) / distribution.total_odds;
  const float weight = kernel.labels[row] >= 0 ? kernel.weight / distribution.total_odds : 0;
  for (int column = 0; column < kernel.classes; column += kChunk) {
    store(odds(logits, kernel.classes, column, distribution.largest) * (load(gradient + column) - mean) * weight,
          kernel.input_gradient.of(member) + at + column);
  }
}

GDA_LANES int best_class(const float* logits, int classes) {
  const float largest = largest_logit(logits, classes);
  // The largest negated column is the first. Logits that are all NaN match nowhere and leave the last class.
  const auto last_class = static_cast<float>(1 - classes);
  Floats negated = last_class;
  for (int column = 0; column < classes; column += kChunk) {
    negated = max(negated, if_equal(load(logits + column), largest, 0.0F - columns_from(column), last_class));
  }
  return -static_cast<int>(max_lanes(negated));
}

GDA_LANES void apply(const Classify& kernel, const Member& member, int row) {
  const float* logits = kernel.logits.of(member) + place(row, padded(kernel.classes));
  const int prediction = best_class(logits, kernel.classes);
  const float confidence = kernel.confidences ? 1 / softmax(logits, kernel.classes).total_odds : 0;
  if (!leads_chunk()) return;
  if (kernel.hits) kernel.hits.of(member)[row] = static_cast<float>(prediction == kernel.labels[row]);
  if (kernel.predictions) kernel.predictions.of(member)[row] = prediction;
  if (kernel.confidences) kernel.confidences.of(member)[row] = confidence;
}

GDA_LANES void apply(const TrackBest& kernel, const Member& member, int /*row*/) {
  const float score = sum_lanes(load(kernel.score.of(member)));
  if (!leads_chunk()) return;
  MemberState& state = member.stored_state();
  const bool in_time = state.step - state.best_step <= kernel.patience;
  state.improved = state.step > 1 && in_time && (kernel.keeps_last || score > state.best_score);
  if (!state.improved) return;
  state.best_score = score;
  state.best_step = state.step;
}

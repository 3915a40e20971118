// Writes the row's chances and updates its memory. Returns the memory's largest entry.
GDA_LANES float remember_chances(const Consistency& kernel, const Member& member, const float* logits, float* chances,
                                 float* memory) {
  const Softmax row = softmax(logits, kernel.classes);
  Floats largest = 0.0F;
  for (int column = 0; column < kernel.classes; column += kChunk) {
    Floats mean = odds(logits, kernel.classes, column, row.largest) * (1 / row.total_odds);
    store(mean, chances + column);
    // What an earlier trial left may be NaN, so the first step must not read it.
    if (member.state.step > 1) mean = mul_add(load(memory + column) - mean, kernel.kept, mean);
    store(mean, memory + column);
    largest = max(largest, mean);
  }
  return max_lanes(largest);
}

GDA_LANES Floats sharpened(Floats shares, float sharpness) {
  constexpr float kLeast = 1e-30F;
  return if_less(shares, kLeast, 0.0F, exp(max(log(max(shares, kLeast)) * sharpness, kExpUnderflows)));
}

// The gradient's row holds the chances on the way.
GDA_LANES void apply(const Consistency& kernel, const Member& member, int row) {
  const auto at = place(row, padded(kernel.classes));
  float* memory = kernel.memory.of(member) + at;
  float* gradient = kernel.gradient.of(member) + at;
  const float per_largest = 1 / remember_chances(kernel, member, kernel.logits.of(member) + at, gradient, memory);
  const float sharpness = 1 / member.state.knobs.temperature;

  // The first chunk's target, which for most tasks is all of it, is worked out once.
  const Floats first = sharpened(load(memory) * per_largest, sharpness);
  Floats total = 0.0F;
  Floats own_dots = 0.0F;
  Floats target_dots = 0.0F;
  for (int column = 0; column < kernel.classes; column += kChunk) {
    const Floats target = column == 0 ? first : sharpened(load(memory + column) * per_largest, sharpness);
    const Floats chances = load(gradient + column);
    total = total + target;
    own_dots = mul_add(chances, chances, own_dots);
    target_dots = mul_add(chances, target, target_dots);
  }
  const float per_total = 1 / sum_lanes(total);
  const float mean_difference = sum_lanes(own_dots - target_dots * per_total);

  const float ramp = ::fminf(1, static_cast<float>(member.state.step) / static_cast<float>(kernel.ramp_steps));
  const float weight = kernel.weight * kernel.rules.of(member)[kernel.groups[row]].consistency * ramp;
  Floats squares = 0.0F;
  for (int column = 0; column < kernel.classes; column += kChunk) {
    const Floats target = column == 0 ? first : sharpened(load(memory + column) * per_largest, sharpness);
    const Floats chances = load(gradient + column);
    const Floats difference = chances - target * per_total;
    squares = mul_add(difference, difference, squares);
    store(chances * (difference - mean_difference) * (2 * weight), gradient + column);
  }
  const float loss = weight * sum_lanes(squares);
  if (leads_chunk()) kernel.losses.of(member)[row] = loss;
}

GDA_LANES void apply(const PpoPolicyLoss& kernel, const Member& member, int row) {
  const int heads = kernel.space.heads;
  const int choices = kernel.space.choices;
  const PpoSample sample = kernel.samples.of(member)[row];
  const int* action = kernel.actions.of(member) + place(row, heads);

  float log_ratio = -sample.old_log_probability;
  for (int head = 0; head < heads; ++head) {
    const float* logits = kernel.logits.of(member) + place(row * heads + head, padded(choices));
    log_ratio += log_probability(softmax(logits, choices), logits[action[head]]);
  }
  const float ratio = ::expf(log_ratio);
  const float gain = ratio * sample.advantage;
  const float clipped_gain = ::fminf(::fmaxf(ratio, 1 - kernel.clip), 1 + kernel.clip) * sample.advantage;

  const float weight = gain <= clipped_gain ? sample.weight * gain : 0;
  for (int head = 0; head < heads; ++head) {
    const auto at = place(row * heads + head, padded(choices));
    const float* logits = kernel.logits.of(member) + at;
    store_softmax_gradient(logits, choices, softmax(logits, choices), action[head], weight,
                           kernel.gradient.of(member) + at);
  }
  if (leads_chunk()) kernel.losses.of(member)[row] = -sample.weight * ::fminf(gain, clipped_gain);
}

GDA_LANES void apply(const PpoValueLoss& kernel, const Member& member, int row) {
  const PpoSample sample = kernel.samples.of(member)[row];
  const float error = kernel.values.of(member)[place(row, kChunk)] - sample.value_target;
  const float weight = kernel.coefficient * sample.weight;
  store(with_lane(0.0F, 0, 2 * weight * error), kernel.gradient.of(member) + place(row, kChunk));
  if (leads_chunk()) kernel.losses.of(member)[row] = weight * error * error;
}

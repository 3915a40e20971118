GDA_LANES void apply(const CountClasses& kernel, const Member& member, int row) {
  const int width = padded(kernel.classes);
  const float* logits = kernel.logits.of(member) + place(row, width);
  const int prediction = best_class(logits, kernel.classes);
  const int label = kernel.labels[row];
  float* counts = kernel.counts.of(member) + place(row, 2 * width);
  for (int column = 0; column < width; column += kChunk) {
    const Floats one_hot = if_equal(columns_from(column), static_cast<float>(prediction), 1.0F, 0.0F);
    store(label >= 0 ? one_hot : Floats(0.0F), counts + column);
    store(label == prediction ? one_hot : Floats(0.0F), counts + width + column);
  }
}

GDA_LANES void apply(const F1Terms& kernel, const Member& member, int /*row*/) {
  const int width = padded(kernel.classes);
  const float* predicted = kernel.totals.of(member);
  Floats terms = 0.0F;
  for (int column = 0; column < width; column += kChunk) {
    const Floats both = max(load(predicted + column) + load(kernel.sizes + column), 1.0F);
    terms = mul_add(load(predicted + width + column) * 2.0F / both, load(kernel.weights + column), terms);
  }
  store(terms, kernel.terms.of(member));
}

GDA_LANES void apply(const Margins& kernel, const Member& member, int row) {
  const float* logits = kernel.logits.of(member) + place(row, kChunk);
  if (leads_chunk()) kernel.margins.of(member)[row] = logits[kernel.positive] - logits[1 - kernel.positive];
}

GDA_LANES void apply(const RankTerms& kernel, const Member& member, int row) {
  const float* margins = kernel.margins.of(member);
  const Floats own = margins[kernel.anchors[row]];
  Floats beaten = 0.0F;
  Floats positives_ahead = 0.0F;
  Floats all_ahead = 0.0F;
  for (int slot = 0; slot < kernel.slots; slot += kChunk) {
    const Floats other = load(margins + slot);
    const Floats sign = load(kernel.signs + slot);
    const Floats ahead = if_less(other, own, 0.0F, sign);
    beaten = beaten + if_less(sign, 0.0F, if_less(other, own, 1.0F, if_equal(other, own, 0.5F, 0.0F)), 0.0F);
    positives_ahead = positives_ahead + max(ahead, 0.0F);
    all_ahead = mul_add(ahead, ahead, all_ahead);
  }
  const float term =
      kernel.precision ? sum_lanes(positives_ahead) / sum_lanes(all_ahead) : sum_lanes(beaten) / kernel.negatives;
  if (leads_chunk()) kernel.terms.of(member)[row] = term;
}

GDA_LANES float embedding_dot(const Contrast& contrast, const Member& member, int row, int other) {
  const float* rows = contrast.embeddings.of(member);
  return sum_lanes(lane_dots(rows + place(row, contrast.width), rows + place(other, contrast.width), contrast.width));
}

GDA_LANES void apply(const InverseLengths& kernel, const Member& member, int row) {
  constexpr float kShortest = 1e-8F;
  const float length = ::sqrtf(embedding_dot(kernel.contrast, member, row, row));
  if (leads_chunk()) kernel.contrast.inverse_lengths.of(member)[row] = 1 / ::fmaxf(length, kShortest);
}

GDA_LANES void apply(const ContrastSlopes& kernel, const Member& member, int row) {
  if (row % 2 == 1) return;
  const Contrast& contrast = kernel.contrast;
  const int pairs = member.state.batch_graphs / 2;
  const float* inverse_lengths = contrast.inverse_lengths.of(member);
  float* cosines = contrast.cosines.of(member) + place(row / 2, contrast.most_pairs);
  float* slopes = contrast.slopes.of(member) + place(row / 2, contrast.most_pairs);
  float total = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const int other = 2 * pair + 1;
    const float cosine = embedding_dot(contrast, member, row, other) * inverse_lengths[row] * inverse_lengths[other];
    if (!leads_chunk()) continue;
    cosines[pair] = cosine;
    slopes[pair] = pair == row / 2 ? 0 : ::expf(cosine / Contrast::kTemperature);
    total += slopes[pair];
  }
  if (!leads_chunk() || pairs == 1) return;
  const float weight = 1 / (Contrast::kTemperature * static_cast<float>(pairs));
  for (int pair = 0; pair < pairs; ++pair) slopes[pair] *= weight / total;
  slopes[row / 2] = -weight;
}

GDA_LANES void apply(const ContrastBackward& kernel, const Member& member, int row, int column) {
  const Contrast& contrast = kernel.contrast;
  const float* embeddings = contrast.embeddings.of(member) + column;
  const float* inverse_lengths = contrast.inverse_lengths.of(member);
  const bool is_first = row % 2 == 0;
  Floats pull = 0.0F;
  float along = 0;
  for (int pair = 0; pair < member.state.batch_graphs / 2; ++pair) {
    const int other = 2 * pair + static_cast<int>(is_first);
    const auto at = is_first ? place(row / 2, contrast.most_pairs, pair) : place(pair, contrast.most_pairs, row / 2);
    const float slope = contrast.slopes.of(member)[at];
    pull = mul_add(load(embeddings + place(other, kernel.width)), slope * inverse_lengths[other], pull);
    along += slope * contrast.cosines.of(member)[at];
  }
  const float inverse = inverse_lengths[row];
  store((pull - load(embeddings + place(row, kernel.width)) * (along * inverse)) * inverse,
        kernel.gradient.of(member) + place(row, kernel.width, column));
}

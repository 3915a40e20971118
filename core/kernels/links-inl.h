// Box-Muller.
GDA_LANES Floats gaussian_noise(const Member& member, std::uint32_t stream, int row) {
  const Floats radius = draw_chunk(member.state.step_key, stream, place(row, 2 * kChunk));
  const Floats turn = draw_chunk(member.state.step_key, stream, place(row, 2 * kChunk, kChunk));
  return sqrt(max(log(1.0F - radius) * -2.0F, 0.0F)) * cos(turn * 6.2831853F);
}

// Capped, so that one wild step cannot overflow the variance.
GDA_LANES Floats deviation_of(Floats log_deviation) { return exp(min(log_deviation, 10.0F)); }

GDA_LANES void apply(const SampleGaussian& kernel, const Member& member, int row) {
  const float* moments = kernel.moments.of(member) + place(row, 2 * kChunk);
  store(mul_add(deviation_of(load(moments + kChunk)), gaussian_noise(member, kernel.stream, row), load(moments)),
        kernel.samples.of(member) + place(row, kChunk));
}

GDA_LANES void apply(const SampleGaussianBackward& kernel, const Member& member, int row) {
  const float* moments = kernel.moments.of(member) + place(row, 2 * kChunk);
  const Floats mean = load(moments);
  const Floats log_deviation = load(moments + kChunk);
  const Floats deviation = deviation_of(log_deviation);
  const Floats excess_variance = deviation * deviation - 1.0F;
  const Floats upstream = load(kernel.sample_gradient.of(member) + place(row, kChunk));

  float* gradient = kernel.moment_gradient.of(member) + place(row, 2 * kChunk);
  store(mul_add(mean, 2 * kernel.kl_weight, upstream), gradient);
  store(
      mul_add(excess_variance, 2 * kernel.kl_weight, upstream * deviation * gaussian_noise(member, kernel.stream, row)),
      gradient + kChunk);
  const float divergence = sum_lanes(mean * mean + excess_variance - log_deviation * 2.0F);
  if (leads_chunk()) kernel.losses.of(member)[row] = kernel.kl_weight * divergence;
}

GDA_LANES void apply(const PairLogits& kernel, const Member& member, int row) {
  const float* embeddings = kernel.embeddings.of(member);
  Floats products[kChunk];
  GDA_UNROLL
  for (int lane = 0; lane < kChunk; ++lane) {
    const auto pair = place(row, kChunk, lane);
    products[lane] = lane_dots(embeddings + place(kernel.sources[pair], kernel.width),
                               embeddings + place(kernel.targets[pair], kernel.width), kernel.width);
  }
  store(sum_each(products), kernel.logits.of(member) + place(row, kChunk));
}

struct Softplus {
  Floats value;
  Floats slope;
};

GDA_LANES Softplus softplus(Floats input) {
  const Floats small = exp(max(min(input, 0.0F - input), kExpUnderflows));
  return {max(input, 0.0F) + log(small + 1.0F), if_less(input, 0.0F, small, 1.0F) / (small + 1.0F)};
}

GDA_LANES void apply(const PositiveLinkLoss& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  float* logits = kernel.logits.of(member) + at;
  const Floats weight = if_less(columns_from(0), static_cast<float>(kernel.count - at),
                                kernel.weight * member.state.knobs.link_weight, 0.0F);
  const Softplus loss = softplus(0.0F - load(logits));
  store(loss.value * weight, kernel.losses.of(member) + at);
  store(loss.slope * weight * -2.0F, logits);  // twice, for the edge's other direction
}

GDA_LANES const float* negative_partner(const NegativeLinkLoss& kernel, const Member& member, int node, int lane) {
  const auto nodes = static_cast<std::uint64_t>(kernel.rows);
  const std::uint64_t fraction =
      random_24_bits(member.state.step_key, kernel.stream, static_cast<std::uint32_t>(lane / 2));
  const std::uint64_t shift = 1 + ((fraction * (nodes - 1)) >> 24);
  const std::uint64_t partner = node + (lane % 2 == 0 ? shift : nodes - shift);
  return kernel.embeddings.of(member) + (partner < nodes ? partner : partner - nodes) * kernel.width;
}

GDA_LANES void apply(const NegativeLinkLoss& kernel, const Member& member, int row) {
  const float* own = kernel.embeddings.of(member) + place(row, kernel.width);
  const float* partners[kChunk];
  Floats products[kChunk];
  GDA_UNROLL
  for (int lane = 0; lane < kChunk; ++lane) {
    partners[lane] = negative_partner(kernel, member, row, lane);
    products[lane] = lane_dots(own, partners[lane], kernel.width);
  }
  const Softplus loss = softplus(sum_each(products));
  const float weight = kernel.weight * member.state.knobs.link_weight;

  float* gradient = kernel.gradient.of(member) + place(row, kernel.width);
  GDA_UNROLL
  for (int lane = 0; lane < kChunk; ++lane) {
    const float slope = sum_lanes(if_equal(columns_from(0), static_cast<float>(lane), loss.slope, 0.0F));
    for (int column = 0; column < kernel.width; column += kChunk)
      store(mul_add(load(partners[lane] + column), 2 * weight * slope, load(gradient + column)), gradient + column);
  }
  const float total = sum_lanes(loss.value);
  if (leads_chunk()) kernel.losses.of(member)[row] = weight * total;
}

// Two multiply-xorshift rounds, with half of the key entering before each. Philox per element would cost more than
// the aggregation that it masks.
template <class Bits>
GDA_LANES Bits random_24_bits(RandomKey key, std::uint32_t stream, Bits counter) {
  Bits bits = counter + Bits(key.low + stream * 0x9E3779B9U);
  bits = (bits ^ (bits >> 16)) * Bits(0x21F0AAADU);
  bits = (bits ^ (bits >> 15) ^ Bits(key.high + stream * 0x85EBCA6BU)) * Bits(0x735A2D97U);
  return (bits ^ (bits >> 15)) >> 8;
}

// In [0, 1).
GDA_LANES float draw(RandomKey key, std::uint32_t stream, std::uint32_t counter) {
  return static_cast<float>(static_cast<int>(random_24_bits(key, stream, counter))) * 0x1p-24F;
}

GDA_LANES Floats draw_each(RandomKey key, std::uint32_t stream, Words counters) {
  return to_floats(random_24_bits(key, stream, counters)) * 0x1p-24F;
}

// draw() for 16 counters in a row.
GDA_LANES Floats draw_chunk(RandomKey key, std::uint32_t stream, std::ptrdiff_t first_counter) {
  return draw_each(key, stream, lane_numbers() + Words(static_cast<std::uint32_t>(first_counter)));
}

GDA_LANES void apply(const Tick& kernel, const Member& member, int /*row*/) {
  if (!leads_chunk()) return;
  MemberState& state = member.stored_state();
  if (kernel.pass == 0) ++state.step;
  const auto words = philox4x32_R(10, {{static_cast<std::uint32_t>(state.step), kernel.pass, 0, 0}},
                                  {{state.seed.low, state.seed.high}});
  state.step_key = {words.v[0], words.v[1]};
  const auto step = static_cast<double>(state.step);
  const float learning_rate = state.step <= state.last_step ? state.learning_rate : 0;
  state.step_size = static_cast<float>(learning_rate / (1 - ::pow(kAdamMeanDecay, step)));
  state.variance_correction = static_cast<float>(1 / ::sqrt(1 - ::pow(kAdamVarianceDecay, step)));
}

GDA_LANES void apply(const FillUniform& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const Floats values = (draw_chunk(member.state.seed, kernel.stream, at) * 2.0F - 1.0F) * kernel.bound + kernel.centre;
  store(if_less(columns_from(column % padded(kernel.columns)), static_cast<float>(kernel.columns), values, 0.0F),
        kernel.output.of(member) + at);
}

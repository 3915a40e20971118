GDA_LANES void adam_update(const AdamTarget& target, const Member& member, std::ptrdiff_t at, Floats loss_gradient) {
  const MemberState& state = member.state;
  float* weights = target.weights.of(member) + at;
  float* means = target.means.of(member) + at;
  float* variances = target.variances.of(member) + at;

  const Floats weight = load(weights);
  const Floats gradient =
      mul_add(weight, target.decays ? state.weight_decay : 0.0F, loss_gradient * state.gradient_scale);
  const Floats mean = mul_add(load(means), float{kAdamMeanDecay}, gradient * float{1 - kAdamMeanDecay});
  const Floats variance =
      mul_add(load(variances), float{kAdamVarianceDecay}, gradient * gradient * float{1 - kAdamVarianceDecay});
  store(mean, means);
  store(variance, variances);
  store(weight - mean * state.step_size / mul_add(sqrt(variance), state.variance_correction, state.adam_epsilon),
        weights);
}

GDA_LANES void apply(const Adam& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  adam_update(kernel.target, member, at, load(kernel.gradients.of(member) + at));
}

GDA_LANES void apply(const ClipGradients& kernel, const Member& member, int /*row*/) {
  constexpr float kGuard = 1e-6F;  // as in PyTorch's clip_grad_norm_
  const float norm = ::sqrtf(sum_lanes(load(kernel.squares.of(member))));
  if (leads_chunk()) member.stored_state().gradient_scale = ::fminf(1, kernel.max_norm / (norm + kGuard));
}

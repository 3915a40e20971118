GDA_LANES float samples_in(const Samples& samples, const Member& member, int row) {
  return samples.counts ? samples.counts.of(member)[row] : 1;
}

GDA_LANES float all_samples(const Samples& samples, const Member& member) {
  return static_cast<float>(samples.counts ? member.state.batch_nodes : rows_in_use(0, samples.extent, member.state));
}

GDA_LANES void apply(const ColumnMoments& kernel, const Member& member, int row, int column) {
  const int first = row * SumRows::kFanIn;
  const int last = end_of_sum(first, rows_in_use(0, kernel.samples.extent, member.state));
  const Floats centre = load(kernel.centre.of(member) + column);
  Floats sum = 0.0F;
  Floats products = 0.0F;
  for (int source = first; source < last; ++source) {
    const auto at = place(source, kernel.width, column);
    const Floats distance = load(kernel.input.of(member) + at) - centre;
    const Floats term =
        kernel.gradient ? load(kernel.gradient.of(member) + at) : distance * samples_in(kernel.samples, member, source);
    sum = sum + term;
    products = mul_add(term, distance, products);
  }
  float* output = kernel.output.of(member) + place(row, 2 * kernel.width, column);
  store(sum, output);
  store(products, output + kernel.width);
}

GDA_LANES void apply(const NormScales& kernel, const Member& member, int /*row*/, int column) {
  float* running_mean = kernel.running_means.of(member) + column;
  float* running_variance = kernel.running_variances.of(member) + column;
  Floats mean = load(running_mean);
  Floats variance = load(running_variance);
  if (kernel.moments) {
    const float count = all_samples(kernel.samples, member);
    const float* moments = kernel.moments.of(member) + column;
    const Floats shift = load(moments) / count;
    const Floats own_mean = load(kernel.input.of(member) + column) + shift;
    const Floats own_variance = max(load(moments + kernel.width) / count - shift * shift, 0.0F);
    const Floats unbiased = own_variance * (count / ::fmaxf(count - 1, 1));
    store(mul_add(own_mean - mean, float{NormScales::kMomentum}, mean), running_mean);
    store(mul_add(unbiased - variance, float{NormScales::kMomentum}, variance), running_variance);
    mean = own_mean;
    variance = own_variance;
  }
  store(mean, kernel.scales.of(member) + column);
  store(1.0F / sqrt(variance + float{NormScales::kEpsilon}), kernel.scales.of(member) + kernel.width + column);
}

GDA_LANES void apply(const Normalise& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const float* scales = kernel.scales.of(member) + column;
  const Floats factor = load(scales + kernel.width) * load(kernel.gains.of(member) + column);
  const Floats values = (load(kernel.input.of(member) + at) - load(scales)) * factor;
  store(finished(kernel.epilogue, member, values, row, kernel.width, column), kernel.output.of(member) + at);
}

GDA_LANES void apply(const NormaliseBackward& kernel, const Member& member, int row, int column) {
  const float* scales = kernel.scales.of(member) + column;
  const float* moments = kernel.moments.of(member) + column;
  const Floats inverse = load(scales + kernel.width);
  const Floats gain_gradient = load(moments + kernel.width) * inverse;
  if (row == 0) store(gain_gradient, kernel.gain_gradient.of(member) + column);
  if (!kernel.input_gradient) return;
  const auto at = place(row, kernel.width, column);
  const float share = samples_in(kernel.samples, member, row) / all_samples(kernel.samples, member);
  const Floats normalised = (load(kernel.input.of(member) + at) - load(scales)) * inverse;
  const Floats through_statistics = mul_add(normalised, gain_gradient, load(moments)) * share;
  store((load(kernel.output_gradient.of(member) + at) - through_statistics) * inverse *
            load(kernel.gains.of(member) + column),
        kernel.input_gradient.of(member) + at);
}

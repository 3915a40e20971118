GDA_LANES const float* coefficients_of(const Mixture& mixture, const Member& member, int row) {
  return mixture.coefficients.of(member) + place(mixture.coefficient_rows[row], padded(mixture.terms));
}

GDA_LANES const float* slices_of(const Mixture& mixture, const Member& member, int row) {
  return mixture.slices.of(member) + place(mixture.slice_rows[row], mixture.terms * mixture.width);
}

GDA_LANES void apply(const Mix& kernel, const Member& member, int row, int column) {
  const float* coefficients = coefficients_of(kernel.mixture, member, row);
  const float* slices = slices_of(kernel.mixture, member, row) + column;
  Floats sum = 0.0F;
  for (int term = 0; term < kernel.mixture.terms; ++term)
    sum = mul_add(coefficients[term], load(slices + place(term, kernel.width)), sum);
  store(sum, kernel.output.of(member) + place(row, kernel.width, column));
}

GDA_LANES void apply(const MixCoefficientGradient& kernel, const Member& member, int row) {
  const Mixture& mixture = kernel.mixture;
  const float* slices = slices_of(mixture, member, row);
  const float* gradient = kernel.gradient.of(member) + place(row, mixture.width);
  for (int first = 0; first < mixture.terms; first += kChunk) {
    Floats products[kChunk];
    GDA_UNROLL
    for (int lane = 0; lane < kChunk; ++lane) {
      const int term = first + lane;
      products[lane] =
          term < mixture.terms ? lane_dots(gradient, slices + place(term, mixture.width), mixture.width) : Floats(0.0F);
    }
    store(sum_each(products), kernel.shares.of(member) + place(row, padded(mixture.terms), first));
  }
}

GDA_LANES void apply(const MixSliceGradient& kernel, const Member& member, int row, int column) {
  const Mixture& mixture = kernel.mixture;
  const int term = column / mixture.width;
  const float* gradient = kernel.gradient.of(member) + column % mixture.width;
  Floats sum = 0.0F;
  for (int entry = kernel.offsets[row]; entry < kernel.offsets[row + 1]; ++entry) {
    const int reader = kernel.readers[entry];
    sum = mul_add(coefficients_of(mixture, member, reader)[term], load(gradient + place(reader, mixture.width)), sum);
  }
  const auto at = place(row, kernel.width, column);
  if (kernel.adam.weights)
    adam_update(kernel.adam, member, at, sum);
  else
    store(sum, kernel.output.of(member) + at);
}

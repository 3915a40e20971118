GDA_LANES void apply(const DrawPerturbation& kernel, const Member& member, int row, int column) {
  const Floats draws = draw_chunk(member.state.step_key, kernel.stream, place(kernel.nodes[row], kernel.width, column));
  const Floats values = (draws * 2.0F - 1.0F) * member.state.knobs.perturbation;
  store(if_less(columns_from(column), static_cast<float>(kernel.columns), values, 0.0F),
        kernel.output.of(member) + place(row, kernel.width, column));
}

GDA_LANES void apply(const AddSparse& kernel, const Member& member, int row) {
  if (!leads_chunk()) return;
  float* total = kernel.total.of(member) + place(row, kernel.width);
  for (int entry = kernel.offsets[row]; entry < kernel.offsets[row + 1]; ++entry)
    total[kernel.columns[entry]] += kernel.values[entry];
}

GDA_LANES void apply(const AscendBySign& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const Floats gradient = load(kernel.gradient.of(member) + at);
  const float step = member.state.knobs.perturbation;
  float* values = kernel.values.of(member) + at;
  store(load(values) + if_less(gradient, 0.0F, -step, if_less(0.0F, gradient, step, 0.0F)), values);
}

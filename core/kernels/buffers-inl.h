GDA_LANES void apply(const Copy& kernel, const Member& member, int row, int column) {
  if (kernel.only_if_improved && !member.state.improved) return;
  const auto at = place(row, kernel.width, column);
  store(kernel.input ? load(kernel.input.of(member) + at) : Floats(0.0F), kernel.output.of(member) + at);
}

GDA_LANES void apply(const Accumulate& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  float* total = kernel.total.of(member) + at;
  store(mul_add(load(kernel.addend.of(member) + at), kernel.factor, load(total)), total);
}

// The end of the rows that one sum takes.
GDA_LANES int end_of_sum(int first, int rows) {
  return first + SumRows::kFanIn < rows ? first + SumRows::kFanIn : rows;
}

GDA_LANES void apply(const SumRows& kernel, const Member& member, int row, int column) {
  const int first = row * SumRows::kFanIn;
  const int last = end_of_sum(first, rows_in_use(kernel.input_rows, kernel.input_extent, member.state));
  Floats sum = 0.0F;
  for (int source = first; source < last; ++source) {
    const Floats values = load(kernel.input.of(member) + place(source, kernel.width, column));
    if (kernel.reduction == Reduction::kLargest)
      sum = max(sum, values);
    else
      sum = sum + (kernel.reduction == Reduction::kSumOfSquares ? values * values : values);
  }
  store(sum, kernel.output.of(member) + place(row, kernel.width, column));
}

GDA_LANES void apply(const ClearIdleRows& kernel, const Member& member, int row, int column) {
  if (row >= rows_in_use(kernel.rows, kernel.in_use, member.state))
    store(0.0F, kernel.matrix.of(member) + place(row, kernel.width, column));
}

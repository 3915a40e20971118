GDA_LANES Floats dropped_out(Floats rate, Floats draws, Floats values) {
  return if_less(draws, rate, 0.0F, values * (1.0F / (1.0F - rate)));
}

GDA_LANES Floats with_dropout(const Epilogue& epilogue, const Member& member, Floats values, int row, int width,
                              int column) {
  if (epilogue.dropout_nodes == nullptr) return values;
  const Floats chance =
      draw_chunk(member.state.step_key, epilogue.dropout_stream, place(epilogue.dropout_nodes[row], width, column));
  return dropped_out(member.state.dropout, chance, values);
}

GDA_LANES Floats activated(Activation activation, Floats values) {
  constexpr float kTanhSaturates = 20;
  if (activation == Activation::kRelu) return if_less(values, 0.0F, 0.0F, values);
  if (activation == Activation::kElu)
    return if_less(values, 0.0F, exp(max(min(values, 0.0F), kExpUnderflows)) - 1.0F, values);
  if (activation == Activation::kTanh) return 1.0F - 2.0F / (exp(min(values, kTanhSaturates) * 2.0F) + 1.0F);
  return values;
}

GDA_LANES Floats finished(const Epilogue& epilogue, const Member& member, Floats values, int row, int width,
                          int column) {
  if (epilogue.bias) values = values + load(epilogue.bias.of(member) + column);
  return with_dropout(epilogue, member, activated(epilogue.activation, values), row, width, column);
}

GDA_LANES void apply(const Activate& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  store(finished(kernel.epilogue, member, load(kernel.input.of(member) + at), row, kernel.width, column),
        kernel.output.of(member) + at);
}

GDA_LANES void apply(const ActivateBackward& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const Epilogue& epilogue = kernel.epilogue;
  Floats gradient =
      with_dropout(epilogue, member, load(kernel.output_gradient.of(member) + at), row, kernel.width, column);
  if (epilogue.activation != Activation::kNone) {
    const float undo_dropout = epilogue.dropout_nodes == nullptr ? 1 : 1 - member.state.dropout;
    const Floats output = load(kernel.output.of(member) + at) * undo_dropout;
    if (epilogue.activation == Activation::kRelu) gradient = if_less(0.0F, output, gradient, 0.0F);
    if (epilogue.activation == Activation::kElu) gradient = gradient * (min(output, 0.0F) + 1.0F);
    if (epilogue.activation == Activation::kTanh) gradient = gradient * (1.0F - output * output);
  }
  store(gradient, kernel.input_gradient.of(member) + at);
}

GDA_LANES Floats row_or_zeros(Input input, const int* rows, const Member& member, int row, int width, int column) {
  return input && rows[row] >= 0 ? load(input.of(member) + place(rows[row], width, column)) : Floats(0.0F);
}

GDA_LANES void apply(const AddRows& kernel, const Member& member, int row, int column) {
  const Floats sum = row_or_zeros(kernel.first, kernel.first_rows, member, row, kernel.width, column) +
                     row_or_zeros(kernel.second, kernel.second_rows, member, row, kernel.width, column);
  store(finished(kernel.epilogue, member, sum, row, kernel.width, column),
        kernel.output.of(member) + place(row, kernel.width, column));
}

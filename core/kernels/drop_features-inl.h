GDA_LANES Floats surviving(const FeatureDraw& draw, const Member& member, Floats mask, Floats draws, Floats values) {
  const float dropout = draw.with_dropout ? member.state.dropout : 0;
  return dropped_out(mul_add(mask, 1 - dropout, dropout), draws, values);
}

GDA_LANES void apply(const DropFeatures& kernel, const Member& member, int row, int column) {
  const auto at = place(row, kernel.width, column);
  const FeatureDraw& draw = kernel.draw;
  const float mask = draw.rules ? draw.rules.of(member)[kernel.groups[row]].feature_mask : 0;
  const Floats draws = draw_chunk(member.state.step_key, draw.stream, place(kernel.nodes[row], kernel.width, column));
  store(surviving(draw, member, mask, draws, load(kernel.input.of(member) + at)), kernel.output.of(member) + at);
}

GDA_LANES void apply(const DropEntries& kernel, const Member& member, int row, int column) {
  constexpr std::uint32_t kFloatsPerRule = sizeof(GroupRule) / sizeof(float);
  const auto at = place(row, kernel.width, column);
  const FeatureDraw& draw = kernel.draw;
  Floats masks = 0.0F;
  if (draw.rules)
    masks = look_up(&draw.rules.of(member)->feature_mask, load(kernel.groups + at) * Words(kFloatsPerRule));
  const Floats draws = draw_each(member.state.step_key, draw.stream, load(kernel.counters + at));
  store(surviving(draw, member, masks, draws, load(kernel.values + at)), kernel.output.of(member) + at);
}

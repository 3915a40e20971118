#include "core/tape/lowering.hpp"

#include <algorithm>

namespace gda {

Lowering::Lowering(const Tape& tape, Optimiser optimiser)
    : tape_(tape),
      optimiser_(optimiser),
      plans_(plan_rows(tape)),
      slots_(tape.size()),
      parameter_uses_(tape.parameters().all().size()) {
  for (int id = 0; id < tape.size(); ++id) analyse(id);
}

void Lowering::analyse(int id) {
  const Op& op = tape_.op({id});
  const OpSpec& spec = op.spec;
  Slot& slot = slots_[id];
  const auto learns = [&](Value input) { return input && slots_[input.id].learns; };
  slot.learns = spec.learns || spec.weights || spec.finish.bias || learns(spec.input) || learns(spec.side);
  slot.changes = spec.changes || slot.learns;
  if (plans_[id].rows == 0) return;

  const bool goes_backward = has_gradient({id});
  const auto reads = [&](Value input, bool in_backward) {
    if (!input) return;
    Slot& source = slots_[input.id];
    slot.changes = slot.changes || source.changes;
    source.last_read = std::max(source.last_read, goes_backward && in_backward ? backward_time(id) : id);
  };
  reads(spec.input, op.backward_reads_input());
  reads(spec.side, op.backward_reads_input());
  reads(spec.scales, true);
  reads({id}, spec.finish.activation != Activation::kNone);
  for (const Parameter& parameter : {spec.weights, spec.coefficients, spec.finish.bias}) {
    if (parameter && goes_backward) ++parameter_uses_[parameter.index].shares;
  }
}

Schedule Lowering::schedule() && {
  const bool trains = std::ranges::any_of(parameter_uses_, [](const ParameterUse& use) { return use.shares > 0; });
  if (trains) schedule_.forward.emplace_back(Tick{{}, optimiser_.pass});
  for (int id = 0; id < tape_.size(); ++id) {
    now_ = id;
    kernels_ = slots_[id].changes ? &schedule_.forward : &schedule_.setup;
    if (plans_[id].rows > 0) tape_.op({id}).forward(*this, {id});
  }
  kernels_ = &schedule_.backward;
  for (int id = tape_.size() - 1; id >= 0; --id) {
    now_ = backward_time(id);
    if (has_gradient({id})) lower_backward({id});
  }
  ++now_;
  if (trains && optimiser_.adam) lower_update();
  return std::move(schedule_);
}

void Lowering::lower_backward(Value self) {
  const Finish& finish = tape_.spec(self).finish;
  const Output own = slots_[self.id].gradient;
  if (finish.activation != Activation::kNone || finish.dropout_stream) {
    emit(ActivateBackward{gradient_grid(self), value(self), own, epilogue(self), own});
  }
  if (finish.bias) sum_rows(own, gradient_grid(self), gradient_for(finish.bias));
  tape_.op(self).backward(*this, self);
  for (const Accumulate& sum : pending_sums_) emit(sum);
  pending_sums_.clear();
}

void Lowering::lower_update() {
  const Parameters& parameters = tape_.parameters();
  if (optimiser_.max_norm > 0) {
    const Output squares = temporary(kChunk);
    sum_rows(parameters.gradients(), flat(parameters.floats()), squares, Reduction::kSumOfSquares);
    emit(ClipGradients{{}, squares, optimiser_.max_norm});
  }
  // Neighbours in the flat buffer share a kernel.
  std::vector<Adam> updates;
  bool extends = false;
  for (const Parameter& parameter : parameters.all()) {
    const ParameterUse& use = parameter_uses_[parameter.index];
    const bool waits = use.shares > 0 && !use.updated;
    if (waits && !(extends && updates.back().target.decays == parameter.decays))
      updates.push_back({flat(0), parameters.gradients(parameter), parameters.adam_target(parameter)});
    if (waits) updates.back().rows += flat(parameter.floats()).rows;
    extends = waits;
  }
  for (const Adam& update : updates) emit(update);
}

const int* Lowering::device_nodes(Value value) {
  const int*& copy = device_nodes_[&order(value)];
  if (copy == nullptr) copy = population().share(order(value).nodes);
  return copy;
}

void Lowering::expect_all_rows(Value value) const {
  ensure(plans_[value.id].rows == tape_.spec(value).nodes && std::ranges::is_sorted(nodes(value)),
         "the value has every node's row, in order");
}

Output Lowering::output(Value self, std::size_t floats) {
  Slot& slot = slots_[self.id];
  const Output buffer = slot.changes ? scratch(floats, slot.last_read) : population().reserve<float>(floats);
  slot.value = buffer;
  return buffer;
}

Epilogue Lowering::epilogue(Value self) {
  const Finish& finish = tape_.spec(self).finish;
  return {finish.bias ? weights(finish.bias) : Input{}, finish.activation,
          finish.dropout_stream ? device_nodes(self) : nullptr, finish.dropout_stream.value_or(0)};
}

Output Lowering::gradient_for(Value value) {
  const PerChunk shape = gradient_grid(value);
  Output& total = slots_[value.id].gradient;
  if (total) return further_share(total, shape);
  total = scratch(place(shape.rows, shape.width), backward_time(value.id));
  return total;
}

Output Lowering::gradient_for(const Parameter& parameter) {
  const Output total = tape_.parameters().gradients(parameter);
  if (!std::exchange(parameter_uses_[parameter.index].written, true)) return total;
  // A sparse product leaves out the padding rows.
  const Output share = further_share(total, flat(parameter.floats()));
  emit(Copy{flat(parameter.floats()), {}, share});
  return share;
}

Output Lowering::further_share(Output total, PerChunk shape) {
  const Output share = temporary(place(shape.rows, shape.width));
  pending_sums_.push_back({shape, share, total});
  return share;
}

std::optional<AdamTarget> Lowering::take_update(const Parameter& parameter) {
  ParameterUse& use = parameter_uses_[parameter.index];
  if (!optimiser_.adam || optimiser_.max_norm > 0 || use.shares > 1) return std::nullopt;
  use.updated = true;
  return tape_.parameters().adam_target(parameter);
}

Output Lowering::loss_terms(std::size_t count) {
  return schedule_.losses.emplace_back(LossTerms{population().reserve<float>(count), count}).terms;
}

void Lowering::sum_rows(Input input, PerChunk shape, Output total, Reduction reduction) {
  const PerChunk parts{ceil_div(shape.rows, SumRows::kFanIn), shape.width};
  const Output sums = parts.rows == 1 ? total : temporary(place(parts.rows, parts.width));
  emit(SumRows{parts, input, shape.rows, sums, reduction, shape.extent});
  if (parts.rows > 1) sum_rows(sums, parts, total, reduction == Reduction::kSumOfSquares ? Reduction::kSum : reduction);
}

// First fit, so that what was just freed, and is still in the cache, is used again.
Output Lowering::scratch(std::size_t floats, int until) {
  std::erase_if(leases_, [&](const auto& lease) { return lease.second.until < now_; });
  const std::size_t bytes = Population::aligned(std::max<std::size_t>(floats, 1) * sizeof(float));
  std::size_t offset = 0;
  for (const auto& [taken, lease] : leases_) {
    if (offset + bytes <= taken) break;
    offset = taken + lease.bytes;
  }
  leases_[offset] = {bytes, until};
  population().need_scratch(offset + bytes);
  return Output::per_member(static_cast<std::ptrdiff_t>(offset));
}

}  // namespace gda

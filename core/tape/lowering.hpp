// Turns a tape into kernels. Each op describes itself through this class, which hands out its buffers: scratch that is
// reused as soon as its last reader has run, and gradients that add up when a value has several readers.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/tape/row_plan.hpp"
#include "core/tape/tape.hpp"

namespace gda {

class Lowering {
 public:
  Lowering(const Tape& tape, Optimiser optimiser);
  Schedule schedule() &&;

  const Tape& tape() const { return tape_; }
  Population& population() const { return tape_.population(); }
  void emit(const Kernel& kernel) { kernels_->push_back(kernel); }

  int width(Value value) const { return padded(tape_.spec(value).columns); }
  PerChunk grid(Value value) const { return {plans_[value.id].rows, width(value), tape_.spec(value).extent}; }
  PerChunk gradient_grid(Value value) const {
    return {plans_[value.id].gradient_rows, width(value), tape_.spec(value).extent};
  }
  // The node of each row, and the row of each node.
  std::span<const int> nodes(Value value) const { return std::span(order(value).nodes).first(plans_[value.id].rows); }
  std::span<const int> gradient_nodes(Value value) const { return nodes(value).first(plans_[value.id].gradient_rows); }
  const std::vector<int>& row_of(Value value) const { return order(value).row_of; }
  const int* device_nodes(Value value);
  // For ops whose rows meet data outside the tape.
  void expect_all_rows(Value value) const;

  Input value(Value value) const { return slots_[value.id].value; }
  Output output(Value self) { return output(self, place(plans_[self.id].rows, width(self))); }
  Output output(Value self, std::size_t floats);
  void use_as_output(Value self, Input existing) { slots_[self.id].value = existing; }
  Epilogue epilogue(Value self);
  Input weights(const Parameter& parameter) const { return tape_.parameters().weights(parameter); }

  bool has_gradient(Value value) const { return slots_[value.id].learns && plans_[value.id].gradient_rows > 0; }
  Input gradient(Value self) const { return slots_[self.id].gradient; }
  // Where this op's share of a gradient goes. The op overwrites all of it.
  Output gradient_for(Value value);
  Output gradient_for(const Parameter& parameter);
  // If this op has the whole gradient and nothing else needs it, the op may apply the update itself.
  std::optional<AdamTarget> take_update(const Parameter& parameter);

  // Lasts until this op's last kernel.
  Output temporary(std::size_t floats) { return scratch(floats, now_); }
  // Lasts until its backward pass, if it has one.
  Output until_backward(Value self, std::size_t floats) {
    return scratch(floats, has_gradient(self) ? backward_time(self.id) : now_);
  }
  Output loss_terms(std::size_t count);
  // Sums the rows of `input` into the one row of `total`.
  void sum_rows(Input input, PerChunk shape, Output total, Reduction reduction = Reduction::kSum);

 private:
  struct Slot {
    bool learns = false;  // depends on a parameter
    bool changes = false;
    int last_read = 0;
    Input value;
    Output gradient;
  };
  struct ParameterUse {
    int shares = 0;
    bool written = false;
    bool updated = false;
  };
  struct Lease {
    std::size_t bytes = 0;
    int until = 0;
  };

  const RowOrder& order(Value value) const { return *plans_[value.id].order; }
  // Time counts the ops of the forward pass, then those of the backward pass.
  int backward_time(int id) const { return 2 * tape_.size() - 1 - id; }
  void analyse(int id);
  void lower_backward(Value self);
  void lower_update();
  Output scratch(std::size_t floats, int until);
  Output further_share(Output total, PerChunk shape);

  const Tape& tape_;
  Optimiser optimiser_;
  std::vector<RowPlan> plans_;
  std::vector<Slot> slots_;
  std::vector<ParameterUse> parameter_uses_;
  std::map<const RowOrder*, const int*> device_nodes_;
  std::map<std::size_t, Lease> leases_;  // by offset
  std::vector<Accumulate> pending_sums_;
  Schedule schedule_;
  Kernels* kernels_ = nullptr;
  int now_ = 0;
};

}  // namespace gda

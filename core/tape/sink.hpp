#pragma once

#include <functional>
#include <span>

#include "core/tape/lowering.hpp"

namespace gda {

// Records a loss or an output: an op that reads rows of `input` and gives no value. A loss is lowered into the
// backward pass, where it starts the input's gradient; an output into the forward pass.
class Sink final : public Op {
 public:
  enum class Kind { kLoss, kOutput };
  using Lower = std::function<void(Lowering&, Value self, Value input)>;

  static void record(Tape& tape, Kind kind, Value input, std::span<const int> nodes, Lower lower) {
    NodeSet wanted(tape.spec(input).nodes);
    for (const int node : nodes) wanted[node] = true;
    tape.record(std::make_unique<Sink>(kind, input, std::move(wanted), std::move(lower)));
  }
  static void record_for_all(Tape& tape, Kind kind, Value input, Lower lower) {
    const auto checked = [lower = std::move(lower)](Lowering& lowering, Value self, Value source) {
      lowering.expect_all_rows(self);
      lower(lowering, self, source);
    };
    tape.record(std::make_unique<Sink>(kind, input, NodeSet(tape.spec(input).nodes, true), checked));
  }

  Sink(Kind kind, Value input, NodeSet wanted, Lower lower)
      : Op({.nodes = static_cast<int>(wanted.size()), .input = input, .changes = true}),
        kind_(kind),
        wanted_(std::move(wanted)),
        lower_(std::move(lower)) {}

  NodeSet wanted() const override { return wanted_; }
  bool is_loss() const override { return kind_ == Kind::kLoss; }
  void forward(Lowering& lowering, Value self) const override {
    if (!is_loss()) lower_(lowering, self, spec.input);
  }
  void backward(Lowering& lowering, Value self) const override { lower_(lowering, self, spec.input); }

 private:
  Kind kind_;
  NodeSet wanted_;
  Lower lower_;
};

}  // namespace gda

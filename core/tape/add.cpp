#include "core/tape/block.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

// Its two inputs may order their rows differently, so it gathers from both.
class Addition final : public Op {
 public:
  explicit Addition(const OpSpec& description) : Op(description), own_rows_(identity(description.nodes)) {}

  bool repeats(const Op& /*earlier*/) const override { return true; }
  const Csr* gathers() const override { return &own_rows_; }
  bool backward_reads_input() const override { return false; }
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    const auto rows_of = [&](Value input) {
      return share_rows(lowering, lowering.nodes(self), input, lowering.grid(input).rows);
    };
    lowering.emit(AddRows{lowering.grid(self), lowering.value(spec.input), rows_of(spec.input),
                          lowering.value(spec.side), rows_of(spec.side), lowering.epilogue(self),
                          lowering.output(self)});
  }

  void backward(Lowering& lowering, Value self) const override {
    for (const Value input : {spec.input, spec.side}) {
      if (!lowering.has_gradient(input)) continue;
      AddRows kernel{lowering.gradient_grid(input), lowering.gradient(self),
                     share_rows(lowering, lowering.gradient_nodes(input), self, lowering.gradient_grid(self).rows)};
      kernel.output = lowering.gradient_for(input);
      lowering.emit(kernel);
    }
  }

 private:
  Csr own_rows_;
};

}  // namespace

Value add(Tape& tape, Value first, Value second, const Finish& finish) {
  const OpSpec& shape = tape.spec(first);
  ensure(shape.nodes == tape.spec(second).nodes && shape.columns == tape.spec(second).columns, "addends are alike");
  return tape.record(std::make_unique<Addition>(
      OpSpec{.nodes = shape.nodes, .columns = shape.columns, .input = first, .side = second, .finish = finish}));
}

}  // namespace gda

#include "core/tape/tape.hpp"

#include <algorithm>
#include <numeric>
#include <typeinfo>

#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

class Dropout final : public Op {
 public:
  using Op::Op;
  bool backward_reads_input() const override { return false; }

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(
        Activate{lowering.grid(self), lowering.value(spec.input), lowering.epilogue(self), lowering.output(self)});
  }
  void backward(Lowering& lowering, Value self) const override {
    lowering.emit(Copy{lowering.gradient_grid(self), lowering.gradient(self), lowering.gradient_for(spec.input)});
  }
};

}  // namespace

Value dropout(Tape& tape, Value input) {
  const OpSpec& shape = tape.spec(input);
  return tape.record(std::make_unique<Dropout>(OpSpec{.nodes = shape.nodes,
                                                      .columns = shape.columns,
                                                      .input = input,
                                                      .finish = {.dropout_stream = tape.new_stream()},
                                                      .changes = true}));
}

Value Tape::record(std::unique_ptr<Op> op) {
  const Op& added = *op;
  for (int id = 0; id < size(); ++id) {
    const Op& earlier = *ops_[id];
    if (typeid(earlier) == typeid(added) && earlier.spec == added.spec && added.repeats(earlier)) return {id};
  }
  ops_.push_back(std::move(op));
  return {size() - 1};
}

// Dropout moves into the op before it when nothing else reads that op. The emptied op is then wanted by nothing.
void Tape::fuse_dropout() {
  for (int id = 0; id < size(); ++id) {
    if (dynamic_cast<const Dropout*>(ops_[id].get()) == nullptr) continue;
    const Value input = ops_[id]->spec.input;
    Op& producer = *ops_[input.id];
    const auto readers = std::ranges::count(ops_, input, [](const auto& op) { return op->spec.input; });
    if (readers > 1 || !producer.applies_finish() || producer.spec.finish.dropout_stream) continue;
    producer.spec.finish.dropout_stream = ops_[id]->spec.finish.dropout_stream;
    producer.spec.changes = true;
    for (const auto& reader : ops_) {
      if (reader->spec.input.id == id) reader->spec.input = input;
    }
  }
}

Schedule Tape::compile(Optimiser optimiser) {
  fuse_dropout();
  return Lowering(*this, optimiser).schedule();
}

std::vector<double> read_losses(Population& population, const std::vector<LossTerms>& losses, int members) {
  std::vector<double> totals(members);
  for (const auto& [buffer, count] : losses) {
    const std::vector<float> terms = population.download(buffer, count, members);
    for (std::size_t term = 0; term < terms.size(); ++term) totals[term / count] += terms[term];
  }
  return totals;
}

}  // namespace gda

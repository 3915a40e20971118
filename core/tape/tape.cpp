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
  Dropout(const OpSpec& description, std::uint32_t own_stream) : Op(description), stream(own_stream) {}
  bool backward_reads_input() const override { return false; }

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(
        Activate{lowering.grid(self), lowering.value(spec.input), epilogue(lowering, self), lowering.output(self)});
  }
  void backward(Lowering& lowering, Value self) const override {
    lowering.emit(ActivateBackward{lowering.gradient_grid(self),
                                   {},
                                   lowering.gradient(self),
                                   epilogue(lowering, self),
                                   lowering.gradient_for(spec.input)});
  }

  std::uint32_t stream;

 private:
  Epilogue epilogue(Lowering& lowering, Value self) const {
    return {.dropout_nodes = lowering.device_nodes(self), .dropout_stream = stream};
  }
};

}  // namespace

Value dropout(Tape& tape, Value input) {
  const OpSpec spec{
      .nodes = tape.spec(input).nodes, .columns = tape.spec(input).columns, .input = input, .changes = true};
  return tape.record(std::make_unique<Dropout>(spec, tape.new_stream()));
}

Value Tape::record(std::unique_ptr<Op> op) {
  if (op->spec.input && op->spec.extent == Extent::kAll) op->spec.extent = spec(op->spec.input).extent;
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
    const auto* alone = dynamic_cast<const Dropout*>(ops_[id].get());
    if (alone == nullptr) continue;
    const Value input = alone->spec.input;
    Op& producer = *ops_[input.id];
    const auto readers =
        std::ranges::count_if(ops_, [&](const auto& op) { return op->spec.input == input || op->spec.side == input; });
    if (readers > 1 || !producer.applies_finish() || producer.spec.finish.dropout_stream) continue;
    producer.spec.finish.dropout_stream = alone->stream;
    producer.spec.changes = true;
    for (const auto& reader : ops_) {
      if (reader->spec.input.id == id) reader->spec.input = input;
      if (reader->spec.side.id == id) reader->spec.side = input;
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

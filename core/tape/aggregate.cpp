// Sums over neighbours.
#include "core/tape/block.hpp"
#include "core/tape/ops.hpp"
#include "core/tape/sample.hpp"
#include "core/tape/sources.hpp"

namespace gda {
namespace {

// Two arrays indexed by node: see DegreeScales.
class LiveDegrees final : public Op {
 public:
  LiveDegrees(const GraphView& view, const Pass& pass)
      : Op({.nodes = view.matrix.rows, .changes = pass.training && view.random}), view_(view), rules_(pass.rules) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const LiveDegrees&>(earlier);
    return &view_ == &other.view_ && rules_ == other.rules_;
  }

  Liveness liveness(Population& population, const SparseBlock& block) const {
    return {view_.tags.empty() ? nullptr : block.share_entries(population, view_.tags), rules_, spec.changes};
  }

  void forward(Lowering& lowering, Value self) const override {
    Population& population = lowering.population();
    const SparseBlock block = block_of(view_.matrix, lowering.nodes(self));
    std::vector<std::uint16_t> groups;
    for (const int node : lowering.nodes(self)) groups.push_back(view_.node_groups[node]);
    const Output scales = lowering.output(self, place(2, spec.nodes));
    lowering.emit(DegreeScales{population.share_pattern(block.pattern), liveness(population, block),
                               lowering.device_nodes(self), population.share(groups), scales, scales + spec.nodes,
                               view_.mean});
  }

 private:
  const GraphView& view_;
  Buffer<const GroupRule> rules_;
};

class Aggregation final : public Op {
 public:
  Aggregation(const OpSpec& description, const Csr& matrix, bool mean = false, bool masks_input = false)
      : Op(description), matrix_(matrix), mean_(mean), masks_input_(masks_input) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const Aggregation&>(earlier);
    return &matrix_ == &other.matrix_ && masks_input_ == other.masks_input_;
  }
  const Csr* gathers() const override { return &matrix_; }
  bool gathers_scales() const override { return !mean_ || masks_input_; }
  bool backward_reads_input() const override { return false; }
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    Spmm kernel = product(lowering, self, forward_block(lowering, matrix_, self));
    kernel.input = lowering.value(spec.input);
    kernel.output = lowering.output(self);
    kernel.epilogue = lowering.epilogue(self);
    lowering.emit(kernel);
  }

  void backward(Lowering& lowering, Value self) const override {
    if (!lowering.has_gradient(spec.input)) return;
    Spmm kernel = product(lowering, self, backward_block(lowering, matrix_, self));
    std::swap(kernel.row_ends, kernel.column_ends);
    kernel.input = lowering.gradient(self);
    kernel.output = lowering.gradient_for(spec.input);
    lowering.emit(kernel);
  }

 private:
  Spmm product(Lowering& lowering, Value self, const SparseBlock& block) const {
    Population& population = lowering.population();
    Spmm kernel{population.share_pattern(block.pattern), lowering.width(self)};
    if (!spec.scales) {
      kernel.weights = {block.share_entries(population, matrix_.values)};
      return kernel;
    }
    const Input scales = lowering.value(spec.scales);
    kernel.liveness = static_cast<const LiveDegrees&>(lowering.tape().op(spec.scales)).liveness(population, block);
    kernel.row_ends = {lowering.device_nodes(self), scales};
    if (gathers_scales())
      kernel.column_ends = {lowering.device_nodes(spec.input), masks_input_ ? scales + spec.nodes : scales};
    return kernel;
  }

  const Csr& matrix_;
  bool mean_;
  bool masks_input_;
};

OpSpec aggregation_spec(const Tape& tape, const Csr& matrix, Value input, const Finish& finish) {
  ensure(matrix.columns == tape.spec(input).nodes, "a matrix has a column for each row of its input");
  return {.nodes = matrix.rows, .columns = tape.spec(input).columns, .input = input, .finish = finish};
}

Value record_aggregation(Tape& tape, const GraphView& view, const Pass& pass, Value input, bool masks_input,
                         const Finish& finish) {
  OpSpec spec = aggregation_spec(tape, view.matrix, input, finish);
  const bool masks = masks_input && pass.training && view.masks;
  if (view.ranked || masks || (pass.training && view.random && !view.tags.empty()))
    spec.scales = tape.record(std::make_unique<LiveDegrees>(view, pass));
  return tape.record(std::make_unique<Aggregation>(spec, view.matrix, view.mean, masks));
}

bool aggregates_first(const GraphView& view, const Features* features, const Parameter& weights) {
  // Dense features on a graph that stays as it is are aggregated once per trial. That is worth a few times the memory.
  constexpr int kWidestKept = 4;
  if (features != nullptr && std::holds_alternative<Csr>(*features)) return false;
  if (features != nullptr && !view.random) return weights.rows <= kWidestKept * weights.columns;
  return padded(weights.rows) < padded(weights.columns);
}

}  // namespace

Value multiply(Tape& tape, const Csr& matrix, Value input, const Finish& finish) {
  return tape.record(std::make_unique<Aggregation>(aggregation_spec(tape, matrix, input, finish), matrix));
}

Value aggregate(Tape& tape, const GraphView& view, const Pass& pass, Value input) {
  return record_aggregation(tape, view, pass, input, false, {});
}

Value mask_nodes(Tape& tape, const GraphView& loops, const Pass& pass, Value input) {
  return pass.training && loops.masks ? record_aggregation(tape, loops, pass, input, true, {}) : input;
}

Value graph_convolution(Tape& tape, const GraphView& view, const Pass& pass, Value input, const Parameter& weights,
                        const Finish& finish) {
  if (pass.sample) return aggregate_sampled(tape, view, pass.sample, project(tape, input, weights), finish);
  const Features* features = features_of(tape, input);
  // Masking a row of features masks the same row of their projection, so one projection serves every pass.
  const bool masks_input = stands_for_features(tape, input);
  if (aggregates_first(view, features, weights))
    return project(tape, record_aggregation(tape, view, pass, input, masks_input, {}), weights, finish);
  return record_aggregation(tape, view, pass, project(tape, input, weights), masks_input, finish);
}

}  // namespace gda

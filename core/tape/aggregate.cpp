// Sums over neighbours. Each op gets its own block of the matrix: only the rows that it computes, with columns
// renumbered to its input's rows. The backward pass gathers over the transpose of the block's rows that have a
// gradient.
#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"
#include "core/tape/sources.hpp"

namespace gda {
namespace {

// Part of a matrix, with each entry's place in the whole.
struct Block {
  Csr pattern;
  std::vector<int> origins;

  template <class T>
  const T* share_entries(Population& population, const std::vector<T>& per_entry) const {
    std::vector<T> picked;
    picked.reserve(origins.size());
    for (const int origin : origins) picked.push_back(per_entry[origin]);
    return population.share(picked);
  }
};

// Without `row_of` the block has no columns.
Block block_of(const Csr& matrix, std::span<const int> nodes, std::span<const int> row_of = {}, int columns = 0) {
  Block block{{.rows = static_cast<int>(nodes.size()), .columns = columns}};
  for (const int node : nodes) {
    for (int entry = matrix.offsets[node]; entry < matrix.offsets[node + 1]; ++entry) {
      if (!row_of.empty()) block.pattern.indices.push_back(row_of[matrix.indices[entry]]);
      block.origins.push_back(entry);
    }
    block.pattern.offsets.push_back(static_cast<int>(block.origins.size()));
  }
  return block;
}

Block transposed(const Block& block) {
  Block result;
  result.pattern = transposed(block.pattern, &result.origins);
  for (int& origin : result.origins) origin = block.origins[origin];
  return result;
}

// Two arrays indexed by node: see DegreeScales.
class LiveDegrees final : public Op {
 public:
  explicit LiveDegrees(const Pass& pass)
      : Op({.nodes = pass.view->matrix.rows, .changes = pass.training && pass.view->random}),
        view_(*pass.view),
        rules_(pass.rules) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const LiveDegrees&>(earlier);
    return &view_ == &other.view_ && rules_ == other.rules_;
  }

  Liveness liveness(Population& population, const Block& block) const {
    return {block.share_entries(population, view_.tags), rules_, spec.changes};
  }

  void forward(Lowering& lowering, Value self) const override {
    Population& population = lowering.population();
    const Block block = block_of(view_.matrix, lowering.nodes(self));
    std::vector<std::uint16_t> groups;
    for (const int node : lowering.nodes(self)) groups.push_back(view_.node_groups[node]);
    const Output scales = lowering.output(self, place(2, spec.nodes));
    lowering.emit(DegreeScales{population.share_pattern(block.pattern), liveness(population, block),
                               lowering.device_nodes(self), population.share(groups), scales, scales + spec.nodes});
  }

 private:
  const GraphView& view_;
  Buffer<const GroupRule> rules_;
};

class Aggregation final : public Op {
 public:
  Aggregation(const OpSpec& description, const Csr& matrix, bool masks_input)
      : Op(description), matrix_(matrix), masks_input_(masks_input) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const Aggregation&>(earlier);
    return &matrix_ == &other.matrix_ && masks_input_ == other.masks_input_;
  }
  const Csr* gathers() const override { return &matrix_; }
  bool backward_reads_input() const override { return false; }
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    Spmm kernel =
        product(lowering, self,
                block_of(matrix_, lowering.nodes(self), lowering.row_of(spec.input), lowering.grid(spec.input).rows));
    kernel.input = lowering.value(spec.input);
    kernel.output = lowering.output(self);
    kernel.epilogue = lowering.epilogue(self);
    lowering.emit(kernel);
  }

  void backward(Lowering& lowering, Value self) const override {
    if (!lowering.has_gradient(spec.input)) return;
    const Block block = block_of(matrix_, lowering.gradient_nodes(self), lowering.row_of(spec.input),
                                 lowering.gradient_grid(spec.input).rows);
    Spmm kernel = product(lowering, self, transposed(block));
    std::swap(kernel.row_ends, kernel.column_ends);
    kernel.input = lowering.gradient(self);
    kernel.output = lowering.gradient_for(spec.input);
    lowering.emit(kernel);
  }

 private:
  Spmm product(Lowering& lowering, Value self, const Block& block) const {
    Population& population = lowering.population();
    Spmm kernel{population.share_pattern(block.pattern), lowering.width(self)};
    if (!spec.scales) {
      kernel.weights = {block.share_entries(population, matrix_.values)};
      return kernel;
    }
    const Input scales = lowering.value(spec.scales);
    kernel.liveness = static_cast<const LiveDegrees&>(lowering.tape().op(spec.scales)).liveness(population, block);
    kernel.row_ends = {lowering.device_nodes(self), scales};
    kernel.column_ends = {lowering.device_nodes(spec.input), masks_input_ ? scales + spec.nodes : scales};
    return kernel;
  }

  const Csr& matrix_;
  bool masks_input_;
};

Value record_aggregation(Tape& tape, const Csr& matrix, Value input, Value scales, bool masks_input,
                         const Finish& finish) {
  ensure(matrix.columns == tape.spec(input).nodes, "a matrix has a column for each row of its input");
  const OpSpec spec{
      .nodes = matrix.rows, .columns = tape.spec(input).columns, .input = input, .scales = scales, .finish = finish};
  return tape.record(std::make_unique<Aggregation>(spec, matrix, masks_input));
}

bool aggregates_first(const Pass& pass, const Features* features, const Parameter& weights) {
  // Dense features on a graph that stays as it is are aggregated once per trial. That is worth a few times the memory.
  constexpr int kWidestKept = 4;
  if (features != nullptr && std::holds_alternative<Csr>(*features)) return false;
  if (features != nullptr && !pass.view->random) return weights.rows <= kWidestKept * weights.columns;
  return padded(weights.rows) < padded(weights.columns);
}

}  // namespace

Value multiply(Tape& tape, const Csr& matrix, Value input, const Finish& finish) {
  return record_aggregation(tape, matrix, input, {}, false, finish);
}

Value graph_convolution(Tape& tape, const Pass& pass, Value input, const Parameter& weights, const Finish& finish) {
  const Features* features = features_of(tape, input);
  const bool random = pass.training && pass.view->random;
  const Value scales = random || pass.view->ranked ? tape.record(std::make_unique<LiveDegrees>(pass)) : Value{};
  // Masking a row of features masks the same row of their projection, so one projection serves every pass.
  const bool masks_input = random && features != nullptr;
  const Csr& matrix = pass.view->matrix;
  if (aggregates_first(pass, features, weights)) {
    return project(tape, record_aggregation(tape, matrix, input, scales, masks_input, {}), weights, finish);
  }
  return record_aggregation(tape, matrix, project(tape, input, weights), scales, masks_input, finish);
}

}  // namespace gda

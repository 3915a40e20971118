// Rounds of elastic message passing. The backward pass has the forward one's shape, if the duals' gradient is kept
// times -1/2.
#include <cmath>

#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

class ElasticPassing final : public Op {
 public:
  ElasticPassing(const OpSpec& description, const GraphView& view, bool training, int rounds)
      : Op(description), view_(view), training_(training), rounds_(rounds) {}

  NodeSet wanted() const override { return NodeSet(spec.nodes, true); }
  bool needs_all_rows() const override { return training_; }
  bool backward_reads_input() const override { return false; }

  void forward(Lowering& lowering, Value self) const override {
    lowering.expect_all_rows(self);
    share_graph(lowering.population(), lowering.width(self));
    const PerChunk grid = lowering.grid(self);
    const Input start = lowering.value(spec.input);
    const Output values = lowering.output(self);
    const Output spread = lowering.temporary(place(grid.rows, grid.width));
    const Output pull = lowering.temporary(place(grid.rows, grid.width));
    history_ = lowering.until_backward(self, (training_ ? rounds_ : 1) * round_floats());

    lowering.emit(Copy{grid, {}, pull});
    for (int round = 0; round < rounds_; ++round) {
      lowering.emit(product(means_, grid.width, round == 0 ? start : Input(values), spread));
      lowering.emit(Teleport{grid, start, spread, values});
      lowering.emit(Accumulate{grid, values, pull});
      lowering.emit(ClipEdges{step(pull, round == 0 ? Output{} : duals(round - 1), duals(round)), factors(round)});
      lowering.emit(product(pulls_, grid.width, duals(round), pull));
      lowering.emit(Accumulate{grid, pull, values});
    }
  }

  void backward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const Output values = lowering.gradient_for(spec.input);
    const Output spread = lowering.temporary(place(grid.rows, grid.width));
    const Output pull = lowering.temporary(place(grid.rows, grid.width));
    const Output teleported = lowering.temporary(place(grid.rows, grid.width));
    const Output carried = lowering.temporary(place(edges_.rows, grid.width));

    lowering.emit(Copy{grid, lowering.gradient(self), values});
    lowering.emit(Copy{grid, {}, pull});
    lowering.emit(Copy{grid, {}, teleported});
    for (int round = rounds_ - 1; round >= 0; --round) {
      lowering.emit(Accumulate{grid, values, pull});
      lowering.emit(ClipEdgesBackward{step(pull, round + 1 == rounds_ ? Output{} : carried, carried), duals(round),
                                      factors(round)});
      lowering.emit(product(pulls_, grid.width, carried, pull));
      lowering.emit(Accumulate{grid, pull, values});
      lowering.emit(Accumulate{grid, values, teleported});
      lowering.emit(product(means_, grid.width, values, spread));
      lowering.emit(Teleport{grid, round == 0 ? teleported : Output{}, spread, values});
    }
  }

 private:
  void share_graph(Population& population, int width) const {
    const Csr& matrix = view_.matrix;
    std::vector<float> scales;
    for (int node = 0; node < matrix.rows; ++node) scales.push_back(std::sqrt(matrix.values[matrix.offsets[node]]));
    Csr negated{.columns = matrix.rows};
    for (int source = 0; source < matrix.rows; ++source) {
      for (const int target : matrix.row(source)) {
        if (target <= source) continue;
        negated.indices.insert(negated.indices.end(), {source, target});
        negated.values.insert(negated.values.end(), {-scales[source], scales[target]});
        negated.offsets.push_back(2 * ++negated.rows);
      }
    }
    means_ = population.share_matrix(matrix);
    pulls_ = population.share_matrix(transposed(negated));
    edges_ = {{negated.rows}, width, population.share(negated.indices), population.share(scales)};
  }

  EdgeStep step(Input nodes, Input earlier, Output output) const {
    return {{edges_.rows}, edges_.width, edges_.ends, edges_.scales, nodes, earlier, output};
  }
  std::ptrdiff_t round_floats() const { return place(edges_.rows, edges_.width) + padded(edges_.rows); }
  Output duals(int round) const { return history_ + (training_ ? round : 0) * round_floats(); }
  Output factors(int round) const { return duals(round) + place(edges_.rows, edges_.width); }

  const GraphView& view_;
  bool training_;
  int rounds_;
  mutable Spmm means_;
  mutable Spmm pulls_;  // -D'
  mutable EdgeStep edges_;
  mutable Output history_;
};

}  // namespace

Value pass_elastically(Tape& tape, const GraphView& view, const Pass& pass, Value input, int rounds) {
  ensure(!view.ranked && !view.random && !view.mean, "elastic message passing has a plain view");
  if (view.matrix.entries() == view.matrix.rows) return input;
  const OpSpec spec{.nodes = tape.spec(input).nodes, .columns = tape.spec(input).columns, .input = input};
  return tape.record(std::make_unique<ElasticPassing>(spec, view, pass.training, rounds));
}

}  // namespace gda

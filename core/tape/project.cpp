// input * weights, for sparse features and for dense values.
#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"
#include "core/tape/sources.hpp"

namespace gda {
namespace {

class Projection : public Op {
 public:
  using Op::Op;
  bool repeats(const Op& /*earlier*/) const override { return true; }
  bool applies_finish() const override { return true; }
};

class SparseProjection final : public Projection {
 public:
  SparseProjection(const OpSpec& description, const Csr& features) : Projection(description), features_(features) {}

  void forward(Lowering& lowering, Value self) const override {
    Spmm kernel = product(lowering, lowering.nodes(self), false);
    kernel.input = lowering.weights(spec.weights);
    kernel.output = lowering.output(self);
    kernel.epilogue = lowering.epilogue(self);
    lowering.emit(kernel);
  }

  void backward(Lowering& lowering, Value self) const override {
    Spmm kernel = product(lowering, lowering.gradient_nodes(self), true);
    kernel.input = lowering.gradient(self);
    if (const auto target = lowering.take_update(spec.weights)) {
      kernel.adam = *target;
    } else {
      kernel.output = lowering.gradient_for(spec.weights);
    }
    lowering.emit(kernel);
  }

 private:
  Spmm product(Lowering& lowering, std::span<const int> nodes, bool transposes) const {
    Population& population = lowering.population();
    Csr matrix = transposes ? transposed(select_rows(features_, nodes)) : select_rows(features_, nodes);
    matrix.values.resize(padded(matrix.entries()));
    const float* values = population.share(matrix.values);
    Spmm kernel{.matrix = population.share_pattern(matrix), .width = padded(spec.columns), .weights = {values}};
    const FeatureDropout* dropout = feature_dropout_of(lowering.tape(), spec.input);
    if (dropout == nullptr) return kernel;

    std::vector<int> owners;
    std::vector<std::uint32_t> counters;
    for (int row = 0; row < matrix.rows; ++row) {
      for (const int column : matrix.row(row)) {
        owners.push_back(nodes[transposes ? column : row]);
        counters.push_back(
            static_cast<std::uint32_t>(place(owners.back(), padded(features_.columns), transposes ? row : column)));
      }
    }
    owners.resize(matrix.values.size());
    counters.resize(matrix.values.size());
    const Output kept = lowering.temporary(counters.size());
    lowering.emit(DropEntries{flat(std::ssize(counters)), dropout->draw, values, population.share(counters),
                              dropout->share_groups(population, owners), kept});
    kernel.weights = kept;
    return kernel;
  }

  const Csr& features_;
};

class DenseProjection final : public Projection {
 public:
  using Projection::Projection;

  void forward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const Output output = lowering.output(self);
    lowering.emit(Gemm{grid.rows, grid.width, lowering.width(spec.input), lowering.value(spec.input),
                       lowering.weights(spec.weights), output, Transpose::kNeither, false, grid.extent});
    if (spec.finish != Finish{}) lowering.emit(Activate{grid, output, lowering.epilogue(self), output});
  }

  void backward(Lowering& lowering, Value self) const override {
    const auto [rows, width, extent] = lowering.gradient_grid(self);
    const int input_width = lowering.width(spec.input);
    lowering.emit(Gemm{input_width, width, rows, lowering.value(spec.input), lowering.gradient(self),
                       lowering.gradient_for(spec.weights), Transpose::kLeft, false, extent});
    if (!lowering.has_gradient(spec.input)) return;
    lowering.emit(Gemm{rows, input_width, width, lowering.gradient(self), lowering.weights(spec.weights),
                       lowering.gradient_for(spec.input), Transpose::kRight, false, extent});
  }
};

}  // namespace

Value project(Tape& tape, Value input, const Parameter& weights, const Finish& finish) {
  ensure(tape.spec(input).columns == (weights.row_blocks > 1 ? weights.height() : weights.rows),
         "weights have a row for each column of their input");
  const OpSpec spec{.nodes = tape.spec(input).nodes,
                    .columns = weights.column_blocks > 1 ? weights.width() : weights.columns,
                    .input = input,
                    .weights = weights,
                    .finish = finish};
  if (const auto* sparse = std::get_if<Csr>(features_of(tape, input))) {
    return tape.record(std::make_unique<SparseProjection>(spec, *sparse));
  }
  return tape.record(std::make_unique<DenseProjection>(spec));
}

}  // namespace gda

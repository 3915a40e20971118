#include "core/tape/batch_ops.hpp"
#include "core/tape/lowering.hpp"

namespace gda {
namespace {

class Normalisation final : public Op {
 public:
  Normalisation(const OpSpec& description, const Samples& samples, const BatchNorm& norm, bool training)
      : Op(description), samples_(samples), norm_(norm), training_(training) {}
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const Input input = lowering.value(spec.input);
    const Parameters& parameters = lowering.tape().parameters();
    scales_ = lowering.until_backward(self, place(2, grid.width));
    lowering.emit(NormScales{{1, grid.width},
                             input,
                             samples_,
                             training_ ? moments(lowering, grid, input, {}) : Input{},
                             parameters.weights(norm_.means),
                             parameters.weights(norm_.variances),
                             scales_});
    lowering.emit(Normalise{grid, input, scales_, lowering.weights(spec.weights), lowering.epilogue(self),
                            lowering.output(self)});
  }

  void backward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const bool goes_on = lowering.has_gradient(spec.input);
    lowering.emit(NormaliseBackward{goes_on ? grid : PerChunk{1, grid.width}, lowering.value(spec.input), samples_,
                                    scales_, lowering.weights(spec.weights),
                                    moments(lowering, grid, scales_, lowering.gradient(self)), lowering.gradient(self),
                                    lowering.gradient_for(spec.weights),
                                    goes_on ? lowering.gradient_for(spec.input) : Output{}});
  }

 private:
  Input moments(Lowering& lowering, PerChunk grid, Input centre, Input gradient) const {
    const PerChunk parts{ceil_div(grid.rows, SumRows::kFanIn), 2 * grid.width};
    const Output sums = lowering.temporary(place(parts.rows, parts.width));
    lowering.emit(
        ColumnMoments{{parts.rows, grid.width}, lowering.value(spec.input), samples_, centre, gradient, sums});
    if (parts.rows == 1) return sums;
    const Output total = lowering.temporary(parts.width);
    lowering.sum_rows(sums, parts, total);
    return total;
  }

  Samples samples_;
  BatchNorm norm_;
  bool training_;
  mutable Output scales_;
};

Parameter add_row(Parameters& parameters, std::string name, int columns, float value) {
  return parameters.add(std::move(name),
                        {.rows = 1, .columns = columns, .is_bias = true, .decays = false, .centre = value}, 0);
}

}  // namespace

BatchNorm::BatchNorm(Parameters& parameters, const std::string& name, int columns)
    : gains(add_row(parameters, name + "_gains", columns, 1)),
      bias(add_row(parameters, name + "_bias", columns, 0)),
      means(add_row(parameters, name + "_means", columns, 0)),
      variances(add_row(parameters, name + "_variances", columns, 1)) {}

Value batch_norm(Tape& tape, const Batch& batch, Value input, const BatchNorm& norm, bool training,
                 Activation activation) {
  const OpSpec& shape = tape.spec(input);
  ensure(shape.extent != Extent::kAll, "batch norm is of a mini-batch");
  const OpSpec spec{.nodes = shape.nodes,
                    .columns = shape.columns,
                    .input = input,
                    .weights = norm.gains,
                    .finish = {norm.bias, activation}};
  const Samples samples{shape.extent, shape.extent == Extent::kBatchRows ? batch.count_of_row : Output{}};
  return tape.record(std::make_unique<Normalisation>(spec, samples, norm, training));
}

}  // namespace gda

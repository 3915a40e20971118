#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

class PerturbedFeatures final : public Op {
 public:
  PerturbedFeatures(const Csr& features, Output& values, bool ascends, std::uint32_t stream)
      : Op({.nodes = features.rows, .columns = features.columns, .changes = true, .learns = ascends}),
        features_(features),
        values_(values),
        stream_(stream) {}

  void forward(Lowering& lowering, Value self) const override {
    if (!values_) {
      Population& population = lowering.population();
      const PerChunk grid = lowering.grid(self);
      const Csr rows = select_rows(features_, lowering.nodes(self));
      values_ = population.reserve<float>(place(grid.rows, grid.width));
      lowering.emit(DrawPerturbation{grid, lowering.device_nodes(self), spec.columns, stream_, values_});
      lowering.emit(AddSparse{{grid.rows},
                              population.share(rows.offsets),
                              population.share(rows.indices),
                              population.share(rows.values),
                              grid.width,
                              values_});
    }
    lowering.use_as_output(self, values_);
  }

  void backward(Lowering& lowering, Value self) const override {
    lowering.emit(AscendBySign{lowering.gradient_grid(self), lowering.gradient(self), values_});
  }

 private:
  const Csr& features_;
  Output& values_;
  std::uint32_t stream_;
};

}  // namespace

Value perturbed_features(Tape& tape, const Csr& features, Output& values, bool ascends) {
  return tape.record(std::make_unique<PerturbedFeatures>(features, values, ascends, tape.new_stream()));
}

}  // namespace gda

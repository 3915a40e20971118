#include "core/tape/block.hpp"
#include "core/tape/ops.hpp"
#include "core/tape/sample.hpp"

namespace gda {
namespace {

class Attention final : public Op {
 public:
  Attention(const OpSpec& description, const GraphView& view, const Pass& pass, std::optional<std::uint32_t> stream)
      : Op(description), view_(view), pass_(pass), stream_(stream) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const Attention&>(earlier);
    return &view_ == &other.view_ && pass_.rules == other.pass_.rules && stream_ == other.stream_;
  }
  const Csr* gathers() const override { return pass_.sample ? nullptr : &view_.matrix; }
  bool needs_all_rows() const override { return static_cast<bool>(pass_.sample); }
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const int sources = lowering.grid(spec.input).rows;
    const Output scores = lowering.until_backward(self, place(sources, kScoreColumns));
    lowering.emit(HeadScores{{sources}, heads(), lowering.value(spec.input), lowering.weights(spec.weights), scores});

    Attend kernel = over_entries(lowering, self, false);
    kernel.input = lowering.value(spec.input);
    kernel.scores = scores;
    kernel.score_rows = share_rows(lowering, lowering.nodes(self), spec.input, sources);
    kernel.records = lowering.until_backward(self, place(grid.rows, kRecordColumns));
    if (lowering.has_gradient(self)) {
      kernel.sums = lowering.until_backward(self, place(grid.rows, grid.width));
      kernel.sloped_sums = lowering.until_backward(self, place(grid.rows, grid.width));
    }
    kernel.epilogue = lowering.epilogue(self);
    kernel.output = lowering.output(self);
    lowering.emit(kernel);
    forward_ = kernel;
  }

  void backward(Lowering& lowering, Value self) const override {
    const int targets = lowering.gradient_grid(self).rows;
    const auto [sources, width, extent] = lowering.gradient_grid(spec.input);
    lowering.emit(TargetGradients{
        {targets}, heads(), lowering.gradient(self), forward_.sums, forward_.sloped_sums, forward_.records});

    Attend kernel = over_entries(lowering, self, true);
    kernel.input = lowering.gradient(self);
    kernel.scores = forward_.scores;
    kernel.records = forward_.records;
    kernel.sums = lowering.gradient_for(spec.input);
    // The forward sums have had their last reader, and their memory is still in the cache.
    kernel.sloped_sums =
        sources <= lowering.grid(self).rows ? forward_.sums : lowering.temporary(place(sources, width));
    kernel.sloped_totals = lowering.temporary(place(sources, kChunk));
    lowering.emit(kernel);

    const Output score_gradients = lowering.temporary(place(sources, kScoreColumns));
    lowering.emit(ScoreGradients{{sources},
                                 heads(),
                                 forward_.input,
                                 kernel.sloped_sums,
                                 kernel.sloped_totals,
                                 kernel.records,
                                 share_rows(lowering, lowering.gradient_nodes(spec.input), self, targets),
                                 score_gradients});
    const int runs = ceil_div(sources, HeadScoresBackward::kRun);
    const Output shares = lowering.temporary(place(runs, 2 * width));
    lowering.emit(HeadScoresBackward{{runs, width},
                                     heads(),
                                     sources,
                                     forward_.input,
                                     lowering.weights(spec.weights),
                                     score_gradients,
                                     kernel.sums,
                                     shares});
    lowering.sum_rows(shares, {runs, 2 * width}, lowering.gradient_for(spec.weights));
  }

 private:
  Heads heads() const { return {spec.weights.column_blocks, padded(spec.weights.block_columns())}; }

  Attend over_entries(Lowering& lowering, Value self, bool backward) const {
    Attend kernel{.heads = heads(), .backward = backward};
    if (pass_.sample) {
      kernel.matrix.rows = spec.nodes;
      kernel.sample = sample_of(lowering.tape(), pass_.sample, view_.loops);
    } else {
      const SparseBlock block = (backward ? backward_block : forward_block)(lowering, view_.matrix, self);
      kernel.matrix = lowering.population().share_pattern(block.pattern);
      const bool random = pass_.training && view_.random;
      if ((random || view_.ranked) && !view_.tags.empty())
        kernel.liveness = {block.share_entries(lowering.population(), view_.tags), pass_.rules, random};
    }
    if (!stream_) return kernel;
    kernel.row_nodes = lowering.device_nodes(backward ? spec.input : self);
    kernel.column_nodes = lowering.device_nodes(backward ? self : spec.input);
    kernel.dropout_stream = *stream_;
    return kernel;
  }

  const GraphView& view_;
  Pass pass_;
  std::optional<std::uint32_t> stream_;
  mutable Attend forward_;
};

}  // namespace

Value attend(Tape& tape, const GraphView& view, const Pass& pass, Value input, const Parameter& vectors, bool drops,
             const Finish& finish) {
  const int columns = tape.spec(input).columns;
  ensure(vectors.rows == 2 && vectors.width() == padded(columns) && vectors.column_blocks <= kMostHeads,
         "attention has two vectors for each head");
  ensure(view.loops > 0, "each target is a source too");
  const OpSpec spec{.nodes = view.matrix.rows,
                    .columns = columns,
                    .input = input,
                    .scales = pass.sample,
                    .weights = vectors,
                    .finish = finish,
                    .changes = pass.training && view.random};
  return tape.record(
      std::make_unique<Attention>(spec, view, pass, drops ? std::optional(tape.new_stream()) : std::nullopt));
}

}  // namespace gda

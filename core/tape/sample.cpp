// GAugO's sampled graph, and averages over it: see core/kernels/sample.hpp.
#include "core/tape/sample.hpp"

#include <algorithm>

#include "core/tape/lowering.hpp"

namespace gda {
namespace {

std::vector<float> words_of(const Graph& graph) {
  const int blocks = ceil_div(graph.node_count(), kChunk);
  std::vector<float> words(block_at(blocks, blocks, 0));
  for (int node = 0; node < graph.node_count(); ++node) {
    for (const int neighbour : graph.neighbours(node))
      words[block_at(blocks, node / kChunk, neighbour / kChunk) + node % kChunk] +=
          static_cast<float>(1 << neighbour % kChunk);
  }
  return words;
}

// Its buffers are lasting ones, whose padding rows stay zero.
class GraphSample final : public Op {
 public:
  GraphSample(const OpSpec& description, Tape& tape, const Graph& graph)
      : Op(description),
        blocks(ceil_div(spec.nodes, kChunk)),
        words(tape.population().reserve<float>(block_at(blocks, blocks, 0))),
        degrees(tape.population().reserve<float>(spec.nodes)),
        width_(padded(tape.spec(spec.input).columns)),
        original_{{tape.population().share(words_of(graph))}, blocks},
        stream_(tape.new_stream()),
        unit_(tape.population().reserve<float>(place(padded(spec.nodes), width_))),
        squares_(tape.population().reserve<float>(padded(spec.nodes))),
        largest_(tape.population().reserve<float>(kChunk)) {}

  bool needs_all_rows() const override { return true; }
  bool backward_reads_input() const override { return false; }

  void forward(Lowering& lowering, Value /*self*/) const override {
    const Input embeddings = lowering.value(spec.input);
    lowering.emit(RowDots{{spec.nodes}, width_, embeddings, embeddings, squares_});
    lowering.sum_rows(squares_, {blocks}, largest_, Reduction::kLargest);
    lowering.emit(DivideByLongest{{spec.nodes, width_}, embeddings, {squares_, largest_}, unit_});
    for_each_tile(lowering, [&](const PairTile& tile, int /*rows*/) { lowering.emit(SamplePairs{tile, words}); });
    lowering.emit(SampleDegrees{{spec.nodes}, {words, blocks}, degrees});
    if (readers == 0) return;
    left = lowering.population().reserve<float>(place(padded(spec.nodes), factor_width()));
    right = lowering.population().reserve<float>(place(padded(spec.nodes), factor_width()));
  }

  void backward(Lowering& lowering, Value /*self*/) const override {
    if (readers == 0) return;
    const Output unit_gradient = lowering.temporary(place(padded(spec.nodes), width_));
    lowering.emit(Copy{{padded(spec.nodes), width_}, {}, unit_gradient});
    const Output pairs = lowering.temporary(place(tile_side(), tile_side()));
    for_each_tile(lowering, [&](const PairTile& tile, int rows) {
      const auto first_row = place(tile.first_row, width_);
      const auto first_column = place(tile.first_column, width_);
      lowering.emit(Gemm{rows, tile.columns, factor_width(), left + place(tile.first_row, factor_width()),
                         right + place(tile.first_column, factor_width()), pairs, Transpose::kRight});
      lowering.emit(SamplePairsBackward{tile, pairs});
      lowering.emit(Gemm{rows, width_, tile.columns, pairs, unit_ + first_column, unit_gradient + first_row,
                         Transpose::kNeither, true});
      lowering.emit(Gemm{tile.columns, width_, rows, pairs, unit_ + first_row, unit_gradient + first_column,
                         Transpose::kLeft, true});
    });
    lower_length_gradient(lowering, unit_gradient);
  }

  int factor_width() const { return factor_columns + kChunk; }

  int blocks;
  Output words;
  Output degrees;
  // The averages that pass a gradient to the sample claim their columns as they are recorded.
  mutable int readers = 0;
  mutable int factor_columns = 0;
  mutable Output left;
  mutable Output right;

 private:
  // Small tiles stay in a core's cache; a large graph's are larger, so that a step has not too many kernels.
  int tile_side() const {
    constexpr int kSmallest = 256;
    constexpr int kMostAlongSide = 48;
    return std::max(kSmallest, padded(spec.nodes / kMostAlongSide));
  }

  void for_each_tile(Lowering& lowering, const std::function<void(const PairTile&, int rows)>& use) const {
    const int side = tile_side();
    const int all = padded(spec.nodes);
    const Output products = lowering.temporary(place(side, side));
    for (int row = 0; row < all; row += side) {
      for (int column = row; column < all; column += side) {
        const int rows = std::min(side, all - row);
        const int columns = std::min(side, all - column);
        lowering.emit(Gemm{rows, columns, width_, unit_ + place(row, width_), unit_ + place(column, width_), products,
                           Transpose::kRight});
        use({{rows / kChunk * (columns / kChunk)}, row, column, columns, products, original_, stream_}, rows);
      }
    }
  }

  void lower_length_gradient(Lowering& lowering, Input unit_gradient) const {
    const Longest longest{squares_, largest_};
    const Output marks = lowering.temporary(padded(spec.nodes));
    const Output dots = lowering.temporary(padded(spec.nodes));
    const Output totals = lowering.temporary(place(2, kChunk));
    lowering.emit(MarkLongest{{blocks}, longest, spec.nodes, marks});
    lowering.sum_rows(marks, {blocks}, totals);
    lowering.emit(RowDots{{padded(spec.nodes)}, width_, unit_, unit_gradient, dots});
    lowering.sum_rows(dots, {blocks}, totals + kChunk);
    lowering.emit(DivideByLongestBackward{{spec.nodes, width_},
                                          unit_,
                                          unit_gradient,
                                          longest,
                                          marks,
                                          totals,
                                          totals + kChunk,
                                          lowering.gradient_for(spec.input)});
  }

  int width_;
  Sample original_;
  std::uint32_t stream_;
  Output unit_;
  Output squares_;
  Output largest_;
};

const GraphSample& sample_op(const Tape& tape, Value sample) {
  return dynamic_cast<const GraphSample&>(tape.op(sample));
}

class SampledAggregation final : public Op {
 public:
  SampledAggregation(const OpSpec& description, const GraphSample& source, const GraphView& view)
      : Op(description),
        source_(source),
        sample_{source.words, source.blocks, view.loops},
        of_row_{source.degrees, view.loops, view.mean ? DegreePower::kMinusOne : DegreePower::kMinusHalf},
        of_column_{source.degrees, view.loops, view.mean ? DegreePower::kZero : DegreePower::kMinusHalf},
        first_column_(source.factor_columns),
        first_lane_(2 * source.readers) {
    ensure(first_lane_ < kChunk, "at most eight layers read a sample");
    ++source.readers;
    source.factor_columns += 2 * padded(spec.columns);
  }

  bool needs_all_rows() const override { return true; }
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    scaled_input_ = lowering.until_backward(self, place(grid.rows, grid.width));
    sums_ = lowering.until_backward(self, place(grid.rows, grid.width));
    lowering.emit(ScaleByDegree{grid, lowering.value(spec.input), of_column_, scaled_input_});
    lowering.emit(SampledSum{{grid.rows}, sample_, grid.width, scaled_input_, of_row_, sums_});
    lowering.emit(Activate{grid, sums_, lowering.epilogue(self), lowering.output(self)});
  }

  void backward(Lowering& lowering, Value self) const override {
    const PerChunk grid = lowering.grid(self);
    const Output scaled_gradient = lowering.temporary(place(grid.rows, grid.width));
    const Output input_gradient = lowering.gradient_for(spec.input);
    lowering.emit(ScaleByDegree{grid, lowering.gradient(self), of_row_, scaled_gradient});
    lowering.emit(SampledSum{{grid.rows}, sample_, grid.width, scaled_gradient, of_column_, input_gradient});
    lowering.emit(PairFactors{{grid.rows},
                              grid.width,
                              scaled_gradient,
                              scaled_input_,
                              sums_,
                              lowering.gradient(self),
                              lowering.value(spec.input),
                              input_gradient,
                              of_row_,
                              first_column_,
                              first_lane_,
                              source_.factor_width(),
                              source_.left,
                              source_.right});
  }

 private:
  const GraphSample& source_;
  Sample sample_;
  DegreeFactor of_row_;
  DegreeFactor of_column_;
  int first_column_;
  int first_lane_;
  mutable Output scaled_input_;
  mutable Output sums_;
};

}  // namespace

Value sample_graph(Tape& tape, Value embeddings, const Graph& graph) {
  ensure(graph.node_count() <= kMostSampledNodes, "a pair's counter fits in 32 bits");
  const OpSpec spec{.nodes = graph.node_count(), .input = embeddings, .changes = true};
  return tape.record(std::make_unique<GraphSample>(spec, tape, graph));
}

Sample sample_of(const Tape& tape, Value sample, int loops) {
  return {sample_op(tape, sample).words, sample_op(tape, sample).blocks, loops};
}

Value aggregate_sampled(Tape& tape, const GraphView& view, Value sample, Value input, const Finish& finish) {
  const OpSpec spec{.nodes = view.matrix.rows,
                    .columns = tape.spec(input).columns,
                    .input = input,
                    .scales = sample,
                    .finish = finish};
  return tape.record(std::make_unique<SampledAggregation>(spec, sample_op(tape, sample), view));
}

}  // namespace gda

// R-GCN's messages, one for each sender: a node under one relation. See core/kernels/mix.hpp.
#include "core/tape/lowering.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

std::vector<int> keys_of(std::span<const int> senders, const std::vector<int>& key_of_sender) {
  std::vector<int> keys;
  keys.reserve(senders.size());
  for (const int sender : senders) keys.push_back(key_of_sender[sender]);
  return keys;
}

// Which of the rows of a table each message reads.
struct Lookup {
  std::vector<int> keys;
  int table_rows = 0;

  // A row for each of the table's, which lists the first `messages` that read it.
  Csr readers(int messages) const { return transposed(one_hot(std::span(keys).first(messages), table_rows)); }
};

class Messages : public Op {
 public:
  Messages(const OpSpec& description, const Senders& senders) : Op(description), senders_(senders) {}
  bool repeats(const Op& earlier) const override {
    return &senders_ == &static_cast<const Messages&>(earlier).senders_;
  }

 protected:
  void lower_mix(Lowering& lowering, Value self, int terms, Input coefficients, Input slices) const {
    Population& population = lowering.population();
    mixture_ = {terms,        lowering.width(self),
                coefficients, population.share(by_coefficient_.keys),
                slices,       population.share(by_slice_.keys)};
    lowering.emit(Mix{lowering.grid(self), mixture_, lowering.output(self)});
  }

  // It reads the slices, so it comes before their update.
  void lower_coefficient_gradient(Lowering& lowering, Value self, int rows, Output gradient) const {
    const int messages = lowering.gradient_grid(self).rows;
    const int width = padded(mixture_.terms);
    const Output shares = lowering.temporary(place(messages, width));
    lowering.emit(MixCoefficientGradient{{messages}, mixture_, lowering.gradient(self), shares});
    const Csr readers = Lookup{by_coefficient_.keys, rows}.readers(messages);
    Population& population = lowering.population();
    lowering.emit(Spmm{population.share_pattern(readers), width, shares, gradient, {population.share(readers.values)}});
  }

  MixSliceGradient slice_gradient(Lowering& lowering, Value self) const {
    const Csr readers = by_slice_.readers(lowering.gradient_grid(self).rows);
    return {{readers.rows, mixture_.terms * mixture_.width},
            mixture_,
            lowering.gradient(self),
            lowering.population().share(readers.offsets),
            lowering.population().share(readers.indices)};
  }

  void lower_weight_gradient(Lowering& lowering, Value self) const {
    MixSliceGradient kernel = slice_gradient(lowering, self);
    if (const auto target = lowering.take_update(spec.weights))
      kernel.adam = *target;
    else
      kernel.output = lowering.gradient_for(spec.weights);
    lowering.emit(kernel);
  }

  const Senders& senders_;
  mutable Lookup by_coefficient_;
  mutable Lookup by_slice_;
  mutable Mixture mixture_;
};

class BasisEmbeddings final : public Messages {
 public:
  using Messages::Messages;

  void forward(Lowering& lowering, Value self) const override {
    by_coefficient_ = {keys_of(lowering.nodes(self), senders_.relations), spec.coefficients.rows};
    by_slice_ = {keys_of(lowering.nodes(self), senders_.nodes.indices), spec.weights.rows};
    lower_mix(lowering, self, spec.coefficients.columns, lowering.weights(spec.coefficients),
              lowering.weights(spec.weights));
  }
  void backward(Lowering& lowering, Value self) const override {
    lower_coefficient_gradient(lowering, self, spec.coefficients.rows, lowering.gradient_for(spec.coefficients));
    lower_weight_gradient(lowering, self);
  }
};

class RelationProjection final : public Messages {
 public:
  using Messages::Messages;
  const Csr* gathers() const override { return &senders_.nodes; }

  void forward(Lowering& lowering, Value self) const override {
    const int relations = (spec.coefficients ? spec.coefficients : spec.weights).rows;
    by_coefficient_ = {keys_of(keys_of(lowering.nodes(self), senders_.nodes.indices), lowering.row_of(spec.input))};
    by_slice_ = {keys_of(lowering.nodes(self), senders_.relations), relations};
    Input matrices = lowering.weights(spec.weights);
    if (spec.coefficients) {
      const Output composed = lowering.until_backward(self, place(relations, spec.weights.width()));
      lowering.emit(Gemm{relations, spec.weights.width(), spec.coefficients.width(),
                         lowering.weights(spec.coefficients), matrices, composed});
      matrices = composed;
    }
    lower_mix(lowering, self, spec.weights.column_blocks, lowering.value(spec.input), matrices);
  }

  void backward(Lowering& lowering, Value self) const override {
    if (lowering.has_gradient(spec.input))
      lower_coefficient_gradient(lowering, self, lowering.gradient_grid(spec.input).rows,
                                 lowering.gradient_for(spec.input));
    if (!spec.coefficients) {
      lower_weight_gradient(lowering, self);
      return;
    }
    MixSliceGradient composed = slice_gradient(lowering, self);
    composed.output = lowering.temporary(place(composed.rows, composed.width));
    lowering.emit(composed);
    const int bases = spec.coefficients.width();
    lowering.emit(Gemm{bases, composed.width, composed.rows, lowering.weights(spec.coefficients), composed.output,
                       lowering.gradient_for(spec.weights), Transpose::kLeft});
    lowering.emit(Gemm{composed.rows, bases, composed.width, composed.output, lowering.weights(spec.weights),
                       lowering.gradient_for(spec.coefficients), Transpose::kRight});
  }
};

}  // namespace

Value embed_by_bases(Tape& tape, const Senders& senders, const Parameter& bases, const Parameter& coefficients) {
  ensure(bases.rows == senders.nodes.columns && bases.column_blocks == coefficients.columns,
         "each node has each basis");
  const OpSpec spec{
      .nodes = senders.nodes.rows, .columns = bases.block_columns(), .weights = bases, .coefficients = coefficients};
  return tape.record(std::make_unique<BasisEmbeddings>(spec, senders));
}

Value project_by_relation(Tape& tape, const Senders& senders, Value input, const Parameter& matrices,
                          const Parameter& coefficients) {
  ensure(matrices.column_blocks == tape.spec(input).columns, "a matrix has a row for each column of its input");
  const OpSpec spec{.nodes = senders.nodes.rows,
                    .columns = matrices.block_columns(),
                    .input = input,
                    .weights = matrices,
                    .coefficients = coefficients};
  return tape.record(std::make_unique<RelationProjection>(spec, senders));
}

}  // namespace gda

#include "core/tape/batch_ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

PerRow rows_of(PerChunk grid) { return {grid.rows, grid.extent}; }

class BatchOp : public Op {
 public:
  BatchOp(const OpSpec& description, const Batch& own_batch) : Op(description), batch(own_batch) {}
  bool backward_reads_input() const override { return false; }
  Batch batch;
};

class BatchInputs final : public BatchOp {
 public:
  BatchInputs(const Batch& own_batch, const NodeInputs& inputs)
      : BatchOp(
            {.nodes = own_batch.most_rows, .columns = inputs.columns, .changes = true, .extent = Extent::kBatchRows},
            own_batch),
        inputs_(inputs) {}

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(NextBatch{{}, batch});
    lowering.emit(PlaceRows{{batch.most_graphs, Extent::kBatchGraphs}, batch});
    lowering.emit(GatherInputs{lowering.grid(self), batch, inputs_, lowering.output(self)});
  }

 private:
  NodeInputs inputs_;
};

class NeighbourSum final : public BatchOp {
 public:
  using BatchOp::BatchOp;
  bool applies_finish() const override { return true; }

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(SumNeighbours{rows_of(lowering.grid(self)), batch, batch.store.scales, batch.store.counted_scales,
                                lowering.width(self), lowering.value(spec.input), lowering.epilogue(self),
                                lowering.output(self)});
  }
  void backward(Lowering& lowering, Value self) const override {
    lowering.emit(SumNeighbours{rows_of(lowering.grid(self)),
                                batch,
                                batch.store.counted_scales,
                                batch.store.scales,
                                lowering.width(self),
                                lowering.gradient(self),
                                {},
                                lowering.gradient_for(spec.input)});
  }
};

class Pooling final : public BatchOp {
 public:
  using BatchOp::BatchOp;

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(Pool{lowering.grid(self), batch, lowering.value(spec.input), lowering.output(self)});
  }
  void backward(Lowering& lowering, Value self) const override {
    lowering.emit(
        PoolBackward{lowering.grid(spec.input), batch, lowering.gradient(self), lowering.gradient_for(spec.input)});
  }
};

Value sum_neighbours(Tape& tape, const Batch& batch, Value input, const Finish& finish) {
  const OpSpec spec{.nodes = batch.most_rows, .columns = tape.spec(input).columns, .input = input, .finish = finish};
  return tape.record(std::make_unique<NeighbourSum>(spec, batch));
}

}  // namespace

Value batch_inputs(Tape& tape, const Batch& batch, const NodeInputs& inputs) {
  return tape.record(std::make_unique<BatchInputs>(batch, inputs));
}

// The inputs' own sum needs no backward pass, so it may be twice as wide.
Value batch_convolution(Tape& tape, const Batch& batch, Value input, const Parameter& weights, const Finish& finish) {
  if (!tape.spec(input).input && weights.height() <= 2 * weights.width())
    return project(tape, sum_neighbours(tape, batch, input, {}), weights, finish);
  return sum_neighbours(tape, batch, project(tape, input, weights), finish);
}

Value pool(Tape& tape, const Batch& batch, Value input) {
  const OpSpec spec{
      .nodes = batch.most_graphs, .columns = tape.spec(input).columns, .input = input, .extent = Extent::kBatchGraphs};
  return tape.record(std::make_unique<Pooling>(spec, batch));
}

void batch_cross_entropy(Tape& tape, const Batch& batch, Value logits) {
  const int classes = tape.spec(logits).columns;
  Sink::record_for_all(tape, Sink::Kind::kLoss, logits, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(BatchCrossEntropy{rows_of(lowering.grid(input)), batch, lowering.value(input), classes,
                                    lowering.loss_terms(batch.most_graphs), lowering.gradient_for(input)});
  });
}

void contrastive_loss(Tape& tape, Value embeddings) {
  Sink::record_for_all(tape, Sink::Kind::kLoss, embeddings, [](Lowering& lowering, Value, Value input) {
    const PerChunk grid = lowering.grid(input);
    const int pairs = grid.rows / 2;
    const Contrast contrast{lowering.value(input),
                            grid.width,
                            pairs,
                            lowering.temporary(grid.rows),
                            lowering.temporary(place(pairs, pairs)),
                            lowering.temporary(place(pairs, pairs))};
    lowering.emit(InverseLengths{rows_of(grid), contrast});
    lowering.emit(ContrastSlopes{rows_of(grid), contrast});
    lowering.emit(ContrastBackward{grid, contrast, lowering.gradient_for(input)});
  });
}

Output keep_by_position(Tape& tape, const Batch& batch, Value value, int graphs) {
  const Output kept = tape.population().reserve<float>(place(graphs, padded(tape.spec(value).columns)));
  Sink::record_for_all(tape, Sink::Kind::kOutput, value, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(StoreRows{lowering.grid(input), batch, lowering.value(input), kept});
  });
  return kept;
}

}  // namespace gda

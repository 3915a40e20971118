// The ops that a model of mini-batches can record, beside `project`, `add` and `dropout`. See core/kernels/batch.hpp.
#pragma once

#include "core/tape/ops.hpp"

namespace gda {

// Moves on to the next batch, so a tape has one.
Value batch_inputs(Tape& tape, const Batch& batch, const NodeInputs& inputs);
// finish(SumNeighbours(input) * weights), in the cheaper order.
Value batch_convolution(Tape& tape, const Batch& batch, Value input, const Parameter& weights,
                        const Finish& finish = {});
Value pool(Tape& tape, const Batch& batch, Value input);

// The last two are running averages, which no gradient moves.
struct BatchNorm {
  BatchNorm(Parameters& parameters, const std::string& name, int columns);
  Parameter gains;
  Parameter bias;
  Parameter means;
  Parameter variances;
};
Value batch_norm(Tape& tape, const Batch& batch, Value input, const BatchNorm& norm, bool training,
                 Activation activation = Activation::kNone);

void batch_cross_entropy(Tape& tape, const Batch& batch, Value logits);
// See core/kernels/contrast.hpp.
void contrastive_loss(Tape& tape, Value embeddings);
// A padded row for each position of a pass of up to `graphs`.
Output keep_by_position(Tape& tape, const Batch& batch, Value value, int graphs);

}  // namespace gda

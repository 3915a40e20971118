// The ops that a model can record.
#pragma once

#include <vector>

#include "core/graph_view.hpp"
#include "core/tape/tape.hpp"

namespace gda {

// One pass of a model over a graph. Only a training pass drops edges and masks nodes.
struct Pass {
  const GraphView* view = nullptr;
  Buffer<const GroupRule> rules;
  bool training = false;
};

struct LabelledNodes {
  std::vector<int> nodes;
  std::vector<int> labels;
};

// Sparse features can only be projected.
Value node_features(Tape& tape, const Features& features);
// Padded rows that the host writes before each step.
Value host_input(Tape& tape, Input buffer, int rows, int columns);

// finish(input * weights)
Value project(Tape& tape, Value input, const Parameter& weights, const Finish& finish = {});
// finish(matrix * input), for a matrix that never changes.
Value multiply(Tape& tape, const Csr& matrix, Value input, const Finish& finish = {});
// finish(D^-1/2 (A + I) D^-1/2 * input * weights) over the pass's live edges, in the cheaper order.
// If the input is the node features, masked nodes contribute zeros.
Value graph_convolution(Tape& tape, const Pass& pass, Value input, const Parameter& weights, const Finish& finish = {});
// At the member's rate.
Value dropout(Tape& tape, Value input);
// See SampleGaussian. It adds the divergence to the loss.
Value sample_gaussian(Tape& tape, Value moments, float kl_weight);

// Losses, which add up.

// The mean over the given nodes.
void cross_entropy(Tape& tape, Value logits, const LabelledNodes& targets);
// Half the mean binary cross-entropy of the graph's edges, plus half that of random pairs.
void link_loss(Tape& tape, Value embeddings, const Graph& graph);
void ppo_policy_loss(Tape& tape, Value logits, ActionSpace space, Buffer<const int> actions,
                     Buffer<const PpoSample> samples, float clip);
void ppo_value_loss(Tape& tape, Value values, Buffer<const PpoSample> samples, float coefficient);

// Outputs, which the forward pass writes to lasting buffers.

// Every row, padded.
Output keep(Tape& tape, Value value);
// One chunk, which sums to the number of the given nodes that are classified correctly.
Output count_correct(Tape& tape, Value logits, const LabelledNodes& targets);

struct Predictions {
  Buffer<int> classes;
  Output confidences;
};
// For every node.
Predictions predict(Tape& tape, Value logits);

}  // namespace gda

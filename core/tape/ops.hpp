// The ops that a model can record.
#pragma once

#include <vector>

#include "core/graph_view.hpp"
#include "core/metrics.hpp"
#include "core/tape/tape.hpp"
#include "core/typed_view.hpp"

namespace gda {

// One pass of a model over a graph. Only a training pass drops edges and masks nodes.
struct Pass {
  Buffer<const GroupRule> rules;
  bool training = false;
  Value sample;  // if present, its edges replace the view's
};

// Sparse features can only be projected.
Value node_features(Tape& tape, const Features& features);
// FLAG's features. The first tape that is compiled with `values` draws them anew in each step, and later ones of the
// same model read what it left. If it `ascends`, the backward pass moves them up the gradient.
Value perturbed_features(Tape& tape, const Csr& features, Output& values, bool ascends);
// Padded rows that the host writes before each step.
Value host_input(Tape& tape, Input buffer, int rows, int columns);

// finish(input * weights)
Value project(Tape& tape, Value input, const Parameter& weights, const Finish& finish = {});
// finish(matrix * input), for a matrix that never changes.
Value multiply(Tape& tape, const Csr& matrix, Value input, const Finish& finish = {});
// finish(first + second)
Value add(Tape& tape, Value first, Value second, const Finish& finish = {});
// The view's average over the pass's live edges.
Value aggregate(Tape& tape, const GraphView& view, const Pass& pass, Value input);
// finish(aggregate(input) * weights), in the cheaper order. If the input is the node features, masked nodes contribute
// zeros.
Value graph_convolution(Tape& tape, const GraphView& view, const Pass& pass, Value input, const Parameter& weights,
                        const Finish& finish = {});
// Zeros for the nodes that the pass masks. `loops` is a loops_view.
Value mask_nodes(Tape& tape, const GraphView& loops, const Pass& pass, Value input);
// See core/kernels/attention.hpp. `vectors` has a block of columns for each head. If it `drops`, weights take dropout.
// A sample gets no gradient from it.
Value attend(Tape& tape, const GraphView& view, const Pass& pass, Value input, const Parameter& vectors, bool drops,
             const Finish& finish = {});
// See core/kernels/elastic.hpp.
Value pass_elastically(Tape& tape, const GraphView& view, const Pass& pass, Value input, int rounds);
// For each sender: its node's row of `bases`, whose blocks are weighted by its relation's coefficients.
Value embed_by_bases(Tape& tape, const Senders& senders, const Parameter& bases, const Parameter& coefficients);
// For each sender: its node's input times its relation's matrix. A row of `matrices` is a matrix, with a block of
// columns for each of its rows. With `coefficients` they are bases, which each relation combines.
Value project_by_relation(Tape& tape, const Senders& senders, Value input, const Parameter& matrices,
                          const Parameter& coefficients = {});
// See core/kernels/sample.hpp. The embeddings are not negative, and another loss depends on them too.
Value sample_graph(Tape& tape, Value embeddings, const Graph& graph);
// At the member's rate. Sparse features take theirs from the next.
Value dropout(Tape& tape, Value input);
// What a training pass leaves of the network's input: see core/kernels/drop_features.hpp.
Value drop_features(Tape& tape, const GraphView& view, const Pass& pass, Value features, bool with_dropout);
// See SampleGaussian. It adds the divergence to the loss.
Value sample_gaussian(Tape& tape, Value moments, float kl_weight);

// Losses, which add up.

// The mean over the given nodes, or if `balanced` the mean of the classes' means.
void cross_entropy(Tape& tape, Value logits, const LabelledNodes& targets, bool balanced = false);
// See core/kernels/consistency.hpp. The mean over the nodes whose group is not kAlwaysLive.
void consistency_loss(Tape& tape, Value logits, Buffer<const GroupRule> rules, const std::vector<std::uint16_t>& groups,
                      float kept, int ramp_steps);
// Half the mean binary cross-entropy of a symmetric pattern's entries, plus half that of random pairs.
void link_loss(Tape& tape, Value embeddings, const Csr& links);
void ppo_policy_loss(Tape& tape, Value logits, ActionSpace space, Buffer<const int> actions,
                     Buffer<const PpoSample> samples, float clip);
void ppo_value_loss(Tape& tape, Value values, Buffer<const PpoSample> samples, float coefficient);

// Outputs, which the forward pass writes to lasting buffers.

// Every row, padded.
Output keep(Tape& tape, Value value);

struct ScoreTerms {
  Output chunk;  // sums to the score times the divisor
  double divisor = 1;
};
// A ranking score is estimated from kMostAnchors of the positive nodes, if there are more.
inline constexpr int kMostAnchors = 1024;
ScoreTerms score(Tape& tape, Value logits, const LabelledNodes& targets, const Scoring& scoring = {});

struct Predictions {
  Buffer<int> classes;
  Output confidences;
  Output margins;  // only for a ranking score, since confidences round to 1
};
// For every node.
Predictions predict(Tape& tape, Value logits, const Scoring& scoring = {});

}  // namespace gda

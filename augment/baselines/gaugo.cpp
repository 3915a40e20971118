#include "augment/baselines/gaugo.hpp"

#include <fmt/core.h>

#include "augment/baselines/regime_baseline.hpp"
#include "augment/vgae.hpp"
#include "core/feature_scaling.hpp"

namespace gda {
namespace {

constexpr int kHidden = 128;
constexpr int kEmbedding = 32;
constexpr int kPatience = 100;

}  // namespace

GaugO::GaugO(const Graph& graph, const Task& task)
    : graph_(graph), view_(plain_view(graph)), inputs_(with_row_length(task.features, kPredictorInputLength)) {
  if (graph.node_count() > kMostSampledNodes) {
    throw InputError(
        fmt::format("gaugo draws every pair of nodes in each epoch, and takes at most {} nodes, not {}; try gaugm",
                    kMostSampledNodes, graph.node_count()));
  }
}

Knobs GaugO::knobs(const std::vector<double>& values) {
  return {.blend = static_cast<float>(values[0]),
          .link_weight = static_cast<float>(values[1]),
          .temperature = static_cast<float>(values[2]),
          .predictor_epochs = static_cast<int>(values[3]),
          .classifier_epochs = static_cast<int>(values[4])};
}

void GaugO::add_parameters(Parameters& parameters) {
  const auto add = [&](const char* name, int inputs, int outputs) {
    return parameters.add(name, {.rows = inputs, .columns = outputs, .decays = false}, glorot_bound(inputs, outputs));
  };
  hidden_weights_ = add("predictor_hidden_weights", column_count(inputs_), kHidden);
  output_weights_ = add("predictor_output_weights", kHidden, kEmbedding);
}

Value GaugO::embed(Tape& tape) const {
  // The layers are linear up to the last ReLU, so both aggregations can be of the narrow one.
  const Value projected = project(tape, project(tape, node_features(tape, inputs_), hidden_weights_), output_weights_);
  const Value embeddings =
      multiply(tape, view_.matrix, multiply(tape, view_.matrix, projected), {.activation = Activation::kRelu});
  link_loss(tape, embeddings, view_.matrix);
  return embeddings;
}

Course GaugO::plan(const Workshop& workshop) const {
  Tape predictor = workshop.new_tape();
  embed(predictor);

  Tape classifier = workshop.new_tape();
  workshop.learn(classifier, node_features(classifier, workshop.task.features));

  Tape both = workshop.new_tape();
  const ScoreTerms score = workshop.validate(both);
  const Value sample = sample_graph(both, embed(both), graph_);
  workshop.learn(both, node_features(both, workshop.task.features), sample);
  // The link weight weighs one loss against another, and a warm-up has only one.
  return {both.compile(),
          score,
          {{predictor.compile(), &Knobs::predictor_epochs, &Knobs::link_weight},
           {classifier.compile(), &Knobs::classifier_epochs}},
          kPatience};
}

// The ranges are those of GAug's own search.
Method gaugo_method() {
  const auto epochs = [](std::string_view name) {
    Dial dial = even_dial(name, 5, 300, 5, 1);
    dial.least = 0;
    dial.most = 1e6;
    return dial;
  };
  return {"gaugo",
          {even_dial("alpha", 0, 1, 0.01), even_dial("beta", 0, 4, 0.1), even_dial("temperature", 0.1, 2.1, 0.1),
           epochs("predictor_epochs"), epochs("classifier_epochs")},
          24,
          1,
          true,
          RegimeBaseline<GaugO>::make};
}

}  // namespace gda

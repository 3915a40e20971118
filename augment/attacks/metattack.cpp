#include "augment/attacks/metattack.hpp"

#include "core/feature_scaling.hpp"
#include "core/random.hpp"
#include "core/tape/ops.hpp"

namespace gda {
namespace {

// The inner training has a fixed rate, which suits the rows of zeros and ones that it was published on. Those stay as
// they are. Longer rows would make it diverge, and dense ones sooner, as their columns can be all but equal.
Csr surrogate_features(const Graph& graph, const Features& features) {
  constexpr double kLongestSparse = 6;
  constexpr double kLongestDense = 2;
  const FeatureScaling scaling = fit_scaling(features, graph);
  const bool is_sparse = scaling.row_length > 0;
  Csr result = sparse_copy(is_sparse ? features : scaled(features, scaling));
  double squares = 0;
  for (int entry = 0; entry < result.entries(); ++entry) {
    if (is_sparse) result.values[entry] *= scaling.factors[result.indices[entry]];
    squares += std::pow(result.values[entry], 2);
  }
  const double excess = std::sqrt(squares / result.rows) / (is_sparse ? kLongestSparse : kLongestDense);
  for (float& value : result.values) value /= static_cast<float>(std::max(excess, 1.0));
  return result;
}

float bound_for(int outputs) { return 1 / std::sqrt(static_cast<float>(outputs)); }

// Of a GCN without ReLU, after its last epoch.
std::vector<int> guess_classes(Device& device, const Graph& graph, const AttackTask& task, std::uint64_t seed) {
  constexpr int kEpochs = 200;
  constexpr float kLearningRate = 0.01F;
  constexpr float kDropout = 0.5F;
  Population population(device);
  Parameters parameters;
  const Parameter first =
      parameters.add_matrix("first", task.features.columns, kSurrogateHidden, bound_for(kSurrogateHidden));
  const Parameter second = parameters.add_matrix("second", kSurrogateHidden, task.classes, bound_for(task.classes));
  const Finish first_bias{parameters.add_bias("first_bias", kSurrogateHidden, bound_for(kSurrogateHidden))};
  const Finish second_bias{parameters.add_bias("second_bias", task.classes, bound_for(task.classes))};
  parameters.place_in(population);

  const Features features = task.features;
  const GraphView view = plain_view(graph);
  const auto logits_on = [&](Tape& tape, bool training) {
    const Value hidden = graph_convolution(tape, view, {}, node_features(tape, features), first, first_bias);
    return graph_convolution(tape, view, {}, training ? dropout(tape, hidden) : hidden, second, second_bias);
  };
  Tape learning(population, parameters);
  cross_entropy(learning, logits_on(learning, true), task.train);
  const Schedule epoch = learning.compile();
  Tape guessing(population, parameters);
  const Predictions predictions = predict(guessing, logits_on(guessing, false));
  const Schedule guess = guessing.compile();

  population.allocate_one();
  population.upload(kState, {fresh_state(seed, kLearningRate, 0, kDropout)});
  population.run({{population.compile(parameters.initialise() + epoch.setup)},
                  {population.compile(epoch.forward + epoch.backward), kEpochs},
                  {population.compile(guess.setup + guess.forward)}});
  return population.download(predictions.classes, graph.node_count());
}

DegreeSummary degrees_of(const Graph& graph) {
  std::vector<int> counts;
  for (int node = 0; node < graph.node_count(); ++node) {
    counts.resize(std::max<std::size_t>(counts.size(), graph.degree(node) + 1));
    ++counts[graph.degree(node)];
  }
  DegreeSummary summary;
  for (int degree = 0; degree < std::ssize(counts); ++degree) summary.add(degree, counts[degree]);
  return summary;
}

}  // namespace

AttackTask attack_task(Device& device, const Graph& graph, const Features& features, int classes,
                       const LabelledNodes& train, std::uint64_t seed) {
  AttackTask task{surrogate_features(graph, features), classes, train};
  task.guesses = guess_classes(device, graph, task, seed);
  return task;
}

SurrogateWeights surrogate_start(const AttackTask& task, std::uint64_t seed) {
  Random random(seed, Stream::kAttack);
  const auto draw = [&](int inputs, int outputs) {
    const float bound = glorot_bound(inputs, outputs);
    Matrix weights = Matrix::zeros(inputs, outputs);
    for (float& value : weights.values) value = static_cast<float>(2 * random.uniform() - 1) * bound;
    return weights;
  };
  return {draw(task.features.columns, kSurrogateHidden), draw(kSurrogateHidden, task.classes)};
}

Metattack::Metattack(Device& device, const AttackTask& task, const Graph& original, bool tests_degrees)
    : device_(device),
      population_(device),
      gradient_(population_, task),
      scan_(population_, original, gradient_.width()),
      test_{tests_degrees, degrees_of(original)} {
  population_.allocate_one();
}

std::optional<Flip> Metattack::best_flip(const Graph& graph, const SurrogateWeights& start) {
  Population for_this_graph(device_);
  const Spmm means = for_this_graph.share_matrix(plain_view(graph).matrix);
  std::vector<float> scales;
  for (int node = 0; node < graph.node_count(); ++node)
    scales.push_back(1 / std::sqrt(static_cast<float>(graph.degree(node) + 1)));
  Factors factors = gradient_.compute(means, start);
  factors.scales = for_this_graph.share(scales);
  test_.current = degrees_of(graph);
  return scan_.best({for_this_graph, graph, means.matrix, test_, factors, gradient_.pattern(graph)});
}

}  // namespace gda

#include "augment/vgae.hpp"

#include <algorithm>
#include <cmath>

#include "core/feature_scaling.hpp"

namespace gda {
namespace {

constexpr int kHidden = 32;
constexpr float kLearningRate = 0.01F;

}  // namespace

Matrix embed_nodes(Device& device, const Graph& graph, const Features& features, std::uint64_t seed, int epochs,
                   const EpochCounter& count) {
  const int nodes = graph.node_count();
  Matrix embeddings = Matrix::zeros(nodes, kChunk);
  if (graph.edge_count() == 0) return embeddings;

  Population population(device);
  Parameters parameters;
  const int width = column_count(features);
  const Parameter hidden_weights = parameters.add_matrix("hidden", width, kHidden, glorot_bound(width, kHidden));
  // The layer of means and the layer of log deviations, side by side.
  const Parameter moment_weights = parameters.add_matrix("moments", kHidden, 2 * kChunk, glorot_bound(kHidden, kChunk));
  parameters.place_in(population);

  const Features inputs = with_row_length(features, kPredictorInputLength);
  const GraphView view = plain_view(graph);
  Tape tape(population, parameters);
  const Value hidden =
      graph_convolution(tape, view, {}, node_features(tape, inputs), hidden_weights, {.activation = Activation::kElu});
  const Value moments = graph_convolution(tape, view, {}, hidden, moment_weights);
  const Output kept = keep(tape, moments);
  link_loss(tape, sample_gaussian(tape, moments, 0.5F / static_cast<float>(nodes) / static_cast<float>(nodes)),
            graph.adjacency());
  const Schedule schedule = tape.compile();

  Program* begin = population.compile(parameters.initialise() + schedule.setup);
  Program* epoch = population.compile(schedule.forward + schedule.backward);
  Program* end = population.compile(schedule.forward);
  population.allocate_one();
  population.upload(kState, {fresh_state(seed, kLearningRate)});
  population.run({{begin}});
  run_epochs(population, epoch, epochs, 1, count);
  population.run({{end}});

  const std::vector<float> rows = population.download(kept, place(nodes, 2 * kChunk));
  for (int node = 0; node < nodes; ++node)
    std::copy_n(&rows[place(node, 2 * kChunk)], kChunk, embeddings.row(node).begin());
  ensure(std::ranges::all_of(embeddings.values, [](float value) { return std::isfinite(value); }),
         "the autoencoder converged");
  return embeddings;
}

std::vector<float> link_logits(Device& device, const Matrix& embeddings, std::span<const Edge> pairs) {
  const int slots = padded(static_cast<int>(pairs.size()));
  std::vector<int> sources(slots);
  std::vector<int> targets(slots);
  std::ranges::transform(pairs, sources.begin(), &Edge::source);
  std::ranges::transform(pairs, targets.begin(), &Edge::target);

  Population population(device);
  const Output logits = population.reserve<float>(slots);
  Program* score = population.compile({PairLogits{{slots / kChunk},
                                                  {population.share(embeddings.values)},
                                                  population.share(sources),
                                                  population.share(targets),
                                                  logits}});
  population.allocate_one();
  population.run({{score}});
  return population.download(logits, pairs.size());
}

}  // namespace gda

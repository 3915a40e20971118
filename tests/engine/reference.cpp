#include "tests/engine/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

namespace gda::test {

Dense::Dense(int height, int width, const std::function<double(int, int)>& element) : Dense(height, width) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) (*this)(row, column) = element(row, column);
  }
}

Dense::Dense(const Matrix& matrix)
    : rows(matrix.rows), columns(matrix.columns), values(matrix.values.begin(), matrix.values.end()) {}

Dense operator*(const Dense& left, const Dense& right) {
  ensure(left.columns == right.rows, "the shapes of a product agree");
  Dense product(left.rows, right.columns);
  for (int row = 0; row < left.rows; ++row) {
    for (int inner = 0; inner < left.columns; ++inner) {
      const double factor = left(row, inner);
      if (factor == 0) continue;
      for (int column = 0; column < right.columns; ++column) product(row, column) += factor * right(inner, column);
    }
  }
  return product;
}

Dense operator+(const Dense& left, const Dense& right) {
  return {left.rows, left.columns,
          [&](int row, int column) { return left(row, column) + right(row % right.rows, column); }};
}

Dense elementwise_product(const Dense& left, const Dense& right) {
  return {left.rows, left.columns, [&](int row, int column) { return left(row, column) * right(row, column); }};
}

Dense transposed(const Dense& matrix) {
  return {matrix.columns, matrix.rows, [&](int row, int column) { return matrix(column, row); }};
}

Dense columns_of(const Dense& matrix, int first, int count) {
  return {matrix.rows, count, [&](int row, int column) { return matrix(row, first + column); }};
}

Dense column_sums(const Dense& matrix) {
  return Dense(1, matrix.rows, [](int, int) { return 1; }) * matrix;
}

Dense activated(Activation activation, const Dense& input) {
  Dense output = input;
  for (double& value : output.values) {
    if (activation == Activation::kRelu && value < 0) value = 0;
    if (activation == Activation::kElu && value < 0) value = std::expm1(value);
    if (activation == Activation::kTanh) value = std::tanh(value);
  }
  return output;
}

Dense symmetric_mean(const Dense& adjacency) {
  Dense links = with_loops(adjacency, 1);
  std::vector<double> scales(links.rows);
  for (int node = 0; node < links.rows; ++node) scales[node] = 1 / std::sqrt(total(links.row(node)));
  for (int node = 0; node < links.rows; ++node) {
    for (int other = 0; other < links.rows; ++other) links(node, other) *= scales[node] * scales[other];
  }
  return links;
}

Dense with_loops(Dense adjacency, int loops) {
  for (int node = 0; node < adjacency.rows; ++node) adjacency(node, node) += loops;
  return adjacency;
}

double total(Row row) { return std::accumulate(row.begin(), row.end(), 0.0); }

double dot(Row left, Row right) { return std::inner_product(left.begin(), left.end(), right.begin(), 0.0); }

Dense gradient_of(const std::function<double(const Dense&)>& function, Dense at) {
  constexpr double kStep = 1e-6;  // leaves errors near 1e-10 of the function's value, far below a float's rounding
  Dense gradient(at.rows, at.columns);
  for (std::size_t index = 0; index < at.values.size(); ++index) {
    const double centre = at.values[index];
    at.values[index] = centre + kStep;
    const double above = function(at);
    at.values[index] = centre - kStep;
    gradient.values[index] = (above - function(at)) / (2 * kStep);
    at.values[index] = centre;
  }
  return gradient;
}

Draws::Draws(RandomKey seed, int step, int pass) {
  const auto words = r123::Philox4x32()({{static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(pass)}},
                                        {{seed.low, seed.high}});
  key_ = {words[0], words[1]};
}

double Draws::uniform(std::uint32_t stream, std::uint32_t counter) const {
  std::uint32_t bits = key_.low + 0x9E3779B9U * stream + counter;
  bits ^= bits >> 16;
  bits *= 0x21F0AAADU;
  bits ^= bits >> 15;
  bits ^= key_.high + 0x85EBCA6BU * stream;
  bits *= 0x735A2D97U;
  bits ^= bits >> 15;
  return static_cast<double>(bits >> 8) / (1 << 24);
}

Dense Draws::uniform(std::uint32_t stream, int rows, int columns) const {
  const int width = (columns + 15) / 16 * 16;
  return {rows, columns, [&](int row, int column) { return uniform(stream, row * width + column); }};
}

Dense Draws::initial_weights(std::uint32_t stream, int rows, int columns, double bound) const {
  Dense weights = uniform(stream, rows, columns);
  for (double& value : weights.values) value = (2 * value - 1) * bound;
  return weights;
}

Dense Draws::dropout_factors(std::uint32_t stream, int nodes, int columns, double rate) const {
  Dense factors = uniform(stream, nodes, columns);
  for (double& value : factors.values) value = value < rate ? 0 : 1 / (1 - rate);
  return factors;
}

Dense Draws::gaussian_noise(std::uint32_t stream, int nodes) const {
  const Dense draws = uniform(stream, nodes, 32);
  return {nodes, 16, [&](int node, int column) {
            return std::sqrt(-2 * std::log(1 - draws(node, column))) *
                   std::cos(2 * std::numbers::pi * draws(node, 16 + column));
          }};
}

Dense TaggedGraph::adjacency(const Rules& rules, const std::optional<Draws>& draws) const {
  Dense matrix(nodes(), nodes());
  for (const auto& [ends, tag] : edges) {
    if (tag.rank < rules[tag.group].min_rank) continue;
    if (draws && draws->uniform(kEdgeStream, tag.edge) < rules[tag.group].edge_drop) continue;
    matrix(ends.source, ends.target) = matrix(ends.target, ends.source) = 1;
  }
  return matrix;
}

Dense TaggedGraph::propagation(const Rules& rules, const std::optional<Draws>& draws) const {
  return symmetric_mean(adjacency(rules, draws));
}

Dense TaggedGraph::masked(const Dense& features, const Rules& rules, const Draws& draws) const {
  return {features.rows, features.columns, [&](int node, int column) {
            const GroupRule& rule = rules[node_groups[node]];
            return draws.uniform(kNodeStream, node) < rule.node_mask ? 0 : rule.node_scale * features(node, column);
          }};
}

double log_softmax(Row logits, int target) {
  const double largest = std::ranges::max(logits);
  double total = 0;
  for (const double logit : logits) total += std::exp(logit - largest);
  return logits[target] - largest - std::log(total);
}

int best_class(Row logits) { return static_cast<int>(std::ranges::max_element(logits) - logits.begin()); }

double mean_cross_entropy(const Dense& logits, const LabelledNodes& targets) {
  double total = 0;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    total -= log_softmax(logits.row(targets.nodes[index]), targets.labels[index]);
  }
  return total / static_cast<double>(targets.nodes.size());
}

int correct_count(const Dense& logits, const LabelledNodes& targets) {
  int correct = 0;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    if (best_class(logits.row(targets.nodes[index])) == targets.labels[index]) ++correct;
  }
  return correct;
}

double accuracy_of(const Dense& logits, const LabelledNodes& targets) {
  return correct_count(logits, targets) / static_cast<double>(targets.nodes.size());
}

double softplus(double input) { return input > 0 ? input + std::log1p(std::exp(-input)) : std::log1p(std::exp(input)); }

Dense gaussian_samples(const Dense& moments, const Dense& noise) {
  return {moments.rows, 16, [&](int node, int column) {
            return moments(node, column) + std::exp(moments(node, 16 + column)) * noise(node, column);
          }};
}

double divergence(Row moments) {
  double total = dot(moments.first(16), moments.first(16));
  for (const double log_deviation : moments.last(16)) total += std::exp(2 * log_deviation) - 1 - 2 * log_deviation;
  return total;
}

double negative_links(const Dense& embeddings, int node, const Draws& draws, std::uint32_t stream) {
  const int nodes = embeddings.rows;
  double total = 0;
  for (int draw = 0; draw < 8; ++draw) {
    const int shift = 1 + static_cast<int>(draws.uniform(stream, draw) * (nodes - 1));
    for (const int partner : {node + shift, node + nodes - shift}) {
      total += softplus(dot(embeddings.row(node), embeddings.row(partner % nodes)));
    }
  }
  return total;
}

double clipped_surrogate(Row logits, ActionSpace space, const int* action, const PpoSample& sample, double clip) {
  double log_probability = 0;
  for (int head = 0; head < space.heads; ++head) {
    log_probability += log_softmax(logits.subspan(head * logits.size() / space.heads, space.choices), action[head]);
  }
  const double ratio = std::exp(log_probability - sample.old_log_probability);
  return -sample.weight * std::min(ratio * sample.advantage, std::clamp(ratio, 1 - clip, 1 + clip) * sample.advantage);
}

void AdamState::step(const Dense& gradient, const MemberState& settings, int number) {
  for (std::size_t index = 0; index < weights.values.size(); ++index) {
    const double slope = gradient.values[index] + settings.weight_decay * weights.values[index];
    const double mean = means.values[index] = 0.9 * means.values[index] + 0.1 * slope;
    const double variance = variances.values[index] = 0.999 * variances.values[index] + 0.001 * slope * slope;
    weights.values[index] -= settings.learning_rate * mean / (1 - std::pow(0.9, number)) /
                             (std::sqrt(variance / (1 - std::pow(0.999, number))) + settings.adam_epsilon);
  }
}

GcnPass::GcnPass(const std::vector<Dense>& weights, const Dense& graph, const Dense& inputs,
                 const std::optional<Dense>& dropout_factors)
    : propagation(graph), features(inputs), output_weights(weights[2]) {
  const Dense sums = propagation * (features * weights[0]) + weights[1];
  hidden_slopes = {sums.rows, sums.columns, [&](int node, int column) { return sums(node, column) > 0; }};
  if (dropout_factors) hidden_slopes = elementwise_product(hidden_slopes, *dropout_factors);
  hidden = elementwise_product(sums, hidden_slopes);
  logits = propagation * (hidden * output_weights) + weights[3];
}

std::vector<Dense> GcnPass::gradients(const LabelledNodes& targets) const {
  Dense of_logits(logits.rows, logits.columns);
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    const int node = targets.nodes[index];
    for (int label = 0; label < logits.columns; ++label) {
      const double error = std::exp(log_softmax(logits.row(node), label)) - (label == targets.labels[index] ? 1 : 0);
      of_logits(node, label) = error / static_cast<double>(targets.nodes.size());
    }
  }
  // The propagation matrix is its own transpose.
  const Dense of_projection = propagation * of_logits;
  const Dense of_sums = elementwise_product(of_projection * transposed(output_weights), hidden_slopes);
  return {transposed(features) * (propagation * of_sums), column_sums(of_sums), transposed(hidden) * of_projection,
          column_sums(of_logits)};
}

std::vector<ScoredPair> all_pairs_best_first(const Matrix& embeddings, const Graph& excluded) {
  const Dense logits = Dense(embeddings) * transposed(Dense(embeddings));
  std::vector<ScoredPair> pairs;
  for (int source = 0; source < logits.rows; ++source) {
    for (int target = source + 1; target < logits.rows; ++target) {
      if (std::ranges::count(excluded.neighbours(source), target) > 0) continue;
      pairs.push_back({static_cast<float>(logits(source, target)), source, target});
    }
  }
  std::ranges::sort(pairs, {},
                    [](const ScoredPair& pair) { return std::tuple(-pair.logit, pair.source, pair.target); });
  return pairs;
}

}  // namespace gda::test

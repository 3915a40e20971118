#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gda {
namespace {

double ranking_score(const Scoring& scoring, const LabelledNodes& targets, std::span<const int> predictions,
                     std::span<const float> confidences) {
  struct Tally {
    double positives = 0;
    double negatives = 0;
  };
  std::map<double, Tally, std::greater<>> by_chance;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    const int node = targets.nodes[index];
    const double confidence = std::isnan(confidences[node]) ? 0.5 : confidences[node];
    Tally& tied = by_chance[predictions[node] == scoring.positive ? confidence : 1 - confidence];
    ++(targets.labels[index] == scoring.positive ? tied.positives : tied.negatives);
  }
  Tally ahead;
  double ordered_pairs = 0;
  double precisions = 0;
  for (const auto& [chance, tied] : by_chance) {
    ordered_pairs += tied.negatives * (ahead.positives + tied.positives / 2);
    ahead.positives += tied.positives;
    ahead.negatives += tied.negatives;
    precisions += tied.positives * ahead.positives / (ahead.positives + ahead.negatives);
  }
  return (scoring.metric == Metric::kAp ? precisions : ordered_pairs / ahead.negatives) / ahead.positives;
}

}  // namespace

std::vector<int> class_sizes(const LabelledNodes& targets, int classes) {
  std::vector<int> sizes(classes);
  for (const int label : targets.labels) ++sizes[label];
  return sizes;
}

std::vector<float> f1_weights(const Scoring& scoring, const std::vector<int>& sizes) {
  const auto present = static_cast<float>(std::ranges::count_if(sizes, [](int size) { return size > 0; }));
  std::vector<float> weights;
  for (int label = 0; label < std::ssize(sizes); ++label) {
    weights.push_back(sizes.size() == 2 ? static_cast<float>(label == scoring.positive)
                                        : static_cast<float>(sizes[label] > 0) / present);
  }
  return weights;
}

bool can_score(const Scoring& scoring, const LabelledNodes& targets) {
  const auto positives = std::ranges::count(targets.labels, scoring.positive);
  return scoring.ranks() ? positives > 0 && positives < std::ssize(targets.labels) : !targets.labels.empty();
}

double score_of(const Scoring& scoring, const LabelledNodes& targets, int classes, std::span<const int> predictions,
                std::span<const float> confidences) {
  if (scoring.ranks()) return ranking_score(scoring, targets, predictions, confidences);
  std::vector<int> predicted(classes);
  std::vector<int> right(classes);
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    const int prediction = predictions[targets.nodes[index]];
    ++predicted[prediction];
    right[prediction] += static_cast<int>(prediction == targets.labels[index]);
  }
  const std::vector<int> sizes = class_sizes(targets, classes);
  const std::vector<float> weights = f1_weights(scoring, sizes);
  double hits = 0;
  double f1 = 0;
  double weight = 0;
  for (int label = 0; label < classes; ++label) {
    hits += right[label];
    f1 += weights[label] * 2.0 * right[label] / std::max(1, predicted[label] + sizes[label]);
    weight += weights[label];
  }
  return scoring.metric == Metric::kF1 ? f1 / weight : hits / static_cast<double>(targets.nodes.size());
}

}  // namespace gda

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gda {
namespace {

double ranking_score(const Scoring& scoring, const LabelledNodes& targets, std::span<const float> margins) {
  struct Tally {
    double positives = 0;
    double negatives = 0;
  };
  std::map<float, Tally, std::greater<>> by_margin;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    const float margin = margins[targets.nodes[index]];
    Tally& tied = by_margin[std::isnan(margin) ? 0 : margin];
    ++(targets.labels[index] == scoring.positive ? tied.positives : tied.negatives);
  }
  Tally ahead;
  double ordered_pairs = 0;
  double precisions = 0;
  for (const auto& [margin, tied] : by_margin) {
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
  for (const int label : targets.labels) {
    if (label < classes) ++sizes[label];
  }
  return sizes;
}

std::vector<float> balancing_weights(const LabelledNodes& targets, int classes) {
  const std::vector<int> sizes = class_sizes(targets, classes);
  const auto present = static_cast<float>(classes - std::ranges::count(sizes, 0));
  std::vector<float> weights;
  for (const int size : sizes)
    weights.push_back(static_cast<float>(targets.nodes.size()) / present / static_cast<float>(std::max(size, 1)));
  return weights;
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

bool can_score(const Scoring& scoring, const LabelledNodes& targets, int classes) {
  if (scoring.metric == Metric::kAccuracy) return !targets.labels.empty();
  const std::vector<int> sizes = class_sizes(targets, classes);
  if (classes > 2) return std::ranges::max(sizes) > 0;
  return sizes[scoring.positive] > 0 && (!scoring.ranks() || sizes[scoring.positive] < std::ssize(targets.labels));
}

double score_of(const Scoring& scoring, const LabelledNodes& targets, int classes, std::span<const int> predictions,
                std::span<const float> margins) {
  if (scoring.ranks()) return ranking_score(scoring, targets, margins);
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

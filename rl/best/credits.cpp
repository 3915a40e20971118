#include "rl/best/credits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/labelling.hpp"

namespace gda {
namespace {

// Certainty goes by rank, so that a model gains nothing by being bolder everywhere.
std::vector<double> smooth_hits(std::span<const int> labels, const Matrix& logits,
                                const std::vector<int>& predictions) {
  constexpr double kUncertainShare = 0.25;
  std::vector<float> gaps;
  for (int node = 0; node < logits.rows; ++node) {
    const auto row = logits.row(node);
    float rival = -HUGE_VALF;
    for (int label = 0; label < logits.columns; ++label)
      rival = label == labels[node] ? rival : std::max(rival, row[label]);
    gaps.push_back(std::abs(row[labels[node]] - rival));
  }
  std::vector<float> sorted = gaps;
  std::ranges::sort(sorted);
  std::vector<double> certainties_below{0};
  for (int rank = 1; rank <= logits.rows; ++rank)
    certainties_below.push_back(certainties_below.back() + std::min(1.0, rank / (kUncertainShare * logits.rows)));
  std::vector<double> credits;
  for (int node = 0; node < logits.rows; ++node) {
    // Tied nodes share their ranks, so that all have the same certainty in sum for every model.
    const auto tied = std::ranges::equal_range(sorted, gaps[node]);
    const double certainty =
        (certainties_below[tied.end() - sorted.begin()] - certainties_below[tied.begin() - sorted.begin()]) /
        static_cast<double>(tied.size());
    credits.push_back(0.5 + (predictions[node] == labels[node] ? 0.5 : -0.5) * certainty);
  }
  return credits;
}

// These three give the score's derivative by each node's weight, up to a constant.

std::vector<double> f1_influences(const Scoring& scoring, const LabelledNodes& targets, int classes,
                                  const std::vector<int>& predictions) {
  const std::vector<int> sizes = class_sizes(targets, classes);
  const std::vector<float> weights = f1_weights(scoring, sizes);
  std::vector<double> mentions(sizes.begin(), sizes.end());
  std::vector<double> hits(classes);
  for (const int node : targets.nodes) {
    ++mentions[predictions[node]];
    hits[predictions[node]] += static_cast<int>(predictions[node] == targets.labels[node]);
  }
  const auto mentioning = [&](int label) { return -2 * weights[label] * hits[label] / std::pow(mentions[label], 2); };
  std::vector<double> influences;
  for (const int node : targets.nodes) {
    const int label = targets.labels[node];
    const double hitting = predictions[node] == label ? 2 * weights[label] / mentions[label] : 0;
    influences.push_back(hitting + mentioning(label) + mentioning(predictions[node]));
  }
  return influences;
}

std::vector<double> auc_influences(const std::vector<bool>& best_first, double positives, double score) {
  const double negatives = static_cast<double>(best_first.size()) - positives;
  std::vector<double> influences;
  double positives_ahead = 0;
  for (const bool is_positive : best_first) {
    const double negatives_ahead = static_cast<double>(influences.size()) - positives_ahead;
    influences.push_back(is_positive ? (1 - negatives_ahead / negatives - score) / positives
                                     : (positives_ahead / positives - score) / negatives);
    positives_ahead += static_cast<int>(is_positive);
  }
  return influences;
}

std::vector<double> ap_influences(const std::vector<bool>& best_first, double positives, double score) {
  std::vector<double> influences(best_first.size());
  double positives_so_far = positives;
  double if_positive = 0;  // on the precisions of the positives from here on
  double if_negative = 0;
  for (auto rank = std::ssize(best_first); rank > 0; --rank) {
    if (!best_first[rank - 1]) {
      influences[rank - 1] = if_negative / positives;
      continue;
    }
    const double precision = positives_so_far-- / static_cast<double>(rank);
    if_positive += (1 - precision) / static_cast<double>(rank);
    if_negative -= precision / static_cast<double>(rank);
    influences[rank - 1] = (precision - score + if_positive) / positives;
  }
  return influences;
}

std::vector<double> ranking_influences(const Scoring& scoring, std::span<const int> labels,
                                       const std::vector<float>& margins, double score) {
  std::vector<int> order = all_below(labels.size());
  std::ranges::stable_sort(order, std::greater(), [&](int node) { return margins[node]; });
  std::vector<bool> best_first;
  for (const int node : order) best_first.push_back(labels[node] == scoring.positive);
  const auto positives = static_cast<double>(std::ranges::count(labels, scoring.positive));
  const auto in_order = (scoring.metric == Metric::kAuc ? auc_influences : ap_influences)(best_first, positives, score);
  std::vector<double> influences(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) influences[order[rank]] = in_order[rank];
  return influences;
}

}  // namespace

std::vector<double> credits_of(const Scoring& scoring, std::span<const int> labels, const Matrix& logits) {
  const Labelling labelling(logits, scoring);
  const std::vector<int>& predictions = labelling.classes;
  if (scoring.metric == Metric::kAccuracy) return smooth_hits(labels, logits, predictions);

  const LabelledNodes targets{all_below(labels.size()), {labels.begin(), labels.end()}};
  const double score = labelling.score(targets);
  std::vector<double> credits = scoring.ranks() ? ranking_influences(scoring, labels, labelling.margins, score)
                                                : f1_influences(scoring, targets, logits.columns, predictions);
  const double total = std::accumulate(credits.begin(), credits.end(), 0.0);
  for (double& credit : credits) credit = score + logits.rows * credit - total;
  return credits;
}

Gain gain_of(std::span<const double> differences) {
  const auto count = static_cast<double>(differences.size());
  const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) / std::max(count, 1.0);
  double squares = 0;
  for (const double difference : differences) squares += std::pow(difference - mean, 2);
  return {mean, count < 2 ? HUGE_VAL : std::sqrt(squares / (count - 1) / count)};
}

}  // namespace gda

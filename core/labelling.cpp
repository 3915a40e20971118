#include "core/labelling.hpp"

#include <algorithm>
#include <cmath>

namespace gda {
namespace {

double log_probability(std::span<const float> logits, int label) {
  const double largest = std::ranges::max(logits);
  double total = 0;
  for (const double logit : logits) total += std::exp(logit - largest);
  return logits[label] - largest - std::log(total);
}

}  // namespace

Labelling::Labelling(const Matrix& logits, const Scoring& own_scoring)
    : scoring(own_scoring), class_count(logits.columns) {
  for (int index = 0; index < logits.rows; ++index) {
    const auto row = logits.row(index);
    classes.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
    confidences.push_back(static_cast<float>(std::exp(log_probability(row, classes.back()))));
    if (scoring.ranks()) margins.push_back(row[scoring.positive] - row[1 - scoring.positive]);
  }
}

double mean_loss(const Matrix& logits, std::span<const int> labels) {
  double total = 0;
  for (int row = 0; row < std::ssize(labels); ++row) total -= log_probability(logits.row(row), labels[row]);
  return total / static_cast<double>(labels.size());
}

bool is_finite(const Matrix& matrix) {
  return std::ranges::all_of(matrix.values, [](float value) { return std::isfinite(value); });
}

}  // namespace gda

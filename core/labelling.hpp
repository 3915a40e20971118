// What a matrix of logits says, on the host.
#pragma once

#include "core/matrix.hpp"
#include "core/metrics.hpp"

namespace gda {

struct Labelling {
  Labelling(const Matrix& logits, const Scoring& own_scoring);
  // The targets' nodes are rows.
  double score(const LabelledNodes& targets) const { return score_of(scoring, targets, class_count, classes, margins); }

  Scoring scoring;
  int class_count;
  std::vector<int> classes;
  std::vector<float> confidences;
  std::vector<float> margins;  // only for a ranking score
};

// The cross-entropy of the first rows.
double mean_loss(const Matrix& logits, std::span<const int> labels);
bool is_finite(const Matrix& matrix);

}  // namespace gda

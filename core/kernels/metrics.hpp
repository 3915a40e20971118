// Validation scores other than accuracy, so that the best epoch is found without the host. A label below zero means
// none. See core/metrics.hpp for what each score is.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// Two padded rows of classes for each row: the prediction, one-hot, and the same where it is right.
struct CountClasses : PerRow {
  Input logits;
  int classes = 0;
  const int* labels = nullptr;
  Output counts;
};

// One chunk, which sums to the weighted sum of the classes' F1 scores.
struct F1Terms : PerRow {
  Input totals;  // the sum of CountClasses' rows
  int classes = 0;
  const float* sizes = nullptr;  // padded, as are the weights
  const float* weights = nullptr;
  Output terms;
};

// The positive class's logit less the other's.
struct Margins : PerRow {
  Input logits;
  int positive = 0;
  Output margins;
};

// For each anchor, which is a positive row: the share of negatives that it beats, a tie being half, or with `precision`
// the share of positives among the rows that rank no lower.
struct RankTerms : PerRow {
  Input margins;
  const float* signs = nullptr;  // 1 for a positive row, -1 for a negative one, 0 for the rest and the padding
  int slots = 0;
  const int* anchors = nullptr;
  float negatives = 0;
  bool precision = false;
  Output terms;
};

}  // namespace gda

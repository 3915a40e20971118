// From logits to a loss, to predictions, and to the best step so far. A label below zero means none.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// weight * softmax cross-entropy per row. It overwrites the gradient, with zeros in the rows that have no label.
struct CrossEntropy : PerRow {
  Input logits;
  int classes = 0;
  const int* labels = nullptr;
  float weight = 0;
  Output losses;
  Output gradient;
  const float* class_weights = nullptr;  // further factors, if present
};

// Takes a gradient back through CrossEntropy's gradient, to the logits. It may work in place.
struct SoftmaxBackward : PerRow {
  Input logits;
  int classes = 0;
  const int* labels = nullptr;
  float weight = 0;
  Input output_gradient;
  Output input_gradient;
};

// The first class with the largest logit. Each output is optional and has one element per row.
struct Classify : PerRow {
  Input logits;
  int classes = 0;
  const int* labels = nullptr;  // needed for `hits`
  Output hits;                  // 1 where the class is the label, else 0
  Buffer<int> predictions;
  Output confidences;
};

// Keeps the first best score in the member's state. The first step is passed over: it scores untrained weights.
struct TrackBest : PerRow {
  Input score;               // one chunk, which sums to it
  int patience = INT32_MAX;  // a step that comes more than this after the best one is too late
  bool keeps_last = false;   // whatever it scores
};

}  // namespace gda

// A score, shared out among the nodes that it is of. Two models' credits then give the gain of one over the other, its
// error, and where in the graph it lies.
#pragma once

#include "core/matrix.hpp"
#include "core/metrics.hpp"

namespace gda {

// One for each of the targets. Their mean is the score and their spread gives its sampling error: each is the score
// plus the node's influence on it. Accuracy is smoothed, in that the least certain nodes count as partly right.
// `logits` has a row for each target, and they are finite.
std::vector<double> credits_of(const Scoring& scoring, std::span<const int> labels, const Matrix& logits);

struct Gain {
  double mean = 0;
  double error = 0;  // the standard one
  bool exceeds(double errors) const { return mean > errors * error; }
};

Gain gain_of(std::span<const double> differences);

}  // namespace gda

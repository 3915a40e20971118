// Metattack's inner training, and the gradient back through all its steps.
//
// The model is softmax(P W1 W2), where P holds the training nodes' smoothed features, and it learns by gradient descent
// with momentum. W1 moves only within the span of P's rows, so it is kept as W1's start + P' alpha, and a step needs
// only the product with P P'. That is formed if the training nodes are fewer than the features, and applied as two
// products if not.
#pragma once

#include "core/metrics.hpp"
#include "core/population.hpp"

namespace gda {

inline constexpr int kSurrogateHidden = kChunk;

struct SurrogateWeights {
  Matrix first;   // features x hidden
  Matrix second;  // hidden x classes
};

class UnrolledTraining {
 public:
  // `rows` and `features` are whole chunks; rows past the labels stay out of the loss.
  UnrolledTraining(Population& population, std::vector<int> labels, int rows, int features, int classes, int steps);

  void start_from(const SurrogateWeights& start) const;
  // From `inputs` to `weights`.
  Kernels forward() const;
  // From `weights_gradient` to `inputs_gradient`.
  Kernels backward() const;

  Output inputs;   // P', as is its gradient
  Output weights;  // W1 W2 after the last step, as is its gradient
  Output inputs_gradient;
  Output weights_gradient;

 private:
  // The two layers' weights, or a velocity or a gradient of them, side by side.
  struct Pair {
    Output alpha;
    Output second;
  };
  struct Step {
    Pair weights;  // before it
    Output hidden;
    Output logits;
    Output errors;     // the logits' gradient
    Output projected;  // P' alpha, if P P' is not formed
  };

  Output reserve(int rows, int columns) const { return population_.reserve<float>(place(rows, columns)); }
  Pair reserve_pair() const;
  PerChunk pair_grid() const { return flat(place(kSurrogateHidden, rows_ + width_)); }
  // total += P P' input
  Kernels add_gram_product(Input input, Output projected, Output total) const;
  Kernels step_backward(const Step& step) const;

  Population& population_;
  int rows_;
  int features_;
  int classes_;
  int width_;  // of the logits
  float weight_;
  const int* labels_;
  std::vector<Step> steps_;  // and the weights after the last
  Output first_start_;
  Output first_end_;
  Output hidden_start_;
  Output gram_;
  Output losses_;
  Pair velocity_;  // then its gradient
  Pair gradient_;
  Output first_gradient_;
  Output hidden_gradient_;
  Output hidden_start_gradient_;
  Output logits_gradient_;
  Output gram_gradient_;
  Output projected_gradient_;
};

}  // namespace gda

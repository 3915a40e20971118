// The gradient of Meta-Self's loss by the graph, as the factors of core/kernels/flips.hpp.
//
// The loss sees the graph only through A A X. Its gradient by that is free in the training nodes' rows, and elsewhere
// the errors times the trained weights. So the factors need a column for each class, and one for each training node or
// for each feature, whichever are fewer.
#pragma once

#include "augment/attacks/unrolled_training.hpp"
#include "core/graph.hpp"

namespace gda {

struct AttackTask {
  Csr features;
  int classes = 0;
  LabelledNodes train;
  std::vector<int> guesses;  // each node's class, which the attack turns the model away from
  int steps = 100;
};

class MetaGradient {
 public:
  MetaGradient(Population& population, const AttackTask& task);

  int width() const { return width_; }
  // `means` is the normalised adjacency. The factors lack their scales.
  Factors compute(const Spmm& means, const SurrogateWeights& start);
  // For each node, the columns where its `a` may be other than zero, with those of the classes last.
  Csr pattern(const Graph& graph) const;

 private:
  using Powers = std::array<Output, Factors::kPowers>;

  static Kernels propagate(const Spmm& means, int width, const Powers& powers);
  Kernels smooth_training_rows(const Spmm& means) const;
  Kernels judge(const Spmm& means) const;
  Kernels factorise(const Spmm& means) const;

  Population& population_;
  int nodes_;
  int classes_;
  bool by_nodes_;  // whether the factors' columns are the training nodes
  int rows_;       // padded, and with room for the classes if they are the factors' columns
  int features_;   // the same
  int width_;
  int own_columns_;                   // those before the classes'
  std::vector<int> training_places_;  // of each node, or below zero
  UnrolledTraining training_;
  Program* forward_;
  Program* backward_;
  Spmm features_matrix_;
  Spmm features_transposed_;
  Spmm picks_;  // a row for each training node
  Spmm picks_transposed_;
  Input identity_;
  Input class_columns_;  // moves a class to its column of the factors
  CrossEntropy loss_;
  Powers left_;
  Powers right_;
  Powers logits_;
  Powers errors_;
  Output training_rows_;  // P, and later its gradient, if the columns are features
  Output mixture_;        // right = X * this, if they are
};

}  // namespace gda

#include "augment/attacks/meta_gradient.hpp"

namespace gda {
namespace {

using enum Transpose;

int training_count(const AttackTask& task) { return static_cast<int>(task.train.nodes.size()); }

Csr with_shape(Csr matrix, int rows, int columns) {
  matrix.offsets.resize(rows + 1, matrix.entries());
  matrix.rows = rows;
  matrix.columns = columns;
  return matrix;
}

// Ones from (0, first_column) down the diagonal, in the first `ones` of `rows` rows.
std::vector<float> diagonal(int rows, int columns, int first_column, int ones) {
  std::vector<float> values(place(rows, columns));
  for (int row = 0; row < ones; ++row) values[place(row, columns, first_column + row)] = 1;
  return values;
}

}  // namespace

MetaGradient::MetaGradient(Population& population, const AttackTask& task)
    : population_(population),
      nodes_(task.features.rows),
      classes_(task.classes),
      by_nodes_(training_count(task) <= task.features.columns),
      rows_(padded(training_count(task) + (by_nodes_ ? classes_ : 0))),
      features_(padded(task.features.columns + (by_nodes_ ? 0 : classes_))),
      width_(by_nodes_ ? rows_ : features_),
      own_columns_(by_nodes_ ? training_count(task) : task.features.columns),
      training_places_(nodes_, -1),
      training_(population, task.train.labels, rows_, features_, classes_, task.steps),
      forward_(population.compile(training_.forward())),
      backward_(population.compile(training_.backward())) {
  const auto reserve = [&](int rows, int columns) { return population.reserve<float>(place(rows, columns)); };
  for (int power = 0; power < Factors::kPowers; ++power) {
    for (Powers* powers : {&left_, &right_}) (*powers)[power] = reserve(nodes_, width_);
    for (Powers* powers : {&logits_, &errors_}) (*powers)[power] = reserve(nodes_, padded(classes_));
  }
  if (!by_nodes_) {
    training_rows_ = reserve(rows_, features_);
    mixture_ = reserve(features_, features_);
  }
  population.check_fit();

  const Csr features = with_shape(task.features, nodes_, features_);
  const Csr picks = with_shape(one_hot(task.train.nodes, nodes_), rows_, nodes_);
  features_matrix_ = population.share_matrix(features);
  features_transposed_ = population.share_matrix(transposed(features));
  picks_ = population.share_matrix(picks);
  picks_transposed_ = population.share_matrix(transposed(picks));
  identity_ = {population.share(diagonal(width_, width_, 0, width_))};
  class_columns_ = {population.share(diagonal(padded(classes_), width_, own_columns_, classes_))};

  std::vector<int> guesses = task.guesses;
  for (int index = 0; index < training_count(task); ++index) {
    guesses[task.train.nodes[index]] = -1;
    training_places_[task.train.nodes[index]] = index;
  }
  const float weight = 1 / static_cast<float>(nodes_ - training_count(task));
  loss_ = {{nodes_}, logits_[2], classes_, population.share(guesses), weight, reserve(nodes_, 1), errors_[0]};
}

Kernels MetaGradient::propagate(const Spmm& means, int width, const Powers& powers) {
  return {product(means, width, powers[0], powers[1]), product(means, width, powers[1], powers[2])};
}

Kernels MetaGradient::smooth_training_rows(const Spmm& means) const {
  const Kernels smoothed =
      Kernels{product(by_nodes_ ? picks_transposed_ : features_matrix_, width_, identity_, left_[0])} +
      propagate(means, width_, left_);
  if (by_nodes_) return smoothed + Kernels{product(features_transposed_, width_, left_[2], training_.inputs)};
  return smoothed + Kernels{product(picks_, width_, left_[2], training_rows_),
                            Gemm{features_, rows_, features_, identity_, training_rows_, training_.inputs, kRight}};
}

Kernels MetaGradient::judge(const Spmm& means) const {
  const int width = padded(classes_);
  return Kernels{product(features_matrix_, width, training_.weights, logits_[0])} + propagate(means, width, logits_) +
         Kernels{loss_} + propagate(means, width, errors_) +
         Kernels{product(features_transposed_, width, errors_[2], training_.weights_gradient)};
}

// The training rows' gradient goes into the factor that leaves it the narrower.
Kernels MetaGradient::factorise(const Spmm& means) const {
  constexpr bool kAdds = true;
  const Output mixture = by_nodes_ ? training_.inputs_gradient : mixture_;
  const Kernels sides =
      by_nodes_
          ? Kernels{}
          : Kernels{Gemm{rows_, features_, features_, training_.inputs_gradient, identity_, training_rows_, kLeft},
                    product(picks_transposed_, width_, training_rows_, left_[0]),
                    Copy{{features_, features_}, identity_, mixture}};
  // By nodes, the left factor is still the one that smoothed the training rows.
  return sides +
         Kernels{Gemm{nodes_, width_, padded(classes_), errors_[0], class_columns_, left_[0], kNeither, kAdds},
                 Gemm{features_, width_, padded(classes_), training_.weights, class_columns_, mixture, kNeither, kAdds},
                 product(features_matrix_, width_, mixture, right_[0])} +
         propagate(means, width_, left_) + propagate(means, width_, right_);
}

Factors MetaGradient::compute(const Spmm& means, const SurrogateWeights& start) {
  training_.start_from(start);
  population_.run_once(smooth_training_rows(means));
  population_.run({{forward_}});
  population_.run_once(judge(means));
  population_.run({{backward_}});
  population_.run_once(factorise(means));
  return {width_, {left_[0], left_[1], left_[2]}, {right_[0], right_[1], right_[2]}};
}

Csr MetaGradient::pattern(const Graph& graph) const {
  Csr result{.rows = nodes_, .columns = 2 * width_};
  const auto add = [&](int first, int count) {
    for (int column = first; column < first + count; ++column) result.indices.push_back(column);
  };
  // Returns whether the node trains.
  const auto add_own = [&](int node, int first) {
    const int index = training_places_[node];
    if (index >= 0) add(first + (by_nodes_ ? index : 0), by_nodes_ ? 1 : own_columns_);
    return index >= 0;
  };
  for (int node = 0; node < nodes_; ++node) {
    add_own(node, 0);
    bool has_some = add_own(node, width_);
    for (const int neighbour : graph.neighbours(node)) {
      if (by_nodes_ || !has_some) has_some = add_own(neighbour, width_);
    }
    for (const int first : {0, width_}) add(first + own_columns_, classes_);
    result.offsets.push_back(static_cast<int>(result.indices.size()));
  }
  return result;
}

}  // namespace gda

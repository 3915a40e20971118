#include "core/parameters.hpp"

#include <algorithm>

#include "core/padding.hpp"

namespace gda {

Parameter Parameters::add_matrix(std::string name, int rows, int columns, float bound) {
  return add(std::move(name), {.rows = rows, .columns = columns}, bound);
}

Parameter Parameters::add_bias(std::string name, int columns, float bound) {
  return add(std::move(name), {.rows = 1, .columns = columns, .is_bias = true}, bound);
}

Parameter Parameters::add(std::string name, Parameter shape, float bound) {
  ensure(!weights_, "parameters are added before they are placed");
  const Parameter parameter{static_cast<int>(all_.size()), shape.rows, shape.columns, floats_, shape.is_bias};
  all_.push_back(parameter);
  names_.push_back(std::move(name));
  bounds_.push_back(bound);
  floats_ += parameter.floats();
  return parameter;
}

void Parameters::place_in(Population& population) {
  weights_ = population.reserve<float>(floats_);
  gradients_ = population.reserve<float>(floats_);
  moments_ = population.reserve<float>(2 * floats_);
}

AdamTarget Parameters::adam_target(const Parameter& from) const {
  return {weights(from), moments_ + from.first, moments_ + (floats_ + from.first)};
}

Kernel Parameters::reset_adam() const { return Copy{flat(2 * floats_), {}, moments_}; }

Kernels Parameters::initialise() const {
  // Padding rows are cleared too: a member that diverged may have left NaN there for the next one.
  Kernels kernels{reset_adam(), Copy{flat(floats_), {}, weights_}};
  for (const Parameter& parameter : all_) {
    kernels.emplace_back(FillUniform{{parameter.rows, padded(parameter.columns)},
                                     weights(parameter),
                                     parameter.columns,
                                     bounds_[parameter.index],
                                     static_cast<std::uint32_t>(parameter.index)});
  }
  return kernels;
}

Kernels Parameters::load(Input flat_weights) const {
  return {reset_adam(), Copy{flat(floats_), flat_weights, weights_}};
}

std::vector<float> Parameters::flatten(const Weights& weights) const {
  ensure(weights.size() == all_.size(), "there is a matrix for each parameter");
  std::vector<float> flat_weights(floats_);
  for (const Parameter& parameter : all_) {
    const Matrix& matrix = weights[parameter.index].second;
    ensure(matrix.rows == parameter.rows && matrix.columns == parameter.columns, "a matrix has its parameter's shape");
    for (int row = 0; row < matrix.rows; ++row) {
      std::ranges::copy(matrix.row(row), &flat_weights[parameter.first + place(row, padded(matrix.columns))]);
    }
  }
  return flat_weights;
}

Weights Parameters::unflatten(std::span<const float> flat_weights) const {
  Weights weights;
  for (const Parameter& parameter : all_) {
    weights.emplace_back(names_[parameter.index],
                         unpadded(flat_weights.subspan(parameter.first), parameter.rows, parameter.columns));
  }
  return weights;
}

}  // namespace gda

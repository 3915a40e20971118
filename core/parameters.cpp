#include "core/parameters.hpp"

#include <algorithm>

namespace gda {
namespace {

// Calls visit(row, column, at) for each row of each block, with its place in the flat buffer.
void for_each_run(const Parameter& parameter, const auto& visit) {
  for (int row = 0; row < parameter.rows; ++row) {
    const int stored_row = row / parameter.block_rows() * padded(parameter.block_rows()) + row % parameter.block_rows();
    for (int block = 0; block < parameter.column_blocks; ++block) {
      visit(row, block * parameter.block_columns(),
            parameter.first + place(stored_row, parameter.width(), block * padded(parameter.block_columns())));
    }
  }
}

}  // namespace

Parameter Parameters::add_matrix(std::string name, int rows, int columns, float bound) {
  return add(std::move(name), {.rows = rows, .columns = columns}, bound);
}

Parameter Parameters::add_bias(std::string name, int columns, float bound) {
  return add(std::move(name), {.rows = 1, .columns = columns, .is_bias = true}, bound);
}

Parameter Parameters::add(std::string name, Parameter shape, float bound) {
  ensure(!weights_, "parameters are added before they are placed");
  ensure(shape.rows % shape.row_blocks == 0 && shape.columns % shape.column_blocks == 0, "blocks are equal");
  Parameter parameter = shape;
  parameter.index = static_cast<int>(all_.size());
  parameter.first = floats_;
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
  return {weights(from), moments_ + from.first, moments_ + (floats_ + from.first), from.decays};
}

Kernel Parameters::reset_adam() const { return Copy{flat(2 * floats_), {}, moments_}; }

Kernels Parameters::initialise() const {
  // Padding rows are cleared too: a member that diverged may have left NaN there for the next one.
  Kernels kernels{reset_adam(), Copy{flat(floats_), {}, weights_}};
  for (const Parameter& parameter : all_) {
    for (int block = 0; block < parameter.row_blocks; ++block) {
      constexpr int kStreamsPerBlock = 1 << 10;
      kernels.emplace_back(
          FillUniform{{parameter.block_rows(), parameter.width()},
                      weights(parameter) + place(block * padded(parameter.block_rows()), parameter.width()),
                      parameter.block_columns(),
                      bounds_[parameter.index],
                      static_cast<std::uint32_t>(parameter.index + block * kStreamsPerBlock),
                      parameter.centre});
    }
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
    for_each_run(parameter, [&](int row, int column, std::ptrdiff_t at) {
      std::copy_n(&matrix.row(row)[column], parameter.block_columns(), &flat_weights[at]);
    });
  }
  return flat_weights;
}

Weights Parameters::unflatten(std::span<const float> flat_weights) const {
  Weights weights;
  for (const Parameter& parameter : all_) {
    Matrix& matrix =
        weights.emplace_back(names_[parameter.index], Matrix::zeros(parameter.rows, parameter.columns)).second;
    for_each_run(parameter, [&](int row, int column, std::ptrdiff_t at) {
      std::copy_n(&flat_weights[at], parameter.block_columns(), &matrix.row(row)[column]);
    });
  }
  return weights;
}

}  // namespace gda

// The weights of a model. All of a member's weights are one flat buffer, and so are its gradients and Adam's moments.
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "core/population.hpp"

namespace gda {

// A weight matrix, or a bias of one row. Its rows and its columns are equal blocks, such as attention's heads, each of
// which is padded on its own. Rows are padded to match the padded columns of an input.
struct Parameter {
  int rows = 0;
  int columns = 0;
  int row_blocks = 1;
  int column_blocks = 1;
  bool is_bias = false;
  bool decays = true;
  float centre = 0;  // of its initial values
  int index = -1;
  std::ptrdiff_t first = 0;  // its place in the flat buffer

  explicit operator bool() const { return index >= 0; }
  int block_rows() const { return rows / row_blocks; }
  int block_columns() const { return columns / column_blocks; }
  int height() const { return is_bias ? 1 : row_blocks * padded(block_rows()); }
  int width() const { return column_blocks * padded(block_columns()); }
  std::ptrdiff_t floats() const { return place(height(), width()); }
  bool operator==(const Parameter&) const = default;
};

inline constexpr float kReluGain = std::numbers::sqrt2_v<float>;
inline float glorot_bound(int inputs, int outputs) { return std::sqrt(6 / static_cast<float>(inputs + outputs)); }

using Weights = std::vector<std::pair<std::string, Matrix>>;

class Parameters {
 public:
  // `bound` is the range of its uniform initialisation.
  Parameter add(std::string name, Parameter shape, float bound);
  Parameter add_matrix(std::string name, int rows, int columns, float bound);
  Parameter add_bias(std::string name, int columns, float bound);
  // Call once, after the last add.
  void place_in(Population& population);

  const std::vector<Parameter>& all() const { return all_; }
  std::ptrdiff_t floats() const { return floats_; }
  Output weights(const Parameter& from = {}) const { return weights_ + from.first; }
  Output gradients(const Parameter& from = {}) const { return gradients_ + from.first; }
  AdamTarget adam_target(const Parameter& from) const;

  Kernel reset_adam() const;
  // Both also reset Adam.
  Kernels initialise() const;
  Kernels load(Input flat_weights) const;

  std::vector<float> flatten(const Weights& weights) const;
  Weights unflatten(std::span<const float> flat_weights) const;

 private:
  std::vector<Parameter> all_;
  std::vector<std::string> names_;
  std::vector<float> bounds_;
  std::ptrdiff_t floats_ = 0;
  Output weights_;
  Output gradients_;
  Output moments_;
};

}  // namespace gda

// The weights of a model. All of a member's weights are one flat buffer, and so are its gradients and Adam's moments.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/population.hpp"

namespace gda {

// A weight matrix, or a bias of one row.
struct Parameter {
  int index = -1;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t first = 0;  // its place in the flat buffer
  bool is_bias = false;

  explicit operator bool() const { return index >= 0; }
  // A matrix's rows are padded too, to match the padded columns of its input.
  std::ptrdiff_t floats() const { return place(is_bias ? 1 : padded(rows), padded(columns)); }
  bool operator==(const Parameter&) const = default;
};

using Weights = std::vector<std::pair<std::string, Matrix>>;

class Parameters {
 public:
  // `bound` is the range of its uniform initialisation.
  Parameter add_matrix(std::string name, int rows, int columns, float bound);
  Parameter add_bias(std::string name, int columns, float bound);
  // Call once, after the last add.
  void place_in(Population& population);

  const std::vector<Parameter>& all() const { return all_; }
  std::ptrdiff_t floats() const { return floats_; }
  Output weights(const Parameter& from = {}) const { return weights_ + from.first; }
  Output gradients(const Parameter& from = {}) const { return gradients_ + from.first; }
  AdamTarget adam_target(const Parameter& from) const;

  // Both also reset Adam.
  Kernels initialise() const;
  Kernels load(Input flat_weights) const;

  std::vector<float> flatten(const Weights& weights) const;
  Weights unflatten(std::span<const float> flat_weights) const;

 private:
  Parameter add(std::string name, Parameter shape, float bound);
  Kernel reset_adam() const;

  std::vector<Parameter> all_;
  std::vector<std::string> names_;
  std::vector<float> bounds_;
  std::ptrdiff_t floats_ = 0;
  Output weights_;
  Output gradients_;
  Output moments_;
};

}  // namespace gda

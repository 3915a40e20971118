// What the engine should compute, in double precision on dense matrices. It uses the engine's types but none of its
// maths: even the random draws are worked out again here.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/graph_view.hpp"
#include "core/kernels/kernel.hpp"
#include "core/tape/ops.hpp"

namespace gda::test {

using Row = std::span<const double>;

struct Dense {
  Dense() = default;
  Dense(int height, int width) : rows(height), columns(width), values(static_cast<std::size_t>(height) * width) {}
  Dense(int height, int width, const std::function<double(int row, int column)>& element);
  explicit Dense(const Matrix& matrix);

  double& operator()(int row, int column) { return values[static_cast<std::size_t>(row) * columns + column]; }
  double operator()(int row, int column) const { return this->row(row)[column]; }
  Row row(int index) const {
    return {values.data() + static_cast<std::size_t>(index) * columns, Row::size_type(columns)};
  }

  int rows = 0;
  int columns = 0;
  std::vector<double> values;
};

using Matrices = std::vector<Dense>;

Dense operator*(const Dense& left, const Dense& right);
// A right side of one row is added to every row.
Dense operator+(const Dense& left, const Dense& right);
Dense elementwise_product(const Dense& left, const Dense& right);
Dense transposed(const Dense& matrix);
Dense columns_of(const Dense& matrix, int first, int count);
Dense column_sums(const Dense& matrix);
Dense activated(Activation activation, const Dense& input);
// D^-1/2 (A + I) D^-1/2
Dense symmetric_mean(const Dense& adjacency);
Dense with_loops(Dense adjacency, int loops);
double total(Row row);
double dot(Row left, Row right);

// By central differences.
Dense gradient_of(const std::function<double(const Dense&)>& function, Dense at);

// The random draws of one member in one step.
class Draws {
 public:
  explicit Draws(RandomKey key) : key_(key) {}
  Draws(RandomKey seed, int step, int pass = 0);

  double uniform(std::uint32_t stream, std::uint32_t counter) const;
  // Rows are numbered by whole chunks.
  Dense uniform(std::uint32_t stream, int rows, int columns) const;
  Dense initial_weights(std::uint32_t stream, int rows, int columns, double bound) const;
  Dense dropout_factors(std::uint32_t stream, int nodes, int columns, double rate) const;
  Dense gaussian_noise(std::uint32_t stream, int nodes) const;

 private:
  RandomKey key_;
};

struct TaggedGraph {
  std::vector<TaggedEdge> edges;
  std::vector<std::uint16_t> node_groups;

  int nodes() const { return static_cast<int>(node_groups.size()); }
  // The live edges. Without draws, only ranks apply.
  Dense adjacency(const Rules& rules, const std::optional<Draws>& draws = {}) const;
  // Their symmetric mean.
  Dense propagation(const Rules& rules, const std::optional<Draws>& draws = {}) const;
  Dense masked(const Dense& features, const Rules& rules, const Draws& draws) const;
};

// Losses. Those that take a Row give that row's term.
double log_softmax(Row logits, int target);
int best_class(Row logits);
double mean_cross_entropy(const Dense& logits, const LabelledNodes& targets);
int correct_count(const Dense& logits, const LabelledNodes& targets);
double accuracy_of(const Dense& logits, const LabelledNodes& targets);
double softplus(double input);
Dense gaussian_samples(const Dense& moments, const Dense& noise);
double divergence(Row moments);
double negative_links(const Dense& embeddings, int node, const Draws& draws, std::uint32_t stream);
double clipped_surrogate(Row logits, ActionSpace space, const int* action, const PpoSample& sample, double clip);

// Takes steps as PyTorch's Adam does.
struct AdamState {
  void step(const Dense& gradient, const MemberState& settings, int number);
  Dense weights;
  Dense means{weights.rows, weights.columns};
  Dense variances{weights.rows, weights.columns};
};

// One pass of the two-layer GCN over all rows. Its weights are a matrix and a bias for each layer.
struct GcnPass {
  GcnPass(const std::vector<Dense>& weights, const Dense& graph, const Dense& inputs,
          const std::optional<Dense>& dropout_factors = {});
  std::vector<Dense> gradients(const LabelledNodes& targets) const;

  Dense propagation, features, output_weights, hidden_slopes, hidden, logits;
};

std::vector<ScoredPair> all_pairs_best_first(const Matrix& embeddings, const Graph& excluded);

}  // namespace gda::test

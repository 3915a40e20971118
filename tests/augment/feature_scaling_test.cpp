#include "core/feature_scaling.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "core/random.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

constexpr int kNodes = 60;
constexpr int kColumns = 20;

// The last row and the last column are zero.
Matrix sample_features(double density) {
  Random random(2);
  Matrix features = Matrix::zeros(kNodes, kColumns);
  for (int row = 0; row + 1 < kNodes; ++row) {
    for (int column = 0; column + 1 < kColumns; ++column)
      features.row(row)[column] = random.uniform() < density ? static_cast<float>(3 + random.normal()) : 0;
  }
  return features;
}

Matrix scaled_densely(const Features& features) {
  const Features result = scaled(features, fit_scaling(features, demo_graph(kNodes).graph));
  return std::holds_alternative<Csr>(result) ? to_dense(std::get<Csr>(result)) : std::get<Matrix>(result);
}

TEST_CASE("scaling depends on neither the units of a column nor the storage") {
  for (const double density : {0.1, 0.9}) {
    const Matrix features = sample_features(density);
    const Matrix expected = scaled_densely(features);
    CHECK((scaled_densely(to_sparse(features)) == expected));
    Matrix other_units = features;
    for (int row = 0; row < kNodes; ++row) other_units.row(row)[3] *= 1024;
    CHECK((scaled_densely(other_units) == expected));
  }
}

TEST_CASE("dense columns get mean 0 and deviation 1") {
  const Matrix result = scaled_densely(sample_features(0.9));
  for (int column = 0; column < kColumns; ++column) {
    double sum = 0, squares = 0;
    for (int row = 0; row < kNodes; ++row) {
      sum += result.row(row)[column];
      squares += std::pow(result.row(row)[column], 2);
    }
    CHECK(sum / kNodes == doctest::Approx(0));
    CHECK(squares / kNodes == doctest::Approx(column + 1 < kColumns ? 1 : 0));
  }
}

TEST_CASE("sparse rows get a twelfth of the mean degree as their length, and empty ones stay empty") {
  const Matrix features = sample_features(0.1);
  const Matrix result = scaled_densely(features);
  const double length = std::max(0.5, 2.0 * demo_graph(kNodes).graph.edge_count() / kNodes / 12);
  const auto norm = [](std::span<const float> row) {
    return std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  };
  for (int row = 0; row < kNodes; ++row)
    CHECK(norm(result.row(row)) == doctest::Approx(norm(features.row(row)) > 0 ? length : 0));
}

TEST_CASE("a search's choices make tf-idf rows of sparse features, and tame the tail of dense ones") {
  const Graph graph(4, {});
  Matrix counts = Matrix::zeros(4, 8);
  counts.row(0)[0] = 7;
  counts.row(0)[1] = counts.row(1)[1] = counts.row(2)[1] = 2;
  const Matrix rows =
      to_dense(std::get<Csr>(scaled(counts, fit_scaling(counts, graph, {.power = 0, .idf = 1, .length = 2}))));
  CHECK(rows.row(0)[0] / rows.row(0)[1] == doctest::Approx(std::log(5) / std::log(1 + 4.0 / 3)));
  CHECK(std::hypot(rows.row(0)[0], rows.row(0)[1]) == doctest::Approx(1));

  const Matrix column{4, 1, {-9, -1, 1, 9}};
  const auto roots = std::get<Matrix>(scaled(column, fit_scaling(column, graph, {.power = 0.5F, .length = 2})));
  CHECK(roots.values[0] == doctest::Approx(-6 / std::sqrt(5)));
  CHECK(roots.values[2] == doctest::Approx(2 / std::sqrt(5)));
}

}  // namespace
}  // namespace gda

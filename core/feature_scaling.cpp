#include "core/feature_scaling.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace gda {
namespace {

constexpr double kSparseBelow = 0.25;
// Chosen on the validation scores of six public graphs: see docs/method.md.
constexpr double kLengthPerNeighbour = 1.0 / 12;
constexpr double kShortestRow = 0.5;
constexpr double kLongestRow = 8;

float raised(float value, float power) {
  return power == 1 || value == 0 ? value : std::copysign(std::pow(std::abs(value), power), value);
}

// Calls visit(column, raised value) for the values that are not zero, in the same order for both forms.
void for_each_value(const Features& features, float power, const auto& visit) {
  if (const auto* sparse = std::get_if<Csr>(&features)) {
    for (int entry = 0; entry < sparse->entries(); ++entry) {
      if (sparse->values[entry] != 0) visit(sparse->indices[entry], raised(sparse->values[entry], power));
    }
    return;
  }
  const auto& dense = std::get<Matrix>(features);
  for (int row = 0; row < dense.rows; ++row) {
    for (int column = 0; column < dense.columns; ++column) {
      if (dense.row(row)[column] != 0) visit(column, raised(dense.row(row)[column], power));
    }
  }
}

std::span<float> stored_row(Csr& matrix, int row) {
  return std::span(matrix.values).subspan(matrix.offsets[row], matrix.row(row).size());
}
std::span<float> stored_row(Matrix& matrix, int row) { return matrix.row(row); }

void set_row_lengths(auto& matrix, double wanted) {
  for (int row = 0; row < matrix.rows; ++row) {
    double sum = 0;
    for (const double value : stored_row(matrix, row)) sum += value * value;
    if (sum == 0) continue;
    const double factor = wanted / std::sqrt(sum);
    for (float& value : stored_row(matrix, row)) value = static_cast<float>(value * factor);
  }
}

// A column too small to invert is all but zero.
float inverse_or_zero(double value) { return value > 1e-37 ? static_cast<float>(1 / value) : 0; }

}  // namespace

FeatureScaling fit_scaling(const Features& features, const Graph& graph, const ScalingChoices& choices) {
  struct Column {
    int count = 0;
    double sum = 0;
    double largest = 0;
    double squares = 0;
  };
  const double nodes = graph.node_count();
  std::vector<Column> columns(column_count(features));
  double values = 0;
  for_each_value(features, choices.power, [&](int index, double value) {
    Column& column = columns[index];
    ++values;
    ++column.count;
    column.sum += value;
    column.largest = std::max(column.largest, std::abs(value));
  });

  FeatureScaling scaling{.power = choices.power};
  if (values < kSparseBelow * nodes * static_cast<double>(columns.size())) {
    scaling.centres.resize(columns.size());
    for (const Column& column : columns) {
      const double idf = std::log1p(nodes / std::max(column.count, 1));
      scaling.factors.push_back(inverse_or_zero(column.largest / std::pow(idf, choices.idf)));
    }
    scaling.row_length =
        choices.length *
        static_cast<float>(std::clamp(kLengthPerNeighbour * 2 * graph.edge_count() / nodes, kShortestRow, kLongestRow));
    return scaling;
  }

  for (const Column& column : columns) scaling.centres.push_back(static_cast<float>(column.sum / nodes));
  for_each_value(features, choices.power, [&](int index, double value) {
    columns[index].squares += std::pow(value - scaling.centres[index], 2);
  });
  for (std::size_t index = 0; index < columns.size(); ++index) {
    Column& column = columns[index];
    const double squares = column.squares + (nodes - column.count) * std::pow(double{scaling.centres[index]}, 2);
    // A constant column becomes ones. Aggregated, it still tells of the degrees, and it may be the only feature.
    if (squares == 0) scaling.centres[index] = 0;
    scaling.factors.push_back(
        inverse_or_zero((squares == 0 ? column.largest : std::sqrt(squares / nodes)) / choices.length));
  }
  return scaling;
}

Features scaled(const Features& features, const FeatureScaling& scaling) {
  if (scaling.row_length > 0) {
    Csr result = sparse_copy(features);
    for (int entry = 0; entry < result.entries(); ++entry)
      result.values[entry] = raised(result.values[entry], scaling.power) * scaling.factors[result.indices[entry]];
    set_row_lengths(result, scaling.row_length);
    return result;
  }
  const auto* sparse = std::get_if<Csr>(&features);
  Matrix result = sparse != nullptr ? to_dense(*sparse) : std::get<Matrix>(features);
  for (int row = 0; row < result.rows; ++row) {
    for (int column = 0; column < result.columns; ++column) {
      float& value = result.row(row)[column];
      value = static_cast<float>((double{raised(value, scaling.power)} - scaling.centres[column]) *
                                 scaling.factors[column]);
    }
  }
  return result;
}

Features with_row_length(Features features, double length) {
  std::visit([&](auto& matrix) { set_row_lengths(matrix, length); }, features);
  return features;
}

}  // namespace gda

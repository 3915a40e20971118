#include "core/matrix.hpp"

#include <algorithm>
#include <numeric>

namespace gda {

int column_count(const Features& features) {
  return std::visit([](const auto& matrix) { return matrix.columns; }, features);
}

std::size_t value_count(const Features& features) {
  return std::visit([](const auto& matrix) { return matrix.values.size(); }, features);
}

Csr transposed(const Csr& matrix, std::vector<int>* origins) {
  Csr result{matrix.columns, matrix.rows, std::vector<int>(matrix.columns + 1), std::vector<int>(matrix.entries()),
             std::vector<float>(matrix.values.size())};
  for (const int column : matrix.indices) ++result.offsets[column + 1];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  if (origins != nullptr) origins->resize(matrix.entries());

  std::vector<int> next = result.offsets;
  for (int row = 0; row < matrix.rows; ++row) {
    for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const int place = next[matrix.indices[entry]]++;
      result.indices[place] = row;
      if (!matrix.values.empty()) result.values[place] = matrix.values[entry];
      if (origins != nullptr) (*origins)[place] = entry;
    }
  }
  return result;
}

Csr select_rows(const Csr& matrix, std::span<const int> rows) {
  Csr result{.rows = static_cast<int>(rows.size()), .columns = matrix.columns};
  for (const int row : rows) {
    const int first = matrix.offsets[row];
    const int last = matrix.offsets[row + 1];
    result.indices.insert(result.indices.end(), matrix.indices.begin() + first, matrix.indices.begin() + last);
    if (!matrix.values.empty()) {
      result.values.insert(result.values.end(), matrix.values.begin() + first, matrix.values.begin() + last);
    }
    result.offsets.push_back(static_cast<int>(result.indices.size()));
  }
  return result;
}

Matrix select_rows(const Matrix& matrix, std::span<const int> rows) {
  Matrix result = Matrix::zeros(static_cast<int>(rows.size()), matrix.columns);
  for (int row = 0; row < result.rows; ++row) std::ranges::copy(matrix.row(rows[row]), result.row(row).begin());
  return result;
}

std::vector<int> all_below(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Csr one_hot(std::span<const int> indices, int columns) {
  Csr result{static_cast<int>(indices.size()),
             columns,
             std::vector<int>(indices.size() + 1),
             {indices.begin(), indices.end()},
             std::vector<float>(indices.size(), 1)};
  std::iota(result.offsets.begin(), result.offsets.end(), 0);
  return result;
}

Csr identity(int size) {
  std::vector<int> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  return one_hot(indices, size);
}

Csr to_sparse(const Matrix& matrix) {
  Csr result{.rows = matrix.rows, .columns = matrix.columns};
  for (int row = 0; row < matrix.rows; ++row) {
    const auto values = matrix.row(row);
    for (int column = 0; column < matrix.columns; ++column) {
      if (values[column] == 0) continue;
      result.indices.push_back(column);
      result.values.push_back(values[column]);
    }
    result.offsets.push_back(static_cast<int>(result.indices.size()));
  }
  return result;
}

Csr sparse_copy(const Features& features) {
  return std::holds_alternative<Csr>(features) ? std::get<Csr>(features) : to_sparse(std::get<Matrix>(features));
}

Matrix to_dense(const Csr& matrix) {
  Matrix result = Matrix::zeros(matrix.rows, matrix.columns);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      result.row(row)[matrix.indices[entry]] = matrix.values[entry];
    }
  }
  return result;
}

}  // namespace gda

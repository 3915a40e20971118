// Matrices in host memory.
#pragma once

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

namespace gda {

// Row-major.
struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<float> values;

  static Matrix zeros(int rows, int columns) {
    return {rows, columns, std::vector<float>(static_cast<std::size_t>(rows) * columns)};
  }
  std::span<float> row(int index) {
    return std::span(values).subspan(static_cast<std::size_t>(index) * columns, columns);
  }
  std::span<const float> row(int index) const {
    return std::span(values).subspan(static_cast<std::size_t>(index) * columns, columns);
  }
  bool operator==(const Matrix&) const = default;
};

// Compressed sparse rows. A bare pattern leaves `values` empty.
struct Csr {
  int rows = 0;
  int columns = 0;
  std::vector<int> offsets{0};
  std::vector<int> indices;
  std::vector<float> values;

  int entries() const { return offsets.back(); }
  std::span<const int> row(int index) const {
    return std::span(indices).subspan(offsets[index], offsets[index + 1] - offsets[index]);
  }
  bool operator==(const Csr&) const = default;
};

// One row per node. Sparse rows are sorted and hold no column twice.
using Features = std::variant<Csr, Matrix>;

int column_count(const Features& features);
// Those that are stored, so the zeros of dense features too.
std::size_t value_count(const Features& features);

// Rows of the result are sorted. `origins`, if given, receives each new entry's place in `matrix`.
Csr transposed(const Csr& matrix, std::vector<int>* origins = nullptr);

Csr select_rows(const Csr& matrix, std::span<const int> rows);
Matrix select_rows(const Matrix& matrix, std::span<const int> rows);

// 0, 1, ..., count - 1
std::vector<int> all_below(std::size_t count);

// A row for each of `indices`, with a 1 in that column.
Csr one_hot(std::span<const int> indices, int columns);
Csr identity(int size);

Csr to_sparse(const Matrix& matrix);
Csr sparse_copy(const Features& features);
Matrix to_dense(const Csr& matrix);

}  // namespace gda

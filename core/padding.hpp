// Between host matrices and the device's rows of whole chunks.
#pragma once

#include <algorithm>
#include <span>

#include "core/kernels/member.hpp"
#include "core/matrix.hpp"

namespace gda {

// The matrix whose padded rows `floats` begins with.
inline Matrix unpadded(std::span<const float> floats, int rows, int columns) {
  Matrix matrix = Matrix::zeros(rows, columns);
  for (int row = 0; row < rows; ++row)
    std::copy_n(&floats[place(row, padded(columns))], columns, matrix.row(row).begin());
  return matrix;
}

// With zeros, to that many rows of whole chunks.
inline std::vector<float> padded_rows(const Matrix& matrix, int rows) {
  std::vector<float> floats(place(rows, padded(matrix.columns)));
  for (int row = 0; row < matrix.rows; ++row)
    std::ranges::copy(matrix.row(row), floats.begin() + place(row, padded(matrix.columns)));
  return floats;
}

}  // namespace gda

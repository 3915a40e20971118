// Numeric arrays as npz, pickle and MAT files store them, and their checked conversion to our own types.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/matrix.hpp"
#include "datasets/input.hpp"

namespace gda {

// A view: `bytes` belongs to the reader that made it.
struct Array {
  std::string origin;
  std::string type;  // in NumPy's spelling, such as "<f4"
  std::vector<std::int64_t> shape;
  bool column_major = false;
  std::string_view bytes;

  // Refuses a shape beyond the size limit.
  int size() const;
  // These return values in row-major order, and refuse an array of another rank.
  std::vector<int> integers(int rank = 1) const;
  std::vector<float> floats(int rank = 1) const;
  Matrix matrix() const;
};

// Sorts each row, adds up repeated entries as SciPy does, and drops stored zeros.
Csr checked_csr(std::string_view origin, std::span<const int> shape, const Array& offsets, const Array& indices,
                const Array& values, Notes& notes);

}  // namespace gda

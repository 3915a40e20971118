// An op that reads neighbours gets its own block of the matrix: only the rows that it computes, with columns renumbered
// to its input's rows. Its backward pass gathers over the transpose of the rows that have a gradient.
#pragma once

#include <span>
#include <vector>

#include "core/tape/lowering.hpp"

namespace gda {

struct SparseBlock {
  Csr pattern;
  std::vector<int> origins;  // each entry's place in the whole matrix

  template <class T>
  const T* share_entries(Population& population, const std::vector<T>& per_entry) const {
    std::vector<T> picked;
    picked.reserve(origins.size());
    for (const int origin : origins) picked.push_back(per_entry[origin]);
    return population.share(picked);
  }
};

// Without `row_of` the block has no columns.
SparseBlock block_of(const Csr& matrix, std::span<const int> nodes, std::span<const int> row_of = {}, int columns = 0);
SparseBlock forward_block(const Lowering& lowering, const Csr& matrix, Value self);
SparseBlock backward_block(const Lowering& lowering, const Csr& matrix, Value self);

// For each of `nodes`, its row of `value`, or -1 if that is not among the first `rows`.
const int* share_rows(Lowering& lowering, std::span<const int> nodes, Value value, int rows);

}  // namespace gda

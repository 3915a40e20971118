#include "core/tape/block.hpp"

namespace gda {

SparseBlock block_of(const Csr& matrix, std::span<const int> nodes, std::span<const int> row_of, int columns) {
  SparseBlock block{{.rows = static_cast<int>(nodes.size()), .columns = columns}};
  for (const int node : nodes) {
    for (int entry = matrix.offsets[node]; entry < matrix.offsets[node + 1]; ++entry) {
      if (!row_of.empty()) block.pattern.indices.push_back(row_of[matrix.indices[entry]]);
      block.origins.push_back(entry);
    }
    block.pattern.offsets.push_back(static_cast<int>(block.origins.size()));
  }
  return block;
}

SparseBlock forward_block(const Lowering& lowering, const Csr& matrix, Value self) {
  const Value input = lowering.tape().spec(self).input;
  return block_of(matrix, lowering.nodes(self), lowering.row_of(input), lowering.grid(input).rows);
}

SparseBlock backward_block(const Lowering& lowering, const Csr& matrix, Value self) {
  const Value input = lowering.tape().spec(self).input;
  const SparseBlock block =
      block_of(matrix, lowering.gradient_nodes(self), lowering.row_of(input), lowering.gradient_grid(input).rows);
  SparseBlock result;
  result.pattern = transposed(block.pattern, &result.origins);
  for (int& origin : result.origins) origin = block.origins[origin];
  return result;
}

const int* share_rows(Lowering& lowering, std::span<const int> nodes, Value value, int rows) {
  std::vector<int> found;
  found.reserve(nodes.size());
  for (const int node : nodes) found.push_back(lowering.row_of(value)[node] < rows ? lowering.row_of(value)[node] : -1);
  return lowering.population().share(found);
}

}  // namespace gda

#include "augment/swap/block.hpp"

#include <cmath>

namespace gda {
namespace {

template <int kRows>
[[gnu::always_inline]] inline void recur(const Csr& matrix, float scale, float shift, const BlockRow* current,
                                         BlockRow* previous, WideDots& dots) {
  const int* offsets = matrix.offsets.data();
  const int* columns = matrix.indices.data();
  const float* weights = matrix.values.data();
  WideDots own{};
  for (int node = 0, nodes = matrix.rows; node < nodes; ++node, previous += kRows) {
    const BlockRow* here = current + std::ptrdiff_t{kRows} * node;
    BlockRow sums[kRows];
    for (int row = 0; row < kRows; ++row) sums[row].lanes = -shift * here[row].lanes;
    for (int entry = offsets[node], end = offsets[node + 1]; entry < end; ++entry) {
      const BlockRow* there = current + std::ptrdiff_t{kRows} * columns[entry];
      for (int row = 0; row < kRows; ++row) sums[row].lanes += weights[entry] * there[row].lanes;
    }
    for (int row = 0; row < kRows; ++row) {
      const auto next = scale * sums[row].lanes - previous[row].lanes;
      previous[row].lanes = next;
      own.with_itself[row].lanes += next * next;
      own.with_current[row].lanes += next * here[row].lanes;
    }
  }
  dots = own;
}

GDA_VECTORISED void recur_narrow(const Csr& matrix, float scale, float shift, const Block& current, Block& previous) {
  WideDots unused;
  recur<1>(matrix, scale, shift, current.data(), previous.data(), unused);
}

GDA_VECTORISED void recur_wide(const Csr& matrix, float scale, const Block& current, Block& previous, WideDots& dots) {
  recur<kWide>(matrix, scale, 0, current.data(), previous.data(), dots);
}

}  // namespace

Csr normalised_adjacency(const Graph& graph) {
  std::vector<float> scales;
  for (int node = 0; node < graph.node_count(); ++node)
    scales.push_back(1 / std::sqrt(static_cast<float>(std::max(graph.degree(node), 1))));
  Csr matrix = graph.adjacency();
  matrix.values.reserve(matrix.entries());
  for (int node = 0; node < matrix.rows; ++node) {
    for (const int other : matrix.row(node)) matrix.values.push_back(scales[node] * scales[other]);
  }
  return matrix;
}

void next_term(const Csr& matrix, float scale, float shift, const Block& current, Block& previous) {
  recur_narrow(matrix, scale, shift, current, previous);
}

WideDots next_wide_term(const Csr& matrix, float scale, const Block& current, Block& previous) {
  WideDots dots;
  recur_wide(matrix, scale, current, previous, dots);
  return dots;
}

}  // namespace gda

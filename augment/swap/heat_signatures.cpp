// With N = I - L, exp(-t L) = exp(-t) * (I_0(t) + 2 * sum of I_k(t) * T_k(N)), for Bessel's I and Chebyshev's T. So all
// times share the moments T_k(N)[v, v], and the vectors T_k(N) e_v give two of those each. No eigenvector is needed.
#include "augment/swap/heat_signatures.hpp"

#include <array>
#include <cmath>

#include "augment/swap/block.hpp"
#include "core/twins.hpp"

namespace gda {
namespace {

constexpr int kSteps = 24;  // the terms left out come to 2e-6 at the longest time
using Coefficients = std::array<BlockRow, 2 * kSteps + 1>;

// A lane for each time.
Coefficients coefficients() {
  static_assert(kHeatTimes == kBlockWidth);
  Coefficients table{};
  for (int index = 0; index < kHeatTimes; ++index) {
    const double time = 0.1 * std::pow(1000, index / (kHeatTimes - 1.0));
    for (int order = 0; order < std::ssize(table); ++order) {
      const double term = (order == 0 ? 1 : 2) * std::exp(-time) * std::cyl_bessel_i(order, time);
      table[order].lanes[index] = term < 1e-12 ? 0 : static_cast<float>(term);  // denormals are slow
    }
  }
  return table;
}

// Writes the signatures of as many nodes as a wide block has vectors, or fewer.
GDA_VECTORISED void diffuse(const Csr& matrix, std::span<const int> sources, const Coefficients& table,
                            Matrix& signatures) {
  Block current(std::size_t{kWide} * matrix.rows);
  Block previous(current.size());
  const auto count = static_cast<int>(sources.size());
  BlockRow sums[kWide * kBlockWidth];
  for (int index = 0; index < count; ++index) {
    current[kWide * sources[index] + index / kBlockWidth].lanes[index % kBlockWidth] = 1;
    sums[index] = table[0];
  }
  for (std::size_t order = 2; order < table.size(); order += 2) {
    const WideDots dots = next_wide_term(matrix, order == 2 ? 1 : 2, current, previous);
    std::swap(current, previous);
    for (int index = 0; index < count; ++index) {
      // Twice the products, less the moment of order 1, which is zero without loops, or of order 0.
      const float odd = 2 * dots.with_current[index / kBlockWidth].lanes[index % kBlockWidth];
      const float even = 2 * dots.with_itself[index / kBlockWidth].lanes[index % kBlockWidth] - 1;
      sums[index].lanes += odd * table[order - 1].lanes + even * table[order].lanes;
    }
  }
  for (int index = 0; index < count; ++index) {
    for (int time = 0; time < kHeatTimes; ++time) signatures.row(sources[index])[time] = sums[index].lanes[time];
  }
}

}  // namespace

Matrix heat_signatures(const Graph& graph) {
  static const Coefficients kTable = coefficients();
  const Csr matrix = normalised_adjacency(graph);
  const std::vector<int> twins = first_twins(graph);
  std::vector<int> sources = all_below(matrix.rows);
  std::erase_if(sources, [&](int node) { return twins[node] != node; });
  Matrix signatures = Matrix::zeros(matrix.rows, kHeatTimes);
  for (std::span<const int> rest = sources; !rest.empty();) {
    const std::size_t count = std::min(rest.size(), std::size_t{kWide} * kBlockWidth);
    diffuse(matrix, rest.first(count), kTable, signatures);
    rest = rest.subspan(count);
  }
  return select_rows(signatures, twins);
}

}  // namespace gda

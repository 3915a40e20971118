// Subspace iteration with a Chebyshev filter (Zhou and Saad, 2007). Lanczos would miss repeated eigenvalues, which
// graphs with several components or with symmetries have.
#include "augment/swap/spectrum.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "augment/swap/block.hpp"
#include "core/hash.hpp"

namespace gda {
namespace {

using Dense = Eigen::MatrixXf;
using Solver = Eigen::SelfAdjointEigenSolver<Dense>;
using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor> view_of(Block& block) {
  return {reinterpret_cast<float*>(block.data()), std::ssize(block), kBlockWidth};
}

Dense all_eigenvectors(const Csr& matrix) {
  Dense dense = Dense::Zero(matrix.rows, matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
      dense(row, matrix.indices[entry]) = matrix.values[entry];
  }
  return Solver(dense).eigenvectors();
}

// Lifts the eigenvalues above `cut` over the rest, by no more than leaves single precision something of both.
void filter(const Csr& matrix, float cut, Block& vectors) {
  constexpr float kLargestGain = 1e4F;
  constexpr float kHighestDegree = 200;
  const float radius = (cut + 1) / 2;
  const float centre = cut - radius;
  const auto degree = static_cast<int>(
      std::clamp(std::acosh(kLargestGain) / std::acosh(std::max((1 - centre) / radius, 1.0F)), 2.0F, kHighestDegree));
  Block previous(matrix.rows);
  for (int term = 1; term <= degree; ++term) {
    next_term(matrix, (term == 1 ? 1.0F : 2.0F) / radius, centre, vectors, previous);
    std::swap(vectors, previous);
  }
}

// The columns ascend by eigenvalue, as the dense solver's do.
Dense top_eigenvectors(const Csr& matrix, int count) {
  constexpr int kMostRounds = 20;
  constexpr float kTolerance = 0.01F;
  constexpr float kRounding = 1e-5F;
  Block block(matrix.rows);
  std::uint64_t counter = 0;
  for (float& value : view_of(block).reshaped<Eigen::RowMajor>())
    value = static_cast<float>(static_cast<std::int32_t>(mixed(++counter))) * 0x1p-31F;

  float cut = 0.5F;
  for (int round = 1;; ++round) {
    filter(matrix, cut, block);
    Dense basis = Dense::Identity(matrix.rows, kBlockWidth);
    basis.applyOnTheLeft(Eigen::HouseholderQR<Dense>(Dense(view_of(block))).householderQ());
    view_of(block) = basis;
    Block product(matrix.rows);
    next_term(matrix, 1, 0, block, product);
    const Dense images = view_of(product);
    const Solver ritz(Dense(basis.transpose() * images));
    Dense vectors = basis * ritz.eigenvectors();
    const Dense residuals = Dense(images * ritz.eigenvectors()) - vectors * ritz.eigenvalues().asDiagonal();

    const float last_wanted = ritz.eigenvalues()[kBlockWidth - count];
    const float slack = kTolerance * std::max(1 - last_wanted, 0.0F) + kRounding;
    if (round == kMostRounds || residuals.rightCols(count).colwise().norm().maxCoeff() <= slack) return vectors;
    // The second bound is for an eigenvalue that repeats more often than the block is wide.
    cut = std::max(std::min(ritz.eigenvalues()[0], last_wanted - 2 * slack), -0.9F);
    view_of(block) = vectors;
  }
}

}  // namespace

Matrix lowest_eigenvectors(const Graph& graph, int count) {
  constexpr int kLargestDense = 56;
  const Csr matrix = normalised_adjacency(graph);
  const Dense vectors = matrix.rows <= kLargestDense ? all_eigenvectors(matrix) : top_eigenvectors(matrix, count);
  const float* end = vectors.data() + vectors.size();
  return {count, matrix.rows, {end - vectors.rows() * count, end}};
}

}  // namespace gda

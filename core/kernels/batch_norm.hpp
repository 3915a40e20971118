// Batch normalisation (Ioffe and Szegedy, 2015), with PyTorch's constants:
//
//   output = epilogue(gain * (input - mean) / sqrt(variance + epsilon))
//
// Training takes each column's mean and variance over the batch's rows, and prediction their running averages. All
// outputs are overwritten, and sums follow SumRows' fixed tree.
#pragma once

#include "core/kernels/activate.hpp"

namespace gda {

// The rows that are normalised. Each is one sample, or as many as `counts` says: see batch.hpp.
struct Samples {
  Extent extent = Extent::kAll;
  Input counts;
};

// With d = input - centre, and a the gradient or else d times its count: a row holds the sums of a and then of a * d,
// over as many rows of the input as SumRows takes. Forward, any row of the input is a centre that keeps the variance
// from cancelling.
struct ColumnMoments : PerChunk {
  Input input;
  Samples samples;
  Input centre;
  Input gradient;
  Output output;  // twice as wide as the grid
};

// Writes the means, and then one over the deviations. With `moments`, which are about the input's first row, it also
// updates the running averages; without, it reads them.
struct NormScales : PerChunk {
  static constexpr float kEpsilon = 1e-5F;
  static constexpr float kMomentum = 0.1F;
  Input input;
  Samples samples;
  Input moments;
  Output running_means;
  Output running_variances;
  Output scales;
};

struct Normalise : PerChunk {
  Input input;
  Input scales;
  Input gains;
  Epilogue epilogue;
  Output output;
};

// `moments` are those of the gradient, about the means. The first row also writes the gains' gradient, so without an
// input gradient the grid needs only that row.
struct NormaliseBackward : PerChunk {
  Input input;
  Samples samples;
  Input scales;
  Input gains;
  Input moments;
  Input output_gradient;
  Output gain_gradient;
  Output input_gradient;
};

}  // namespace gda

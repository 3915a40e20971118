// A row of coefficients times a small matrix, both looked up: R-GCN's messages (Schlichtkrull et al., 2018).
//
//   output[row] = sum over t of coefficients[coefficient_rows[row]][t] * slices[slice_rows[row]][t]
//
// A row of `slices` is `terms` slices, each as wide as the output. Every kernel overwrites its result.
#pragma once

#include "core/kernels/adam.hpp"

namespace gda {

struct Mixture {
  int terms = 0;
  int width = 0;
  Input coefficients;
  const int* coefficient_rows = nullptr;
  Input slices;
  const int* slice_rows = nullptr;
};

struct Mix : PerChunk {
  Mixture mixture;
  Output output;
};

// Each output row's share of its coefficients' gradient.
struct MixCoefficientGradient : PerRow {
  Mixture mixture;
  Input gradient;
  Output shares;
};

// The grid is that of `slices`. Row r is read by the output rows from readers[offsets[r]] to readers[offsets[r + 1]].
struct MixSliceGradient : PerChunk {
  Mixture mixture;
  Input gradient;
  const int* offsets = nullptr;
  const int* readers = nullptr;
  Output output;
  AdamTarget adam;  // in place of `output`
};

}  // namespace gda

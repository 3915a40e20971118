// FLAG's adversarial features (Kong et al., 2022). The step is the member's `perturbation`.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// Uniform within one step of zero, drawn by node and column, with zeros in the padding.
struct DrawPerturbation : PerChunk {
  const int* nodes = nullptr;
  int columns = 0;
  std::uint32_t stream = 0;
  Output output;
};

// total += a sparse matrix
struct AddSparse : PerRow {
  const int* offsets = nullptr;
  const int* columns = nullptr;
  const float* values = nullptr;
  int width = 0;
  Output total;
};

// values += step * sign(gradient)
struct AscendBySign : PerChunk {
  Input gradient;
  Output values;
};

}  // namespace gda

// Dense times dense, row-major: output[rows x columns] = left * right, summed over `depth`.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

enum class Transpose {
  kNeither,  // a layer's forward pass
  kLeft,     // left is stored depth x rows: the gradient of its weights
  kRight,    // right is stored columns x depth: the gradient of its input
};

// Every stored matrix is whole chunks wide.
struct Gemm {
  int rows = 0;
  int columns = 0;
  int depth = 0;
  Input left;
  Input right;
  Output output;
  Transpose transpose = Transpose::kNeither;
  bool adds = false;             // to the output, in place of overwriting it
  Extent extent = Extent::kAll;  // of the left's stored rows
};

}  // namespace gda

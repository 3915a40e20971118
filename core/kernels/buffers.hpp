// Moving and summing whole buffers.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// An absent input reads as zeros.
struct Copy : PerChunk {
  Input input;
  Output output;
  bool only_if_improved = false;
};

// total += factor * addend
struct Accumulate : PerChunk {
  Input addend;
  Output total;
  float factor = 1;
};

enum class Reduction { kSum, kSumOfSquares, kLargest };

// Output row r sums input rows [r * kFanIn, (r + 1) * kFanIn), in order. A chain of these is a fixed summation tree.
struct SumRows : PerChunk {
  static constexpr int kFanIn = 64;
  Input input;
  int input_rows = 0;
  Output output;
  Reduction reduction = Reduction::kSum;  // the largest is at least zero
  Extent input_extent = Extent::kAll;
};

// Zeros the rows that are not in use, for a product that takes them all.
struct ClearIdleRows : PerChunk {
  Output matrix;
  Extent in_use = Extent::kAll;
};

// The grid of a flat buffer of whole chunks.
inline PerChunk flat(std::ptrdiff_t floats) { return {static_cast<int>(floats / kChunk), kChunk}; }

}  // namespace gda

// Sparse times dense: aggregation over a graph, the product with sparse features, and the backward pass of both,
// which is the same kernel on the transpose.
//
//   output[row] = epilogue(sum over the row's entries of weight(entry) * input[column(entry)])
//
// A weight is stored, or follows from a member's rules: zero for a dead edge, else the product of its two ends' scales.
// The sum overwrites the output, or is the gradient of an Adam update and is never stored. The order of summation
// depends on the row alone.
#pragma once

#include "core/kernels/activate.hpp"
#include "core/kernels/adam.hpp"
#include "core/kernels/rules.hpp"

namespace gda {

// Rows longer than this are shared between the threads of a whole CUDA block.
inline constexpr int kHubEntries = 256;

struct SparseRows {
  int rows = 0;
  int entries = 0;
  const int* offsets = nullptr;
  const int* columns = nullptr;
  const int* longest_first = nullptr;  // the rows by falling length
  int hubs = 0;                        // how many rows have more than kHubEntries
  int input_rows = 0;
};

// Whether the ascending `values` have `wanted` in [first, end).
GDA_ANY_DEVICE bool holds(const int* values, int first, int end, int wanted) {
  for (int high = end; first < high;) {
    const int middle = first + (high - first) / 2;
    if (values[middle] < wanted)
      first = middle + 1;
    else
      high = middle;
  }
  return first < end && values[first] == wanted;
}

// Both directions of an edge carry the same tag.
struct alignas(8) EdgeTag {
  std::uint32_t edge = 0;
  std::uint16_t group = 0;
  std::uint16_t rank = 0;
};

struct Liveness {
  const EdgeTag* tags = nullptr;  // per entry
  Buffer<const GroupRule> rules;
  bool random = false;  // whether the chances apply
};

// Scales are indexed by node. Absent ones are 1.
struct EndScales {
  const int* nodes = nullptr;
  Input scales;
};

struct Spmm {
  SparseRows matrix;
  int width = 0;
  Input input;
  Output output;
  Input weights;  // absent when they follow from the next three
  Liveness liveness;
  EndScales row_ends;
  EndScales column_ends;
  Epilogue epilogue;
  AdamTarget adam;  // in place of `output`
};

// `matrix` has only that and its weights.
inline Spmm product(Spmm matrix, int width, Input input, Output output) {
  matrix.width = width;
  matrix.input = input;
  matrix.output = output;
  return matrix;
}

// For each row's node: scales = 1 / sqrt(live entries), and masked_scales the same times the node's scale, or zero if
// it is masked. For a `mean` they are 1 / live entries, and the node's scale or zero.
struct DegreeScales {
  SparseRows matrix;  // needs no columns
  Liveness liveness;
  const int* nodes = nullptr;
  const std::uint16_t* node_groups = nullptr;  // per row
  Output scales;
  Output masked_scales;
  bool mean = false;
};

}  // namespace gda

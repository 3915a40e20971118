// The dense product of a block, in tiles of registers: each left element is broadcast against whole chunks of the
// right. The left may have any strides, which covers its transpose without a copy. Each output sums in order of depth.
#if defined(GDA_CPU_GEMM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GDA_CPU_GEMM_INL_H
#undef GDA_CPU_GEMM_INL_H
#else
#define GDA_CPU_GEMM_INL_H
#endif

#include <algorithm>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

struct Product {
  int rows;
  int columns;
  int depth;
  const float* left;
  std::ptrdiff_t left_row_step;
  std::ptrdiff_t left_depth_step;
  const float* right;  // depth x columns
  float* output;       // rows x columns
  bool adds;
};

struct Depths {
  int first;
  int last;
};

inline constexpr int kBlockDepth = 128;  // the right's share of a tile stays in the first-level cache

// Fetches what a later tile needs, a little at each step of the depth. A Zen 5 does not foresee these reads, and
// without this multiplies matrices that are beyond its cache at a third of the speed.
struct Lookahead {
  GDA_LANES void step() {
    prefetch(at);
    at += stride;
  }
  const float* at;
  std::ptrdiff_t stride;
};

template <int kRows, int kChunks>
GDA_LANES void multiply_tile(const Product& product, Depths depths, int row, int column) {
  float* output = product.output + place(row, product.columns, column);
  Floats sums[kRows][kChunks];
#pragma GCC unroll 24
  for (int at = 0; at < kRows * kChunks; ++at) {
    sums[at / kChunks][at % kChunks] = depths.first == 0 && !product.adds
                                           ? Floats(0.0F)
                                           : load(output + place(at / kChunks, product.columns, at % kChunks * kChunk));
  }
  const float* left = product.left + row * product.left_row_step + depths.first * product.left_depth_step;
  const float* right = product.right + place(depths.first, product.columns, column);
  constexpr int kRowsAhead = 4 * kRows;
  Lookahead of_left{left + kRowsAhead * product.left_row_step, kRows};
  Lookahead of_other{output + place(kRowsAhead, product.columns), kRows * product.columns / product.depth + 1};
  if (product.left_row_step == 1) {
    of_left = {left + kBlockDepth * product.left_depth_step, product.left_depth_step};
    of_other = {right + place(kBlockDepth, product.columns, row / kRows % kChunks * kChunk), product.columns};
  }
  for (int step = depths.first; step < depths.last; ++step, left += product.left_depth_step, right += product.columns) {
    of_left.step();
    of_other.step();
    Floats factors[kChunks];
    for (int chunk = 0; chunk < kChunks; ++chunk) factors[chunk] = load(right + place(chunk, kChunk));
#pragma GCC unroll 8
    for (int line = 0; line < kRows; ++line) {
      const Floats element = left[line * product.left_row_step];
      for (int chunk = 0; chunk < kChunks; ++chunk)
        sums[line][chunk] = mul_add(element, factors[chunk], sums[line][chunk]);
    }
  }
#pragma GCC unroll 24
  for (int at = 0; at < kRows * kChunks; ++at) {
    store(sums[at / kChunks][at % kChunks], output + place(at / kChunks, product.columns, at % kChunks * kChunk));
  }
}

// Covers the columns from `column` with the widest tiles that fit.
template <int kChunks>
HWY_NOINLINE void multiply_columns(Product product, Depths depths, int first_row, int last_row, int column) {
  constexpr int kRows = std::min(8, kRegisterChunks / kChunks);
  for (; column + kChunks * kChunk <= product.columns; column += kChunks * kChunk) {
    int row = first_row;
    for (; row + kRows <= last_row; row += kRows) multiply_tile<kRows, kChunks>(product, depths, row, column);
    for (; row < last_row; ++row) multiply_tile<1, kChunks>(product, depths, row, column);
  }
  if constexpr (kChunks > 1) {
    if (column < product.columns) multiply_columns<kChunks / 2>(product, depths, first_row, last_row, column);
  }
}

// A multiple of every tile's height.
inline constexpr int kBlockRows = 48;

inline void multiply_rows(const Product& product, int first_row, int last_row) {
  for (int depth = 0; depth < product.depth; depth += kBlockDepth) {
    const Depths depths{depth, std::min(depth + kBlockDepth, product.depth)};
    for (int row = first_row; row < last_row; row += kBlockRows) {
      multiply_columns<kParts == 1 ? 4 : 1>(product, depths, row, std::min(row + kBlockRows, last_row), 0);
    }
  }
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

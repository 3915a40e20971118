// Dense products. Threads take blocks of output rows. A weight gradient has few rows and a great depth, so its depth
// is cut too, into parts that depend on the shape alone and are added in order.
#include <algorithm>
#include <vector>

#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/gemm.cpp"
#include <hwy/foreach_target.h>

#include "cpu/gemm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

std::int64_t cost_of(const Product& product) {
  return place(product.rows, product.columns / kChunk) * product.depth / 4;
}

void multiply_by_rows(const Product& product, const Worker& worker) {
  constexpr int kPanelBlocks = 4;  // a panel's output stays in the cache while the depth goes by
  worker.for_ranges(ceil_div(product.rows, kBlockRows), cost_of(product), [&](int first, int last) {
    for (int block = first; block < last; block += kPanelBlocks) {
      multiply_rows(product, block * kBlockRows,
                    std::min(std::min(block + kPanelBlocks, last) * kBlockRows, product.rows));
    }
  });
}

void multiply_by_depth(const Product& product, const Worker& worker) {
  constexpr int kPartDepth = 1024;
  constexpr int kMostParts = 32;
  constexpr int kMostPartialFloats = 1 << 20;
  const auto floats = place(product.rows, product.columns);
  const auto parts =
      static_cast<int>(std::min<std::int64_t>({product.depth / kPartDepth, kMostParts, kMostPartialFloats / floats}));
  if (parts < 2) {
    multiply_by_rows(product, worker);
    return;
  }
  thread_local Workspace<float> buffer;
  float* partials = buffer.at_least(floats * parts);
  worker.for_ranges(parts, cost_of(product), [&](int first, int last) {
    for (int index = first; index < last; ++index) {
      const auto from = static_cast<int>(place(index, product.depth) / parts);
      Product part = product;
      part.depth = static_cast<int>(place(index + 1, product.depth) / parts) - from;
      part.left += from * product.left_depth_step;
      part.right += place(from, product.columns);
      part.output = partials + index * floats;
      part.adds = false;
      multiply_rows(part, 0, part.rows);
    }
  });
  for (std::ptrdiff_t at = 0; at < floats; at += kChunk) {
    Floats sum = product.adds ? load(product.output + at) : Floats(0.0F);
    for (int index = 0; index < parts; ++index) sum = sum + load(partials + index * floats + at);
    store(sum, product.output + at);
  }
}

// Of 16 x 16. Each round moves one bit of an element's column into its row.
GDA_LANES void transpose_block(const float* from, int from_width, float* to, int to_width) {
  constexpr int kRounds = 4;
  Floats rows[kRounds + 1][kChunk];
  GDA_UNROLL
  for (int row = 0; row < kChunk; ++row) rows[0][row] = load(from + place(row, from_width));
  GDA_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    GDA_UNROLL
    for (int row = 0; row < kChunk; row += 2) {
      rows[round + 1][row / 2] = alternate_lanes<false>(rows[round][row], rows[round][row + 1]);
      rows[round + 1][(kChunk + row) / 2] = alternate_lanes<true>(rows[round][row], rows[round][row + 1]);
    }
  }
  GDA_UNROLL
  for (int row = 0; row < kChunk; ++row) store(rows[kRounds][row], to + place(row, to_width));
}

void run_gemm(const Gemm& kernel, const Worker& worker) {
  const Member member(worker.base);
  Product product{kernel.rows,
                  kernel.columns,
                  kernel.depth,
                  kernel.left.of(member),
                  kernel.depth,
                  1,
                  kernel.right.of(member),
                  kernel.output.of(member),
                  kernel.adds};
  if (kernel.transpose == Transpose::kLeft) {
    product.left_row_step = 1;
    product.left_depth_step = kernel.rows;
    product.depth = rows_in_use(kernel.depth, kernel.extent, member.state);
    multiply_by_depth(product, worker);
    return;
  }
  product.rows = rows_in_use(kernel.rows, kernel.extent, member.state);
  if (kernel.transpose == Transpose::kRight) {
    thread_local Workspace<float> buffer;
    float* right = buffer.at_least(place(kernel.depth, kernel.columns));
    for (int column = 0; column < kernel.columns; column += kChunk) {
      for (int step = 0; step < kernel.depth; step += kChunk) {
        transpose_block(product.right + place(column, kernel.depth, step), kernel.depth,
                        right + place(step, kernel.columns, column), kernel.columns);
      }
    }
    product.right = right;
  }
  multiply_by_rows(product, worker);
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gda::cpu {

HWY_EXPORT(run_gemm);
void run(const Gemm& kernel, const Worker& worker) { HWY_DYNAMIC_DISPATCH(run_gemm)(kernel, worker); }

}  // namespace gda::cpu
#endif

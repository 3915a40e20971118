// The sparse product, a row at a time with the row's sums in registers.
//
// When weights follow from rules, a band of rows is first reduced to its live entries, without branches, into a
// buffer that stays in the cache. The same loop then serves both cases, and dead edges cost no dense loads.
#include <algorithm>
#include <vector>

#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/spmm.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

// Rows [first, last), with `offsets` starting at the first of them.
struct Band {
  int first;
  int last;
  const int* offsets;
  const int* columns;
  const float* weights;
};

// A narrow tile takes several entries at a time, or it would wait on its own additions.
template <int kChunks>
GDA_LANES void multiply_tile(const Spmm& kernel, const Member& member, const Band& band, int row, int column) {
  constexpr int kWays = kChunks * kParts >= 4 ? 1 : 2;
  const float* input = kernel.input.of(member) + column;
  Floats sums[kWays][kChunks];
  for (auto& way : sums) {
    for (Floats& sum : way) sum = 0.0F;
  }
  int entry = band.offsets[row - band.first];
  const int end = band.offsets[row - band.first + 1];
  for (; entry + kWays <= end; entry += kWays) {
    for (int way = 0; way < kWays; ++way) {
      const float* source = input + place(band.columns[entry + way], kernel.width);
      const Floats weight = band.weights[entry + way];
      for (int chunk = 0; chunk < kChunks; ++chunk)
        sums[way][chunk] = mul_add(weight, load(source + place(chunk, kChunk)), sums[way][chunk]);
    }
  }
  if constexpr (kWays == 2) {
    if (entry < end) {
      const float* source = input + place(band.columns[entry], kernel.width);
      for (int chunk = 0; chunk < kChunks; ++chunk)
        sums[0][chunk] = mul_add(band.weights[entry], load(source + place(chunk, kChunk)), sums[0][chunk]);
    }
    for (int chunk = 0; chunk < kChunks; ++chunk) sums[0][chunk] = sums[0][chunk] + sums[1][chunk];
  }
#pragma GCC unroll 8
  for (int chunk = 0; chunk < kChunks; ++chunk)
    finish_sum(kernel, member, row, column + chunk * kChunk, sums[0][chunk]);
}

// Covers the columns from `first_column` with the widest tiles that fit.
template <int kChunks>
HWY_NOINLINE void multiply_band(const Spmm& description, std::byte* base, Band band, int first_column) {
  const Spmm kernel = description;
  const Member member(base);
  constexpr int kTile = kChunks * kChunk;
  const int last_column = first_column + (kernel.width - first_column) / kTile * kTile;
  if (last_column > first_column) {
    for (int row = band.first; row < band.last; ++row) {
      for (int column = first_column; column < last_column; column += kTile)
        multiply_tile<kChunks>(kernel, member, band, row, column);
    }
  }
  if constexpr (kChunks > 1) {
    if (last_column < kernel.width) multiply_band<kChunks / 2>(description, base, band, last_column);
  }
}

inline constexpr int kWidestTile = kParts == 1 ? 8 : kParts == 2 ? 4 : 2;

HWY_NOINLINE void multiply_live_rows(const Spmm& description, std::byte* base, int first, int last) {
  constexpr int kBandRows = 64;
  thread_local std::vector<int> column_buffer;
  thread_local std::vector<float> weight_buffer;
  const Spmm kernel = description;
  const Member member(base);
  const SparseRows& matrix = kernel.matrix;

  for (int band_first = first; band_first < last; band_first += kBandRows) {
    const int band_last = std::min(band_first + kBandRows, last);
    const auto entries = static_cast<std::size_t>(matrix.offsets[band_last] - matrix.offsets[band_first]);
    column_buffer.resize(std::max(column_buffer.size(), entries));
    weight_buffer.resize(column_buffer.size());
    int* columns = column_buffer.data();
    float* weights = weight_buffer.data();

    int offsets[kBandRows + 1]{};
    int live = 0;
    for (int row = band_first; row < band_last; ++row) {
      const float row_scale = end_scale(kernel.row_ends, member, row);
      for (int entry = matrix.offsets[row], end = matrix.offsets[row + 1]; entry < end; ++entry) {
        const int column = matrix.columns[entry];
        const float weight = live_weight(kernel, member, row_scale, entry, column);
        columns[live] = column;
        weights[live] = weight;
        live += static_cast<int>(weight > 0);
      }
      offsets[row - band_first + 1] = live;
    }
    multiply_band<kWidestTile>(description, base, {band_first, band_last, offsets, columns, weights}, 0);
  }
}

void run_spmm(const Spmm& kernel, const Worker& worker) {
  const SparseRows& matrix = kernel.matrix;
  const std::int64_t cost = place(matrix.entries, 1 + kernel.width / kChunk) + place(matrix.rows, kernel.width / 4);
  worker.for_ranges(matrix.rows, cost, [&](int first, int last) {
    if (!kernel.weights) {
      multiply_live_rows(kernel, worker.base, first, last);
      return;
    }
    const Band band{first, last, matrix.offsets + first, matrix.columns, kernel.weights.of(Member(worker.base))};
    multiply_band<kWidestTile>(kernel, worker.base, band, 0);
  });
}

HWY_NOINLINE void count_live_rows(const DegreeScales& description, std::byte* base, int first, int last) {
  const DegreeScales kernel = description;
  const Member member(base);
  for (int row = first; row < last; ++row) {
    int live = 0;
    for (int entry = kernel.matrix.offsets[row]; entry < kernel.matrix.offsets[row + 1]; ++entry) {
      live += static_cast<int>(is_live(kernel.liveness, member, entry));
    }
    finish_degree(kernel, member, row, live);
  }
}

void run_degree_scales(const DegreeScales& kernel, const Worker& worker) {
  worker.for_ranges(kernel.matrix.rows, place(kernel.matrix.entries, 2),
                    [&](int first, int last) { count_live_rows(kernel, worker.base, first, last); });
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gda::cpu {

HWY_EXPORT(run_spmm);
HWY_EXPORT(run_degree_scales);
void run(const Spmm& kernel, const Worker& worker) { HWY_DYNAMIC_DISPATCH(run_spmm)(kernel, worker); }
void run(const DegreeScales& kernel, const Worker& worker) { HWY_DYNAMIC_DISPATCH(run_degree_scales)(kernel, worker); }

}  // namespace gda::cpu
#endif

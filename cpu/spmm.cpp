// The sparse product, a row at a time with the row's sums in registers.
//
// When weights follow from rules, the rows are first reduced to their live entries, without branches. The same loop
// then serves both cases, and dead edges cost no dense loads.
//
// An input that is too large for a core's own cache, and whose rows are each read many times, is taken a panel of
// columns at a time: the panel is copied to where it does fit, and the gathers go there.
#include <algorithm>
#include <array>
#include <bit>

#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/spmm.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

// Row r's entries run from starts[r] to ends[r].
struct Entries {
  const int* starts;
  const int* ends;
  const int* columns;
  const float* weights;
};

// Columns [first, last) of the input. `values` points to the first of them in the first row.
struct Panel {
  const float* values;
  int stride;
  int first;
  int last;
};

template <int kChunks>
GDA_LANES void add_entry(const Entries& entries, int entry, const float* input, int stride, Floats (&sums)[kChunks]) {
  const float* source = input + place(entries.columns[entry], stride);
  const Floats weight = entries.weights[entry];
  for (int chunk = 0; chunk < kChunks; ++chunk)
    sums[chunk] = mul_add(weight, load(source + place(chunk, kChunk)), sums[chunk]);
}

// A narrow tile takes two entries at a time, or it would wait on its own additions.
template <int kChunks>
GDA_LANES void multiply_tile(const Spmm& kernel, const Member& member, const Entries& entries, const Panel& panel,
                             int row, int column) {
  const float* input = panel.values + (column - panel.first);
  Floats sums[kChunks];
  for (Floats& sum : sums) sum = 0.0F;
  int entry = entries.starts[row];
  const int end = entries.ends[row];
  if constexpr (kChunks * kParts < 4) {
    Floats other_sums[kChunks];
    for (Floats& sum : other_sums) sum = 0.0F;
    for (; entry + 1 < end; entry += 2) {
      add_entry(entries, entry, input, panel.stride, sums);
      add_entry(entries, entry + 1, input, panel.stride, other_sums);
    }
    for (int chunk = 0; chunk < kChunks; ++chunk) sums[chunk] = sums[chunk] + other_sums[chunk];
  }
  for (; entry < end; ++entry) add_entry(entries, entry, input, panel.stride, sums);
#pragma GCC unroll 8
  for (int chunk = 0; chunk < kChunks; ++chunk) finish_sum(kernel, member, row, column + chunk * kChunk, sums[chunk]);
}

// The commonest endings. Each is compiled apart, without the tests for what it lacks: a short row is mostly its ending.
enum class Ending { kAny, kStore, kAdam, kRelu };

Ending ending_of(const Spmm& kernel) {
  const Epilogue& epilogue = kernel.epilogue;
  if (kernel.adam.weights) return Ending::kAdam;
  if (epilogue.dropout_nodes != nullptr) return Ending::kAny;
  if (epilogue.activation == Activation::kRelu) return Ending::kRelu;
  return epilogue.activation == Activation::kNone && !epilogue.bias ? Ending::kStore : Ending::kAny;
}

// The same kernel, in which the compiler can see what `kEnding` says and every buffer is a plain address.
template <Ending kEnding>
GDA_LANES Spmm resolved(const Spmm& kernel, const Member& member) {
  const AdamTarget& adam = kernel.adam;
  Spmm result{.width = kernel.width, .output = {kernel.output.of(member)}};
  if constexpr (kEnding == Ending::kAdam)
    result.adam = {{adam.weights.of(member)}, {adam.means.of(member)}, {adam.variances.of(member)}, adam.decays};
  if constexpr (kEnding == Ending::kAny) result.epilogue = kernel.epilogue;
  if constexpr (kEnding == Ending::kRelu) result.epilogue.activation = Activation::kRelu;
  if constexpr (kEnding == Ending::kAny || kEnding == Ending::kRelu)
    result.epilogue.bias = {kernel.epilogue.bias.of(member)};
  if (kEnding == Ending::kAdam && !result.adam.weights) __builtin_unreachable();
  return result;
}

// Covers the panel with the widest tiles that fit.
template <Ending kEnding, int kChunks = kParts == 1   ? 8
                                        : kParts == 2 ? 4
                                                      : 2>
HWY_NOINLINE void multiply_rows(const Spmm& description, std::byte* base, Entries entries, Panel panel, int first,
                                int last) {
  const Member member(base);
  const Spmm kernel = resolved<kEnding>(description, member);
  constexpr int kTile = kChunks * kChunk;
  const int covered = (panel.last - panel.first) / kTile * kTile;
  for (int row = first; row < last && covered > 0; ++row) {
    for (int column = panel.first; column < panel.first + covered; column += kTile)
      multiply_tile<kChunks>(kernel, member, entries, panel, row, column);
  }
  if constexpr (kChunks > 1) {
    const Panel rest{panel.values + covered, panel.stride, panel.first + covered, panel.last};
    if (rest.first < rest.last) multiply_rows<kEnding, kChunks / 2>(description, base, entries, rest, first, last);
  }
}

// Packs the live entries of rows [first, last) from where the first row's entries start.
HWY_NOINLINE void keep_live_entries(const Spmm& description, std::byte* base, int first, int last, int* starts,
                                    int* ends, int* columns, float* weights) {
  const Spmm kernel = description;
  const Member member(base);
  const SparseRows& matrix = kernel.matrix;
  int live = matrix.offsets[first];
  for (int row = first; row < last; ++row) {
    const float row_scale = end_scale(kernel.row_ends, member, row);
    starts[row] = live;
    for (int entry = matrix.offsets[row], end = matrix.offsets[row + 1]; entry < end; ++entry) {
      const int column = matrix.columns[entry];
      const float weight = live_weight(kernel, member, row_scale, entry, column);
      columns[live] = column;
      weights[live] = weight;
      live += static_cast<int>(weight > 0);
    }
    ends[row] = live;
  }
}

Entries entries_of(const Spmm& kernel, const Worker& worker) {
  const SparseRows& matrix = kernel.matrix;
  if (kernel.weights)
    return {matrix.offsets, matrix.offsets + 1, matrix.columns, kernel.weights.of(Member(worker.base))};

  thread_local Workspace<int> integers;
  thread_local Workspace<float> floats;
  int* starts = integers.at_least(place(2, matrix.rows) + matrix.entries);
  int* ends = starts + matrix.rows;
  int* columns = ends + matrix.rows;
  float* weights = floats.at_least(matrix.entries);
  worker.for_ranges(matrix.rows, place(matrix.entries, 3), [&](int first, int last) {
    keep_live_entries(kernel, worker.base, first, last, starts, ends, columns, weights);
  });
  return {starts, ends, columns, weights};
}

// Measured on an AMD EPYC (Zen 5), whose cores have 1 MB of their own: panels gain 15% on graphs of mean degree 64.
int panel_width(const Spmm& kernel) {
  constexpr int kCacheFloats = 1 << 18;
  constexpr int kLeastReads = 12;         // of an input row, to repay its copy
  constexpr int kNarrowest = 2 * kChunk;  // below this, reading the entries again for each panel costs more
  const SparseRows& matrix = kernel.matrix;
  if (matrix.input_rows == 0 || matrix.entries / matrix.input_rows < kLeastReads) return kernel.width;
  const int fits = kCacheFloats / matrix.input_rows;
  if (fits >= kernel.width || 2 * fits < kNarrowest) return kernel.width;
  return std::max(kNarrowest, static_cast<int>(std::bit_floor(static_cast<unsigned>(fits))));
}

HWY_NOINLINE void copy_panel(const float* input, int input_width, int first_row, int last_row, int width,
                             float* panel) {
  for (int row = first_row; row < last_row; ++row) {
    for (int column = 0; column < width; column += kChunk)
      store(load(input + place(row, input_width, column)), panel + place(row, width, column));
  }
}

void run_spmm(const Spmm& kernel, const Worker& worker) {
  const SparseRows& matrix = kernel.matrix;
  const Entries entries = entries_of(kernel, worker);
  const float* input = kernel.input.of(Member(worker.base));
  const auto multiply =
      std::array{&multiply_rows<Ending::kAny>, &multiply_rows<Ending::kStore>, &multiply_rows<Ending::kAdam>,
                 &multiply_rows<Ending::kRelu>}[static_cast<int>(ending_of(kernel))];
  const int widest = panel_width(kernel);
  for (int column = 0; column < kernel.width; column += widest) {
    const int width = std::min(widest, kernel.width - column);
    Panel panel{input, width, column, column + width};
    if (width < kernel.width) {
      thread_local Workspace<float> buffer;
      float* copy = buffer.at_least(place(matrix.input_rows, width));
      worker.for_ranges(matrix.input_rows, place(matrix.input_rows, width / 4), [&](int first, int last) {
        copy_panel(input + column, kernel.width, first, last, width, copy);
      });
      panel.values = copy;
    }
    worker.for_ranges(matrix.rows, place(matrix.entries, 1 + width / kChunk) + place(matrix.rows, width / 4),
                      [&](int first, int last) { multiply(kernel, worker.base, entries, panel, first, last); });
  }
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

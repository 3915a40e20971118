// Runs the kernels that are written once for all devices: a loop over rows, and within them over chunks.
#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/map.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gda::cpu::HWY_NAMESPACE {

template <class Map>
HWY_NOINLINE void map_rows(const Map& description, std::byte* base, int first, int last) {
  // No store can alias these copies, so their fields stay in registers.
  const Map kernel = description;
  const Member member(base);
  for (int row = first; row < last; ++row) {
    if constexpr (std::is_base_of_v<PerChunk, Map>) {
      for (int column = 0; column < kernel.width; column += kChunk) apply(kernel, member, row, column);
    } else {
      apply(kernel, member, row);
    }
  }
}

template <class Map>
std::int64_t cost_of(const Map& kernel) {
  constexpr int kRowCost = 32;
  if constexpr (std::is_same_v<Map, SumRows>)
    return place(kernel.input_rows, kernel.width / kChunk);
  else if constexpr (std::is_same_v<Map, ColumnMoments> || std::is_same_v<Map, Pool>)
    return place(kernel.rows, kernel.width / kChunk) * SumRows::kFanIn;
  else if constexpr (std::is_same_v<Map, SampledSum> || std::is_same_v<Map, SampleDegrees>)
    return place(kernel.rows, kernel.sample.blocks);
  else if constexpr (std::is_same_v<Map, BestFlips>)
    return place(kernel.rows, (kernel.panel_end - kernel.panel_first) / 2);
  else if constexpr (std::is_base_of_v<PairTile, Map>)
    return place(kernel.rows, kChunk * kRowCost);
  else if constexpr (std::is_base_of_v<PerChunk, Map>)
    return 2 * place(kernel.rows, kernel.width / kChunk);
  else
    return place(kernel.rows, kRowCost);
}

void run_map(const MapKernel& any, const Worker& worker) {
  const auto* copy = std::get_if<Copy>(&any);
  if (copy != nullptr && copy->only_if_improved && !Member(worker.base).state.improved) return;
  std::visit(
      [&](const auto& kernel) {
        worker.for_ranges(rows_in_use(kernel.rows, kernel.extent, Member(worker.base).state), cost_of(kernel),
                          [&](int first, int last) { map_rows(kernel, worker.base, first, last); });
      },
      any);
}

}  // namespace gda::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gda::cpu {

HWY_EXPORT(run_map);
void run(const MapKernel& kernel, const Worker& worker) { HWY_DYNAMIC_DISPATCH(run_map)(kernel, worker); }

}  // namespace gda::cpu
#endif

#include "cpu/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace gda::cpu {

void Worker::for_ranges(int count, std::int64_t cost, const std::function<void(int, int)>& body) const {
  constexpr std::int64_t kTaskCost = 1 << 14;  // about ten microseconds, against one or two to hand a task over
  if (!has_help || cost < 2 * kTaskCost) {
    body(0, count);
    return;
  }
  const auto grain = static_cast<std::size_t>(std::max<std::int64_t>(1, count * kTaskCost / cost));
  tbb::parallel_for(tbb::blocked_range<int>(0, count, grain), [&](const tbb::blocked_range<int>& range) {
    [[maybe_unused]] const FlushDenormals flush;
    body(range.begin(), range.end());
  });
}

}  // namespace gda::cpu

// The maths of every kernel, written once over a chunk of 16 lanes.
//
// A back end includes this file inside its own namespace, after core/kernels/kernel.hpp and after defining:
//   GDA_LANES        the attributes of a function that runs on it
//   GDA_UNROLL       a pragma that keeps the arrays of the loop after it in registers
//   Floats           16 floats: from a float, + - * /, mul_add, min, max, sqrt, exp, log, cos, if_less, if_equal
//   Words            16 unsigned 32-bit integers: from one, + * ^ >>, and to_floats
//   load, store      an aligned chunk
//   prefetch         a hint that a chunk will be loaded; any address will do
//   look_up          floats from a table, by Words below 2^31
//   lane_numbers     0 to 15, as Words
//   sum_lanes, max_lanes
//   sum_each         the sums of 16 chunks, one in each lane
//   lowest_bit, bit_count
//   leads_chunk      true for exactly one of the threads that share a chunk; that one writes the scalars
// There are no include guards, because Highway compiles it all once per instruction set.

// exp of this is zero, and of less may not be.
inline constexpr float kExpUnderflows = -200;

// The column of each lane in the chunk that starts at `column`.
GDA_LANES Floats columns_from(int column) { return to_floats(lane_numbers()) + static_cast<float>(column); }

GDA_LANES Floats with_lane(Floats chunk, int lane, float value) {
  return if_equal(columns_from(0), static_cast<float>(lane), value, chunk);
}

// A chunk that sums to the dot product of two rows.
GDA_LANES Floats lane_dots(const float* left, const float* right, int width) {
  Floats sum = load(left) * load(right);
  for (int column = kChunk; column < width; column += kChunk)
    sum = mul_add(load(left + column), load(right + column), sum);
  return sum;
}

// clang-format off
#include "core/kernels/random-inl.h"
#include "core/kernels/buffers-inl.h"
#include "core/kernels/activate-inl.h"
#include "core/kernels/drop_features-inl.h"
#include "core/kernels/adam-inl.h"
#include "core/kernels/spmm-inl.h"
#include "core/kernels/classify-inl.h"
#include "core/kernels/batch-inl.h"
#include "core/kernels/batch_norm-inl.h"
#include "core/kernels/contrast-inl.h"
#include "core/kernels/consistency-inl.h"
#include "core/kernels/elastic-inl.h"
#include "core/kernels/flips-inl.h"
#include "core/kernels/links-inl.h"
#include "core/kernels/ppo_loss-inl.h"
#include "core/kernels/metrics-inl.h"
#include "core/kernels/mix-inl.h"
#include "core/kernels/perturb-inl.h"
#include "core/kernels/sample-inl.h"
#include "core/kernels/attention-inl.h"
// clang-format on

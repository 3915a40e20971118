// The maths of every kernel, written once over a chunk of 16 lanes.
//
// A back end includes this file inside its own namespace, after core/kernels/kernel.hpp and after defining:
//   GDA_LANES        the attributes of a function that runs on it
//   Floats           16 floats: from a float, + - * /, mul_add, min, max, sqrt, exp, log, cos, if_less, if_equal
//   Words            16 unsigned 32-bit integers: from one, + * ^ >>, and to_floats
//   load, store      an aligned chunk
//   lane_numbers     0 to 15, as Words
//   sum_lanes, max_lanes
//   leads_chunk      true for exactly one of the threads that share a chunk; that one writes the scalars
// There are no include guards, because Highway compiles it all once per instruction set.

// clang-format off
#include "core/kernels/random-inl.h"
#include "core/kernels/buffers-inl.h"
#include "core/kernels/activate-inl.h"
#include "core/kernels/adam-inl.h"
#include "core/kernels/spmm-inl.h"
#include "core/kernels/classify-inl.h"
#include "core/kernels/links-inl.h"
#include "core/kernels/ppo_loss-inl.h"
// clang-format on

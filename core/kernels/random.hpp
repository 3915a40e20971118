// Randomness inside kernels is a hash of (step key, stream, counter): nothing is stored, the backward pass redraws
// what the forward pass drew, and all devices draw alike. Philox makes each step's key from the member's seed.
#pragma once

#include <Random123/philox.h>

#include "core/kernels/member.hpp"

namespace gda {

inline constexpr std::uint32_t kEdgeStream = 0;
inline constexpr std::uint32_t kNodeStream = 1;
inline constexpr std::uint32_t kFirstFreeStream = 2;

// Begins a step: counts it, and sets its key and Adam's bias corrections. A later pass of a step gets only a new key.
struct Tick : PerRow {
  std::uint32_t pass = 0;
};

// Fills rows uniformly within `bound` of the centre, from the member's seed. A row is blocks of `columns`, each padded
// with zeros.
struct FillUniform : PerChunk {
  Output output;
  int columns = 0;
  float bound = 0;
  std::uint32_t stream = 0;
  float centre = 0;
};

}  // namespace gda

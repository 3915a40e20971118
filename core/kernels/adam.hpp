// Adam (Kingma and Ba, 2015) with L2 added to the gradient, as PyTorch's Adam does. Padding stays zero.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

inline constexpr double kAdamMeanDecay = 0.9;
inline constexpr double kAdamVarianceDecay = 0.999;

struct AdamTarget {
  Output weights;
  Output means;
  Output variances;
  bool decays = true;
};

struct Adam : PerChunk {
  Input gradients;
  AdamTarget target;
};

// Sets the member's gradient scale so that the norm of all gradients together is at most `max_norm`.
struct ClipGradients : PerRow {
  Input squares;  // one chunk, which sums to the squared norm
  float max_norm = 0;
};

}  // namespace gda

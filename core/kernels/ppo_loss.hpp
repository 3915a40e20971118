// The two losses of proximal policy optimisation (Schulman et al., 2017). Both overwrite their gradient.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

struct PpoSample {
  float weight = 0;  // one over the size of the minibatch, or zero in a row that only fills it up
  float old_log_probability = 0;
  float advantage = 0;
  float value_target = 0;
};

// An action is one of `choices` in each of `heads` independent softmaxes. Each head's logits are padded on their own.
struct ActionSpace {
  int heads = 0;
  int choices = 0;
  bool operator==(const ActionSpace&) const = default;
};

// -weight * min(ratio * advantage, clamp(ratio, 1 - clip, 1 + clip) * advantage)
struct PpoPolicyLoss : PerRow {
  Input logits;
  ActionSpace space;
  Buffer<const int> actions;  // rows x heads
  Buffer<const PpoSample> samples;
  float clip = 0;
  Output losses;
  Output gradient;
};

// coefficient * weight * (value - target)^2, with the value in the first column of a chunk.
struct PpoValueLoss : PerRow {
  Input values;
  Buffer<const PpoSample> samples;
  float coefficient = 0;
  Output losses;
  Output gradient;
};

}  // namespace gda

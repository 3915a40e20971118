// Consistency training (Feng et al., 2020): each step's augmented view should predict what the views agree on. As in
// temporal ensembling (Laine and Aila, 2017) those are the views of the latest steps, so a step needs only one pass.
//
//   memory = kept * memory + (1 - kept) * softmax(logits), from the first step's
//   target = memory ^ (1 / the member's temperature), scaled to sum to 1, and held constant
//   loss   = weight * the row's group's consistency * min(1, step / ramp_steps) * |softmax(logits) - target|^2
//
// It overwrites the gradient.
#pragma once

#include "core/kernels/rules.hpp"

namespace gda {

struct Consistency : PerRow {
  Input logits;
  int classes = 0;
  Buffer<const GroupRule> rules;
  const std::uint16_t* groups = nullptr;
  float weight = 0;
  float kept = 0;
  int ramp_steps = 1;
  Output memory;
  Output losses;
  Output gradient;
};

}  // namespace gda

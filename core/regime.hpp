// What an epoch of training does. The plain regime takes one step on the cross-entropy; consistency training, FLAG
// and GAugO are others.
#pragma once

#include <vector>

#include "core/models/network.hpp"

namespace gda {

// What a regime records with.
struct Workshop {
  Tape new_tape() const { return {population, parameters}; }
  // Records a validation pass and its score.
  ScoreTerms validate(Tape& tape) const;
  // Records a training pass and its loss, and returns its logits.
  Value learn(Tape& tape, Value features, Value sample = {}) const;

  Population& population;
  Parameters& parameters;
  const Task& task;
  const Network& network;
  Buffer<const GroupRule> rules;
};

// Epochs without validation that come first, each phase with a fresh optimiser.
struct WarmUp {
  Schedule epoch;
  int Knobs::* epochs = nullptr;
  float Knobs::* loss_weight = nullptr;  // if present, it is 1 during this phase
};

struct Course {
  // Its forward pass begins a step and validates the weights that the last one left; the backward pass then changes
  // them. In that order the two passes read the same weights, and can share their first layers.
  Schedule epoch;
  ScoreTerms score;
  std::vector<WarmUp> warm_ups;
  int patience = INT32_MAX;  // epochs without a better score, after which a training ends
};

class Regime {
 public:
  virtual ~Regime() = default;
  virtual void add_parameters(Parameters& /*parameters*/) {}
  virtual Course plan(const Workshop& workshop) const;
};

}  // namespace gda

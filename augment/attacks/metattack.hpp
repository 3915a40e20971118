// Metattack's Meta-Self (Zügner and Günnemann, 2019), with the exact meta-gradient: see docs/attacks.md.
#pragma once

#include "augment/attacks/flip_scan.hpp"
#include "augment/attacks/meta_gradient.hpp"

namespace gda {

// Scales the features for the surrogate, and trains the model whose guesses stand in for the unknown labels.
AttackTask attack_task(Device& device, const Graph& graph, const Features& features, int classes,
                       const LabelledNodes& train, std::uint64_t seed);

// Every flip trains from these, as in the authors' code. New ones for each, as in DeepRobust, make a weaker attack.
SurrogateWeights surrogate_start(const AttackTask& task, std::uint64_t seed);

class Metattack {
 public:
  // With `tests_degrees`, flips keep the degrees' distribution close to that of `original`, which outlives it.
  Metattack(Device& device, const AttackTask& task, const Graph& original, bool tests_degrees);

  // None if the constraints bar every flip.
  std::optional<Flip> best_flip(const Graph& graph, const SurrogateWeights& start);

 private:
  Device& device_;
  Population population_;
  MetaGradient gradient_;
  FlipScan scan_;
  DegreeTest test_;
};

}  // namespace gda

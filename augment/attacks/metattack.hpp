// Metattack's Meta-Self (Zügner and Günnemann, 2019), with the exact meta-gradient: see docs/attacks.md.
#pragma once

#include "augment/attacks/flip_scan.hpp"
#include "augment/attacks/meta_gradient.hpp"

namespace gda {

// Scales the features for the surrogate, and trains the model whose guesses stand in for the unknown labels.
AttackTask attack_task(Device& device, const Graph& graph, const Features& features, int classes,
                       const LabelledNodes& train, std::uint64_t seed);

// Each flip has its own, so an attack that goes on from a list of flips ends as an unbroken one does.
SurrogateWeights surrogate_start(const AttackTask& task, std::uint64_t seed, int flip);

class Metattack {
 public:
  // With `tests_degrees`, flips keep the degrees' distribution close to that of `original`.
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

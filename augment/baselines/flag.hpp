// FLAG (Kong et al., 2022). An epoch draws a dense perturbation of the features, makes several passes that each push it
// up the loss's gradient, and steps on the mean of their gradients.
#pragma once

#include "core/regime.hpp"

namespace gda {

class Flag final : public Regime {
 public:
  static constexpr std::uint32_t kPasses = 3;

  Flag(const Graph& graph, const Task& task);
  static Knobs knobs(const std::vector<double>& values) { return {.perturbation = static_cast<float>(values[0])}; }
  Course plan(const Workshop& workshop) const override;

 private:
  Csr features_;
};

}  // namespace gda

// Trains the unlabelled nodes too: see core/kernels/consistency.hpp.
#pragma once

#include "core/regime.hpp"

namespace gda {

class ConsistencyTraining final : public Regime {
 public:
  ConsistencyTraining(const GraphView& view, int epochs) : view_(view), epochs_(epochs) {}
  Course plan(const Workshop& workshop) const override;

 private:
  const GraphView& view_;
  int epochs_;
};

}  // namespace gda

// GAugO (Zhao et al., 2021): an edge predictor draws the graph of each training step, and learns both from the
// classifier's loss and from its own. Each is first trained alone. Validation and prediction use the original graph.
//
// GAug sums the predictor's own loss over all pairs; here the non-edges are sampled, as for the autoencoder. The
// classifier is the backbone as every other method trains it, where GAug's has small differences: see docs/method.md.
#pragma once

#include "core/regime.hpp"

namespace gda {

class GaugO final : public Regime {
 public:
  GaugO(const Graph& graph, const Task& task);
  static Knobs knobs(const std::vector<double>& values);
  void add_parameters(Parameters& parameters) override;
  Course plan(const Workshop& workshop) const override;

 private:
  // Records the predictor and its loss.
  Value embed(Tape& tape) const;

  const Graph& graph_;
  GraphView view_;
  Features inputs_;
  Parameter hidden_weights_;
  Parameter output_weights_;
};

}  // namespace gda

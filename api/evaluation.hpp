// Final trainings and their scores. This is the only place where test labels are scored, after the model is chosen.
#pragma once

#include <vector>

#include "api/settings.hpp"
#include "augment/baselines/baseline.hpp"

namespace gda {

// As fractions.
struct Score {
  std::vector<double> runs;
  double mean() const;
  double deviation() const;  // of the sample; zero for one run
};

struct Model {
  std::vector<int> classes;  // the data set's
  std::vector<float> confidences;
  Weights weights;
  EdgeEdits edits;  // the graph that it predicts on is the original with these
};

struct Evaluation {
  Score val;
  Score test;               // has no runs if the split has no test nodes that the metric can score
  Model best;               // the first with the best validation score
  double ms_per_epoch = 0;  // the time of all the trainings over their epochs
};

using SeedTrainer = std::function<void(std::span<const std::uint64_t> seeds, const Receiver&)>;

// Has `train` train from scratch once for each of the seeds that follow from `settings.seed`.
Evaluation evaluate(const Dataset& dataset, const Setup& setup, const EvaluationSettings& settings,
                    const SeedTrainer& train);

}  // namespace gda

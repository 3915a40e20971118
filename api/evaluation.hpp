// Final trainings and their scores. This is the only place where test labels are read, after the model is chosen.
#pragma once

#include <optional>
#include <vector>

#include "core/dataset.hpp"
#include "core/feature_scaling.hpp"
#include "core/progress.hpp"
#include "core/trainer.hpp"

namespace gda {

struct ScaledTask {
  FeatureScaling scaling;
  Task task;
};

// Throws InputError if the data set cannot be trained on.
ScaledTask make_task(const Dataset& dataset);

// Accuracies, as fractions.
struct Score {
  std::vector<double> runs;
  double mean() const;
  double deviation() const;  // of the sample; zero for one run
};

struct Model {
  std::vector<int> classes;
  std::vector<float> confidences;
  Weights weights;
};

struct Evaluation {
  Score val;
  Score test;               // has no runs if the split has no test nodes
  Model best;               // the first with the best validation accuracy
  double ms_per_epoch = 0;  // the time of all the trainings over their epochs
};

struct EvaluationSettings {
  TrainingSettings training;
  std::uint64_t seed = 0;
  int seeds = 1;
};

// Trains from scratch once for each of the seeds that follow from `settings.seed`.
Evaluation evaluate(Device& device, const Dataset& dataset, const Task& task, const GraphView& view, const Rules& rules,
                    const EvaluationSettings& settings, Progress& progress);

}  // namespace gda

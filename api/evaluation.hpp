// Final trainings and their scores. Test labels are scored only after the model is chosen.
#pragma once

#include <optional>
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
  void keep_first(std::size_t runs);

  Score val;
  Score test;               // has no runs if the split has no test nodes that the metric can score
  Model best;               // the first with the best validation score
  double ms_per_epoch = 0;  // the time of all the trainings over their epochs
  // For each of a few groups of the test nodes, the runs' scores on all the others.
  std::vector<Score> test_without;
};

// Adds runs to an evaluation's `test` and `test_without`.
class TestScorer {
 public:
  TestScorer(LabelledNodes test, const Scoring& scoring, int classes);
  // See score_of.
  void add(Evaluation& evaluation, std::span<const int> predictions, std::span<const float> margins) const;

 private:
  LabelledNodes test_;
  Scoring scoring_;
  int classes_;
  std::vector<LabelledNodes> rests_;
};

using SeedTrainer = std::function<void(std::span<const std::uint64_t> seeds, const Receiver&)>;

// Has `train` train from scratch once for each of the seeds that follow from `settings.seed`.
Evaluation evaluate(const Dataset& dataset, const Setup& setup, const EvaluationSettings& settings,
                    const SeedTrainer& train);

// Of always answering the training nodes' commonest class.
Evaluation evaluate_majority(const Dataset& dataset, const Setup& setup);

// A mean, and 95% limits for it.
struct Interval {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// It allows for the choice of the test nodes and of the seeds. There is none if the test nodes are too few.
std::optional<Interval> test_gain(const Evaluation& of, const Evaluation& over);

}  // namespace gda

#include "api/evaluation.hpp"

#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "core/stopwatch.hpp"

namespace gda {

double Score::mean() const { return std::accumulate(runs.begin(), runs.end(), 0.0) / static_cast<double>(runs.size()); }

double Score::deviation() const {
  const double centre = mean();
  double squares = 0;
  for (const double run : runs) squares += (run - centre) * (run - centre);
  return runs.size() < 2 ? 0 : std::sqrt(squares / static_cast<double>(runs.size() - 1));
}

Evaluation evaluate(const Dataset& dataset, const Setup& setup, const EvaluationSettings& settings,
                    const SeedTrainer& train) {
  const Task& task = setup.task;
  const LabelledNodes test = labelled(dataset, setup.classes, dataset.split.test);
  Evaluation result;
  double best_val = -1;
  const Stopwatch watch;
  train(Random(settings.seed, Stream::kFinalSeeds).seeds(settings.seeds), [&](Trained trained) {
    Outcome& outcome = trained.outcome;
    const auto score_on = [&](const LabelledNodes& part) {
      return score_of(task.scoring, part, task.classes, outcome.classes, outcome.margins);
    };
    if (can_score(task.scoring, test, task.classes)) result.test.runs.push_back(score_on(test));
    result.val.runs.push_back(score_on(task.val));
    if (result.val.runs.back() <= best_val) return;
    best_val = result.val.runs.back();
    result.best = {std::move(outcome.classes), std::move(outcome.confidences), outcome.weights(), trained.edits()};
  });
  for (int& label : result.best.classes) label = setup.classes[label];
  result.ms_per_epoch = 1e3 * watch.seconds() / settings.seeds / setup.training.epochs;
  return result;
}

}  // namespace gda

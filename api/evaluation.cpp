#include "api/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "core/stopwatch.hpp"

namespace gda {
namespace {

LabelledNodes labelled(const Dataset& dataset, const std::vector<int>& nodes, std::string_view part) {
  if (nodes.empty()) {
    throw InputError(fmt::format("{}: the split has no {} nodes; mark some, or leave the split out to have one made",
                                 dataset.name, part));
  }
  LabelledNodes result{nodes};
  for (const int node : nodes) result.labels.push_back(dataset.labels[node]);
  return result;
}

}  // namespace

ScaledTask make_task(const Dataset& dataset) {
  const int classes = static_cast<int>(dataset.class_names.size());
  if (classes < 2)
    throw InputError(fmt::format("{}: the labels name {} class{}; training needs two or more", dataset.name, classes,
                                 classes == 1 ? "" : "es"));
  FeatureScaling scaling = fit_scaling(dataset.features, dataset.graph);
  Task task{scaled(dataset.features, scaling), classes, labelled(dataset, dataset.split.train, "training"),
            labelled(dataset, dataset.split.val, "validation")};
  return {std::move(scaling), std::move(task)};
}

double Score::mean() const { return std::accumulate(runs.begin(), runs.end(), 0.0) / static_cast<double>(runs.size()); }

double Score::deviation() const {
  const double centre = mean();
  double squares = 0;
  for (const double run : runs) squares += (run - centre) * (run - centre);
  return runs.size() < 2 ? 0 : std::sqrt(squares / static_cast<double>(runs.size() - 1));
}

Evaluation evaluate(Device& device, const Dataset& dataset, const Task& task, const GraphView& view, const Rules& rules,
                    const EvaluationSettings& settings, Progress& progress) {
  Evaluation result;
  double best_val = -1;
  const auto receive = [&](Outcome outcome) {
    const std::vector<int>& test = dataset.split.test;
    const auto correct =
        std::ranges::count_if(test, [&](int node) { return outcome.classes[node] == dataset.labels[node]; });
    if (!test.empty()) result.test.runs.push_back(static_cast<double>(correct) / static_cast<double>(test.size()));
    result.val.runs.push_back(outcome.val);
    if (outcome.val <= best_val) return;
    best_val = outcome.val;
    result.best = {std::move(outcome.classes), std::move(outcome.confidences), outcome.weights()};
  };

  Trainer trainer(device, task, view, settings.training, settings.seeds);
  const Stopwatch watch;
  trainer.train(trials_of(rules, Random(settings.seed, Stream::kFinalSeeds).seeds(settings.seeds)), receive,
                progress.counter());
  result.ms_per_epoch = 1e3 * watch.seconds() / settings.seeds / settings.training.epochs;
  return result;
}

}  // namespace gda

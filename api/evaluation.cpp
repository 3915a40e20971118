#include "api/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "core/stopwatch.hpp"

namespace gda {
namespace {

constexpr int kTestGroups = 20;
constexpr double kStudentsT = 2.093;  // two-sided 95%, for one fewer degrees of freedom than that

// The test nodes less each group in turn. Classes are dealt out evenly.
std::vector<LabelledNodes> without_each_group(const LabelledNodes& test, const Scoring& scoring, int classes) {
  if (std::ssize(test.nodes) < kTestGroups) return {};
  std::vector<int> order(test.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);  // or a pattern in the file's order could set the groups apart
  std::ranges::stable_sort(order, {}, [&](int index) { return test.labels[index]; });
  std::vector<LabelledNodes> rests(kTestGroups);
  for (int group = 0; group < kTestGroups; ++group) {
    for (int dealt = 0; dealt < std::ssize(order); ++dealt) {
      if (dealt % kTestGroups == group) continue;
      rests[group].nodes.push_back(test.nodes[order[dealt]]);
      rests[group].labels.push_back(test.labels[order[dealt]]);
    }
    if (!can_score(scoring, rests[group], classes)) return {};
  }
  return rests;
}

// On the seeds that both have.
Score difference(const Score& of, const Score& over) {
  Score result;
  std::ranges::transform(of.runs, over.runs, std::back_inserter(result.runs), std::minus());
  return result;
}

}  // namespace

double Score::mean() const { return std::accumulate(runs.begin(), runs.end(), 0.0) / static_cast<double>(runs.size()); }

double Score::deviation() const {
  const double centre = mean();
  double squares = 0;
  for (const double run : runs) squares += (run - centre) * (run - centre);
  return runs.size() < 2 ? 0 : std::sqrt(squares / static_cast<double>(runs.size() - 1));
}

void Evaluation::keep_first(std::size_t runs) {
  const auto cut = [runs](Score& score) { score.runs.resize(std::min(runs, score.runs.size())); };
  cut(val);
  cut(test);
  std::ranges::for_each(test_without, cut);
}

TestScorer::TestScorer(LabelledNodes test, const Scoring& scoring, int classes)
    : test_(std::move(test)),
      scoring_(scoring),
      classes_(classes),
      rests_(without_each_group(test_, scoring, classes)) {}

void TestScorer::add(Evaluation& evaluation, std::span<const int> predictions, std::span<const float> margins) const {
  if (can_score(scoring_, test_, classes_))
    evaluation.test.runs.push_back(score_of(scoring_, test_, classes_, predictions, margins));
  evaluation.test_without.resize(rests_.size());
  for (std::size_t group = 0; group < rests_.size(); ++group)
    evaluation.test_without[group].runs.push_back(score_of(scoring_, rests_[group], classes_, predictions, margins));
}

Evaluation evaluate(const Dataset& dataset, const Setup& setup, const EvaluationSettings& settings,
                    const SeedTrainer& train) {
  const Task& task = setup.task;
  const TestScorer test(labelled(dataset.labels, setup.classes, dataset.split.test), task.scoring, task.classes);
  Evaluation result;
  double epochs = 0;
  double scoring_seconds = 0;
  double best_val = -1;
  const Stopwatch watch;
  train(Random(settings.seed, Stream::kFinalSeeds).seeds(settings.seeds), [&](Trained trained) {
    Outcome& outcome = trained.outcome;
    const Stopwatch scoring;
    test.add(result, outcome.classes, outcome.margins);
    scoring_seconds += scoring.seconds();
    epochs += outcome.epochs;
    result.val.runs.push_back(score_of(task.scoring, task.val, task.classes, outcome.classes, outcome.margins));
    if (result.val.runs.back() <= best_val) return;
    best_val = result.val.runs.back();
    result.best = {std::move(outcome.classes), std::move(outcome.confidences), outcome.weights(), trained.edits()};
  });
  for (int& label : result.best.classes) label = setup.classes[label];
  result.ms_per_epoch = 1e3 * (watch.seconds() - scoring_seconds) / epochs;
  return result;
}

Evaluation evaluate_majority(const Dataset& dataset, const Setup& setup) {
  const std::vector<int> sizes = class_sizes(setup.task.train, setup.task.classes);
  const auto commonest = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
  const int nodes = dataset.graph.node_count();
  return evaluate(dataset, setup, {}, [&](std::span<const std::uint64_t>, const Receiver& receive) {
    receive({{.classes = std::vector(nodes, commonest),
              .margins = std::vector<float>(nodes),
              .weights = [] { return Weights(); },
              .epochs = 1}});
  });
}

// The nodes' share of the variance is the grouped jackknife's.
std::optional<Interval> test_gain(const Evaluation& of, const Evaluation& over) {
  if (of.test_without.empty()) return {};
  const Score by_seed = difference(of.test, over.test);
  Score by_group;
  for (int group = 0; group < kTestGroups; ++group)
    by_group.runs.push_back(difference(of.test_without[group], over.test_without[group]).mean());
  const double reach = kStudentsT * std::hypot(by_group.deviation() * (kTestGroups - 1) / std::sqrt(kTestGroups),
                                               by_seed.deviation() / std::sqrt(by_seed.runs.size()));
  return Interval{by_seed.mean(), by_seed.mean() - reach, by_seed.mean() + reach};
}

}  // namespace gda

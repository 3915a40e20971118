// The statistics that a search decides by, and those of its verdict.
#include <doctest/doctest.h>

#include <numeric>

#include "api/evaluation.hpp"
#include "datasets/demo.hpp"
#include "rl/best/regions.hpp"

namespace gda {
namespace {

struct Sampled {
  std::vector<int> labels;
  Matrix logits;
};

Sampled sample_of(int nodes, int classes, Random& random) {
  Sampled sample{{}, Matrix::zeros(nodes, classes)};
  for (int node = 0; node < nodes; ++node) {
    sample.labels.push_back(random.uniform() < 0.4 ? 0 : random.below(classes));
    for (float& logit : sample.logits.row(node)) logit = static_cast<float>(random.normal());
    sample.logits.row(node)[sample.labels.back()] += 1.5F;
  }
  return sample;
}

TEST_CASE("credits give the error that a score has over fresh samples of nodes") {
  constexpr int kSamples = 400;
  for (const auto& task :
       {std::pair{Metric::kAccuracy, 3}, {Metric::kF1, 2}, {Metric::kF1, 4}, {Metric::kAuc, 2}, {Metric::kAp, 2}}) {
    CAPTURE(static_cast<int>(task.first));
    Random random(1);
    Score scores;
    double claimed = 0;
    for (int round = 0; round < kSamples; ++round) {
      const Sampled sample = sample_of(300, task.second, random);
      const Gain score = gain_of(credits_of({task.first}, sample.labels, sample.logits));
      scores.runs.push_back(score.mean);
      claimed += score.error / kSamples;
    }
    CHECK(claimed / scores.deviation() == doctest::Approx(1).epsilon(0.12));  // three errors of a deviation from 400
  }
}

TEST_CASE("smoothed accuracy ignores how bold a model is, and sees a near miss come nearer") {
  Random random(2);
  Sampled sample = sample_of(100, 2, random);
  const auto signal = [&] { return gain_of(credits_of({}, sample.labels, sample.logits)).mean; };
  sample.logits.row(0)[0] = sample.logits.row(0)[1] = 0;
  sample.logits.row(0)[sample.labels[0]] = -3;
  const double before = signal();
  for (float& logit : sample.logits.values) logit *= 8;
  CHECK(signal() == before);
  sample.logits.row(0)[sample.labels[0]] = -1e-4F;
  CHECK(signal() > before);
}

TEST_CASE("groups keep a real difference, and lose one that is chance") {
  constexpr int kGroups = 8;
  Random random(3);
  std::vector<int> groups;
  std::vector<double> differences;
  for (int node = 0; node < 800; ++node) {
    groups.push_back(node % (kGroups - 1));  // the last is empty
    differences.push_back(random.normal());
  }
  for (const Gain& gain : shrunk_gains(differences, groups, kGroups))
    CHECK(std::abs(gain.mean - gain_of(differences).mean) < 0.1);
  for (int node = 0; node < 800; ++node) differences[node] += groups[node] == 0 ? 1 : -1;
  const std::vector<Gain> gains = shrunk_gains(differences, groups, kGroups);
  CHECK(gains[0].mean == doctest::Approx(1).epsilon(0.15));
  for (int group = 0; group < kGroups; ++group) CHECK(gains[group].exceeds(1.5) == (group == 0));
}

TEST_CASE("the verdict's interval is as wide as a paired comparison's, even if nodes take turns in the file") {
  const Dataset dataset = demo_graph();
  const Setup setup = make_setup(dataset);
  const auto wrong_at_every = [&](int period) {
    return evaluate(dataset, setup, {.seeds = 3}, [&](std::span<const std::uint64_t> seeds, const Receiver& receive) {
      std::vector<int> classes = dataset.labels;
      for (std::size_t node = 0; node < classes.size(); node += period) classes[node] = (classes[node] + 1) % 4;
      for (std::size_t run = 0; run < seeds.size(); ++run)
        receive({{.classes = classes, .weights = [] { return Weights(); }, .epochs = 1}});
    });
  };
  const Interval gain = test_gain(wrong_at_every(10), wrong_at_every(2)).value_or(Interval{});
  CHECK(gain.mean == doctest::Approx(0.4));
  // The width is itself an estimate, from 20 groups.
  CHECK((gain.high - gain.low) / (2 * 1.96 * std::sqrt(0.4 * 0.6 / 600)) == doctest::Approx(1).epsilon(0.3));
}

}  // namespace
}  // namespace gda

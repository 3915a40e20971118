// The scores, on the device and on the host, against counting; and the loss that goes with them.
#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

double f1_of_class(const Dense& logits, const LabelledNodes& targets, int label) {
  double right = 0, predicted = 0;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    if (best_class(logits.row(targets.nodes[index])) != label) continue;
    ++predicted;
    if (targets.labels[index] == label) ++right;
  }
  if (right == 0) return 0;
  const double precision = right / predicted;
  const double recall = right / static_cast<double>(std::ranges::count(targets.labels, label));
  return 2 * precision * recall / (precision + recall);
}

double mean(Row values) { return total(values) / static_cast<double>(values.size()); }

double counted_ranking(const Scoring& scoring, const Dense& logits, const LabelledNodes& targets) {
  std::vector<double> positives, negatives, terms;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    const Row row = logits.row(targets.nodes[index]);
    (targets.labels[index] == scoring.positive ? positives : negatives)
        .push_back(row[scoring.positive] - row[1 - scoring.positive]);
  }
  std::ranges::sort(positives);
  std::ranges::sort(negatives);
  for (const double own : positives) {
    const auto no_lower = [&](const std::vector<double>& all) {
      return static_cast<double>(all.end() - std::ranges::lower_bound(all, own));
    };
    const auto tied = static_cast<double>(std::ranges::equal_range(negatives, own).size());
    terms.push_back(scoring.metric == Metric::kAp
                        ? no_lower(positives) / (no_lower(positives) + no_lower(negatives))
                        : 1 - (no_lower(negatives) - tied / 2) / static_cast<double>(negatives.size()));
  }
  return mean(terms);
}

double counted_score(const Scoring& scoring, const Dense& logits, const LabelledNodes& targets) {
  if (scoring.metric == Metric::kAccuracy) return accuracy_of(logits, targets);
  if (scoring.metric != Metric::kF1) return counted_ranking(scoring, logits, targets);
  if (logits.columns == 2) return f1_of_class(logits, targets, scoring.positive);
  std::vector<double> scores;
  for (int label = 0; label < logits.columns; ++label) {
    if (std::ranges::count(targets.labels, label) > 0) scores.push_back(f1_of_class(logits, targets, label));
  }
  return mean(scores);
}

double host_score(const Scoring& scoring, const Dense& logits, const LabelledNodes& targets) {
  std::vector<int> predictions(logits.rows);
  std::vector<float> margins(logits.rows);
  for (int node = 0; node < logits.rows; ++node) {
    predictions[node] = best_class(logits.row(node));
    margins[node] = static_cast<float>(logits(node, scoring.positive) - logits(node, 1 - scoring.positive));
  }
  return score_of(scoring, targets, logits.columns, predictions, margins);
}

double balanced_cross_entropy(const Dense& logits, const LabelledNodes& targets) {
  std::map<int, std::vector<double>> by_class;
  for (std::size_t index = 0; index < targets.nodes.size(); ++index)
    by_class[targets.labels[index]].push_back(-log_softmax(logits.row(targets.nodes[index]), targets.labels[index]));
  std::vector<double> means;
  for (const auto& [label, losses] : by_class) means.push_back(mean(losses));
  return mean(means);
}

// A network whose logits are its weights. Its training rows lie among the scored ones, and must not count.
void check_scoring(const Scoring& scoring, int nodes, int classes, double device_tolerance = kRounding) {
  INFO(kMetricNames[static_cast<int>(scoring.metric)], ": positive ", scoring.positive, ", classes ", classes);
  Random random(8);
  Task task{.features = one_hot_features(nodes), .classes = classes, .scoring = scoring};
  std::vector<int> labels(nodes);
  for (int node = 0; node < nodes; ++node) {
    // Low classes are commoner. Of more than two, the last is predicted but is no node's label.
    const int present = std::max(2, classes - 1);
    labels[node] = std::min(random.below(present), random.below(present));
    if (node % 9 == 4) continue;
    LabelledNodes& part = node % 5 == 0 ? task.train : task.val;
    part.nodes.push_back(node);
    part.labels.push_back(labels[node]);
  }
  // Small whole numbers tie often. All of the last member's tie.
  const auto whole_logits = [&](int member, Matrices& weights) {
    const Dense draws = draws_of(member).uniform(0, nodes, classes);
    weights[0] = {nodes, classes, [&](int node, int label) {
                    return member == 2 ? 0 : std::floor(3 * draws(node, label)) + (label == labels[node] ? 1 : 0);
                  }};
  };
  Slopes slopes;

  for_each_device([&](Device& device) {
    Model model(device);
    const Parameter table = model.parameters.add_matrix("logits", nodes, classes, 1);
    model.parameters.place_in(model.population);
    const Network network{{[&](Tape& tape, const Pass&, Value ids) { return project(tape, ids, table); }}};
    const Workshop workshop{model.population, model.parameters, task, network};
    const ScoreTerms terms = workshop.validate(model.tape);
    workshop.learn(model.tape, node_features(model.tape, task.features));
    const Schedule schedule = model.tape.compile({.adam = false});
    model.allocate();
    model.adjust_weights = whole_logits;
    model.step(schedule, [&](const Step& step) {
      const double expected = counted_score(scoring, step.weights[0], task.val);
      CHECK(error(model.read(terms, step.member), expected) < device_tolerance);
      CHECK(error(host_score(scoring, step.weights[0], task.val), expected) < kRounding);
      const auto loss = [&](const Matrices& at) {
        return (scoring.metric == Metric::kAccuracy ? mean_cross_entropy : balanced_cross_entropy)(at[0], task.train);
      };
      CHECK(error(step.loss, loss(step.weights)) < kRounding);
      slopes.check(step, loss);
    });
  });
}

TEST_CASE("each score of two classes, with ties") {
  for (const Metric metric : {Metric::kAccuracy, Metric::kF1, Metric::kAuc, Metric::kAp}) {
    for (const int positive : {0, 1}) check_scoring({metric, positive}, 75, 2);
  }
}

TEST_CASE("F1 and the balanced loss average over the classes that are present") {
  for (const int classes : {4, 21}) check_scoring({Metric::kF1}, 150, classes);
}

// About 1,170 nodes are positive. The mean of 1,024 of their terms, which lie in [0, 1], has a deviation below 0.006,
// and the scores are 0.5 or more.
TEST_CASE("a ranking of many positives is estimated on the device, and exact on the host") {
  check_scoring({Metric::kAuc, 0}, 2200, 2, 0.03);
}

TEST_CASE("a ranking needs both classes, and ranks a diverged model's nodes alike") {
  const LabelledNodes mixed{{0, 1, 2}, {0, 1, 1}};
  CHECK(can_score({Metric::kAuc}, mixed, 2));
  CHECK_FALSE(can_score({Metric::kAuc}, {{0, 1}, {1, 1}}, 2));
  CHECK_FALSE(can_score({Metric::kAp}, {{0, 1}, {0, 0}}, 2));
  CHECK_FALSE(can_score({Metric::kF1}, {{0, 1}, {0, 0}}, 2));
  CHECK(can_score({Metric::kF1}, {{0, 1}, {0, 0}}, 3));
  CHECK(score_of({Metric::kAuc}, mixed, 2, std::vector{1, 1, 1}, std::vector{20.0F, 30.0F, 40.0F}) == 1);
  CHECK(score_of({Metric::kAuc}, mixed, 2, std::vector{0, 1, 1}, std::vector(3, std::nanf(""))) == 0.5);
}

}  // namespace
}  // namespace gda::test

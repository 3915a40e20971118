// Whole trainings, against the reference's and PyTorch's.
#include <algorithm>

#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

// Adam divides by the gradient's size, which magnifies the rounding of small gradients from step to step.
constexpr double kDrift = 10 * kRounding;
constexpr int kNodes = 60, kFeatures = 12, kClasses = 3;
constexpr TrainingSettings kSettings{.hidden = 20, .epochs = 10, .learning_rate = 0.05F, .dropout = 0.25F};

struct Fixture {
  struct Epoch {
    double loss;
    std::vector<Dense> weights;
    GcnPass validation;
  };

  std::vector<Dense> initial_weights(const Trial& trial) const {
    const Draws draws(fresh_state(trial.seed, 0).seed);
    const int hidden = kSettings.hidden;
    return {draws.initial_weights(0, kFeatures, hidden, 1 / std::sqrt(hidden)),
            draws.initial_weights(1, 1, hidden, 1 / std::sqrt(hidden)),
            draws.initial_weights(2, hidden, kClasses, 1 / std::sqrt(kClasses)),
            draws.initial_weights(3, 1, kClasses, 1 / std::sqrt(kClasses))};
  }

  // Warm-ups are numbered from 1, and each has draws of its own.
  std::vector<Epoch> reference_training(const Trial& trial, std::vector<Dense> weights, int warm_up = 0) const {
    MemberState settings = fresh_state(trial.seed, kSettings.learning_rate, kSettings.weight_decay);
    settings.seed.high += warm_up;
    const Dense features = features_of(task);
    std::vector<AdamState> optimisers;
    std::ranges::transform(weights, std::back_inserter(optimisers),
                           [](const Dense& start) { return AdamState{start}; });
    std::vector<Epoch> epochs;
    for (int step = 1; step <= kSettings.epochs; ++step) {
      const Draws draws(settings.seed, step);
      const GcnPass pass(weights, graph.propagation(trial.rules, draws), graph.masked(features, trial.rules, draws),
                         draws.dropout_factors(kFirstFreeStream, kNodes, kSettings.hidden, kSettings.dropout));
      const std::vector<Dense> gradients = pass.gradients(task.train);
      for (std::size_t index = 0; index < weights.size(); ++index) {
        optimisers[index].step(gradients[index], settings, step);
        weights[index] = optimisers[index].weights;
      }
      epochs.push_back(
          {mean_cross_entropy(pass.logits, task.train), weights, {weights, graph.propagation(trial.rules), features}});
    }
    return epochs;
  }

  double accuracy(const Epoch& epoch) const { return accuracy_of(epoch.validation.logits, task.val); }

  TaggedGraph graph = sample_graph(kNodes, 10);
  GraphView view = tagged_view(graph.edges, graph.node_groups, kGroups);
  Task task = sample_task(kNodes, kFeatures, kClasses, true);
  std::vector<Trial> trials = sample_trials(kMembers);
};

TEST_CASE_FIXTURE(Fixture, "a training returns its first best epoch") {
  SUBCASE("sparse features, whose weights Adam updates inside their product") {}
  SUBCASE("dense features") { task = sample_task(kNodes, kFeatures, kClasses, false); }
  const auto score = [&](const Epoch& epoch) { return accuracy(epoch); };
  bool some_best_ties = false;
  for_each_device([&](Device& device) {
    auto trial = trials.begin();
    int epochs_counted = 0;
    const auto check = [&](const Outcome& outcome) {
      const std::vector<Epoch> epochs = reference_training(*trial, initial_weights(*trial));
      ++trial;
      const auto best = std::ranges::max_element(epochs, {}, score);
      some_best_ties = some_best_ties || std::ranges::count(epochs, score(*best), score) > 1;
      CHECK(outcome.best_epoch == best - epochs.begin() + 1);
      CHECK(outcome.val == score(*best));
      CHECK(error(outcome.last_loss, epochs.back().loss) < kDrift);
      const Weights weights = outcome.weights();
      for (std::size_t index = 0; index < weights.size(); ++index)
        CHECK(error(Dense(weights[index].second), best->weights[index]) < kDrift);
      for (int node = 0; node < kNodes; ++node) {
        const Row logits = best->validation.logits.row(node);
        CHECK(outcome.classes[node] == best_class(logits));
        CHECK(error(outcome.confidences[node], std::exp(log_softmax(logits, best_class(logits)))) < kDrift);
      }
    };
    Trainer(device, task, view, kSettings, kMembers).train(trials, check, [&](int epochs) {
      epochs_counted += epochs;
    });
    CHECK(epochs_counted == kMembers * kSettings.epochs);
  });
  CHECK(some_best_ties);
}

// Plain training, after two warm-ups of the same.
struct Impatient final : Regime {
  static constexpr int kPatience = 2;

  Course plan(const Workshop& workshop) const override {
    Course course = Regime::plan(workshop);
    course.warm_ups = {{course.epoch, &Knobs::predictor_epochs}, {course.epoch, &Knobs::classifier_epochs}};
    course.patience = kPatience;
    return course;
  }
};

TEST_CASE_FIXTURE(Fixture, "a trial has its own warm-ups and patience, whatever its batch") {
  trials = sample_trials(5);
  std::vector<Epoch> expected;
  std::vector<int> best_epochs;
  bool some_miss_a_better_epoch = false;
  for (Trial& trial : trials) {
    const auto seed = static_cast<int>(trial.seed);
    trial.knobs = {.predictor_epochs = seed % 3, .classifier_epochs = (seed + 1) % 2};
    std::vector<Dense> weights = initial_weights(trial);
    for (const auto& [warm_up, length] :
         {std::pair(1, trial.knobs.predictor_epochs), {2, trial.knobs.classifier_epochs}}) {
      if (length > 0) weights = reference_training(trial, weights, warm_up)[length - 1].weights;
    }
    const std::vector<Epoch> epochs = reference_training(trial, weights);
    int best = 0;
    for (int epoch = 1; epoch < kSettings.epochs; ++epoch) {
      if (accuracy(epochs[epoch]) <= accuracy(epochs[best])) continue;
      if (epoch - best <= Impatient::kPatience)
        best = epoch;
      else
        some_miss_a_better_epoch = true;
    }
    expected.push_back(epochs[best]);
    best_epochs.push_back(best + 1);
  }
  CHECK(some_miss_a_better_epoch);
  CHECK(std::ranges::max(best_epochs) > Impatient::kPatience);

  for_each_device([&](Device& device) {
    Trainer trainer(device, task, view, kSettings, static_cast<int>(trials.size()), Impatient());
    for (const std::size_t batch : {trials.size(), std::size_t{1}}) {
      std::size_t index = 0;
      int epochs_counted = 0;
      const auto check = [&](const Outcome& outcome) {
        INFO("trial ", index, " in a batch of ", batch);
        CHECK(outcome.best_epoch == best_epochs[index]);
        CHECK(outcome.val == accuracy(expected[index]));
        const Weights weights = outcome.weights();
        for (std::size_t parameter = 0; parameter < weights.size(); ++parameter)
          CHECK(error(Dense(weights[parameter].second), expected[index].weights[parameter]) < kDrift);
        ++index;
      };
      for (std::size_t first = 0; first < trials.size(); first += batch)
        trainer.train(std::span(trials).subspan(first, batch), check, [&](int epochs) { epochs_counted += epochs; });
      CHECK(index == trials.size());
      CHECK(epochs_counted == std::ssize(trials) * kSettings.epochs);
    }
  });
}

TEST_CASE_FIXTURE(Fixture, "R-GCN keeps its last epoch, whatever that scores") {
  task.relations = sample_relations(graph);
  // Without learning every epoch ties, and the first would be the best.
  const TrainingSettings settings{.backbone = Backbone::kRgcn, .hidden = 4, .epochs = 3, .learning_rate = 0};
  for_each_device([&](Device& device) {
    int received = 0;
    Trainer(device, task, view, settings, kMembers).train(trials, [&](const Outcome& outcome) {
      ++received;
      CHECK(outcome.best_epoch == settings.epochs);
      CHECK(outcome.val == score_of({}, task.val, kClasses, outcome.classes, {}));
    });
    CHECK(received == kMembers);
  });
}

TEST_CASE_FIXTURE(Fixture, "fine-tuning starts afresh from the given weights, and returns its last epoch") {
  const Weights start = named(initial_weights({7}));
  const Dense pooling(3, kNodes, [](int pool, int node) { return node % 5 == pool && pool != 1 ? 0.125 : 0; });
  const Csr pools = to_sparse(rounded(pooling));
  for_each_device([&](Device& device) {
    FineTuner tuner(device, task, view, kSettings, start, pools, kMembers);
    tuner.tune(trials, 1);
    const std::vector<Probe> probes = tuner.tune(trials, 4);
    REQUIRE(probes.size() == trials.size());
    for (std::size_t index = 0; index < probes.size(); ++index) {
      const Epoch last = reference_training(trials[index], initial_weights({7}))[3];
      CHECK(probes[index].val == accuracy(last));
      CHECK(error(probes[index].last_loss, last.loss) < kDrift);
      CHECK(error(Dense(probes[index].pooled), pooling * last.validation.hidden) < kDrift);
    }
  });
}

TEST_CASE_FIXTURE(Fixture, "batching and the order of trials do not change a bit") {
  constexpr int kTrials = 18;  // more than a GPU's group
  trials = sample_trials(kTrials);
  for_each_device([&](Device& device) {
    Trainer wide(device, task, view, {.hidden = 20, .epochs = 2}, kTrials);
    Trainer narrow(device, task, view, {.hidden = 20, .epochs = 2}, 1);
    const auto alone = train_all(wide, std::span(trials).last(1));
    const auto together = train_all(wide, trials);
    REQUIRE(together.size() == kTrials);
    CHECK((together[0] != together[3]));  // they differ only in their seeds
    CHECK((alone[0] == together.back()));
    CHECK(std::ranges::equal(train_all(narrow, std::vector(trials.rbegin(), trials.rend())),
                             together | std::views::reverse));
  });
}

// torch_losses.py builds the same graph, features and weights.
TEST_CASE("the first ten losses are PyTorch's") {
  constexpr double kLosses[]{
#include "tests/engine/torch_losses.inc"
  };
  std::vector<Edge> edges;
  Task task{.classes = kClasses};
  for (int node = 0; node < kNodes; ++node) {
    edges.push_back({node, (node * node + 1) % kNodes});
    LabelledNodes& part = node % 4 == 0 ? task.train : task.val;
    part.nodes.push_back(node);
    part.labels.push_back(node % kClasses);
  }
  const Matrix features = rounded(wave(kNodes, kFeatures, 0));
  SUBCASE("dense features") { task.features = features; }
  SUBCASE("sparse features") { task.features = to_sparse(features); }
  const GraphView view = plain_view(Graph(kNodes, edges));
  const Weights start = named({wave(kFeatures, 20, 1), wave(1, 20, 2), wave(20, kClasses, 3), wave(1, kClasses, 4)});
  const Csr pooling = to_sparse(rounded(wave(1, kNodes, 5)));

  for_each_device([&](Device& device) {
    FineTuner tuner(device, task, view, {.hidden = 20, .learning_rate = 0.01F, .weight_decay = 5e-4F, .dropout = 0},
                    start, pooling, 1);
    for (int steps = 1; steps <= std::ssize(kLosses); ++steps) {
      CAPTURE(steps);
      CHECK(error(tuner.tune(std::vector<Trial>(1), steps)[0].last_loss, kLosses[steps - 1]) < kRounding);
    }
  });
}

}  // namespace
}  // namespace gda::test

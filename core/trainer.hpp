// Trains node classifiers by the population. A trial's result depends on its seed, rules and knobs alone: not on its
// batch, its place in it or the number of threads.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/regime.hpp"

namespace gda {

struct Trial {
  std::uint64_t seed = 0;
  Rules rules{GroupRule{}};  // one for each of the view's groups
  Knobs knobs;
  // Its own rates, in place of the trainer's. The two must be of one `shape_of`.
  std::optional<TrainingSettings> settings;
  std::optional<double> hurdle;  // it stops if its best validation score is below this after a third of its epochs
};

// What is left when the rates are set aside: settings of one shape compile to the same programs.
TrainingSettings shape_of(TrainingSettings settings);

// The same rules under each seed.
std::vector<Trial> trials_of(const Rules& rules, std::span<const std::uint64_t> seeds);

// What the two trainers below share: the model and its population.
class ClassifierPopulation {
 protected:
  ClassifierPopulation(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings);
  // Hands the trials their states and rules, as many as fit at a time, and calls `run` for each such batch.
  void for_each_batch(std::span<const Trial> trials, const std::function<void(std::span<const Trial>)>& run,
                      const std::function<bool()>& stop = {});
  MemberState first_state(const Trial& trial) const;
  Workshop workshop(const Task& task) { return {population_, parameters_, task, network_, rules_}; }

  TrainingSettings settings_;
  int groups_;
  Population population_;
  Parameters parameters_;
  Network network_;  // only for recording, while the view lives
  Buffer<GroupRule> rules_;
  ScoreTerms score_;
  std::vector<LossTerms> losses_;
  Program* begin_ = nullptr;
  Program* epoch_ = nullptr;
  Program* end_ = nullptr;
};

// A model at its first best epoch by validation, or at its last if its settings say so.
struct Outcome {
  double val = 0;
  int best_epoch = 0;
  double last_loss = 0;  // of the last epoch that its batch ran
  std::vector<int> classes;
  std::vector<float> confidences;
  std::vector<float> margins;        // see Predictions
  std::function<Weights()> weights;  // these two can be called only while the outcome is being received
  std::function<Matrix()> logits;
  int epochs = 0;        // that count. If they are too few it fell at its hurdle, and only the scores have a meaning.
  double early_val = 0;  // the best by its hurdle, if it had one
};

// Trains from scratch, validating after each epoch.
class Trainer : ClassifierPopulation {
 public:
  // `trials` is the most that one call will bring.
  Trainer(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings, int trials,
          Regime&& regime = Regime());

  // Outcomes arrive in the order of the trials. Once `stop` is true, no further batch begins.
  void train(std::span<const Trial> trials, const std::function<void(Outcome)>& receive, const EpochCounter& count = {},
             const std::function<bool()>& stop = {});

 private:
  struct Phase {
    Program* begin = nullptr;
    Program* epoch = nullptr;
    int Knobs::* epochs = nullptr;
    float Knobs::* loss_weight = nullptr;
  };

  void warm_up(std::span<const Trial> batch);
  // Returns each trial's score at its hurdle, if it has one.
  std::vector<std::optional<double>> run_main_epochs(std::span<const Trial> batch, const EpochCounter& count);
  int hurdle_epoch() const { return settings_.epochs / 3; }

  int nodes_;
  int classes_;
  int patience_ = 0;
  Output best_weights_;
  Predictions predictions_;
  Output logits_;
  std::vector<Phase> warm_ups_;
  Program* initialise_ = nullptr;
};

// A model after its last epoch.
struct Probe {
  double val = 0;
  double last_loss = 0;
  Matrix pooled;  // the pooling matrix times the hidden layer
};

// Trains on from shared weights, with a fresh optimiser and without validating until the end.
class FineTuner : ClassifierPopulation {
 public:
  FineTuner(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings,
            const Weights& start, const Csr& pooling, int trials);

  std::vector<Probe> tune(std::span<const Trial> trials, int epochs);

 private:
  int pools_;
  int pooled_columns_ = 0;
  Output pooled_;
};

}  // namespace gda

// Trains node classifiers by the population. A trial's result depends on its seed and rules alone: not on its batch,
// its place in it or the number of threads.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/models/gcn.hpp"

namespace gda {

// All that training and searching may know of a data set. Test labels are not part of it.
struct Task {
  Features features;
  int classes = 0;
  LabelledNodes train;
  LabelledNodes val;
};

struct TrainingSettings {
  int hidden = 128;
  int epochs = 200;
  float learning_rate = 0.01F;
  float weight_decay = 5e-4F;
  float dropout = 0.5F;
};

struct Trial {
  std::uint64_t seed = 0;
  Rules rules{GroupRule{}};  // one for each of the view's groups
};

// The same rules under each seed.
std::vector<Trial> trials_of(const Rules& rules, std::span<const std::uint64_t> seeds);

// What the two trainers below share: the model and its population.
class ClassifierPopulation {
 protected:
  ClassifierPopulation(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings);
  // Hands the trials their states and rules, as many as fit at a time, and calls `run` for each such batch.
  void for_each_batch(std::span<const Trial> trials, const std::function<void(int members)>& run);

  TrainingSettings settings_;
  int val_nodes_;
  int groups_;
  Population population_;
  Parameters parameters_;
  Gcn model_;
  Buffer<GroupRule> rules_;
};

// A model at its first best epoch by validation accuracy.
struct Outcome {
  double val = 0;
  int best_epoch = 0;
  double last_loss = 0;
  std::vector<int> classes;
  std::vector<float> confidences;
  std::function<Weights()> weights;  // can be called only while the outcome is being received
};

// Trains from scratch, validating after each epoch.
class Trainer : ClassifierPopulation {
 public:
  // `trials` is the most that one call will bring.
  Trainer(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings, int trials);

  // Outcomes arrive in the order of the trials.
  void train(std::span<const Trial> trials, const std::function<void(Outcome)>& receive,
             const EpochCounter& count = {});

 private:
  int nodes_;
  Output best_weights_;
  Predictions predictions_;
  std::vector<LossTerms> losses_;
  Program* begin_ = nullptr;
  Program* epoch_ = nullptr;
  Program* end_ = nullptr;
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
  Output correct_;
  Output pooled_;
  std::vector<LossTerms> losses_;
  Program* begin_ = nullptr;
  Program* epoch_ = nullptr;
  Program* end_ = nullptr;
};

}  // namespace gda

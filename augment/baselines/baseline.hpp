// The augmentations and defences that AutoGDA is compared with, behind one interface.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "augment/ranked_graph.hpp"
#include "core/progress.hpp"
#include "core/trainer.hpp"

namespace gda {

// A setting of a method.
struct Dial {
  std::string_view name;
  double least = 0;
  double most = 0;
  double step = 0;            // a value is a multiple of it, unless it is zero
  std::vector<double> tried;  // the values that tuning chooses from, ascending
};

// One training: a seed, and a value for each of the method's dials.
struct Candidate {
  std::uint64_t seed = 0;
  std::vector<double> values;
};

struct Trained {
  Outcome outcome;
  // How the graph that the model predicts on differs from the original. It lives as long as `outcome.weights`.
  std::function<EdgeEdits()> edits = [] { return EdgeEdits{}; };
};
using Receiver = std::function<void(Trained)>;

// All of it outlives the baseline.
struct Problem {
  Device& device;
  const Graph& graph;
  const Task& task;
  const TrainingSettings& training;
  std::uint64_t seed = 0;
  Progress& progress;
};

class Baseline {
 public:
  virtual ~Baseline() = default;
  // Results arrive in the order of the candidates. Each counts as one training's epochs of progress.
  virtual void train(std::span<const Candidate> candidates, const Receiver& receive) = 0;
  // The policy that does the same, if there is one.
  virtual std::optional<Policy> policy(const std::vector<double>& /*values*/) const { return {}; }
};

struct Method {
  std::string_view name;
  std::vector<Dial> dials;
  int tuning_trials = 0;  // by default
  int tuning_seeds = 1;   // for each trial
  bool needs_features = false;
  std::unique_ptr<Baseline> (*make)(const Problem&) = nullptr;
  std::optional<Backbone> backbone;  // if it is a model of its own
};

// The first is plain training, which needs no Baseline.
const std::vector<Method>& methods();

Method dropedge_method();
Method attrmask_method();
Method gaugm_method();
Method adaedge_method();
Method flag_method();
Method gaugo_method();
Method jaccard_method();
Method elastic_method();

// From `least` to `most`, every `tried_step`.
Dial even_dial(std::string_view name, double least, double most, double tried_step, double step = 0);

}  // namespace gda

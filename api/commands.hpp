// Each command as a library function. The programs only parse options and print.
#pragma once

#include <optional>
#include <string>

#include "api/evaluation.hpp"
#include "augment/ranked_graph.hpp"
#include "rl/autogda.hpp"

namespace gda {

// A policy, and what training with it gave.
struct TrainedPolicy {
  Policy policy;
  FeatureScaling scaling;
  EdgeEdits edits;  // the graph that the model predicts on is the original with these
  Evaluation evaluation;
};

struct TrainReport {
  EvaluationSettings settings;
  TrainedPolicy trained;
  std::string device;
  double seconds = 0;
};

TrainReport train(Device& device, const Dataset& dataset, const Policy& policy, const EvaluationSettings& settings,
                  Progress& progress);

struct SearchOptions {
  EvaluationSettings evaluation{.seeds = 20};
  Partitioner partitioner = Partitioner::kLouvain;
  std::optional<int> communities;
  bool between_communities = true;
  std::optional<double> budget;
  std::optional<double> seconds;
};

struct SearchReport {
  SearchOptions options;
  SearchResult search;
  Evaluation plain;
  TrainedPolicy augmented;
  std::string device;
  double seconds = 0;
};

SearchReport search(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress);

struct Diagnosis {
  std::string cpu;
  std::string gpu;         // empty if there is none
  std::string gpu_absent;  // why
  double gpu_difference = 0;
  bool healthy = true;
};

Diagnosis doctor(int threads = 0);

}  // namespace gda

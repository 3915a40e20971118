// Each command as a library function. The programs only parse options and print.
#pragma once

#include <optional>
#include <string>

#include "api/attack.hpp"
#include "api/evaluation.hpp"
#include "rl/autogda.hpp"
#include "rl/best/recipe.hpp"
#include "rl/tuning.hpp"

namespace gda {

// How a command trained, with every default filled in.
struct RunSummary {
  TrainingSettings training;
  Metric metric = Metric::kAccuracy;
  std::uint64_t seed = 0;
  int seeds = 0;
  FeatureScaling scaling;
  std::vector<int> classes;  // see Setup
  std::string device;
  double seconds = 0;
};

struct MethodOptions {
  const Method* method = &methods().front();
  std::map<std::string, double> given;  // its other settings are tuned
  std::optional<int> trials;
};

struct TrainReport {
  RunSummary run;
  Evaluation evaluation;
  std::optional<Policy> policy;    // some methods are no policy
  const Method* method = nullptr;  // null if a policy was given
  Tuned tuned;
};

TrainReport train(Device& device, const Dataset& dataset, const Policy& policy, const EvaluationSettings& settings,
                  Progress& progress);
TrainReport train(Device& device, const Dataset& dataset, const MethodOptions& options, EvaluationSettings settings,
                  Progress& progress);

struct SearchOptions {
  EvaluationSettings evaluation{.seeds = 20};
  Partitioner partitioner = Partitioner::kLouvain;
  std::optional<int> communities;
  bool between_communities = true;
  std::optional<double> budget;
  std::optional<double> seconds;
  std::optional<SearcherKind> searcher;
  std::vector<Operation> operations;  // if empty, the usual ones that the backbone allows
};

struct SearchReport {
  SearchOptions options;
  RunSummary run;
  double modularity = 0;
  SearchResult search;
  Policy policy;
  Evaluation plain;
  Evaluation augmented;
};

SearchReport search_as_paper(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress);

struct BestReport {
  SearchOptions options;
  RunSummary run;
  Findings findings;
  double trainings = 0;
  double search_seconds = 0;  // until the final trainings
  bool interrupted = false;
  Evaluation majority;
  std::optional<Evaluation> edgeless;
  Evaluation plain;
  Evaluation tuned;
  Evaluation augmented;          // the same as `tuned` if no augmentation was chosen
  std::optional<Interval> gain;  // of augmented over tuned, on the test nodes
};

BestReport search(Device& device, const Dataset& dataset, const SearchOptions& options, Progress& progress);

struct Diagnosis {
  std::string cpu;
  std::string gpu;         // empty if there is none
  std::string gpu_absent;  // why
  double gpu_difference = 0;
  bool healthy = true;
};

Diagnosis doctor(int threads = 0);

}  // namespace gda

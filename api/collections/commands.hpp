// The commands on a collection of graphs: see docs/collections.md.
#pragma once

#include "api/commands.hpp"
#include "rl/graph_search.hpp"

namespace gda {

inline constexpr int kUsualFolds = 10;

// Those for one graph, and then those for a collection.
const std::vector<Method>& all_methods();

// What only a collection has.
struct CollectionChoices {
  std::optional<int> folds;
  std::optional<int> first_folds;  // to run; all by default
  std::optional<int> batch_size;
  bool last_epoch = false;
  bool ignores_attributes = false;
  bool operator==(const CollectionChoices&) const = default;
};

// All that labels graphs.
struct GraphModel {
  GraphSettings settings;
  bool ignores_edges = false;
  NodeEncoding encoding;
  std::vector<std::string> class_names;
  Weights weights;
};

struct GraphLabels {
  std::vector<std::string> classes;
  std::vector<float> confidences;
};

// Its runs are each fold's seeds in turn.
struct FoldEvaluation : Evaluation {
  FoldPolicies policies;
  Evaluation pooled;          // a run for each seed, over the test graphs of all folds
  std::vector<double> curve;  // the first fold's test score after each epoch, if it was asked for
  // Of the commonest policy, the run with the best validation score.
  int kept_fold = 0;
  GraphModel model;
  GraphLabels labels;

  const GraphPolicy& policy() const { return policies[kept_fold]; }
};

struct CollectionRun {
  RunSummary summary;
  CollectionChoices choices;  // with every default filled in
  std::vector<Split> splits;
  double least_growth = 1;
  std::vector<GraphJournalEntry> journal;
};

struct CollectionTrainOptions {
  EvaluationSettings evaluation;
  CollectionChoices choices;
  MethodOptions method;
  std::optional<GraphPolicy> policy;  // in place of the method
  bool follows_test = false;          // for the curve
};

struct CollectionTrainReport {
  CollectionRun run;
  std::string method;  // empty if a policy was given
  FoldEvaluation evaluation;
};

CollectionTrainReport train(Device& device, const Collection& collection, CollectionTrainOptions options,
                            Progress& progress);

struct CollectionSearchReport {
  CollectionRun run;
  double trainings = 0;
  double search_seconds = 0;
  bool interrupted = false;
  Evaluation majority;
  FoldEvaluation edgeless;
  FoldEvaluation plain;
  FoldEvaluation tuned;
  FoldEvaluation augmented;
  std::optional<Interval> gain;
};

// Of `options` it reads the evaluation, the budget and the seconds.
CollectionSearchReport search(Device& device, const Collection& collection, const SearchOptions& options,
                              const CollectionChoices& choices, Progress& progress);

// Throws InputError if the collection's nodes do not carry what the model's did.
GraphLabels predict(Device& device, const GraphModel& model, const Collection& collection, Progress& progress);

}  // namespace gda

// What training and searching on a collection share: its folds, and the scoring of their models.
#pragma once

#include "api/collections/commands.hpp"

namespace gda {

class CollectionJob {
 public:
  // Throws InputError if the collection cannot be trained on in this way.
  CollectionJob(Device& device, const Collection& collection, const EvaluationSettings& settings,
                const CollectionChoices& choices, Progress& progress, bool trains_on_children = true);

  const GraphTask& task() const { return task_; }
  FoldTrainer& trainer() { return trainer_; }
  void require_validation() const;
  // The settings that the user gave, which no policy changes.
  std::vector<std::string> fixed_settings() const;
  std::int64_t final_epochs(const FoldPolicies& policies) const;

  // Trains on the final seeds. A fold is not trained again under a policy that it has had.
  FoldEvaluation evaluate(const FoldPolicies& policies, bool follows_test = false);
  Evaluation evaluate_majority() const;
  CollectionRun summary(const GraphPolicy& policy, std::vector<GraphJournalEntry> journal) const;

  const Stopwatch watch;

 private:
  std::vector<Split> make_splits() const;
  GraphTask make_task(bool trains_on_children) const;
  LabelledNodes targets(const std::vector<int>& graphs) const { return labelled(collection_.labels, classes_, graphs); }
  std::vector<double> train_missing(const FoldPolicies& policies, bool follows_test);
  void add_scores(Evaluation& evaluation, int fold, const Matrix& logits) const;
  Evaluation pool(const FoldPolicies& policies) const;

  Device& device_;
  const Collection& collection_;
  EvaluationSettings settings_;
  CollectionChoices choices_;
  Progress& progress_;
  std::vector<Split> splits_;
  std::vector<int> classes_;  // see Setup
  GraphTask task_;
  FoldTrainer trainer_;
  std::vector<std::uint64_t> seeds_;
  std::map<FoldOrder, GraphOutcome> finals_;
};

GraphLabels labels_from(const Matrix& logits, const std::vector<std::string>& class_names);

}  // namespace gda

// Chooses how to train on a collection: for each fold apart, by that fold's validation graphs.
#pragma once

#include "augment/collections/fold_trainer.hpp"
#include "core/stopwatch.hpp"

namespace gda {

using FoldPolicies = std::vector<GraphPolicy>;  // one for each fold

struct GraphJournalEntry {
  std::string stage;
  FoldOrder order;
  double signal = 0;
};

struct GraphLimits {
  double epochs = HUGE_VAL;  // for all folds together, as cost_of counts them
  double seconds = HUGE_VAL;
};

class GraphSearch {
 public:
  GraphSearch(FoldTrainer& trainer, const GraphLimits& limits, Progress& progress);

  // Each fold's best of `candidates`, whatever the limits.
  FoldPolicies best_of(const std::string& stage, const std::vector<GraphPolicy>& candidates);
  // Leaves the settings that are `fixed` as they are.
  FoldPolicies tune(const std::vector<std::string>& fixed);
  FoldPolicies augment(const FoldPolicies& tuned, bool has_node_values);

  const std::vector<GraphJournalEntry>& journal() const { return journal_; }
  double epochs_run() const;
  bool skipped_moves() const { return skipped_moves_; }

 private:
  using Credits = std::vector<double>;
  using Moves = std::function<std::vector<GraphPolicy>(const GraphPolicy& start)>;

  int folds() const { return static_cast<int>(spent_.size()); }
  int cost(const GraphPolicy& policy) const { return cost_of(policy, trainer_.task().settings); }
  void run(const std::string& stage, std::vector<FoldOrder> orders);
  Credits credits(int fold, const GraphPolicy& policy, std::span<const std::uint64_t> seeds) const;
  FoldPolicies improve(const std::string& stage, const FoldPolicies& starts, double share, const Moves& moves);

  FoldTrainer& trainer_;
  GraphLimits limits_;
  Progress& progress_;
  Stopwatch watch_;
  std::vector<std::uint64_t> seeds_;
  std::vector<std::uint64_t> race_seeds_;
  std::vector<double> spent_;  // by each fold
  std::map<FoldOrder, Credits> credits_;
  std::vector<GraphJournalEntry> journal_;
  bool skipped_moves_ = false;
};

// In epochs. It shrinks as the collection grows.
double default_graph_budget(const Collection& collection, const GraphTask& task);

}  // namespace gda

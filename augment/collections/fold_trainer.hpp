// Trains a collection's folds under policies. The graphs that a policy trains on, pretrains on or swaps are those of
// its fold's training part. It knows no labels but theirs and those of validation.
#pragma once

#include "augment/collections/graph_policy.hpp"
#include "augment/swap/swapper.hpp"
#include "core/batches/graph_trainer.hpp"

namespace gda {

struct Fold {
  LabelledNodes train;
  LabelledNodes val;
  std::vector<int> test;
};

struct GraphTask {
  GraphSettings settings;
  NodeEncoding encoding;
  int classes = 0;
  Scoring scoring;
  std::vector<Fold> folds;
  bool keeps_last_epoch = false;
  std::uint64_t seed = 0;
};

struct FoldOrder {
  int fold = 0;
  std::uint64_t seed = 0;
  GraphPolicy policy;
  auto operator<=>(const FoldOrder&) const = default;
};

struct FoldListener {
  bool watches_test = false;  // so that `observe` has its logits after those of validation
  bool predicts = false;      // every graph of the collection, at the end
  std::function<void(int order, int epoch, const Matrix& logits)> observe;
};

class FoldTrainer {
 public:
  FoldTrainer(Device& device, const Collection& collection, const GraphTask& task, Progress& progress)
      : device_(device), collection_(collection), task_(task), progress_(progress) {}

  const GraphTask& task() const { return task_; }
  // Orders of one policy are a population.
  std::vector<GraphOutcome> train(std::span<const FoldOrder> orders, const FoldListener& listener);

  // The least share of the graphs that were asked for that swapping has made in a fold.
  double least_growth() const { return least_growth_; }
  // Spent on epochs, and not on swapping.
  double training_seconds() const { return training_seconds_; }

 private:
  Offspring offspring_of(const FoldOrder& order);
  void train_together(std::span<const FoldOrder> orders, std::span<const int> chosen, const FoldListener& listener,
                      std::vector<GraphOutcome>& outcomes);

  Device& device_;
  const Collection& collection_;
  const GraphTask& task_;
  Progress& progress_;
  std::map<int, Swapper> swappers_;  // by the number of motifs
  double least_growth_ = 1;
  double training_seconds_ = 0;
};

}  // namespace gda

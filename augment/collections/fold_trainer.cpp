#include "augment/collections/fold_trainer.hpp"

#include "augment/collections/views.hpp"
#include "core/stopwatch.hpp"

namespace gda {
namespace {

// Each view takes one of the operations that have a percentage, at random.
std::function<View(const Graph&, Random&)> viewer(const std::function<int(const ViewOperation&)>& percent_of) {
  std::vector<std::pair<ViewOperation, int>> choices;
  for (const ViewOperation& operation : kViewOperations) {
    if (percent_of(operation) > 0) choices.emplace_back(operation, percent_of(operation));
  }
  if (choices.empty()) return {};
  return [choices](const Graph& graph, Random& random) {
    const auto& [operation, percent] = choices[random.below(static_cast<int>(choices.size()))];
    return operation.draw(graph, percent, random);
  };
}

void pretrain(Device& device, GraphProblem problem, int operations, std::vector<GraphTrial>& trials,
              const EpochCounter& count) {
  problem.contrasts = true;
  problem.view = viewer([&](const ViewOperation& operation) {
    return &operation - kViewOperations.data() < operations ? operation.graphcl_percent : 0;
  });
  std::vector<GraphTrial> unlabelled;
  for (const GraphTrial& trial : trials)
    unlabelled.push_back({Random(trial.seed, Stream::kPretrainingSeed).bits(), {trial.train.nodes}});
  std::vector<GraphOutcome> outcomes = train_graphs(device, problem, unlabelled, {count});
  for (std::size_t index = 0; index < trials.size(); ++index) trials[index].start = std::move(outcomes[index].weights);
}

// How many folds' new graphs to hold at once.
int folds_at_once(const Collection& collection, const GraphPolicy& policy) {
  constexpr double kMostBytes = 1 << 28;  // training holds them two or three times over
  double bytes = 0;
  for (const SmallGraph& graph : collection.graphs) bytes += bytes_of(graph);
  return static_cast<int>(std::max(1.0, kMostBytes / (1 + bytes * amount_of(policy, "grow") / 100)));
}

}  // namespace

std::vector<GraphOutcome> FoldTrainer::train(std::span<const FoldOrder> orders, const FoldListener& listener) {
  std::map<GraphPolicy, std::map<int, std::vector<int>>> groups;
  for (int index = 0; index < std::ssize(orders); ++index)
    groups[orders[index].policy][orders[index].fold].push_back(index);
  std::vector<GraphOutcome> outcomes(orders.size());
  for (const auto& [policy, folds] : groups) {
    const int at_once = folds_at_once(collection_, policy);
    std::vector<int> chosen;
    int taken = 0;
    for (const auto& [fold, indices] : folds) {
      chosen.insert(chosen.end(), indices.begin(), indices.end());
      ++taken;
      if (taken % at_once == 0 || taken == std::ssize(folds))
        train_together(orders, std::exchange(chosen, {}), listener, outcomes);
    }
  }
  return outcomes;
}

Offspring FoldTrainer::offspring_of(const FoldOrder& order) {
  const Growth growth{amount_of(order.policy, "grow"), amount_of(order.policy, "match_attributes") > 0,
                      task_.seed + order.fold};
  if (growth.percent == 0) return {};
  const int motifs = amount_of(merged({{"motifs", kUsualMotifs}}, order.policy), "motifs");
  const Swapper& swapper =
      swappers_.try_emplace(motifs, device_, collection_, motifs, task_.seed, !task_.encoding.centres.empty())
          .first->second;
  Offspring offspring = swapper.grow(task_.folds[order.fold].train, growth);
  if (offspring.wanted > 0)
    least_growth_ =
        std::min(least_growth_, static_cast<double>(offspring.children.size()) / static_cast<double>(offspring.wanted));
  return offspring;
}

void FoldTrainer::train_together(std::span<const FoldOrder> orders, std::span<const int> chosen,
                                 const FoldListener& listener, std::vector<GraphOutcome>& outcomes) {
  const GraphPolicy& policy = orders[chosen.front()].policy;
  GraphProblem problem{.encoding = task_.encoding,
                       .classes = task_.classes,
                       .scoring = task_.scoring,
                       .settings = settings_of(policy, task_.settings),
                       .ignores_edges = amount_of(policy, "remove_edges") > 0,
                       .keeps_last_epoch = task_.keeps_last_epoch};
  problem.view = viewer([&](const ViewOperation& operation) { return amount_of(policy, operation.name); });
  for (const SmallGraph& graph : collection_.graphs) problem.graphs.push_back(&graph);

  std::map<int, std::pair<Offspring, LabelledNodes>> grown;
  std::vector<GraphTrial> trials;
  for (const int index : chosen) {
    const Fold& fold = task_.folds[orders[index].fold];
    const auto [known, is_new] = grown.try_emplace(orders[index].fold);
    auto& [offspring, train] = known->second;
    if (is_new) {
      offspring = offspring_of(orders[index]);
      train = fold.train;
      for (const Child& child : offspring.children) {
        train.nodes.push_back(static_cast<int>(problem.graphs.size()));
        train.labels.push_back(child.label);
        problem.graphs.push_back(&child.graph);
      }
    }
    trials.push_back({orders[index].seed, train, fold.val, listener.watches_test ? fold.test : std::vector<int>(),
                      all_below(listener.predicts ? collection_.size() : 0)});
  }

  const Stopwatch watch;
  const int pretraining = amount_of(policy, "pretrain");
  const double cost = cost_of(policy, task_.settings) / ((pretraining > 0 ? 2.0 : 1.0) * task_.settings.epochs);
  double owed = 0;
  GraphListener own{[&](int epochs) {
    owed += cost * epochs;
    if (owed >= 1) progress_.advance(static_cast<int>(owed));
    owed -= std::floor(owed);
  }};
  if (pretraining > 0) pretrain(device_, problem, pretraining, trials, own.count);
  if (listener.observe)
    own.observe = [&](int trial, int epoch, const Matrix& logits) { listener.observe(chosen[trial], epoch, logits); };
  std::vector<GraphOutcome> results = train_graphs(device_, problem, trials, own);
  for (std::size_t trial = 0; trial < chosen.size(); ++trial) outcomes[chosen[trial]] = std::move(results[trial]);
  training_seconds_ += watch.seconds();
}

}  // namespace gda

#include "rl/graph_search.hpp"

#include <numeric>

#include "core/labelling.hpp"
#include "rl/best/credits.hpp"

namespace gda {
namespace {

// Plain trainings that one fold's search costs when it tries everything on one seed.
constexpr int kWholeSearch = 32;
constexpr int kMostSeeds = 3;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

double default_graph_budget(const Collection& collection, const GraphTask& task) {
  constexpr double kWork = 3e9;
  constexpr double kEntriesPerNode = 32;  // that cost as much
  constexpr double kLeastSearch = 18;
  double nodes = 0;
  for (const int original : collection.originals()) {
    const Graph& graph = collection.graphs[original].graph;
    nodes += graph.node_count() + graph.adjacency().entries() / kEntriesPerNode;
  }
  const double one_each = static_cast<double>(task.folds.size()) * task.settings.epochs;
  return std::clamp(kWork / nodes, kLeastSearch * one_each, kMostSeeds * kWholeSearch * one_each);
}

GraphSearch::GraphSearch(FoldTrainer& trainer, const GraphLimits& limits, Progress& progress)
    : trainer_(trainer), limits_(limits), progress_(progress), spent_(trainer.task().folds.size()) {
  const double searches = std::isinf(limits.epochs) ? 1 : limits.epochs / folds() / cost({}) / kWholeSearch;
  const auto seeds = static_cast<int>(std::clamp<double>(searches, 1, kMostSeeds));
  seeds_ = Random(trainer.task().seed, Stream::kTuningSeeds).seeds(seeds);
  race_seeds_ = Random(trainer.task().seed, Stream::kRaceSeeds).seeds(seeds);
}

double GraphSearch::epochs_run() const { return std::accumulate(spent_.begin(), spent_.end(), 0.0); }

// A fold has few validation graphs, and the best of many epochs on them is mostly luck. So a graph's credit is its mean
// over the last third of the epochs.
void GraphSearch::run(const std::string& stage, std::vector<FoldOrder> orders) {
  std::erase_if(orders, [&](const FoldOrder& order) { return !credits_.try_emplace(order).second; });
  const GraphTask& task = trainer_.task();
  const int counted = ceil_div(task.settings.epochs, 3);
  const auto observe = [&](int index, int epoch, const Matrix& logits) {
    Credits& total = credits_.at(orders[index]);
    total.resize(logits.rows);
    if (epoch < task.settings.epochs - counted || !is_finite(logits)) return;
    const Credits own = credits_of(task.scoring, task.folds[orders[index].fold].val.labels, logits);
    for (int graph = 0; graph < logits.rows; ++graph) total[graph] += own[graph] / counted;
  };
  trainer_.train(orders, {.observe = observe});
  for (const FoldOrder& order : orders) {
    spent_[order.fold] += cost(order.policy);
    journal_.push_back({stage, order, mean_of(credits_.at(order))});
  }
}

GraphSearch::Credits GraphSearch::credits(int fold, const GraphPolicy& policy,
                                          std::span<const std::uint64_t> seeds) const {
  Credits mean(trainer_.task().folds[fold].val.nodes.size());
  for (const std::uint64_t seed : seeds) {
    const Credits& own = credits_.at({fold, seed, policy});
    for (std::size_t graph = 0; graph < mean.size(); ++graph)
      mean[graph] += own[graph] / static_cast<double>(seeds.size());
  }
  return mean;
}

FoldPolicies GraphSearch::best_of(const std::string& stage, const std::vector<GraphPolicy>& candidates) {
  FoldPolicies best(folds(), candidates.front());
  if (candidates.size() == 1) return best;
  progress_.stage(stage);
  std::vector<FoldOrder> orders;
  for (const GraphPolicy& policy : candidates) {
    for (int fold = 0; fold < folds(); ++fold) orders.push_back({fold, seeds_.front(), policy});
  }
  run(stage, orders);
  for (int fold = 0; fold < folds(); ++fold) {
    best[fold] = std::ranges::max(candidates, {}, [&](const GraphPolicy& policy) {
      return mean_of(credits(fold, policy, std::span(seeds_).first(1)));
    });
  }
  return best;
}

// Tries the moves in order, as far as that share of the limits allows. The best then races the start on fresh seeds,
// and must win by a standard error.
FoldPolicies GraphSearch::improve(const std::string& stage, const FoldPolicies& starts, double share,
                                  const Moves& moves) {
  progress_.stage(stage);
  const auto add_orders = [&](std::vector<FoldOrder>& orders, int fold, const GraphPolicy& policy, const auto& seeds) {
    for (const std::uint64_t seed : seeds) {
      orders.push_back({fold, seed, starts[fold]});
      orders.push_back({fold, seed, policy});
    }
  };
  std::vector<std::vector<GraphPolicy>> waiting;
  std::size_t rounds = 0;
  for (const GraphPolicy& start : starts) rounds = std::max(rounds, waiting.emplace_back(moves(start)).size());

  FoldPolicies best = starts;
  for (std::size_t round = 0; round < rounds; ++round) {
    const bool stops = progress_.is_interrupted() || watch_.seconds() > share * limits_.seconds;
    std::vector<FoldOrder> orders;
    for (int fold = 0; fold < folds(); ++fold) {
      if (round >= waiting[fold].size()) continue;
      const GraphPolicy policy = merged(starts[fold], waiting[fold][round]);
      const int starts_left = 2 - static_cast<int>(credits_.contains({fold, seeds_.front(), starts[fold]}));
      const int with_race = cost(policy) + std::max(cost(policy), cost(best[fold])) + starts_left * cost(starts[fold]);
      if (stops || spent_[fold] + static_cast<double>(seeds_.size()) * with_race > share * limits_.epochs / folds())
        skipped_moves_ = true;
      else
        add_orders(orders, fold, policy, seeds_);
    }
    run(stage, orders);
    for (const auto& [fold, seed, policy] : orders) {
      if (mean_of(credits(fold, policy, seeds_)) > mean_of(credits(fold, best[fold], seeds_))) best[fold] = policy;
    }
  }

  if (progress_.is_interrupted()) return starts;
  std::vector<FoldOrder> orders;
  for (int fold = 0; fold < folds(); ++fold) {
    if (best[fold] != starts[fold]) add_orders(orders, fold, best[fold], race_seeds_);
  }
  run(stage, orders);
  for (int fold = 0; fold < folds(); ++fold) {
    if (best[fold] == starts[fold]) continue;
    Credits lead = credits(fold, best[fold], race_seeds_);
    std::ranges::transform(lead, credits(fold, starts[fold], race_seeds_), lead.begin(), std::minus());
    if (!gain_of(lead).exceeds(1)) best[fold] = starts[fold];
  }
  return best;
}

FoldPolicies GraphSearch::tune(const std::vector<std::string>& fixed) {
  const GraphSettings& usual = trainer_.task().settings;
  std::vector<GraphPolicy> moves{{{"layers", 1}},
                                 {{"hidden", 2 * usual.hidden}},
                                 {{"layers", usual.layers + 2}},
                                 {{"learning_rate", 0.002}},
                                 {{"weight_decay", 0.003}}};
  std::erase_if(moves, [&](const GraphPolicy& move) { return std::ranges::count(fixed, move.begin()->first) > 0; });
  return improve("tuning", FoldPolicies(folds()), 0.3, [&](const GraphPolicy&) { return moves; });
}

FoldPolicies GraphSearch::augment(const FoldPolicies& tuned, bool has_node_values) {
  std::vector<GraphPolicy> openings{{{"remove_edges", 1}}, {{"grow", 100}},         {{"drop_node", 10}},
                                    {{"attr_mask", 10}},   {{"perturb_edges", 10}}, {{"subgraph", 10}},
                                    {{"pretrain", 4}}};
  if (has_node_values) openings.insert(openings.end() - 1, {{"grow", 100}, {"match_attributes", 1}});
  const FoldPolicies opened = improve("augmenting", tuned, 0.8, [&](const GraphPolicy&) { return openings; });
  return improve("choosing amounts", opened, 1, [](const GraphPolicy& start) {
    std::vector<GraphPolicy> moves;
    for (const Dial& dial : graph_operations()) {
      const int amount = amount_of(start, dial.name);
      for (const double other : dial.tried) {
        if (amount > 0 && other != amount) moves.push_back({{std::string(dial.name), other}});
      }
    }
    return moves;
  });
}

}  // namespace gda

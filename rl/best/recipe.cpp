#include "rl/best/recipe.hpp"

#include "rl/best/regions.hpp"

namespace gda {
namespace {

// The share of the limits that is spent by the end of each stage.
constexpr double kTuned = 0.17;
constexpr double kEdgeless = 0.28;
constexpr double kMended = 0.35;
constexpr double kAugmented = 0.75;
constexpr double kRematched = 0.78;

// Binary features are the same to any power, and dense ones have no rare columns.
bool changes_training(const Setting& setting, const PolicyTrainer& trainer, const Features& features, const Task& task,
                      Policy probe) {
  if (trainer.basis().fixed.contains(setting.name)) return false;
  if (!setting.needs_features) return true;
  if (trainer.basis().training.backbone == Backbone::kRgcn) return false;
  probe.settings = setting.openings.front();
  return scaled(features, trainer.scaling_of(probe)) != task.features;
}

// Edges that do harm may be better mended than all removed, and a climb from none would not find that.
Policy mended_or_edgeless(const Contest& contest, const Space& space, const Policy& tuned, const Policy& edgeless) {
  std::vector<Policy> policies{edgeless};
  for (const Axis& axis : space.axes) {
    if (axis.operation == nullptr || axis.operation->score_edges == nullptr) continue;
    for (const NamedValues& opening : axis.openings) policies.push_back(space.moved(tuned, opening));
  }
  const std::vector<Mark> marks = contest.judge.mark(policies, contest.trial_seeds());
  return marks.empty() ? edgeless : policies[best_of(marks)];
}

}  // namespace

double default_budget(const Graph& graph, const Features& features) {
  constexpr double kWork = 6e7;
  constexpr double kFewest = 160;
  constexpr double kMost = 400;
  constexpr double kPerNode = 30;  // a node's hidden layer costs about as much as this many entries
  const double size =
      static_cast<double>(value_count(features)) + graph.adjacency().entries() + kPerNode * graph.node_count();
  return std::floor(std::clamp(kWork / size, kFewest, kMost));
}

Findings find_best(Device& device, PolicyTrainer& trainer, const Features& features, const Task& task,
                   const Policy& start, const RecipeSettings& settings, Progress& progress) {
  Space plain_space;
  Space space{.between_communities = settings.between_communities};
  for (const Operation& operation : settings.operations) space.add(operation);
  for (const Setting& setting : policy_settings()) {
    if (!changes_training(setting, trainer, features, task, start)) continue;
    space.add(setting, trainer.basis());
    if (setting.augments()) continue;
    plain_space.add(setting, trainer.basis());
    space.axes.back().openings.clear();  // tuning has tried them by the time that augmentation is searched
  }

  Judge judge(trainer, task, settings.limits, progress);
  const Contest contest{device, judge, settings.searcher, start.edge_seed};
  judge.begin_stage("tuning");
  Findings findings{climb(contest, plain_space, start, kTuned)};
  findings.chosen = findings.tuned;

  if (trainer.basis().training.backbone != Backbone::kRgcn) {
    judge.begin_stage("tuning without edges");
    const Operation removal = remove_unlike_operation();
    Policy edgeless = start;
    edgeless.set_everywhere(removal.name, removal.most, start.communities.count > 1);
    edgeless = climb(contest, plain_space, edgeless, kEdgeless);
    findings.edgeless = edgeless;
    const bool is_allowed = std::ranges::count(settings.operations, removal) > 0 &&
                            (settings.between_communities || start.communities.count == 1);
    const auto with_edges = judge.recall(findings.tuned);
    const auto without = judge.recall(edgeless);
    if (is_allowed && with_edges && without && gain_of(*without, *with_edges).exceeds(kLeastEvidence)) {
      judge.begin_stage("mending edges");
      judge.allow(kMended);
      findings.chosen = mended_or_edgeless(contest, space, findings.tuned, edgeless);
    }
  }

  judge.begin_stage("augmenting");
  findings.chosen = climb(contest, space, findings.chosen, kAugmented);
  // Settings that were found along with augmentation may be what helps.
  judge.allow(kRematched);
  findings.tuned = contest.race({findings.tuned, without_augmentation(findings.chosen)}, 0);
  judge.allow(1);
  findings.chosen = contest.race({findings.tuned, findings.chosen}, kLeastEvidence);

  if (start.communities.count > 1) {
    judge.begin_stage("by community");
    findings.chosen = let_communities_differ(contest, space, findings.chosen, task.val.nodes, 1);
  }
  if (!augments(findings.chosen)) findings.chosen = findings.tuned;
  findings.journal = judge.journal();
  findings.seconds_per_epoch = judge.seconds_per_epoch();
  return findings;
}

}  // namespace gda

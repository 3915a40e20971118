#include "rl/best/regions.hpp"

#include <numeric>

namespace gda {
namespace {

// In standard errors. Many changes are weighed in each community, and together the lucky ones would pass a low bar.
constexpr double kLocalEvidence = 1.5;
constexpr double kClearEvidence = 2;

struct Probe {
  std::string_view operation;
  int magnitude = 0;
};

// For each operation: none of it, all of it if it removes edges, and its opening.
std::vector<Probe> probes_of(const Space& space) {
  std::vector<Probe> bold;
  std::vector<Probe> mild;
  for (const Axis& axis : space.axes) {
    if (axis.operation == nullptr) continue;
    bold.push_back({axis.name, 0});
    if (axis.operation->score_edges != nullptr && !axis.operation->needs_teacher)
      bold.push_back({axis.name, axis.operation->most});
    for (const NamedValues& opening : axis.openings) {
      if (opening.size() == 1) mild.push_back({axis.name, static_cast<int>(opening.begin()->second)});
    }
  }
  bold.insert(bold.end(), mild.begin(), mild.end());
  return bold;
}

// Each community takes the change that most clearly helps it.
Policy with_best_changes(const Contest& contest, const Space& space, const Policy& policy,
                         std::span<const int> groups) {
  const std::vector<Probe> probes = probes_of(space);
  std::vector<Policy> policies{policy};
  for (const auto& [operation, magnitude] : probes) {
    Policy probed = policy;
    for (Magnitudes& own : probed.magnitudes) own[operation] = magnitude;
    policies.push_back(space.moved(probed, {}));
  }
  const std::vector<Mark> marks = contest.judge.mark(policies, contest.trial_seeds());

  Policy changed = policy;
  std::vector<double> best(policy.communities.count);
  for (std::size_t index = 1; index < marks.size(); ++index) {
    const std::vector<Gain> gains =
        shrunk_gains(differences(marks[index], marks.front()), groups, policy.communities.count);
    for (int community = 0; community < policy.communities.count; ++community) {
      if (!gains[community].exceeds(kLocalEvidence) || gains[community].mean <= best[community]) continue;
      best[community] = gains[community].mean;
      changed.magnitudes[community] = policies[index].magnitudes[community];
    }
  }
  return space.moved(changed, {});
}

Policy refined(const Contest& contest, const Space& space, Policy policy, std::span<const int> groups, double until) {
  constexpr double kProbed = 0.7;
  constexpr int kMostRounds = 4;
  for (int round = 0; round < kMostRounds; ++round) {
    contest.judge.allow(std::lerp(contest.judge.spent(), until, kProbed));
    const Policy changed = with_best_changes(contest, space, policy, groups);
    contest.judge.allow(until);
    if (contest.race({policy, changed}, policy.is_global() ? kClearEvidence : kLeastEvidence) == policy) break;
    policy = changed;
  }
  return policy;
}

}  // namespace

// A normal model of the groups' true gains, whose variance is DerSimonian and Laird's estimate.
std::vector<Gain> shrunk_gains(std::span<const double> differences, std::span<const int> groups, int group_count) {
  const Gain all = gain_of(differences);
  const auto nodes = static_cast<double>(differences.size());
  std::vector<double> sizes(group_count);
  std::vector<double> sums(group_count);
  for (std::size_t node = 0; node < differences.size(); ++node) {
    ++sizes[groups[node]];
    sums[groups[node]] += differences[node];
  }
  const double present = group_count - static_cast<double>(std::ranges::count(sizes, 0));
  if (present < 2 || nodes <= present) return {static_cast<std::size_t>(group_count), all};

  double within = 0;
  for (std::size_t node = 0; node < differences.size(); ++node)
    within += std::pow(differences[node] - sums[groups[node]] / sizes[groups[node]], 2) / (nodes - present);
  double between = 0;
  double squared_sizes = 0;
  for (int group = 0; group < group_count; ++group) {
    if (sizes[group] > 0) between += sizes[group] * std::pow(sums[group] / sizes[group] - all.mean, 2);
    squared_sizes += std::pow(sizes[group], 2);
  }
  const double variance = std::max(0.0, (between - (present - 1) * within) / (nodes - squared_sizes / nodes));

  std::vector<Gain> gains;
  for (int group = 0; group < group_count; ++group) {
    const double trust = variance * sizes[group] > 0 ? variance / (variance + within / sizes[group]) : 0;
    gains.push_back({std::lerp(all.mean, sums[group] / std::max(sizes[group], 1.0), trust),
                     std::sqrt((1 - trust) * variance + std::pow((1 - trust) * all.error, 2))});
  }
  return gains;
}

Policy let_communities_differ(const Contest& contest, const Space& space, const Policy& global,
                              std::span<const int> val, double until) {
  std::vector<int> groups;
  for (const int node : val) groups.push_back(global.communities.of_node[node]);
  // Edges that were added everywhere may be a compromise, which hides what each community would rather have.
  Policy bare = global;
  for (const Operation& operation : operations()) {
    if (operation.propose_edges != nullptr) bare.set_everywhere(operation.name, 0, false);
  }
  if (bare == global) return refined(contest, space, global, groups, until);
  const Policy from_bare = refined(contest, space, bare, groups, std::midpoint(contest.judge.spent(), until));
  const Policy leader = contest.race({global, from_bare}, kLeastEvidence);
  return refined(contest, space, leader, groups, until);
}

}  // namespace gda

#include "rl/augmentation_environment.hpp"

#include <algorithm>
#include <cmath>

#include "augment/ranked_graph.hpp"

namespace gda {

Csr pooling_matrix(const Graph& graph, const Communities& communities, bool between_communities) {
  std::vector<std::vector<int>> pools(communities.count + 1);
  for (int node = 0; node < graph.node_count(); ++node) {
    const int own = communities.of_node[node];
    pools[own].push_back(node);
    const auto is_outside = [&](int neighbour) { return communities.of_node[neighbour] != own; };
    if (between_communities && std::ranges::any_of(graph.neighbours(node), is_outside)) pools.back().push_back(node);
  }
  if (pools.back().empty()) pools.pop_back();

  Csr matrix{.rows = static_cast<int>(pools.size()), .columns = graph.node_count()};
  for (const std::vector<int>& pool : pools) {
    matrix.indices.insert(matrix.indices.end(), pool.begin(), pool.end());
    matrix.values.resize(matrix.indices.size(), 1 / static_cast<float>(pool.size()));
    matrix.offsets.push_back(static_cast<int>(matrix.indices.size()));
  }
  return matrix;
}

AugmentationEnvironment::AugmentationEnvironment(FineTuner& tuner, Policy start, std::uint64_t seed, EpochCounter count)
    : tuner_(tuner),
      start_(std::move(start)),
      random_(seed, Stream::kTuningSeeds),
      count_(std::move(count)),
      untuned_(tuner.tune(std::vector{Trial{0, rules_for(start_)}}, 0).front()) {}

// Fine-tuning moves all communities' means together by more than they differ, so each is seen against the others.
void AugmentationEnvironment::observe(const Matrix& pooled, std::span<float> observation) const {
  double squares = 0;
  for (int column = 0; column < pooled.columns; ++column) {
    float centre = 0;
    for (int row = 0; row < pooled.rows; ++row) centre += pooled.row(row)[column] / static_cast<float>(pooled.rows);
    observation[column] = pooled.row(step_)[column] - centre;
    squares += std::pow(observation[column], 2);
  }
  const double spread = std::sqrt(squares / pooled.columns);
  for (float& value : observation) value = spread > 0 && std::isfinite(spread) ? static_cast<float>(value / spread) : 0;
}

Matrix AugmentationEnvironment::reset(int episodes) {
  step_ = 0;
  tuning_seed_ = random_.bits();  // one for all episodes, so that their rewards differ by their actions alone
  episodes_.assign(episodes, {start_, untuned_.val});
  Matrix observations = Matrix::zeros(episodes, observation_width());
  for (int episode = 0; episode < episodes; ++episode) observe(untuned_.pooled, observations.row(episode));
  return observations;
}

Environment::Step AugmentationEnvironment::step(const std::vector<Action>& actions) {
  std::vector<Trial> trials;
  for (std::size_t episode = 0; episode < episodes_.size(); ++episode) {
    Policy& policy = episodes_[episode].policy;
    const Action& action = actions[episode];
    if (step_ < policy.communities.count) {
      policy.magnitudes[step_] = {action[0], action[1], action[2], action[3]};
    } else {
      policy.between = {.drop_edge = action[0], .remove = action[3]};
    }
    trials.push_back({tuning_seed_, rules_for(policy)});
  }
  const std::vector<Probe> probes = tuner_.tune(trials, kFineTuneEpochs);
  count_(static_cast<int>(trials.size()) * kFineTuneEpochs);

  ++step_;
  Step outcome{Matrix::zeros(static_cast<int>(probes.size()), observation_width())};
  for (int episode = 0; episode < std::ssize(probes); ++episode) {
    // The gain over the last step, in points: an action answers for its own effect, and the return is the final score.
    outcome.rewards.push_back(100 * (probes[episode].val - episodes_[episode].val));
    episodes_[episode].val = probes[episode].val;
    if (step_ < episode_steps()) observe(probes[episode].pooled, outcome.observations.row(episode));
  }
  return outcome;
}

}  // namespace gda

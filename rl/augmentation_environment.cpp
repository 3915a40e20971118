#include "rl/augmentation_environment.hpp"

#include <algorithm>
#include <cmath>

#include "augment/ranked_graph.hpp"

namespace gda {

AugmentationEnvironment::AugmentationEnvironment(FineTuner& tuner, const PolicySpace& space, std::uint64_t seed,
                                                 EpochCounter count)
    : tuner_(tuner),
      space_(space),
      random_(seed, Stream::kTuningSeeds),
      count_(std::move(count)),
      untuned_(tuner.tune(std::vector{Trial{0, rules_for(space.start())}}, 0).front()) {}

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
  episodes_.assign(episodes, {space_.start(), untuned_.val});
  Matrix observations = Matrix::zeros(episodes, observation_width());
  for (int episode = 0; episode < episodes; ++episode) observe(untuned_.pooled, observations.row(episode));
  return observations;
}

Environment::Step AugmentationEnvironment::step(const std::vector<Action>& actions) {
  std::vector<Trial> trials;
  for (std::size_t episode = 0; episode < episodes_.size(); ++episode) {
    Policy& policy = episodes_[episode].policy;
    const std::vector<int*> magnitudes = space_.magnitudes(policy, step_);
    for (std::size_t head = 0; head < magnitudes.size(); ++head) {
      if (magnitudes[head] != nullptr) *magnitudes[head] = actions[episode][head];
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

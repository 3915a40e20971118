// Proximal policy optimisation (Schulman et al., 2017), step for step as stable-baselines3 does it, for episodes of
// one length that run side by side.
#pragma once

#include <span>
#include <vector>

#include "rl/actor_critic.hpp"

namespace gda {

class Environment {
 public:
  struct Step {
    Matrix observations;  // a row for each episode; ignored after the last step
    std::vector<double> rewards;
  };

  virtual ~Environment() = default;
  virtual int observation_width() const = 0;
  virtual ActionSpace action_space() const = 0;
  virtual int episode_steps() const = 0;

  // Begins that many episodes, and returns their first observations.
  virtual Matrix reset(int episodes) = 0;
  virtual Step step(const std::vector<Action>& actions) = 0;
};

// Generalised advantage estimates for one whole episode.
std::vector<double> advantages(std::span<const double> rewards, std::span<const double> values, double discount,
                               double lambda);

class Ppo {
 public:
  struct Report {
    double mean_return = 0;  // the sum of an episode's rewards
    double entropy = 0;      // of a step's action, in nats
  };

  Ppo(Device& device, Environment& environment, const PpoSettings& settings, std::uint64_t seed);

  // Collects one rollout and learns from it.
  Report improve();
  // Plays one episode with the likeliest action at each step.
  std::vector<Action> play_greedily();

 private:
  std::vector<Example> collect_rollout(Report& report);
  void learn(std::vector<Example> rollout);

  Environment& environment_;
  PpoSettings settings_;
  Random random_;
  ActorCritic networks_;
};

}  // namespace gda

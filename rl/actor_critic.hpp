// PPO's two networks and their optimiser, on the tape. As in stable-baselines3, each has two tanh layers of 64, the
// weights start orthogonal, and one Adam with a joint gradient clip trains both.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "core/tape/ops.hpp"

namespace gda {

// stable-baselines3's defaults, but for the length of a rollout.
struct PpoSettings {
  int rollout_episodes = 8;
  int epochs = 10;
  int minibatch = 64;
  float learning_rate = 3e-4F;
  float adam_epsilon = 1e-5F;
  float clip = 0.2F;
  float value_coefficient = 0.5F;
  float max_gradient_norm = 0.5F;
  double discount = 0.99;
  double gae_lambda = 0.95;
};

using Action = std::vector<int>;  // a choice for each head

struct Judgement {
  Matrix logits;  // heads x choices
  float value = 0;
};

struct Example {
  std::vector<float> observation;
  Action action;
  PpoSample sample;
};

class ActorCritic {
 public:
  ActorCritic(Device& device, int observation_width, ActionSpace space, const PpoSettings& settings, Random& random);

  // One for each row of observations.
  std::vector<Judgement> judge(const Matrix& observations);
  // One step of Adam on at most a minibatch.
  void learn(const std::vector<Example>& examples);

 private:
  int rows_;
  int width_;
  ActionSpace space_;
  Population population_;
  Parameters parameters_;
  Output observations_;
  Buffer<int> actions_;
  Buffer<PpoSample> samples_;
  Output logits_;
  Output values_;
  Program* judge_ = nullptr;
  Program* learn_ = nullptr;
};

// Its rows or its columns, whichever are fewer, are orthogonal and have the length `gain`.
Matrix random_orthogonal(int rows, int columns, double gain, Random& random);

}  // namespace gda

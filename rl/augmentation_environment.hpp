// AutoGDA's decision process (section 3.3 of its paper). An episode starts from the original graph and sets one
// community's magnitudes at each step. The pretrained model is then fine-tuned under all that is set so far; its
// validation score gives the reward, and the mean of its hidden layer over the next community the observation.
#pragma once

#include "core/trainer.hpp"
#include "rl/policy_space.hpp"
#include "rl/ppo.hpp"

namespace gda {

inline constexpr int kFineTuneEpochs = 10;

class AugmentationEnvironment final : public Environment {
 public:
  // An episode so far.
  struct Episode {
    Policy policy;
    double val = 0;
  };

  // The tuner has the ranked view and the space's pooling matrix.
  AugmentationEnvironment(FineTuner& tuner, const PolicySpace& space, std::uint64_t seed, EpochCounter count);

  int observation_width() const override { return untuned_.pooled.columns; }
  ActionSpace action_space() const override { return {static_cast<int>(space_.operations().size()), kMagnitudes}; }
  int episode_steps() const override { return untuned_.pooled.rows; }
  Matrix reset(int episodes) override;
  Step step(const std::vector<Action>& actions) override;

  const std::vector<Episode>& episodes() const { return episodes_; }

 private:
  void observe(const Matrix& pooled, std::span<float> observation) const;

  FineTuner& tuner_;
  const PolicySpace& space_;
  Random random_;
  EpochCounter count_;
  Probe untuned_;
  std::vector<Episode> episodes_;
  int step_ = 0;
  std::uint64_t tuning_seed_ = 0;
};

}  // namespace gda

// AutoGDA's decision process (section 3.3 of its paper). An episode starts from the original graph and sets one
// community's magnitudes at each step. The pretrained model is then fine-tuned under all that is set so far; its
// validation accuracy gives the reward, and the mean of its hidden layer over the next community the observation.
#pragma once

#include "augment/policy.hpp"
#include "core/trainer.hpp"
#include "rl/ppo.hpp"

namespace gda {

inline constexpr int kFineTuneEpochs = 10;

// A row for each step, which averages its community's nodes. The edges between communities, if there are any and they
// are wanted, are the last step, and their nodes are their ends.
Csr pooling_matrix(const Graph& graph, const Communities& communities, bool between_communities);

class AugmentationEnvironment final : public Environment {
 public:
  // An episode so far.
  struct Episode {
    Policy policy;
    double val = 0;
  };

  // `start` changes nothing. The tuner has the ranked view and the pooling matrix of its communities.
  AugmentationEnvironment(FineTuner& tuner, Policy start, std::uint64_t seed, EpochCounter count);

  int observation_width() const override { return untuned_.pooled.columns; }
  ActionSpace action_space() const override { return {4, kMagnitudes}; }
  int episode_steps() const override { return untuned_.pooled.rows; }
  Matrix reset(int episodes) override;
  Step step(const std::vector<Action>& actions) override;

  const std::vector<Episode>& episodes() const { return episodes_; }

 private:
  void observe(const Matrix& pooled, std::span<float> observation) const;

  FineTuner& tuner_;
  Policy start_;
  Random random_;
  EpochCounter count_;
  Probe untuned_;
  std::vector<Episode> episodes_;
  int step_ = 0;
  std::uint64_t tuning_seed_ = 0;
};

}  // namespace gda

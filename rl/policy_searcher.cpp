#include "rl/policy_searcher.hpp"

#include "augment/ranked_graph.hpp"

namespace gda {
namespace {

class PpoSearcher final : public PolicySearcher {
 public:
  PpoSearcher(Device& device, FineTuner& tuner, const PolicySpace& space, int width, std::uint64_t seed,
              EpochCounter count)
      : environment_(tuner, space, seed, std::move(count)),
        ppo_(device, environment_, {.rollout_episodes = width}, seed) {}

  Rollout explore() override {
    Rollout rollout{.entropy = ppo_.improve().entropy};
    for (const auto& [policy, val] : environment_.episodes())
      rollout.episodes.push_back({policy.magnitudes, policy.between, val});
    return rollout;
  }

  std::optional<Policy> likeliest() override {
    ppo_.play_greedily();
    return environment_.episodes().front().policy;
  }

 private:
  AugmentationEnvironment environment_;
  Ppo ppo_;
};

// Proposes whole policies, each of which gets one fine-tune.
class WholePolicySearcher final : public PolicySearcher {
 public:
  WholePolicySearcher(SearcherKind kind, FineTuner& tuner, const PolicySpace& space, int width, std::uint64_t seed,
                      EpochCounter count)
      : tuner_(tuner),
        space_(space),
        width_(width),
        // Scores of all rounds are ranked together, so all have one seed.
        tuning_seed_(Random(seed, Stream::kTuningSeeds).bits()),
        count_(std::move(count)),
        policy_(space.start()),
        magnitudes_(space.magnitudes(policy_)),
        grid_(grid_searcher(kind, std::vector(magnitudes_.size(), kMagnitudes), Random(seed, Stream::kAgent))) {}

  Rollout explore() override {
    Rollout rollout;
    for (int step = 0; step < space_.steps(); ++step) {
      const std::vector<GridPoint> points = grid_->ask(width_);
      std::vector<Trial> trials;
      for (const GridPoint& point : points) {
        for (std::size_t index = 0; index < point.size(); ++index) *magnitudes_[index] = point[index];
        trials.push_back({tuning_seed_, rules_for(policy_)});
        rollout.episodes.push_back({policy_.magnitudes, policy_.between});
      }
      const std::vector<Probe> probes = tuner_.tune(trials, kFineTuneEpochs);
      count_(width_ * kFineTuneEpochs);
      for (int index = 0; index < width_; ++index) {
        rollout.episodes[place(step, width_, index)].val = probes[index].val;
        grid_->tell(points[index], probes[index].val);
      }
    }
    return rollout;
  }

 private:
  FineTuner& tuner_;
  const PolicySpace& space_;
  int width_;
  std::uint64_t tuning_seed_;
  EpochCounter count_;
  Policy policy_;
  std::vector<int*> magnitudes_;  // of policy_
  std::unique_ptr<GridSearcher> grid_;
};

}  // namespace

double Rollout::mean_val() const {
  double sum = 0;
  for (const EpisodeRecord& episode : episodes) sum += episode.val;
  return sum / static_cast<double>(episodes.size());
}

std::unique_ptr<PolicySearcher> make_searcher(SearcherKind kind, Device& device, FineTuner& tuner,
                                              const PolicySpace& space, int width, std::uint64_t seed,
                                              EpochCounter count) {
  if (kind == SearcherKind::kPpo)
    return std::make_unique<PpoSearcher>(device, tuner, space, width, seed, std::move(count));
  return std::make_unique<WholePolicySearcher>(kind, tuner, space, width, seed, std::move(count));
}

}  // namespace gda

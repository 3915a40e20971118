#include "rl/best/optimise.hpp"

#include "rl/ppo.hpp"

namespace gda {
namespace {

constexpr int kGeneration = 4;

// An episode is one step, which chooses a whole point.
class Bandit final : public Environment {
 public:
  Bandit(ActionSpace space, const Objective& objective) : space_(space), objective_(objective) {}
  int observation_width() const override { return 1; }
  ActionSpace action_space() const override { return space_; }
  int episode_steps() const override { return 1; }
  Matrix reset(int episodes) override { return {episodes, 1, std::vector<float>(episodes, 1)}; }

  Step step(const std::vector<Action>& actions) override {
    Step outcome{{}, is_over ? std::vector<double>() : objective_(actions)};
    is_over = outcome.rewards.size() < actions.size();
    if (is_over) outcome.rewards.assign(actions.size(), 0);
    return outcome;
  }

  bool is_over = false;

 private:
  ActionSpace space_;
  const Objective& objective_;
};

GridPoint optimise_by_ppo(Device& device, ActionSpace space, std::uint64_t seed, const Objective& objective) {
  Bandit bandit(space, objective);
  // At its usual rate it would not move in the few generations that it gets.
  Ppo ppo(device, bandit, {.rollout_episodes = kGeneration, .learning_rate = 3e-3F}, seed);
  while (!bandit.is_over) ppo.improve();
  return ppo.play_greedily().front();
}

}  // namespace

std::optional<GridPoint> optimise(SearcherKind kind, Device& device, int dimensions, int size, std::uint64_t seed,
                                  const Objective& objective) {
  if (kind == SearcherKind::kPpo) return optimise_by_ppo(device, {dimensions, size}, seed, objective);
  const auto searcher = grid_searcher(kind, std::vector(dimensions, size), Random(seed, Stream::kAgent));
  while (true) {
    const std::vector<GridPoint> points = searcher->ask(kGeneration);
    const std::vector<double> scores = objective(points);
    for (std::size_t index = 0; index < scores.size(); ++index) searcher->tell(points[index], scores[index]);
    if (scores.size() < points.size()) return searcher->favourite();
  }
}

}  // namespace gda

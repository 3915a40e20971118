#include "rl/ppo.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "cpu/device.hpp"

namespace gda {
namespace {

// Three doors in a row, each of which shows its number. At each, a right guess by one head pays 1 at once. The other
// head's guess at the first door pays 1 only at the last, so it is learnt through the advantages or not at all.
class Doors final : public Environment {
 public:
  static constexpr int kSteps = 3;
  static constexpr int kCodes[kSteps]{4, 0, 2};
  static constexpr int kKey = 3;

  int observation_width() const override { return kSteps; }
  ActionSpace action_space() const override { return {2, 5}; }
  int episode_steps() const override { return kSteps; }

  Matrix reset(int episodes) override {
    step_ = 0;
    has_key_.assign(episodes, false);
    return observations();
  }
  Step step(const std::vector<Action>& actions) override {
    std::vector<double> rewards;
    for (std::size_t episode = 0; episode < actions.size(); ++episode) {
      if (step_ == 0) has_key_[episode] = actions[episode][1] == kKey;
      rewards.push_back((actions[episode][0] == kCodes[step_] ? 1 : 0) +
                        (step_ == kSteps - 1 && has_key_[episode] ? 1 : 0));
    }
    ++step_;
    return {observations(), rewards};
  }

 private:
  Matrix observations() const {
    Matrix seen = Matrix::zeros(static_cast<int>(has_key_.size()), kSteps);
    for (int episode = 0; episode < seen.rows && step_ < kSteps; ++episode) seen.row(episode)[step_] = 1;
    return seen;
  }

  int step_ = 0;
  std::vector<bool> has_key_;
};

TEST_CASE("PPO learns the best policy of a small environment") {
  const auto device = open_cpu(1);
  for (const std::uint64_t seed : {0, 1, 2}) {
    CAPTURE(seed);
    Doors doors;
    Ppo ppo(*device, doors, {.rollout_episodes = 32}, seed);
    const Ppo::Report first = ppo.improve();
    CHECK(first.entropy == doctest::Approx(2 * std::log(5)).epsilon(1e-3));
    CHECK(first.mean_return < 1.5);  // guessing earns 0.8
    Ppo::Report last;
    for (int rollout = 0; rollout < 60; ++rollout) last = ppo.improve();
    CHECK(last.mean_return > 3.7);  // of 4

    const std::vector<Action> actions = ppo.play_greedily();
    for (int step = 0; step < Doors::kSteps; ++step) CHECK(actions[step][0] == Doors::kCodes[step]);
    CHECK(actions[0][1] == Doors::kKey);
  }
}

TEST_CASE("an advantage is the discounted sum of the temporal differences ahead") {
  const std::vector<double> rewards{1, -2, 0.5, 3}, values{0.3, 1, -1, 2};
  const std::vector<double> found = advantages(rewards, values, 0.9, 0.8);
  for (int step = 0; step < 4; ++step) {
    double expected = 0;
    for (int later = step; later < 4; ++later)
      expected += std::pow(0.9 * 0.8, later - step) *
                  (rewards[later] + (later < 3 ? 0.9 * values[later + 1] : 0) - values[later]);
    CHECK(found[step] == doctest::Approx(expected));
  }
}

TEST_CASE("initial weights are orthogonal, tall or wide") {
  Random random(0);
  for (const auto& [rows, columns] : {std::pair(7, 3), {3, 7}, {5, 5}}) {
    const Matrix matrix = random_orthogonal(rows, columns, 2, random);
    const auto at = [&](int vector, int index) {
      return rows < columns ? matrix.row(vector)[index] : matrix.row(index)[vector];
    };
    for (int first = 0; first < std::min(rows, columns); ++first) {
      for (int second = 0; second <= first; ++second) {
        double dot = 0;
        for (int index = 0; index < std::max(rows, columns); ++index) dot += at(first, index) * at(second, index);
        CHECK(dot == doctest::Approx(first == second ? 4 : 0));
      }
    }
  }
}

}  // namespace
}  // namespace gda

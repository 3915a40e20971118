#include "rl/ppo.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gda {
namespace {

struct Draw {
  Action action;
  double log_probability = 0;
  double entropy = 0;
};

Draw draw_action(const Matrix& logits, Random& random) {
  Draw draw;
  for (int head = 0; head < logits.rows; ++head) {
    const double largest = std::ranges::max(logits.row(head));
    double total = 0;
    for (const float logit : logits.row(head)) total += std::exp(logit - largest);
    const double normaliser = largest + std::log(total);

    double left = random.uniform();
    int chosen = 0;
    for (int choice = 0; choice < logits.columns; ++choice) {
      const double log_probability = logits.row(head)[choice] - normaliser;
      if (left >= 0) chosen = choice;
      left -= std::exp(log_probability);
      draw.entropy -= std::exp(log_probability) * log_probability;
    }
    draw.action.push_back(chosen);
    draw.log_probability += logits.row(head)[chosen] - normaliser;
  }
  return draw;
}

// Also gives each example its share of the mean. A lone example has no deviation and is left as it is.
void standardise_advantages(std::vector<Example>& batch) {
  const auto size = static_cast<double>(batch.size());
  double mean = 0;
  double squares = 0;
  for (const Example& example : batch) mean += example.sample.advantage / size;
  for (const Example& example : batch) squares += std::pow(example.sample.advantage - mean, 2);
  for (Example& example : batch) {
    PpoSample& sample = example.sample;
    sample.weight = static_cast<float>(1 / size);
    if (size > 1)
      sample.advantage = static_cast<float>((sample.advantage - mean) / (std::sqrt(squares / (size - 1)) + 1e-8));
  }
}

}  // namespace

std::vector<double> advantages(std::span<const double> rewards, std::span<const double> values, double discount,
                               double lambda) {
  std::vector<double> result(rewards.size());
  double next_value = 0;
  double next_advantage = 0;
  for (auto step = std::ssize(rewards) - 1; step >= 0; --step) {
    result[step] = rewards[step] + discount * next_value - values[step] + discount * lambda * next_advantage;
    next_value = values[step];
    next_advantage = result[step];
  }
  return result;
}

Ppo::Ppo(Device& device, Environment& environment, const PpoSettings& settings, std::uint64_t seed)
    : environment_(environment),
      settings_(settings),
      random_(seed, Stream::kAgent),
      networks_(device, environment.observation_width(), environment.action_space(), settings, random_) {}

Ppo::Report Ppo::improve() {
  Report report;
  learn(collect_rollout(report));
  return report;
}

std::vector<Example> Ppo::collect_rollout(Report& report) {
  const int episodes = settings_.rollout_episodes;
  const int steps = environment_.episode_steps();
  std::vector<Example> rollout(place(episodes, steps));
  std::vector<double> rewards(rollout.size());
  std::vector<double> values(rollout.size());

  Matrix observations = environment_.reset(episodes);
  for (int step = 0; step < steps; ++step) {
    const std::vector<Judgement> judgements = networks_.judge(observations);
    std::vector<Action> actions;
    for (int episode = 0; episode < episodes; ++episode) {
      const Draw draw = draw_action(judgements[episode].logits, random_);
      const auto seen = observations.row(episode);
      rollout[place(episode, steps, step)] = {
          {seen.begin(), seen.end()}, draw.action, {.old_log_probability = static_cast<float>(draw.log_probability)}};
      values[place(episode, steps, step)] = judgements[episode].value;
      report.entropy += draw.entropy / static_cast<double>(rollout.size());
      actions.push_back(draw.action);
    }
    Environment::Step outcome = environment_.step(actions);
    for (int episode = 0; episode < episodes; ++episode)
      rewards[place(episode, steps, step)] = outcome.rewards[episode];
    observations = std::move(outcome.observations);
  }

  for (int episode = 0; episode < episodes; ++episode) {
    const auto first = place(episode, steps);
    const auto estimates = advantages(std::span(rewards).subspan(first, steps), std::span(values).subspan(first, steps),
                                      settings_.discount, settings_.gae_lambda);
    for (int step = 0; step < steps; ++step) {
      rollout[first + step].sample.advantage = static_cast<float>(estimates[step]);
      rollout[first + step].sample.value_target = static_cast<float>(estimates[step] + values[first + step]);
    }
  }
  report.mean_return = std::accumulate(rewards.begin(), rewards.end(), 0.0) / episodes;
  return rollout;
}

void Ppo::learn(std::vector<Example> rollout) {
  const auto size = std::ssize(rollout);
  for (int epoch = 0; epoch < settings_.epochs; ++epoch) {
    random_.shuffle(rollout);
    for (std::ptrdiff_t first = 0; first < size; first += settings_.minibatch) {
      std::vector<Example> batch(rollout.begin() + first,
                                 rollout.begin() + std::min(first + settings_.minibatch, size));
      standardise_advantages(batch);
      networks_.learn(batch);
    }
  }
}

std::vector<Action> Ppo::play_greedily() {
  std::vector<Action> actions;
  Matrix observations = environment_.reset(1);
  for (int step = 0; step < environment_.episode_steps(); ++step) {
    const Matrix logits = networks_.judge(observations).front().logits;
    Action& action = actions.emplace_back();
    for (int head = 0; head < logits.rows; ++head) {
      const auto row = logits.row(head);
      action.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
    }
    observations = environment_.step({action}).observations;
  }
  return actions;
}

}  // namespace gda

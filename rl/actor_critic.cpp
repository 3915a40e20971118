#include "rl/actor_critic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/padding.hpp"

namespace gda {
namespace {

constexpr int kHidden = 64;
constexpr double kActionGain = 0.01;
constexpr double kValueGain = 1;

class Mlp {
 public:
  Mlp(Parameters& parameters, Weights& start, int inputs, const Matrix& head, Random& random) {
    const std::array<Matrix, kLayers> matrices{random_orthogonal(inputs, kHidden, std::numbers::sqrt2, random),
                                               random_orthogonal(kHidden, kHidden, std::numbers::sqrt2, random), head};
    for (int layer = 0; layer < kLayers; ++layer) {
      const Matrix& matrix = matrices[layer];
      weights_[layer] = parameters.add_matrix({}, matrix.rows, matrix.columns, 0);
      biases_[layer] = parameters.add_bias({}, matrix.columns, 0);
      start.emplace_back("", matrix);
      start.emplace_back("", Matrix::zeros(1, matrix.columns));
    }
  }

  Value record(Tape& tape, Value value) const {
    for (int layer = 0; layer < kLayers; ++layer) {
      value = project(tape, value, weights_[layer],
                      {biases_[layer], layer + 1 < kLayers ? Activation::kTanh : Activation::kNone});
    }
    return value;
  }

 private:
  static constexpr int kLayers = 3;
  std::array<Parameter, kLayers> weights_;
  std::array<Parameter, kLayers> biases_;
};

// Each head's columns are padded on their own, as the loss expects.
Matrix action_head(ActionSpace space, Random& random) {
  const Matrix packed = random_orthogonal(kHidden, space.heads * space.choices, kActionGain, random);
  Matrix head = Matrix::zeros(kHidden, space.heads * padded(space.choices));
  for (int group = 0; group < kHidden * space.heads; ++group) {
    std::copy_n(&packed.values[place(group, space.choices)], space.choices,
                &head.values[place(group, padded(space.choices))]);
  }
  return head;
}

}  // namespace

// Gram-Schmidt on Gaussian vectors, which is the QR decomposition with its signs fixed.
Matrix random_orthogonal(int rows, int columns, double gain, Random& random) {
  Matrix matrix = Matrix::zeros(rows, columns);
  std::vector<std::vector<double>> basis;
  for (int index = 0; index < std::min(rows, columns); ++index) {
    std::vector<double> vector(std::max(rows, columns));
    std::ranges::generate(vector, [&] { return random.normal(); });
    const auto dot = [&](const std::vector<double>& other) {
      return std::inner_product(vector.begin(), vector.end(), other.begin(), 0.0);
    };
    for (const std::vector<double>& earlier : basis) {
      const double overlap = dot(earlier);
      for (std::size_t at = 0; at < vector.size(); ++at) vector[at] -= overlap * earlier[at];
    }
    const double length = std::sqrt(dot(vector));
    for (int at = 0; at < std::ssize(vector); ++at) {
      vector[at] /= length;
      (rows < columns ? matrix.row(index)[at] : matrix.row(at)[index]) = static_cast<float>(gain * vector[at]);
    }
    basis.push_back(std::move(vector));
  }
  return matrix;
}

ActorCritic::ActorCritic(Device& device, int observation_width, ActionSpace space, const PpoSettings& settings,
                         Random& random)
    : rows_(settings.minibatch),
      width_(padded(observation_width)),
      space_(space),
      population_(device),
      observations_(population_.reserve<float>(place(rows_, width_))),
      actions_(population_.reserve<int>(place(rows_, space.heads))),
      samples_(population_.reserve<PpoSample>(rows_)) {
  Weights start;
  const Mlp actor(parameters_, start, observation_width, action_head(space, random), random);
  const Mlp critic(parameters_, start, observation_width, random_orthogonal(kHidden, 1, kValueGain, random), random);
  parameters_.place_in(population_);

  Tape judging(population_, parameters_);
  const Value seen = host_input(judging, observations_, rows_, observation_width);
  logits_ = keep(judging, actor.record(judging, seen));
  values_ = keep(judging, critic.record(judging, seen));
  judge_ = population_.compile(judging.compile().forward);

  Tape learning(population_, parameters_);
  const Value recalled = host_input(learning, observations_, rows_, observation_width);
  ppo_policy_loss(learning, actor.record(learning, recalled), space, actions_, samples_, settings.clip);
  ppo_value_loss(learning, critic.record(learning, recalled), samples_, settings.value_coefficient);
  const Schedule step = learning.compile({.max_norm = settings.max_gradient_norm});
  learn_ = population_.compile(step.forward + step.backward);

  population_.allocate_one();
  population_.upload(kState,
                     {MemberState{.learning_rate = settings.learning_rate, .adam_epsilon = settings.adam_epsilon}});
  population_.upload(parameters_.weights(), parameters_.flatten(start));
}

std::vector<Judgement> ActorCritic::judge(const Matrix& observations) {
  std::vector<Judgement> judgements;
  for (int first = 0; first < observations.rows; first += rows_) {
    const int rows = std::min(rows_, observations.rows - first);
    Matrix batch = Matrix::zeros(rows_, width_);
    for (int row = 0; row < rows; ++row) std::ranges::copy(observations.row(first + row), batch.row(row).begin());
    population_.upload(observations_, batch.values);
    population_.run({{judge_}});

    const auto logits = population_.download(logits_, place(rows * space_.heads, padded(space_.choices)));
    const auto values = population_.download(values_, place(rows, kChunk));
    for (int row = 0; row < rows; ++row) {
      judgements.push_back({unpadded(std::span(logits).subspan(place(row * space_.heads, padded(space_.choices))),
                                     space_.heads, space_.choices),
                            values[place(row, kChunk)]});
    }
  }
  return judgements;
}

void ActorCritic::learn(const std::vector<Example>& examples) {
  ensure(std::ssize(examples) <= rows_, "examples fit a minibatch");
  Matrix observations = Matrix::zeros(rows_, width_);
  std::vector<int> actions(place(rows_, space_.heads));
  std::vector<PpoSample> samples(rows_);
  for (int row = 0; row < std::ssize(examples); ++row) {
    std::ranges::copy(examples[row].observation, observations.row(row).begin());
    std::ranges::copy(examples[row].action, &actions[place(row, space_.heads)]);
    samples[row] = examples[row].sample;
  }
  population_.upload(observations_, observations.values);
  population_.upload(actions_, actions);
  population_.upload(samples_, samples);
  population_.run({{learn_}});
}

}  // namespace gda

#include "tests/engine/model.hpp"

namespace gda::test {
namespace {

constexpr int kDirections = 4;

double length(const Dense& slopes) { return std::sqrt(dot(slopes.values, slopes.values)); }

// A row for each.
Dense directions_for(const Dense& parameter) {
  return draws_of(0).initial_weights(0, kDirections, static_cast<int>(parameter.values.size()), 1);
}

Dense slopes_of(const Loss& loss, const Matrices& weights, std::size_t parameter) {
  // All weights move at once, so the step is short, lest some ReLU cross its kink. It leaves errors near 1e-9.
  constexpr double kStep = 1e-7;
  const Dense directions = directions_for(weights[parameter]);
  const auto loss_at = [&](int direction, double distance) {
    Matrices moved = weights;
    for (int index = 0; index < directions.columns; ++index)
      moved[parameter].values[index] += distance * directions(direction, index);
    return loss(moved);
  };
  return {1, kDirections,
          [&](int, int direction) { return (loss_at(direction, kStep) - loss_at(direction, -kStep)) / (2 * kStep); }};
}

}  // namespace

void Model::allocate(const std::function<MemberState(int)>& state) {
  population.need_scratch(spoiled_floats * sizeof(float));
  population.allocate_exactly(kCapacity);
  upload(kState, [&](int member) { return std::vector{state(member)}; });
}

Matrices Model::read(Output flat_buffer, int member) {
  const std::vector<float> stored = population.download(flat_buffer, parameters.floats(), 1, member);
  const Weights weights = parameters.unflatten(stored);
  const bool padding_is_zero = parameters.flatten(weights) == stored;
  CHECK(padding_is_zero);
  Matrices matrices;
  for (const auto& [name, matrix] : weights) matrices.emplace_back(matrix);
  return matrices;
}

Dense Model::read(Output kept, int rows, int columns, int member) {
  const auto values = population.download(kept, place(rows, padded(columns)), 1, member);
  return {rows, columns, [&](int row, int column) { return values[place(row, padded(columns), column)]; }};
}

double Model::read(const ScoreTerms& score, int member) {
  return column_sums(transposed(read(score.chunk, 1, kChunk, member)))(0, 0) / score.divisor;
}

void Model::step(const Schedule& schedule, const std::function<void(const Step&)>& check) {
  population.run({{population.compile(parameters.initialise())}}, kMembers);
  if (adjust_weights) {
    upload(parameters.weights(), [&](int member) {
      Matrices adjusted = read(parameters.weights(), member);
      adjust_weights(member, adjusted);
      return parameters.flatten(named(adjusted));
    });
  }
  std::vector<Matrices> weights(kMembers);
  for (int member = 0; member < kMembers; ++member) weights[member] = read(parameters.weights(), member);
  population.upload(Output::per_member(0), std::vector<float>(place(kMembers, spoiled_floats), std::nanf("")),
                    kMembers);
  population.run({{population.compile(schedule.setup + schedule.forward + schedule.backward)}}, kMembers);
  const std::vector<double> losses = read_losses(population, schedule.losses, kMembers);
  for (int member = 0; member < kMembers; ++member) {
    CAPTURE(member);
    check({member, weights[member], read(parameters.gradients(), member), read(parameters.weights(), member),
           losses[member]});
  }
}

Matrix rounded(const Dense& matrix) {
  return {matrix.rows, matrix.columns, {matrix.values.begin(), matrix.values.end()}};
}

Weights named(const Matrices& matrices) {
  Weights weights;
  for (const Dense& matrix : matrices) weights.emplace_back("", rounded(matrix));
  return weights;
}

Dense wave(int rows, int columns, int phase) {
  return {rows, columns,
          [&](int row, int column) { return 0.5 * std::sin(phase + 3 * row + 7 * column + row * column); }};
}

Features one_hot_features(int nodes) { return identity(nodes); }

Matrices finite_differences(const Loss& loss, const Matrices& weights) {
  Matrices gradients;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    Matrices moved = weights;
    const auto loss_at = [&](const Dense& at) {
      moved[index] = at;
      return loss(moved);
    };
    gradients.push_back(gradient_of(loss_at, weights[index]));
  }
  return gradients;
}

void check_gradients(const Step& step, const Matrices& expected) {
  REQUIRE(step.gradients.size() == expected.size());
  for (std::size_t parameter = 0; parameter < expected.size(); ++parameter) {
    CAPTURE(parameter);
    CHECK(error(step.gradients[parameter], expected[parameter]) < kRounding);
  }
}

void check_against(const Step& step, const Loss& loss) {
  CHECK(error(step.loss, loss(step.weights)) < kRounding);
  check_gradients(step, finite_differences(loss, step.weights));
}

void Slopes::check(const Step& step, const Loss& loss, double tolerance) {
  Matrices& expected = of_member_[step.member];
  while (expected.size() < step.weights.size()) expected.push_back(slopes_of(loss, step.weights, expected.size()));
  double steepest = 0;
  for (const Dense& slopes : expected) steepest = std::max(steepest, length(slopes));
  REQUIRE(steepest > 0);
  for (std::size_t parameter = 0; parameter < expected.size(); ++parameter) {
    CAPTURE(parameter);
    const Dense& gradient = step.gradients[parameter];
    const Dense directions = directions_for(gradient);
    const Dense misses(1, kDirections, [&](int, int direction) {
      return dot(directions.row(direction), gradient.values) - expected[parameter](0, direction);
    });
    // Attention's gradient is a difference of terms as large as the other gradients, and keeps their rounding even
    // where they cancel.
    CHECK(length(misses) / std::max(length(expected[parameter]), 0.1 * steepest) < tolerance);
  }
}

}  // namespace gda::test

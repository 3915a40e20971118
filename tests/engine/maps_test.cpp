// The kernels that treat each chunk alike: random fills, buffers, activations and Adam.
#include <numeric>

#include "tests/engine/rig.hpp"

namespace gda::test {
namespace {

constexpr int kRows = 70;  // more than a CUDA block's 64 quads, and than one step of SumRows

TEST_CASE("the comparison fails on NaN and on a wrong shape") {
  CHECK(error(std::nan(""), 1) > 1);
  CHECK(error(1, std::nan("")) > 1);
  CHECK(error(Dense(2, 3), Dense(3, 2)) > 1);
}

TEST_CASE("fills, copies and sums") {
  for_each_device([](Device& device) {
    for (const int columns : {3, 16, 40, 200}) {
      CAPTURE(columns);
      Rig rig(device);
      const PerChunk grid{kRows, padded(columns)};
      const Block input = rig.input(kRows, columns), total = rig.updated(kRows, columns);
      const Block fill = rig.output(kRows, columns), copy = rig.output(kRows, columns),
                  zeros = rig.output(kRows, columns);
      const Block sums = rig.output(2, columns), squares = rig.output(2, columns);
      const Dense fan_in(2, kRows, [](int row, int source) { return source / SumRows::kFanIn == row; });
      rig.run(
          {FillUniform{grid, fill, columns, 0.25F, 5}, Copy{grid, input, copy}, Copy{grid, {}, zeros},
           Accumulate{grid, input, total}, SumRows{{2, grid.width}, input, kRows, sums},
           SumRows{{2, grid.width}, input, kRows, squares, Reduction::kSumOfSquares}, Copy{{0, grid.width}, {}, copy}},
          [&](int member) {
            const Dense values = rig.before(input);
            CHECK(error(rig.after(fill), Draws(state_of(member).seed).initial_weights(5, kRows, columns, 0.25)) == 0);
            CHECK(error(rig.after(copy), values) == 0);
            CHECK(error(rig.after(zeros), Dense(kRows, columns)) == 0);
            CHECK(error(rig.after(total), rig.before(total) + values) < kRounding);
            CHECK(error(rig.after(sums), fan_in * values) < kRounding);
            CHECK(error(rig.after(squares), fan_in * elementwise_product(values, values)) < kRounding);
          });
    }
  });
}

TEST_CASE("members further apart than the largest pitch of a copy") {
  for_each_device([](Device& device) {
    Rig rig(device);
    rig.population.need_scratch(std::size_t{3} << 20);
    const Block left = rig.input(5, 16), right = rig.input(16, 16), product = rig.output(5, 16);
    rig.run({Gemm{5, 16, 16, left, right, product}},
            [&](int) { CHECK(error(rig.after(product), rig.before(left) * rig.before(right)) < kRounding); });
  });
}

TEST_CASE("bias, activation and dropout, forward and backward") {
  constexpr int kColumns = 40;
  constexpr std::uint32_t kStream = 3;
  std::vector<int> nodes(kRows);
  std::iota(nodes.rbegin(), nodes.rend(), 0);
  const Dense reversal(kRows, kRows, [&](int row, int node) { return nodes[row] == node; });

  for_each_device([&](Device& device) {
    for (const Activation activation : {Activation::kNone, Activation::kRelu, Activation::kElu, Activation::kTanh}) {
      for (const bool drops : {false, true}) {
        CAPTURE(activation);
        CAPTURE(drops);
        Rig rig(device);
        const Block input = rig.input(kRows, kColumns), bias = rig.input(1, kColumns);
        const Block output = rig.output(kRows, kColumns), gradient = rig.updated(kRows, kColumns);
        const PerChunk grid{kRows, padded(kColumns)};
        const Epilogue epilogue{bias, activation, drops ? rig.population.share(nodes) : nullptr, kStream};
        rig.run(
            {Activate{grid, input, epilogue, output}, ActivateBackward{grid, output, gradient, epilogue, gradient}},
            [&](int member) {
              const Dense sums = rig.before(input) + rig.before(bias);
              const Dense factors = reversal * draws_of(member).dropout_factors(kStream, kRows, kColumns,
                                                                                drops ? state_of(member).dropout : 0);
              const Dense slopes(kRows, kColumns, [&](int row, int column) {
                const auto activate = [&](const Dense& sum) { return activated(activation, sum)(0, 0); };
                return factors(row, column) *
                       gradient_of(activate, {1, 1, [&](int, int) { return sums(row, column); }})(0, 0);
              });
              CHECK(error(rig.after(output), elementwise_product(activated(activation, sums), factors)) < kRounding);
              CHECK(error(rig.after(gradient), elementwise_product(rig.before(gradient), slopes)) < kRounding);
            });
      }
    }
  });
}

TEST_CASE("activations saturate on huge inputs") {
  for_each_device([](Device& device) {
    Rig rig(device);
    const Block input = rig.input(2, 30, [](int, int row, int column) { return (row - 0.5) * std::pow(10, column); });
    const Block tanh = rig.output(2, 30), elu = rig.output(1, 30);
    rig.run(
        {Activate{{2, 32}, input, {{}, Activation::kTanh}, tanh},
         Activate{{1, 32}, input, {{}, Activation::kElu}, elu}},
        [&](int) {
          CHECK(error(rig.after(tanh), activated(Activation::kTanh, rig.before(input))) < kRounding);
          CHECK(error(rig.after(elu), activated(Activation::kElu, rig.before({input.first, 1, 30, 32}))) < kRounding);
        });
  });
}

TEST_CASE("Adam over three steps, with gradients clipped or not") {
  constexpr int kColumns = 40;
  constexpr int kSteps = 3;
  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block gradients = rig.input(kRows, kColumns), weights = rig.updated(kRows, kColumns);
    const Block means = rig.updated(kRows, kColumns);
    const Block variances = rig.updated(kRows, kColumns, [](int, int row, int) { return 1e-3 * row; });
    // Norms of 0, 4 and 8, against a limit of 5.
    const Block squares = rig.input(1, kChunk, [](int member, int, int) { return member * member; });
    rig.run(
        {ClipGradients{{}, squares, 5}, Adam{{kRows, padded(kColumns)}, gradients, {weights, means, variances}}},
        [&](int member) {
          Dense clipped = rig.before(gradients);
          for (double& value : clipped.values) value *= member == 2 ? 5.0 / 8 : 1;
          AdamState adam{rig.before(weights), rig.before(means), rig.before(variances)};
          for (int step = 1; step <= kSteps; ++step) adam.step(clipped, state_of(member), step);
          CHECK(rig.state().step == kSteps);
          CHECK(error(rig.after(weights), adam.weights) < kRounding);
          CHECK(error(rig.after(means), adam.means) < kRounding);
          CHECK(error(rig.after(variances), adam.variances) < kRounding);
        },
        kSteps);
  });
}

TEST_CASE("the first best score after the first step is kept") {
  // The score moves by the same amount each step: down, not at all, or up.
  for_each_device([](Device& device) {
    Rig rig(device);
    const Block score = rig.updated(1, kChunk, [](int, int, int) { return 10; }), kept = rig.output(1, kChunk);
    const Block change = rig.input(1, kChunk, [](int member, int, int) { return member - 1; });
    rig.run(
        {Accumulate{{1}, change, score}, TrackBest{{}, score}, Copy{{1}, score, kept, true}},
        [&](int member) {
          const int best_step = member == 2 ? 4 : 2;
          const int best = 10 + best_step * (member - 1);
          CHECK(rig.state().best_step == best_step);
          CHECK(rig.state().best_score == kChunk * best);
          CHECK(rig.after(kept)(0, 0) == best);
        },
        4);
  });
}

}  // namespace
}  // namespace gda::test

// The losses and predictions. Expected gradients are finite differences of the reference's losses.
#include <algorithm>

#include "tests/engine/rig.hpp"

namespace gda::test {
namespace {

constexpr int kRows = 70;  // more than a CUDA block's 64 quads
constexpr std::uint32_t kStream = 4;

using RowLoss = std::function<double(Row values, int row)>;

Dense row_losses(const Dense& input, const RowLoss& loss) {
  return {1, input.rows, [&](int, int row) { return loss(input.row(row), row); }};
}

Dense row_gradients(const Dense& input, const RowLoss& loss) {
  Dense gradients(input.rows, input.columns);
  for (int row = 0; row < input.rows; ++row) {
    const Dense gradient = gradient_of([&](const Dense& values) { return loss(values.row(0), row); },
                                       {1, input.columns, [&](int, int column) { return input(row, column); }});
    std::ranges::copy(gradient.values, &gradients(row, 0));
  }
  return gradients;
}

TEST_CASE("cross-entropy and predictions, on huge and on tied logits too") {
  for_each_device([](Device& device) {
    for (const int classes : {3, 16, 40}) {
      CAPTURE(classes);
      Rig rig(device);
      Random random(classes);
      // The second member's logits overflow exp. The third's tie, and are all below the zeros of the padding.
      const Block logits = rig.input(kRows, classes, [&](int member, int, int) {
        return member == 2 ? -1 - random.below(3) : random.normal() * (member == 1 ? 1e3 : 1);
      });
      std::vector<int> labels(kRows);
      for (int& label : labels) label = random.below(classes + 1) - 1;
      const int* shared_labels = rig.population.share(labels);
      const Block losses = rig.list(kRows), gradient = rig.output(kRows, classes);
      const Block hits = rig.list(kRows), predictions = rig.list(kRows), confidences = rig.list(kRows);
      const auto prediction_buffer = Buffer<int>::per_member(Output(predictions).offset);

      rig.run({CrossEntropy{{kRows}, logits, classes, shared_labels, 0.5F, losses, gradient},
               Classify{{kRows}, logits, classes, shared_labels, hits, prediction_buffer, confidences}},
              [&](int member) {
                const Dense input = rig.before(logits);
                const RowLoss loss = [&](Row values, int row) {
                  return labels[row] < 0 ? 0 : -0.5 * log_softmax(values, labels[row]);
                };
                CHECK(error(rig.after(losses), row_losses(input, loss)) < kRounding);
                CHECK(error(rig.after(gradient), row_gradients(input, loss)) < kRounding);

                const auto found = rig.population.download(prediction_buffer, kRows, 1, member);
                CHECK(error({1, kRows, [&](int, int row) { return found[row]; }},
                            row_losses(input, [](Row values, int) { return best_class(values); })) == 0);
                CHECK(error(rig.after(hits), row_losses(input, [&](Row values, int row) {
                              return best_class(values) == labels[row];
                            })) == 0);
                CHECK(error(rig.after(confidences), row_losses(input, [](Row values, int) {
                              return std::exp(log_softmax(values, best_class(values)));
                            })) < kRounding);
              });
    }
  });
}

TEST_CASE("a diverged member still predicts a class that exists") {
  for_each_device([](Device& device) {
    Rig rig(device);
    const Block logits = rig.input(1, 5, [](int, int, int) { return std::nan(""); });
    const auto predictions = Buffer<int>::per_member(Output(rig.list(1)).offset);
    rig.run({Classify{{1}, logits, 5, nullptr, {}, predictions}}, [&](int member) {
      const int prediction = rig.population.download(predictions, 1, 1, member)[0];
      CHECK((prediction >= 0 && prediction < 5));
    });
  });
}

TEST_CASE("Gaussian samples and their divergence") {
  for_each_device([](Device& device) {
    Rig rig(device);
    const Block moments = rig.input(kRows, 2 * kChunk), upstream = rig.input(kRows, kChunk);
    const Block samples = rig.output(kRows, kChunk), losses = rig.list(kRows), gradient = rig.output(kRows, 2 * kChunk);
    rig.run({SampleGaussian{{kRows}, moments, kStream, samples},
             SampleGaussianBackward{{kRows}, moments, kStream, upstream, 0.25F, losses, gradient}},
            [&](int member) {
              const Dense input = rig.before(moments), factors = rig.before(upstream);
              const Dense noise = draws_of(member).gaussian_noise(kStream, kRows);
              const RowLoss own_loss = [](Row values, int) { return 0.25 * divergence(values); };
              const RowLoss whole_loss = [&](Row values, int row) {
                double total = own_loss(values, row);
                for (int column = 0; column < kChunk; ++column) {
                  total +=
                      factors(row, column) * (values[column] + std::exp(values[kChunk + column]) * noise(row, column));
                }
                return total;
              };
              CHECK(error(rig.after(samples), gaussian_samples(input, noise)) < kRounding);
              CHECK(error(rig.after(losses), row_losses(input, own_loss)) < kRounding);
              CHECK(error(rig.after(gradient), row_gradients(input, whole_loss)) < kRounding);
            });
  });
}

TEST_CASE("the logits and losses of edges") {
  constexpr int kNodes = 20;
  constexpr int kSlots = kRows * kChunk;
  constexpr int kPairs = kSlots - 5;
  Random random(5);
  std::vector<int> sources(kSlots), targets(kSlots);
  for (int& node : sources) node = random.below(kNodes);
  for (int& node : targets) node = random.below(kNodes);

  for_each_device([&](Device& device) {
    Rig rig(device);
    const Block embeddings =
        rig.input(kNodes, kChunk, [&](int member, int, int) { return random.normal() * (member == 1 ? 10 : 0.5); });
    const Block logits = rig.list(kSlots), slopes = rig.list(kSlots), losses = rig.list(kSlots);
    rig.run({PairLogits{{kRows}, embeddings, rig.population.share(sources), rig.population.share(targets), logits},
             Copy{flat(kSlots), logits, slopes}, PositiveLinkLoss{flat(kSlots), slopes, kPairs, 0.25F, losses}},
            [&](int) {
              const Dense ends = rig.before(embeddings), found = transposed(rig.after(logits));
              const Dense expected(
                  kSlots, 1, [&](int pair, int) { return dot(ends.row(sources[pair]), ends.row(targets[pair])); });
              const RowLoss loss = [&](Row logit, int pair) { return pair < kPairs ? 0.25 * softplus(-logit[0]) : 0; };
              const Dense one_way = transposed(row_gradients(found, loss));
              CHECK(error(found, expected) < kRounding);
              CHECK(error(rig.after(losses), row_losses(found, loss)) < kRounding);
              CHECK(error(rig.after(slopes), one_way + one_way) < kRounding);
            });
  });
}

TEST_CASE("the loss of random pairs adds to the gradient") {
  for_each_device([](Device& device) {
    for (const int nodes : {2, 11}) {
      CAPTURE(nodes);
      Rig rig(device);
      const Block embeddings = rig.input(nodes, kChunk), losses = rig.list(nodes),
                  gradient = rig.updated(nodes, kChunk);
      rig.run({NegativeLinkLoss{{nodes}, embeddings, kStream, 0.25F, losses, gradient}}, [&](int member) {
        const Draws draws = draws_of(member);
        const auto terms = [&](const Dense& at) {
          return Dense(nodes, 1, [&](int node, int) { return 0.25 * negative_links(at, node, draws, kStream); });
        };
        const Dense own =
            gradient_of([&](const Dense& at) { return column_sums(terms(at))(0, 0); }, rig.before(embeddings));
        CHECK(error(rig.after(losses), transposed(terms(rig.before(embeddings)))) < kRounding);
        CHECK(error(rig.after(gradient), rig.before(gradient) + own) < kRounding);
      });
    }
  });
}

TEST_CASE("PPO's losses, inside and outside the clip") {
  for_each_device([](Device& device) {
    for (const ActionSpace space : {ActionSpace{3, 5}, ActionSpace{1, 20}}) {
      CAPTURE(space.choices);
      const auto actions_of = [&](int member) {
        Random random(member);
        std::vector<int> actions(place(kRows, space.heads));
        for (int& action : actions) action = random.below(space.choices);
        return actions;
      };
      const auto samples_of = [&](int member) {
        Random random(member, Stream::kAgent);
        const auto normal = [&] { return static_cast<float>(random.normal()); };
        const auto uniform_policy = static_cast<float>(-space.heads * std::log(space.choices));
        std::vector<PpoSample> samples(kRows);  // the last only fills the minibatch up
        for (int row = 0; row < kRows - 1; ++row)
          samples[row] = {0.125F, uniform_policy + 0.3F * normal(), normal(), normal()};
        return samples;
      };
      Rig rig(device);
      const int columns = space.heads * padded(space.choices);
      const Block logits = rig.input(kRows, columns), policy_losses = rig.list(kRows),
                  policy_gradient = rig.output(kRows, columns);
      const Block values = rig.input(kRows, 1), value_losses = rig.list(kRows), value_gradient = rig.output(kRows, 1);
      const auto sample_buffer = rig.records(samples_of);
      rig.run(
          {PpoPolicyLoss{
               {kRows}, logits, space, rig.records(actions_of), sample_buffer, 0.25F, policy_losses, policy_gradient},
           PpoValueLoss{{kRows}, values, sample_buffer, 0.5F, value_losses, value_gradient}},
          [&](int member) {
            const auto actions = actions_of(member);
            const auto samples = samples_of(member);
            const RowLoss policy = [&](Row at, int row) {
              return clipped_surrogate(at, space, &actions[place(row, space.heads)], samples[row], 0.25);
            };
            const RowLoss value = [&](Row at, int row) {
              return 0.5 * samples[row].weight * std::pow(at[0] - samples[row].value_target, 2);
            };
            CHECK(error(rig.after(policy_losses), row_losses(rig.before(logits), policy)) < kRounding);
            CHECK(error(rig.after(policy_gradient), row_gradients(rig.before(logits), policy)) < kRounding);
            CHECK(error(rig.after(value_losses), row_losses(rig.before(values), value)) < kRounding);
            CHECK(error(rig.after(value_gradient), row_gradients(rig.before(values), value)) < kRounding);
          });
    }
  });
}

}  // namespace
}  // namespace gda::test

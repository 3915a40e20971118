#include <doctest/doctest.h>

#include <algorithm>

#include "api/commands.hpp"
#include "api/devices.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"
#include "tests/support/devices.hpp"

namespace gda {
namespace {

// Devices draw the same random numbers, so a search this short differs between them by rounding alone.
TEST_CASE("a whole search finds what the CPU finds") {
  const Dataset dataset = demo_graph(48);
  SearchOptions options{
      .evaluation = {.training = {.hidden = 16, .epochs = 4}, .seeds = 2}, .communities = 2, .budget = 0.8};
  Progress quiet;
  const auto cpu = open_cpu(1);
  // The first seed whose answer edits the graph, so that the edge scores are compared too.
  SearchReport expected = search_as_paper(*cpu, dataset, options, quiet);
  while (expected.augmented.best.edits.added.empty() && ++options.evaluation.seed < 20)
    expected = search_as_paper(*cpu, dataset, options, quiet);
  REQUIRE(expected.search.rollouts.front().episodes.size() > 1);
  REQUIRE(!expected.augmented.best.edits.added.empty());

  test::for_each_device([&](Device& device) {
    CHECK(step_difference(*cpu, device) < kStepTolerance);
    const SearchReport found = search_as_paper(device, dataset, options, quiet);
    CHECK((found.policy == expected.policy));
    CHECK((found.augmented.best.edits.added == expected.augmented.best.edits.added));
    CHECK((found.augmented.best.edits.removed == expected.augmented.best.edits.removed));
    CHECK(found.search.rollouts.back().mean_val() == expected.search.rollouts.back().mean_val());
    CHECK(std::ranges::equal(found.augmented.best.confidences, expected.augmented.best.confidences,
                             [](float one, float other) { return std::abs(one - other) < 1e-4F; }));
  });
}

TEST_CASE("a policy of the wider operations trains as on the CPU") {
  const Dataset dataset = demo_graph(48);
  Policy policy = Policy::uniform(
      48,
      {{"consistency", 200}, {"drop_node", 50}, {"mask_feature", 30}, {"remove_disagreeing", 30}, {"add_alike", 1}});
  policy.settings = {{"feature_idf", 1}};
  const EvaluationSettings settings{.training = {.hidden = 16, .epochs = 4}, .seeds = 2};
  Progress quiet;
  const Model expected = train(*open_cpu(1), dataset, policy, settings, quiet).evaluation.best;
  test::for_each_device([&](Device& device) {
    const Model found = train(device, dataset, policy, settings, quiet).evaluation.best;
    CHECK((found.edits.removed == expected.edits.removed));
    CHECK(std::ranges::equal(found.confidences, expected.confidences,
                             [](float one, float other) { return std::abs(one - other) < 1e-4F; }));
  });
}

// A GPU trains several members on one view of all their edges, and a CPU each on its own graph.
TEST_CASE("AdaEdge's members keep to their own graphs") {
  const Dataset dataset = demo_graph(48);
  const MethodOptions method{&*std::ranges::find(methods(), "adaedge", &Method::name),
                             {{"add", 0.3}, {"remove", 1}, {"confidence", 0}}};
  EvaluationSettings settings{.training = {.hidden = 16, .epochs = 4}, .seeds = 5};
  Progress quiet;
  const auto cpu = open_cpu(1);
  // The first seed whose best model is of an edited graph.
  Evaluation expected = train(*cpu, dataset, method, settings, quiet).evaluation;
  while (expected.best.edits.added.empty() && ++settings.seed < 20)
    expected = train(*cpu, dataset, method, settings, quiet).evaluation;
  REQUIRE(!expected.best.edits.added.empty());
  test::for_each_device([&](Device& device) {
    const Evaluation found = train(device, dataset, method, settings, quiet).evaluation;
    CHECK((found.val.runs == expected.val.runs));
    CHECK((found.best.edits.added == expected.best.edits.added));
  });
}

}  // namespace
}  // namespace gda

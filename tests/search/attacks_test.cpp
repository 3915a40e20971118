#include <doctest/doctest.h>

#include <set>

#include "api/commands.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

AttackReport run(const Dataset& dataset, const AttackOptions& options, std::vector<Edge> known = {}, int threads = 2) {
  Progress quiet;
  return attack(*open_cpu(threads), dataset, options, quiet, std::move(known));
}

double accuracy_on(Dataset dataset, const Graph& graph) {
  dataset.graph = graph;
  Progress quiet;
  return train(*open_cpu(2), dataset, MethodOptions{}, {.training = {.hidden = 16}, .seeds = 2}, quiet)
      .evaluation.test.mean();
}

TEST_CASE("DICE removes within classes and adds between them, about equally, and spares unlabelled nodes") {
  Dataset dataset = demo_graph(400);
  std::fill_n(dataset.labels.rbegin(), 50, kUnlabelled);
  const AttackReport report = run(dataset, {AttackMethod::kDice, 0.3});
  REQUIRE(std::ssize(report.flips) == dataset.graph.edge_count() * 3 / 10);
  CHECK(std::set(report.flips.begin(), report.flips.end()).size() == report.flips.size());
  for (std::size_t index = 0; index < report.flips.size(); ++index) {
    const Edge flip = report.flips[index];
    REQUIRE(std::min(dataset.labels[flip.source], dataset.labels[flip.target]) >= 0);
    REQUIRE(report.adds[index] == (dataset.labels[flip.source] != dataset.labels[flip.target]));
    REQUIRE(report.adds[index] == report.graph.has(flip));
    REQUIRE(report.adds[index] != dataset.graph.has(flip));
  }
  CHECK(std::abs(2 * std::ranges::count(report.adds, true) - std::ssize(report.flips)) < 70);  // three deviations
}

TEST_CASE("DICE makes every flip that there is, and then says that there are no more") {
  Dataset dataset{.graph = Graph(4, std::vector<Edge>{{0, 1}, {0, 2}, {1, 3}, {2, 3}}), .labels = {0, 0, 1, 1}};
  CHECK((run(dataset, {AttackMethod::kDice, 1}).graph.edges() == std::vector<Edge>{{0, 2}, {0, 3}, {1, 2}, {1, 3}}));
  dataset.labels[3] = kUnlabelled;
  CHECK_THROWS_AS(run(dataset, {AttackMethod::kDice, 1}), InputError);
}

TEST_CASE("a lower rate gives the first flips of a higher one, which goes on from them on any number of threads") {
  const Dataset dataset = demo_graph(200);
  for (const AttackMethod method : {AttackMethod::kDice, AttackMethod::kMetattack}) {
    const AttackReport low = run(dataset, {method, 0.02}, {}, 1), high = run(dataset, {method, 0.04});
    CHECK(std::ranges::equal(low.flips, std::span(high.flips).first(low.flips.size())));
    CHECK((run(dataset, {method, 0.04}, low.flips, 3).graph == high.graph));
    CHECK((run(dataset, {method, 0.02}, high.flips).graph == low.graph));
    CHECK((run(dataset, {method, 0.02, 1}).flips != low.flips));
  }
}

TEST_CASE("a flip that is made twice is undone") {
  const Dataset dataset = demo_graph(200);
  const Edge edge = dataset.graph.edges().front();
  const AttackReport report = run(dataset, {AttackMethod::kMetattack, 2.0 / dataset.graph.edge_count()}, {edge, edge});
  CHECK((report.adds == std::vector{false, true}));
  CHECK((report.graph == dataset.graph));
}

TEST_CASE("Metattack reads the training labels alone, flips no pair twice, and does more harm than DICE") {
  const Dataset dataset = demo_graph(400);
  Dataset hidden = dataset;
  std::fill(hidden.labels.begin() + std::ssize(dataset.split.train), hidden.labels.end(), kUnlabelled);
  const AttackReport report = run(dataset, {AttackMethod::kMetattack, 0.15});
  CHECK((run(hidden, {AttackMethod::kMetattack, 0.15}).flips == report.flips));
  CHECK(std::set(report.flips.begin(), report.flips.end()).size() == report.flips.size());
  const auto mean_accuracy = [&](AttackMethod method) {
    constexpr int kSeeds = 3;
    double sum = 0;
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed)
      sum += accuracy_on(dataset, run(dataset, {method, 0.15, seed}).graph);
    return sum / kSeeds;
  };
  CHECK(mean_accuracy(AttackMethod::kMetattack) < mean_accuracy(AttackMethod::kDice) - 0.02);
}

TEST_CASE("Metattack's surrogate converges on features of any scale, even if they are all but equal") {
  Dataset dataset = demo_graph(100);
  Matrix features = Matrix::zeros(100, 300);
  for (int node = 0; node < features.rows; ++node)
    std::ranges::fill(features.row(node), 1e6F * static_cast<float>(node % 4));
  dataset.features = features;
  CHECK(run(dataset, {AttackMethod::kMetattack, 0.05}).flips.size() > 10);
}

}  // namespace
}  // namespace gda

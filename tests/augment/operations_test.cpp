// The operations that edit edges, against their definitions.
#include <doctest/doctest.h>

#include <numeric>

#include "augment/policy_trainer.hpp"
#include "core/random.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

double dot_of(const Matrix& rows, int one, int other) {
  return std::inner_product(rows.row(one).begin(), rows.row(one).end(), rows.row(other).begin(), 0.0);
}

Matrix random_rows(int rows, double density) {
  Random random(4);
  Matrix features = Matrix::zeros(rows, 6);
  for (float& value : features.values) value = random.uniform() < density ? static_cast<float>(random.normal()) : 0;
  return features;
}

TEST_CASE("a node's most alike have the largest positive dot products, in order") {
  constexpr int kNodes = 150;
  for (const double density : {0.15, 1.0}) {
    const Matrix features = random_rows(kNodes, density);
    const Csr found = most_alike(*open_cpu(2), to_sparse(features), 0);
    for (int node = 0; node < kNodes; ++node) {
      std::vector<double> expected;
      for (int other = 0; other < kNodes; ++other) {
        if (other != node && dot_of(features, node, other) > 0) expected.push_back(dot_of(features, node, other));
      }
      std::ranges::sort(expected, std::greater());
      expected.resize(std::min<std::size_t>(expected.size(), kMostNeighbours));
      REQUIRE(std::ranges::equal(found.row(node), expected, [&](int other, double dot) {
        return std::abs(dot_of(features, node, other) - dot) < 1e-5;
      }));
    }
  }
}

TEST_CASE("in blocks they are still alike, and equal nodes do not all choose the same few") {
  constexpr int kNodes = 2100;
  std::vector<int> kinds(kNodes);
  for (int node = 0; node < kNodes; ++node) kinds[node] = node % 3;
  const Csr found = most_alike(*open_cpu(2), one_hot(kinds, 3), 0, 1);
  REQUIRE(found.entries() == kNodes * kMostNeighbours);
  for (int node = 0; node < kNodes; ++node) {
    REQUIRE(
        std::ranges::all_of(found.row(node), [&](int other) { return other != node && kinds[other] == kinds[node]; }));
    REQUIRE(std::ranges::count(found.indices, node) == kMostNeighbours);
  }
}

TEST_CASE("a node's most visited is the stranger that exact PageRank puts first, or nearly") {
  constexpr int kNodes = 60;
  const Graph graph = demo_graph(kNodes).graph;
  const Csr found = most_visited(*open_cpu(2), graph);
  for (int source = 0; source < kNodes; ++source) {
    std::vector<double> rank(kNodes);
    for (int step = 0; step < 80; ++step) {
      std::vector<double> next(kNodes);
      next[source] = 0.15;
      for (int node = 0; node < kNodes; ++node) {
        for (const int other : graph.neighbours(node)) next[other] += 0.85 * rank[node] / graph.degree(node);
      }
      rank = next;
    }
    rank[source] = 0;
    for (const int neighbour : graph.neighbours(source)) rank[neighbour] = 0;
    for (int node = 0; node < kNodes; ++node) rank[node] /= std::sqrt(graph.degree(node));
    REQUIRE(!found.row(source).empty());
    CHECK(rank[found.row(source).front()] > 0.9 * std::ranges::max(rank));
  }
}

// Even nodes are one community, and odd ones the other.
struct Bench {
  Bench() {
    for (const auto& [nodes, part] : {std::pair{&dataset.split.train, &task.train}, {&dataset.split.val, &task.val}}) {
      part->nodes = *nodes;
      for (const int node : *nodes) part->labels.push_back(dataset.labels[node]);
    }
    for (int node = 0; node < kNodes; ++node) policy.communities.of_node.push_back(node % 2);
  }
  PolicyTrainer trainer() const {
    return {*device, dataset.graph, dataset.features, task, {{.hidden = 16, .epochs = 30}}, policy};
  }
  EdgeEdits edits() const { return edits_between(dataset.graph, trainer().view_of(policy)); }
  double share_within_class(const std::vector<Edge>& edges) const {
    const auto joins_one = [&](Edge edge) { return dataset.labels[edge.source] == dataset.labels[edge.target]; };
    return static_cast<double>(std::ranges::count_if(edges, joins_one)) / static_cast<double>(edges.size());
  }

  static constexpr int kNodes = 400;
  std::unique_ptr<Device> device = open_cpu(2);
  Dataset dataset = demo_graph(kNodes);
  Task task{scaled(dataset.features, fit_scaling(dataset.features, dataset.graph)), 4};
  Policy policy = Policy::none({2});
};

TEST_CASE_FIXTURE(Bench, "a removal takes its share of one community's edges, and mostly those between classes") {
  std::vector<Edge> own = dataset.graph.edges();
  std::erase_if(own, [](Edge edge) { return edge.source % 2 == 0 || edge.target % 2 == 0; });
  for (const char* name : {"remove_unlike", "remove_disagreeing"}) {
    CAPTURE(name);
    policy.magnitudes[1] = {{name, 40}};
    const std::vector<Edge> removed = edits().removed;
    CHECK(removed.size() == own.size() * 40 / 100);
    CHECK(std::ranges::includes(own, removed));
    CHECK(share_within_class(removed) < share_within_class(own) - 0.03);
    policy.magnitudes[1] = {{name, 100}};
    CHECK((edits().removed == own));
  }
}

TEST_CASE_FIXTURE(Bench, "isolation takes its share of the training nodes' edges, and no others") {
  std::vector<Edge> own = dataset.graph.edges();
  std::erase_if(own, [&](Edge edge) {
    const auto trains = [&](int node) { return std::ranges::count(task.train.nodes, node) > 0; };
    return edge.source % 2 == 0 || edge.target % 2 == 0 || (!trains(edge.source) && !trains(edge.target));
  });
  REQUIRE(own.size() > 3);
  policy.magnitudes[1] = {{"isolate_training", 50}};
  CHECK(edits().removed.size() == own.size() / 2);
  policy.magnitudes[1] = {{"isolate_training", 100}};
  CHECK((edits().removed == own));
}

TEST_CASE_FIXTURE(Bench,
                  "an addition gives one community's nodes new neighbours, each once and mostly of their class") {
  for (const auto& [name, community] : {std::pair{"add_alike", 1}, {"add_agreeing", 1}, {"add_nearby", 0}}) {
    CAPTURE(name);
    policy.magnitudes = {{}, {}};
    policy.magnitudes[community][name] = 2;
    const std::vector<Edge> added = edits().added;
    CHECK(added.size() > kNodes / 4);
    CHECK(added.size() <= kNodes);
    CHECK(Graph(kNodes, added).edge_count() == added.size());
    CHECK(std::ranges::all_of(
        added, [own = community](Edge edge) { return edge.source % 2 == own || edge.target % 2 == own; }));
    CHECK(share_within_class(added) > 0.5);
  }
}

TEST_CASE_FIXTURE(Bench, "a training is the same alone and among other policies") {
  std::vector<Policy> policies(5, policy);
  policies[1].settings = {{"dropout", 0.2F}, {"learning_rate", 0.05F}};
  policies[2].settings = {{"feature_idf", 1}};
  policies[2].magnitudes[1] = {{"mask_feature", 50}};
  policies[3].magnitudes[0] = {{"consistency", 100}, {"drop_node", 50}, {"add_agreeing", 2}};
  policies[4].magnitudes[0] = {{"consistency", 200}, {"drop_node", 50}, {"add_agreeing", 2}};
  std::vector<Order> orders;
  for (const Policy& one : policies) orders.push_back({&one, 7});
  const auto confidences_of = [&](std::span<const Order> some) {
    std::vector<std::vector<float>> results(some.size());
    trainer().train(
        some, [&](int order, Outcome outcome) { results[order] = std::move(outcome.confidences); },
        [] { return false; });
    return results;
  };
  const auto together = confidences_of(orders);
  CHECK(std::set(together.begin(), together.end()).size() == orders.size());
  for (std::size_t index = 0; index < orders.size(); ++index)
    CHECK((confidences_of({&orders[index], 1}).front() == together[index]));
}

TEST_CASE("every opening names what exists, and one of its values") {
  std::vector<NamedValues> openings;
  for (const Operation& operation : operations())
    openings.insert(openings.end(), operation.openings.begin(), operation.openings.end());
  for (const Setting& setting : policy_settings())
    openings.insert(openings.end(), setting.openings.begin(), setting.openings.end());
  for (const NamedValues& opening : openings) {
    for (const auto& move : opening) {
      CAPTURE(move.first);
      const Operation* operation = find_operation(move.first);
      const Setting* setting = find_setting(move.first);
      CHECK((operation != nullptr ? std::ranges::count(operation->tried, move.second)
             : setting != nullptr ? std::ranges::count(setting->tried, move.second)
                                  : 0) == 1);
    }
  }
}

}  // namespace
}  // namespace gda

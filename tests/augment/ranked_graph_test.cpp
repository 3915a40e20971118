#include "augment/ranked_graph.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

constexpr int kNodes = 90;
constexpr int kCommunities = 3;

// GAugM from its definition, by sorting every pair.
EdgeEdits expected_edits(const Graph& graph, const Matrix& embeddings, const Policy& policy) {
  const auto logit = [&](Edge edge) {
    const auto source = embeddings.row(edge.source);
    return std::inner_product(source.begin(), source.end(), embeddings.row(edge.target).begin(), 0.0);
  };
  EdgeEdits edits;
  for (int community = 0; community <= kCommunities; ++community) {
    std::vector<Edge> present, absent;
    for (int source = 0; source < kNodes; ++source) {
      for (int target = source + 1; target < kNodes; ++target) {
        const std::vector<int>& of_node = policy.communities.of_node;
        if ((of_node[source] == of_node[target] ? of_node[source] : kCommunities) != community) continue;
        (std::ranges::count(graph.neighbours(source), target) > 0 ? present : absent).push_back({source, target});
      }
    }
    std::ranges::sort(present, std::less(), logit);
    std::ranges::sort(absent, std::greater(), logit);
    const Magnitudes& own = policy.of(community);
    std::copy_n(present.begin(), present.size() * own["remove"] / 100, std::back_inserter(edits.removed));
    std::copy_n(absent.begin(), std::min(absent.size(), present.size() * own["add"] / 100),
                std::back_inserter(edits.added));
  }
  std::ranges::sort(edits.added);
  std::ranges::sort(edits.removed);
  return edits;
}

TEST_CASE("a policy adds each community's likeliest pairs and removes its least likely edges") {
  const auto device = open_cpu(2);
  const Graph graph = demo_graph(kNodes).graph;
  Random random(3);
  Matrix embeddings = Matrix::zeros(kNodes, kChunk);
  std::ranges::generate(embeddings.values, [&] { return random.normal(); });
  Communities communities{kCommunities};
  for (int node = 0; node < kNodes; ++node) communities.of_node.push_back(node < 50 ? 0 : node < 86 ? 1 : 2);
  const GraphView view = ranked_view(*device, graph, communities, &embeddings);

  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const auto magnitude = [&] { return round == 0 ? 0 : round == 1 ? kMagnitudes - 1 : random.below(kMagnitudes); };
    Policy policy = Policy::none(communities);
    for (Magnitudes& own : policy.magnitudes)
      own = {{"drop_edge", magnitude()}, {"attr_mask", magnitude()}, {"add", magnitude()}, {"remove", magnitude()}};
    policy.between = {{"drop_edge", magnitude()}, {"remove", magnitude()}};
    const EdgeEdits found = edits_between(graph, specialised(view, rules_for(policy)));
    const EdgeEdits expected = expected_edits(graph, embeddings, policy);
    CHECK((found.added == expected.added));
    CHECK((found.removed == expected.removed));
  }
}

TEST_CASE("each edge and node gets its own community's chances") {
  const auto device = open_cpu(1);
  const Graph graph(4, std::vector<Edge>{{0, 1}, {1, 2}, {2, 3}});
  Policy policy = Policy::none({2, {0, 0, 1, 1}});
  policy.magnitudes = {Magnitudes{{"drop_edge", 10}, {"attr_mask", 20}},
                       Magnitudes{{"drop_edge", 30}, {"attr_mask", 40}}};
  policy.between["drop_edge"] = 50;
  const GraphView view = ranked_view(*device, graph, policy.communities, nullptr);
  const Rules rules = rules_for(policy);

  const float expected[4][4]{{0, 0.1F}, {0.1F, 0, 0.5F}, {0, 0.5F, 0, 0.3F}, {0, 0, 0.3F, 0}};
  REQUIRE(view.matrix.entries() == 10);
  for (int node = 0; node < 4; ++node) {
    CHECK(rules[view.node_groups[node]].node_mask == (node < 2 ? 0.2F : 0.4F));
    for (int entry = view.matrix.offsets[node]; entry < view.matrix.offsets[node + 1]; ++entry)
      CHECK(rules[view.tags[entry].group].edge_drop == expected[node][view.matrix.indices[entry]]);
  }
}

}  // namespace
}  // namespace gda

#include "augment/communities/communities.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/random.hpp"

namespace gda {
namespace {

constexpr std::array kPartitioners{Partitioner::kLouvain, Partitioner::kMetis};

// `joined` is asked once about each pair, lower node first.
Graph graph_where(int nodes, auto joined) {
  std::vector<Edge> edges;
  for (int low = 0; low < nodes; ++low) {
    for (int high = low + 1; high < nodes; ++high) {
      if (joined(low, high)) edges.push_back({low, high});
    }
  }
  return {nodes, edges};
}

Graph random_graph(int nodes, double mean_degree, std::uint64_t seed) {
  Random random(seed);
  return graph_where(nodes, [&](int, int) { return random.uniform() * nodes < mean_degree; });
}

Graph complete_graph(int nodes) {
  return graph_where(nodes, [](int, int) { return true; });
}

Graph star(int nodes) {
  return graph_where(nodes, [](int low, int) { return low == 0; });
}

Graph ring_of_cliques(int cliques, int size) {
  return graph_where(cliques * size, [&](int low, int high) {
    return low / size == high / size || high == low + 1 || high - low == cliques * size - 1;
  });
}

// Consecutive runs of nodes.
Communities blocks_of(const std::vector<int>& sizes) {
  Communities blocks;
  for (const int size : sizes) blocks.of_node.insert(blocks.of_node.end(), size, blocks.count++);
  return blocks;
}

std::vector<int> sizes_of(const Communities& communities) {
  std::vector<int> sizes(communities.count);
  for (const int community : communities.of_node) ++sizes.at(community);
  return sizes;
}

// Mean degree about 12, with about 5% of the edges between blocks.
Graph planted_graph(const Communities& blocks, std::uint64_t seed) {
  Random random(seed);
  const std::vector<int> sizes = sizes_of(blocks);
  const int nodes = static_cast<int>(blocks.of_node.size());
  return graph_where(nodes, [&](int low, int high) {
    const int size = sizes[blocks.of_node[low]];
    return random.uniform() < (blocks.of_node[low] == blocks.of_node[high] ? 11.4 / size : 0.6 / (nodes - size));
  });
}

// `graph` followed by separate pairs of nodes, and then by isolated nodes.
Graph with_crumbs(const Graph& graph, int pairs, int isolated) {
  std::vector<Edge> edges = graph.edges();
  int nodes = graph.node_count();
  for (int pair = 0; pair < pairs; ++pair, nodes += 2) edges.push_back({nodes, nodes + 1});
  return {nodes + isolated, edges};
}

// The share of the blocks' nodes that are found together with most of their block, one block to a community.
double recovered_share(const Communities& blocks, const Communities& found) {
  std::vector overlaps(blocks.count, std::vector<int>(found.count));
  for (int node = 0; node < blocks.of_node.size(); ++node) ++overlaps[blocks.of_node[node]][found.of_node[node]];
  std::map<int, int> recovered;
  for (const auto& overlap : overlaps) {
    const auto most = std::ranges::max_element(overlap);
    recovered[static_cast<int>(most - overlap.begin())] = *most;
  }
  double total = 0;
  for (const auto& [community, nodes] : recovered) total += nodes;
  return total / blocks.of_node.size();
}

double modularity_by_definition(const Graph& graph, const Communities& communities) {
  const double ends = 2.0 * graph.edge_count();
  double sum = 0;
  for (int one = 0; one < graph.node_count(); ++one) {
    for (int other = 0; other < graph.node_count(); ++other) {
      if (communities.of_node[one] != communities.of_node[other]) continue;
      sum += std::ranges::count(graph.neighbours(one), other) - graph.degree(one) * graph.degree(other) / ends;
    }
  }
  return sum / ends;
}

// Checks what find_communities promises for any graph.
Communities checked_communities(const Graph& graph, Partitioner partitioner, std::optional<int> count) {
  CAPTURE(partitioner);
  CAPTURE(count.value_or(0));
  Communities found = find_communities(graph, partitioner, count, 7);
  REQUIRE(found.of_node.size() == graph.node_count());
  CHECK((count ? found.count == *count : found.count <= 16));
  const std::vector<int> sizes = sizes_of(found);
  CHECK(std::ranges::min(sizes) > 0);
  std::vector<std::pair<int, int>> order(found.count);
  for (int node = graph.node_count() - 1; node >= 0; --node) {
    order[found.of_node[node]] = {-sizes[found.of_node[node]], node};
  }
  CHECK(std::ranges::is_sorted(order));
  CHECK(found == find_communities(graph, partitioner, count, 7));
  return found;
}

TEST_CASE("modularity follows its definition") {
  Random random(1);
  for (int count = 1; count <= 12; ++count) {
    const Graph graph = random_graph(60, count, count);
    Communities communities = blocks_of(std::vector(count, 1));
    while (communities.of_node.size() < 60) communities.of_node.push_back(random.below(count));
    // The definition rounds each of its 3,600 terms.
    CHECK(modularity(graph, communities) ==
          doctest::Approx(modularity_by_definition(graph, communities)).epsilon(1e-12));
  }
  CHECK(modularity(Graph(3, {}), blocks_of({2, 1})) == 0);
}

TEST_CASE("a ring of cliques divides into its cliques") {
  const Graph ring = ring_of_cliques(8, 6);
  for (const Partitioner partitioner : kPartitioners) {
    CHECK(checked_communities(ring, partitioner, std::nullopt) == blocks_of(std::vector(8, 6)));
  }
  // Each clique holds 15 of its 16 edges.
  CHECK(modularity(ring, blocks_of(std::vector(8, 6))) == doctest::Approx(15.0 / 16 - 1.0 / 8));
}

TEST_CASE("merging joins neighbouring cliques into equal arcs") {
  const Graph ring = ring_of_cliques(8, 6);
  CHECK(modularity(ring, checked_communities(ring, Partitioner::kLouvain, 4)) == doctest::Approx(31.0 / 32 - 1.0 / 4));
}

TEST_CASE("planted blocks of similar size are counted and recovered") {
  Random random(2);
  for (int count = 2; count <= 12; ++count) {
    CAPTURE(count);
    std::vector<int> sizes(count);
    for (int& size : sizes) size = 85 + random.below(31);
    const Communities blocks = blocks_of(sizes);
    const Graph graph = planted_graph(blocks, count);
    for (const Partitioner partitioner : kPartitioners) {
      const Communities found = checked_communities(graph, partitioner, std::nullopt);
      CHECK(found.count == count);
      // METIS keeps sizes within its slack even where that cuts a block.
      CHECK(recovered_share(blocks, found) > (partitioner == Partitioner::kLouvain ? 0.99 : 0.9));
    }
  }
}

TEST_CASE("the first groups to grow do not swallow other blocks of a large graph") {
  constexpr int kBlocks = 12;
  constexpr int kSize = 4000;
  Random random(6);
  std::vector<Edge> edges(std::size_t{10} * kBlocks * kSize);
  for (Edge& edge : edges) {
    edge.source = random.below(kBlocks * kSize);
    edge.target =
        random.uniform() < 0.2 ? random.below(kBlocks * kSize) : edge.source / kSize * kSize + random.below(kSize);
  }
  const Communities found = find_communities(Graph(kBlocks * kSize, edges), Partitioner::kLouvain, std::nullopt, 0);
  CHECK(found.count == kBlocks);
  CHECK(recovered_share(blocks_of(std::vector(kBlocks, kSize)), found) > 0.99);
}

TEST_CASE("Louvain keeps blocks of very different sizes whole") {
  const Communities blocks = blocks_of({200, 150, 40});
  CHECK(recovered_share(blocks, checked_communities(planted_graph(blocks, 3), Partitioner::kLouvain, 3)) > 0.99);
}

TEST_CASE("small components and isolated nodes neither displace blocks nor pile up") {
  const Communities blocks = blocks_of(std::vector(4, 100));
  const Graph graph = with_crumbs(planted_graph(blocks, 4), 10, 2000);
  const Communities found = checked_communities(graph, Partitioner::kLouvain, 4);
  CHECK(recovered_share(blocks, found) > 0.99);
  CHECK(sizes_of(found) == std::vector(4, 605));
}

TEST_CASE("a giant is split rather than left beside crumbs") {
  const Graph graph = with_crumbs(complete_graph(60), 3, 0);
  CHECK(sizes_of(checked_communities(graph, Partitioner::kLouvain, 4)).back() >= 10);
}

TEST_CASE("a count above Louvain's splits the largest block only") {
  const Communities blocks = blocks_of({60, 60, 100});
  const Graph graph = graph_where(220, [&](int low, int high) { return blocks.of_node[low] == blocks.of_node[high]; });
  const Communities found = checked_communities(graph, Partitioner::kLouvain, 4);
  CHECK(std::ranges::equal(std::span(found.of_node).first(120), blocks_of({60, 60}).of_node));
}

TEST_CASE("the automatic count is 1 without structure and stops at 16") {
  for (const Graph& graph : {Graph(9, {}), complete_graph(9), star(9)}) {
    CHECK(checked_communities(graph, Partitioner::kLouvain, std::nullopt).count == 1);
  }
  CHECK(checked_communities(ring_of_cliques(16, 20), Partitioner::kLouvain, std::nullopt).count == 16);
  CHECK(checked_communities(ring_of_cliques(40, 5), Partitioner::kLouvain, std::nullopt).count <= 16);
}

TEST_CASE("every possible count is met on awkward graphs") {
  std::map<std::string, Graph> graphs{{"one node", Graph(1, {})},
                                      {"one edge", complete_graph(2)},
                                      {"edgeless", Graph(17, {})},
                                      {"pairs", with_crumbs({}, 9, 0)},
                                      {"one edge among many nodes", with_crumbs({}, 1, 20)},
                                      {"star", star(33)},
                                      {"star and crumbs", with_crumbs(star(12), 4, 5)},
                                      {"complete", complete_graph(14)}};
  for (int nodes = 3; nodes < 40; ++nodes) {
    graphs["random " + std::to_string(nodes)] = random_graph(nodes, 0.5 + nodes % 5, nodes);
  }
  for (const auto& named : graphs) {
    INFO(named.first);
    for (const Partitioner partitioner : kPartitioners) {
      checked_communities(named.second, partitioner, std::nullopt);
      for (int count = 1; count <= named.second.node_count(); ++count) {
        checked_communities(named.second, partitioner, count);
      }
    }
  }
}

TEST_CASE("a great many components merge into the largest count") {
  const Graph graph = with_crumbs({}, 5'000, 10'000);
  for (const Partitioner partitioner : kPartitioners) {
    const std::vector<int> sizes = sizes_of(checked_communities(graph, partitioner, kMaxCommunities));
    CHECK(sizes.front() < 3 * graph.node_count() / kMaxCommunities);
  }
}

TEST_CASE("the seed alone decides the result, on any thread") {
  const Graph graph = random_graph(1500, 6, 5);
  for (const Partitioner partitioner : kPartitioners) {
    const auto find = [&](std::uint64_t seed) { return find_communities(graph, partitioner, 40, seed); };
    const Communities expected = find(1);
    auto concurrent = std::async(std::launch::async, find, 1);
    CHECK(find(2) != expected);
    CHECK(concurrent.get() == expected);
  }
}

TEST_CASE("an impossible count says what would work") {
  const auto find = [](int nodes, std::optional<int> count) {
    return find_communities(Graph(nodes, {}), Partitioner::kLouvain, count, 0);
  };
  CHECK_THROWS_WITH_AS(find(5, 0), "cannot divide 5 nodes into 0 communities: ask for 1 to 5", InputError);
  CHECK_THROWS_WITH_AS(find(5, 6), doctest::Contains("1 to 5"), InputError);
  CHECK_THROWS_WITH_AS(find(2000, kMaxCommunities + 1), doctest::Contains("1 to 1024"), InputError);
  CHECK_THROWS_WITH_AS(find(0, std::nullopt), doctest::Contains("without nodes"), InputError);
}

}  // namespace
}  // namespace gda
